package reprint

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// cursor copies a script's tokens to a writer. The tree has no positions and no comments, and leaves out some tokens,
// so each token that it calls for is looked for at the next place in the source. If one is not there, nothing is reprinted.
type cursor struct {
	*writer
	// The last token ended at end, and the next starts at next. Between them are space and comments.
	end, next  int
	hasComment bool
	failed     bool
}

// advance moves past a token of n bytes.
func (c *cursor) advance(n int) {
	c.end, c.hasComment = c.next+n, false
	for c.next = c.end; c.next < len(c.source); {
		if b := c.source[c.next]; b > ' ' && b != '/' && b < utf8.RuneSelf {
			return
		}
		size, isComment := trivia(c.source[c.next:])
		if size == 0 {
			return
		}
		c.next, c.hasComment = c.next+size, c.hasComment || isComment
	}
}

const lineEnds = "\n\r\u2028\u2029"

// trivia measures the comment or the one space with which code starts.
func trivia(code []byte) (size int, isComment bool) {
	switch {
	case bytes.HasPrefix(code, []byte("//")):
		return lineLength(code), true
	case bytes.HasPrefix(code, []byte("/*")):
		if n := bytes.Index(code[2:], []byte("*/")); n >= 0 {
			return n + 4, true
		}
		return 0, false
	}
	r, size := utf8.DecodeRune(code)
	if r >= '\t' && r <= '\r' || r == '\uFEFF' || unicode.Is(unicode.Z, r) {
		return size, false
	}
	return 0, false
}

func lineLength(code []byte) int {
	if n := bytes.IndexAny(code, lineEnds); n >= 0 {
		return n
	}
	return len(code)
}

// comments writes those before the next token.
func (c *cursor) comments() {
	const shortComment = 40
	if !c.hasComment {
		return
	}
	c.hasComment = false
	for at := c.end; at < c.next; {
		size, isComment := trivia(c.source[at:])
		if isComment {
			c.copy(at, at+size)
			if c.space(); c.source[at+1] == '/' || size > shortComment {
				c.newline()
			}
		}
		at += size
	}
}

func (c *cursor) sees(b byte) bool { return c.next < len(c.source) && c.source[c.next] == b }

func (c *cursor) seesText(token string) bool {
	return len(token) <= len(c.source)-c.next && string(c.source[c.next:c.next+len(token)]) == token
}

// token copies a keyword or a mark.
func (c *cursor) token(token string) {
	if !c.seesText(token) {
		c.failed = true
		return
	}
	c.comments()
	c.write(c.next, token)
	c.advance(len(token))
}

// word copies a token, and a space after it.
func (c *cursor) word(token string) {
	c.token(token)
	c.space()
}

// infix copies a token with a space on each side.
func (c *cursor) infix(token string) {
	c.space()
	c.word(token)
}

// expect passes the comments before a token of the tree, and reports whether the source has it.
func (c *cursor) expect(token []byte) bool {
	c.comments()
	c.failed = c.failed || !bytes.HasPrefix(c.source[c.next:], token)
	return !c.failed
}

// literal copies a token of the tree.
func (c *cursor) literal(token []byte) {
	if c.expect(token) {
		c.copy(c.next, c.next+len(token))
		c.advance(len(token))
	}
}

// accept copies a mark if it is next.
func (c *cursor) accept(mark string) bool {
	if !c.sees(mark[0]) {
		return false
	}
	c.token(mark)
	return true
}

// drop passes a mark that means nothing.
func (c *cursor) drop() {
	c.comments()
	c.advance(1)
}

// supply writes a token that the source may omit.
func (c *cursor) supply(token string) { c.write(c.end, token) }

// semicolon ends a statement. The parser lets some end anywhere, so the language's own rule is checked here.
func (c *cursor) semicolon() {
	if c.accept(";") {
		return
	}
	mayEnd := c.sees('}') || c.next == len(c.source) || bytes.ContainsAny(c.source[c.end:c.next], lineEnds)
	c.failed = c.failed || !mayEnd
	c.supply(";")
}

// comma follows an item of a list. It drops one after the last item, where that means nothing.
func (c *cursor) comma(isLast bool) {
	switch {
	case !isLast:
		c.token(",")
	case c.sees(','):
		c.drop()
	}
}
