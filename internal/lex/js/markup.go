package js

import (
	"regexp"
	"strings"
)

// What the lexer's stack holds for JSX: a tag up to its `>`, the type arguments of one, and the children of an element.
const (
	inTag, inTagTypes, inChildren = 't', 'a', 'c'
)

var closingTag = regexp.MustCompile(`</\s*([\w$.:-]+)`)

// LexMarkup is Lex for a file that may hold JSX.
func LexMarkup(source string, reuse Tokens) Tokens {
	l := newLexer(source, reuse[:0])
	l.closed = map[string]bool{"": true}
	for _, match := range closingTag.FindAllStringSubmatch(source, -1) {
		l.closed[match[1]] = true
	}
	return l.all()
}

func (l *lexer) innermost() byte {
	if len(l.open) == 0 {
		return 0
	}
	return l.open[len(l.open)-1]
}

func (l *lexer) pop() { l.open = l.open[:len(l.open)-1] }

// scanMarkup reads a token of JSX, if one is next.
func (l *lexer) scanMarkup() (_ Kind, isMarkup bool) {
	c := l.peek(0)
	switch l.innermost() {
	case inChildren:
		return l.scanChild(), true
	case inTag:
		return l.scanInTag(), true
	case inTagTypes:
		switch c {
		case '<':
			l.open = append(l.open, inTagTypes)
		case '>':
			l.pop()
		}
		return End, false
	}
	if c != '<' || !l.regexpAllowed() || !l.opensElement() {
		return End, false
	}
	return l.openTag(), true
}

func (l *lexer) openTag() Kind {
	l.open = append(l.open, inTag)
	l.at++
	return TagOpen
}

// opensElement tells an element from the type parameters of a function, which no closing tag matches.
func (l *lexer) opensElement() bool {
	end := tagNameEnd(l.source, l.at+1)
	name, rest := l.source[l.at+1:end], strings.TrimLeft(l.source[end:], " \t\r\n")
	switch {
	case strings.HasPrefix(rest, ">"):
		return l.closed[name]
	case name == "" || name == "const" || rest == "" || isDigit(name[0]):
		return false
	}
	return rest[0] != ',' && rest[0] != '=' && !strings.HasPrefix(rest, "extends ")
}

func tagNameEnd(source string, at int) int {
	for at < len(source) && (isNameByte(source[at]) || strings.IndexByte(".:-", source[at]) >= 0) {
		at++
	}
	return at
}

func (l *lexer) scanInTag() Kind {
	switch c := l.peek(0); {
	case c == '/' && l.peek(1) == '>':
		l.pop()
		l.at += 2
		return TagClose
	case c == '>':
		l.open[len(l.open)-1] = inChildren
		l.at++
		return Punct
	case c == '<' && l.tokens.At(len(l.tokens)-1).Text == "=":
		return l.openTag()
	case c == '<':
		l.open = append(l.open, inTagTypes)
	case c == '"' || c == '\'':
		// An attribute's text has no escapes, and may run over lines.
		l.at++
		return l.passTo(string(c), 1, String)
	case isNameByte(c):
		l.at = tagNameEnd(l.source, l.at)
		return Name
	}
	return l.scanPunct()
}

func (l *lexer) scanChild() Kind {
	switch c := l.peek(0); {
	case c == '{':
		return l.scanPunct()
	case c == '<' && l.peek(1) == '/':
		l.pop()
		return l.passTo(">", 1, TagClose)
	case c == '<':
		return l.openTag()
	}
	return l.passTo("{<", 0, TagText)
}

// passTo moves to some bytes past the next of some characters, or gives Invalid at the end of the file.
func (l *lexer) passTo(characters string, past int, kind Kind) Kind {
	size := strings.IndexAny(l.source[l.at:], characters)
	if size < 0 {
		size, past, kind = len(l.source)-l.at, 0, Invalid
	}
	l.line += int32(strings.Count(l.source[l.at:l.at+size], "\n"))
	l.at += size + past
	return kind
}
