package py

import (
	"fmt"
	"slices"
	"strings"
)

// maxNesting caps formatted strings within each other, as CPython does.
const maxNesting = 150

// Line is one logical line.
type Line struct {
	Indent int
	Tokens Tokens
}

// File is a lexed file.
type File struct {
	Lines []Line
	// Embedded holds the tokens inside the braces of formatted strings.
	Embedded Tokens
}

// SyntaxError places a fault.
type SyntaxError struct {
	Line    int32
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

type lexer struct {
	source   string
	at       int
	line     int32
	embedded Tokens
	// fields holds where each expression in a formatted string starts and ends, without those within another.
	fields  [][2]int
	nesting int
	fault   *SyntaxError
}

// Lex reads a file. After a fault, the lines before it are still returned.
func Lex(source string) (File, *SyntaxError) { return new(Storage).lex(source) }

// Storage holds the tokens, lines and statements of one file after another, which saves a third of the allocation (BenchmarkAPI, pulumi-aws).
type Storage struct {
	tokens     Tokens
	lines      []Line
	open, done []Statement
}

func (s *Storage) lex(source string) (File, *SyntaxError) {
	l := lexer{source: source, line: 1}
	file := File{Lines: s.lines[:0]}
	tokens := slices.Grow(s.tokens[:0], len(source)/10+8)
	var open []int
	for l.at < len(source) && l.fault == nil {
		indent, first := l.indentation(), len(tokens)
		for {
			tokens = slices.Grow(tokens, 1)
			token := &tokens[:len(tokens)+1][len(tokens)]
			if !l.next(token, len(open) > 0) {
				break
			}
			if tokens = tokens[:len(tokens)+1]; token.nesting != 0 {
				open = l.balance(open, tokens)
			}
		}
		if len(open) > 0 {
			last := tokens[open[len(open)-1]]
			l.fail(last.Line, last.Text+" is never closed")
		}
		if len(tokens) > first && l.fault == nil {
			file.Lines = append(file.Lines, Line{indent, tokens[first:len(tokens):len(tokens)]})
		}
	}
	file.Embedded, s.tokens, s.lines = l.embedded, tokens, file.Lines
	return file, l.fault
}

var (
	closers  = [256]byte{'(': ')', '[': ']', '{': '}'}
	nestings = [256]int8{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}
)

// balance takes the last token, which is a bracket, and the places of the brackets that are open before it.
func (l *lexer) balance(open []int, tokens Tokens) []int {
	at := len(tokens) - 1
	switch last, token := len(open)-1, &tokens[at]; {
	case token.Nesting() > 0:
		return append(open, at)
	case last < 0 || closers[tokens[open[last]].Text[0]] != token.Text[0]:
		l.fail(token.Line, "unmatched "+token.Text)
	default:
		tokens[open[last]].span = int32(at - open[last])
		return open[:last]
	}
	return open
}

func (l *lexer) fail(line int32, message string) {
	if l.fault == nil {
		l.fault = &SyntaxError{line, message}
	}
	l.at = len(l.source)
}

func (l *lexer) peek(n int) byte {
	if l.at+n < len(l.source) {
		return l.source[l.at+n]
	}
	return 0
}

func (l *lexer) indentation() (column int) {
	for i, c := range []byte(l.source[l.at:]) {
		switch c {
		case ' ':
			column++
		case '\t':
			column += 8 - column%8
		case '\f':
			column = 0
		default:
			l.at += i
			return column
		}
	}
	l.at = len(l.source)
	return column
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(byte(c)) || c == '_' || c >= 0x80
	}
	return table
}()

func isNameByte(c byte) bool { return nameBytes[c] }

// next reads a token, or reports false at the end of a logical line.
func (l *lexer) next(token *Token, inBrackets bool) bool {
	for l.at < len(l.source) {
		source, at := l.source, l.at
		for at < len(source)-1 && source[at] == ' ' {
			at++
		}
		l.at = at
		switch c := source[at]; {
		case c == ' ' || c == '\t' || c == '\f' || c == '\r':
			l.at++
		case c == '#':
			if n := strings.IndexByte(l.source[l.at:], '\n'); n >= 0 {
				l.at += n
			} else {
				l.at = len(l.source)
			}
		case c == '\\' && l.peek(1) == '\n':
			l.at, l.line = l.at+2, l.line+1
		case c == '\n':
			if l.at, l.line = l.at+1, l.line+1; !inBrackets {
				return false
			}
		default:
			line, kind := l.line, Operator
			if nestings[c] != 0 || c == ',' {
				l.at++
			} else if kind = l.scan(); l.fault != nil {
				return false
			}
			token.Text, token.Line, token.Offset, token.span, token.Kind, token.nesting = source[at:l.at], line, int32(at), 0, kind, nestings[c]
			return true
		}
	}
	return false
}

func (l *lexer) scan() Kind {
	start, c := l.at, l.peek(0)
	if isDigit(c) || c == '.' && isDigit(l.peek(1)) {
		for l.at++; isNameByte(l.peek(0)) || l.peek(0) == '.' || (l.peek(0) == '-' || l.peek(0) == '+') && l.peek(-1)|0x20 == 'e'; {
			l.at++
		}
		return Number
	}
	source, end := l.source, start
	for end < len(source) && isNameByte(source[end]) {
		end++
	}
	word := source[start:end]
	l.at = end
	if quote := l.peek(0); (quote == '"' || quote == '\'') && len(word) <= 2 && strings.Trim(word, "rRbBuUfFtT") == "" {
		l.scanString(strings.ContainsAny(word, "fFtT"), strings.ContainsAny(word, "rR"))
		return String
	}
	if word != "" {
		return Name
	}
	l.at++
	switch next := l.peek(0); {
	case c == '.' && next == '.' && l.peek(1) == '.':
		l.at += 2
	case c == '-' && next == '>', next == '=' && strings.IndexByte("=!<>+-*/%&|^:@", c) >= 0:
		l.at++
	case next == c && strings.IndexByte("*/<>", c) >= 0:
		if l.at++; l.peek(0) == '=' {
			l.at++
		}
	case c < ' ' || c == '$' || c == '?':
		l.fail(l.line, fmt.Sprintf("unexpected character %q", c))
	}
	return Operator
}

func (l *lexer) scanString(formatted, raw bool) {
	line, quote := l.line, l.source[l.at:l.at+1]
	if l.peek(1) == quote[0] && l.peek(2) == quote[0] {
		quote = l.source[l.at : l.at+3]
	}
	if len(quote) == 3 && !formatted {
		l.skipLongString(quote)
		return
	}
	for l.at += len(quote); l.at < len(l.source); {
		switch c := l.source[l.at]; {
		case c == quote[0] && strings.HasPrefix(l.source[l.at:], quote):
			l.at += len(quote)
			return
		case c == '\\':
			l.skipEscape(formatted, raw)
		case c == '\n' && len(quote) == 1:
			l.at = len(l.source)
		case c == '\n':
			l.at, l.line = l.at+1, l.line+1
		case c == '{' && formatted && l.peek(1) == '{':
			l.at += 2
		case c == '{' && formatted:
			l.scanField()
		default:
			l.at += 1 + plainRun(l.source[l.at+1:])
		}
	}
	l.fail(line, "a string is never closed")
}

// skipLongString searches for the end, since docstrings are over half of a generated SDK (BenchmarkAPI, pulumi-aws).
func (l *lexer) skipLongString(quote string) {
	text := l.source[l.at+len(quote):]
	for end := 0; ; end++ {
		next := strings.Index(text[end:], quote)
		if next < 0 {
			l.fail(l.line, "a string is never closed")
			return
		}
		end += next
		if backslashes := end - len(strings.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			l.at, l.line = l.at+end+2*len(quote), l.line+int32(strings.Count(text[:end], "\n"))
			return
		}
	}
}

// plainRun counts the bytes that mean nothing in any kind of string.
func plainRun(text string) int {
	for i := range len(text) {
		if c := text[i]; c == '"' || c == '\'' || c == '\\' || c == '\n' || c == '{' {
			return i
		}
	}
	return len(text)
}

func (l *lexer) skipEscape(formatted, raw bool) {
	l.at++
	switch c := l.peek(0); {
	case formatted && c == '{':
	case formatted && !raw && c == 'N' && l.peek(1) == '{':
		l.at += 2
	case c == '\n':
		l.at, l.line = l.at+1, l.line+1
	default:
		l.at++
	}
}

// scanField reads "{expression!r:spec}", where the expression may use the string's own quotes.
func (l *lexer) scanField() {
	if l.nesting++; l.nesting > maxNesting {
		l.fail(l.line, "formatted strings nest too deeply")
	}
	defer func() { l.nesting-- }()
	l.at++
	for depth, start := 0, l.at; ; {
		var token Token
		l.next(&token, true)
		if depth == 0 && l.nesting == 1 && token.Kind == Operator && (token.Text == "}" || token.Text[0] == ':') {
			l.fields = append(l.fields, [2]int{start, int(token.Offset)})
		}
		if token.Kind == End || depth == 0 && token.Text == "}" {
			return
		}
		if depth == 0 && token.Text[0] == ':' {
			break
		}
		depth += token.Nesting()
		l.embedded = append(l.embedded, token)
	}
	for l.at < len(l.source) && l.peek(0) != '}' {
		if l.peek(0) == '{' {
			l.scanField()
		} else {
			l.at++
		}
	}
	l.at++
}
