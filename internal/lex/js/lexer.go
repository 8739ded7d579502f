package js

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type lexer struct {
	source string
	at     int
	line   int32
	tokens Tokens
	// open holds '{' for each open block, and '`' for each open substitution.
	open []byte
	// conditions says of each open parenthesis whether it follows if, for or while.
	conditions     []bool
	afterCondition bool
	// noRegexpBefore keeps a line of many slashes from being searched again for each.
	noRegexpBefore int
	// closed holds the names of the closing tags in a file that may hold JSX. It is nil for any other file.
	closed map[string]bool
}

// unclosed is a span past the end of any file.
const unclosed = 1 << 30

// Lex reads a file, into the storage of an earlier result if one is given.
func Lex(source string, reuse Tokens) Tokens {
	return newLexer(source, slices.Grow(reuse[:0], len(source)/32)).all()
}

func (l *lexer) all() Tokens {
	var open []int
	for l.next() {
		switch at := len(l.tokens) - 1; l.tokens[at].nesting {
		case 1:
			open, l.tokens[at].span = append(open, at), unclosed
		case -1:
			if last := len(open) - 1; last >= 0 {
				l.tokens[open[last]].span, open = int32(at-open[last]), open[:last]
			}
		}
		if len(l.tokens) == cap(l.tokens) {
			l.tokens = slices.Grow(l.tokens, len(l.tokens))
		}
	}
	return l.tokens
}

// Margin is how many tokens Scan keeps on each side of the one that it visits.
const Margin = 200

// windows are reused, since one is larger than most files (BenchmarkAPI, date-fns).
var windows = sync.Pool{New: func() any { return new([16 * Margin]Token) }}

// Scan visits each token among its neighbours, in constant memory, until visit returns false.
func Scan(source string, visit func(nearby Tokens, i int) bool) {
	window := windows.Get().(*[16 * Margin]Token)
	defer windows.Put(window)
	l := newLexer(source, window[:0])
	for from, more := 0, true; more; from = Margin {
		for more && len(l.tokens) < cap(l.tokens) {
			more = l.next()
		}
		to := len(l.tokens)
		if more {
			to -= Margin
		}
		for i := from; i < to; i++ {
			if !visit(l.tokens, i) {
				return
			}
		}
		l.tokens = l.tokens[:copy(l.tokens, l.tokens[max(to-Margin, 0):])]
	}
}

func newLexer(source string, storage Tokens) *lexer {
	l := &lexer{source: source, line: 1, tokens: storage}
	if strings.HasPrefix(source, "#!") {
		l.skipLine()
	}
	return l
}

// next adds a token, and returns false once that is the End.
func (l *lexer) next() bool {
	before := l.line
	var tags Tags
	if l.closed == nil || l.innermost() != inChildren {
		tags = l.skipTrivia()
	}
	start, line, kind := l.at, l.line, End
	if start < len(l.source) {
		kind = l.scan()
	}
	// Filling the token in place is much faster than building it and copying it there.
	l.tokens = append(l.tokens, Token{})
	token := &l.tokens[len(l.tokens)-1]
	token.Text, token.Line, token.Offset, token.Kind = l.source[start:l.at], line, int32(start), kind
	token.nesting = nesting(kind, token.Text)
	token.OnNewLine, token.Tags = line != before || len(l.tokens) == 1, tags
	return kind != End
}

func nesting(kind Kind, text string) int8 {
	switch {
	case kind == TemplateHead || kind == TagOpen || kind == Punct && (text[0] == '(' || text[0] == '[' || text[0] == '{'):
		return 1
	case kind == TemplateTail || kind == TagClose || kind == Punct && (text[0] == ')' || text[0] == ']' || text[0] == '}'):
		return -1
	}
	return 0
}

func (l *lexer) skipLine() {
	if n := strings.IndexByte(l.source[l.at:], '\n'); n >= 0 {
		l.at += n
	} else {
		l.at = len(l.source)
	}
}

// skipTrivia gives the tags of the last comment.
func (l *lexer) skipTrivia() (tags Tags) {
	for l.at < len(l.source) {
		rest := l.source[l.at:]
		switch c := rest[0]; {
		case c == '\n':
			l.line++
			l.at++
			continue
		case c == ' ' || c >= '\t' && c <= '\r':
			spaces := 1
			for spaces < len(rest) && rest[spaces] == ' ' {
				spaces++
			}
			l.at += spaces
			continue
		case c == '/' && strings.HasPrefix(rest, "//"):
			l.skipLine()
			continue
		case c == '/' && strings.HasPrefix(rest, "/*"):
			if end := commentEnd(rest); end > 0 {
				l.line += int32(strings.Count(rest[:end], "\n"))
				tags = readTags(rest[:end])
				l.at += end
				continue
			}
		case c >= utf8.RuneSelf:
			if r, size := utf8.DecodeRuneInString(rest); unicode.IsSpace(r) || r == 0xFEFF || r == 0x200B {
				l.at += size
				continue
			}
		}
		break
	}
	return tags
}

// commentEnd looks for the slash, since a doc comment has a star on every line.
func commentEnd(comment string) int {
	for at := 3; at < len(comment); at++ {
		n := strings.IndexByte(comment[at:], '/')
		if n < 0 {
			break
		}
		if at += n; comment[at-1] == '*' {
			return at + 1
		}
	}
	return 0
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// nameBytes has a row for each 32 bytes, and an x for each that may be part of a name.
const nameBytes = "................................" + "....x...........xxxxxxxxxx......" + ".xxxxxxxxxxxxxxxxxxxxxxxxxx.x..x" + ".xxxxxxxxxxxxxxxxxxxxxxxxxx....." +
	beyondASCII + beyondASCII + beyondASCII + beyondASCII

const beyondASCII = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"

func isNameByte(c byte) bool { return nameBytes[c] == 'x' }

// nameEnd stops at a no-break space too.
func nameEnd(source string, at int) int {
	for at < len(source) && isNameByte(source[at]) && (source[at] != 0xC2 || !strings.HasPrefix(source[at:], "\u00a0")) {
		at++
	}
	return at
}

func (l *lexer) peek(n int) byte {
	if l.at+n < len(l.source) {
		return l.source[l.at+n]
	}
	return 0
}

func (l *lexer) scan() Kind {
	if l.closed != nil {
		if kind, isMarkup := l.scanMarkup(); isMarkup {
			return kind
		}
	}
	switch c := l.peek(0); {
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		for l.at++; isNameByte(l.peek(0)) || l.peek(0) == '.' || (l.peek(0) == '-' || l.peek(0) == '+') && l.peek(-1)|0x20 == 'e'; {
			l.at++
		}
		return Number
	case isNameByte(c) || c == '#' && isNameByte(l.peek(1)):
		l.at = nameEnd(l.source, l.at+1)
		return Name
	case c == '"' || c == '\'':
		return l.scanString(c)
	case c == '`':
		return l.scanTemplate(String, TemplateHead)
	case c == '}' && len(l.open) > 0 && l.open[len(l.open)-1] == '`':
		l.open = l.open[:len(l.open)-1]
		return l.scanTemplate(TemplateTail, TemplateMiddle)
	case c == '/' && l.peek(1) == '*':
		l.at = len(l.source)
		return Invalid
	case c == '/' && l.regexpAllowed() && l.scanRegexp():
		return Regexp
	}
	return l.scanPunct()
}

func (l *lexer) scanPunct() Kind {
	size := 1
	switch c := l.peek(0); c {
	case '{':
		l.open = append(l.open, c)
	case '}':
		l.open = l.open[:max(len(l.open)-1, 0)]
	case '(':
		word := l.tokens.At(len(l.tokens) - 1).Text
		l.conditions = append(l.conditions, word == "if" || word == "for" || word == "while")
	case ')':
		last := len(l.conditions) - 1
		l.afterCondition, l.conditions = last >= 0 && l.conditions[last], l.conditions[:max(last, 0)]
	case '.':
		if l.peek(1) == '.' && l.peek(2) == '.' {
			size = 3
		}
	case '=', '!':
		for size < 3 && l.peek(size) == '=' {
			size++
		}
		if c == '=' && l.peek(1) == '>' {
			size = 2
		}
	}
	l.at += size
	return Punct
}

// scanString gives up at the end of the line, where a quote in JSX text leaves it.
func (l *lexer) scanString(quote byte) Kind {
	lines := int32(0)
	for i := l.at + 1; i < len(l.source) && l.source[i] != '\n'; i++ {
		if l.source[i] == quote {
			l.at, l.line = i+1, l.line+lines
			return String
		}
		if l.source[i] == '\\' {
			if i++; i < len(l.source) && l.source[i] == '\n' {
				lines++
			}
		}
	}
	for l.at++; l.peek(0) == '\\' && l.peek(1) == quote; {
		l.at += 2
	}
	return Invalid
}

func (l *lexer) scanTemplate(closed, continued Kind) Kind {
	start, kind := l.at, Invalid
	for l.at++; l.at < len(l.source) && kind == Invalid; l.at++ {
		switch c := l.peek(0); {
		case c == '\\':
			l.at++
		case c == '`':
			kind = closed
		case c == '$' && l.peek(1) == '{':
			l.at++
			kind, l.open = continued, append(l.open, '`')
		}
	}
	l.at = min(l.at, len(l.source))
	l.line += int32(strings.Count(l.source[start:l.at], "\n"))
	return kind
}

// regexpAllowed tells a regular expression from a division by the token before it.
func (l *lexer) regexpAllowed() bool {
	switch previous := l.tokens.At(len(l.tokens) - 1); previous.Kind {
	case Name:
		switch previous.Text {
		case "return", "typeof", "case", "in", "of", "delete", "void", "throw", "new", "else", "do", "yield", "await", "instanceof", "default":
			return l.tokens.At(len(l.tokens)-2).Text != "."
		}
		return false
	case Punct:
		doubled := (previous.Text == "+" || previous.Text == "-") && l.tokens.At(len(l.tokens)-2).Text == previous.Text
		return previous.Text != "]" && previous.Text != "<" && !doubled && (previous.Text != ")" || l.afterCondition)
	case End, TemplateHead, TemplateMiddle:
		return true
	default:
		return false
	}
}

func (l *lexer) scanRegexp() bool {
	if l.at < l.noRegexpBefore {
		return false
	}
	inClass, i := false, l.at+1
	for ; i < len(l.source) && l.source[i] != '\n'; i++ {
		switch c := l.source[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			for l.at = i + 1; isNameByte(l.peek(0)); {
				l.at++
			}
			return true
		}
	}
	l.noRegexpBefore = i
	return false
}
