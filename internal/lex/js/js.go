// Package js cuts JavaScript and TypeScript into tokens. It never fails: what it cannot read becomes an Invalid token.
package js

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the class of a token.
type Kind uint8

// The kinds. A template with no substitution is a String.
const (
	End Kind = iota
	Name
	Number
	String
	Punct
	Regexp
	TemplateHead
	TemplateMiddle
	TemplateTail
	Invalid
	// Only LexMarkup gives these: the `<` of an element, its `/>` or whole closing tag, and the text between tags.
	TagOpen
	TagClose
	TagText
)

// Token is one word or mark. Comments are dropped.
type Token struct {
	Text         string
	Line, Offset int32
	// span is how many tokens on an opening bracket closes.
	span    int32
	Kind    Kind
	nesting int8
	// OnNewLine is true for the first token of a line.
	OnNewLine bool
	// Tags are those of the comment before the token.
	Tags Tags
}

// Value is a string's content, or the text of any other token.
func (t Token) Value() string {
	if t.Kind != String {
		return t.Text
	}
	content := t.Text[1 : len(t.Text)-1]
	if !strings.Contains(content, `\`) {
		return content
	}
	var value strings.Builder
	for content != "" {
		r, _, rest, err := strconv.UnquoteChar(content, 0)
		if err != nil {
			content = content[1:]
			var size int
			r, size = utf8.DecodeRuneInString(content)
			rest = content[size:]
		}
		value.WriteRune(r)
		content = rest
	}
	return value.String()
}

// Tokens is a whole file, ending with an End token.
type Tokens []Token

// At is safe past either end.
func (t Tokens) At(i int) Token {
	if i < 0 || i >= len(t) {
		return Token{}
	}
	return t[i]
}

// Match reports whether the tokens from i on have these texts.
func (t Tokens) Match(i int, texts ...string) bool {
	for k, text := range texts {
		if i+k < 0 || i+k >= len(t) || t[i+k].Text != text {
			return false
		}
	}
	return true
}

// Close returns the index of the bracket that closes the one at i, or of the last token.
func (t Tokens) Close(i int) int {
	if span := int(t.At(i).span); span > 0 {
		return min(i+span, len(t)-1)
	}
	// Scan sees too little of a file to know the spans.
	for depth := 0; i < len(t)-1; i++ {
		if depth += t[i].Nesting(); depth <= 0 {
			break
		}
	}
	return i
}

// Nesting is 1 for a token that opens a bracket, -1 for one that closes it, and else 0.
func (t Token) Nesting() int {
	return int(t.nesting)
}

// NestsDeeper reports whether a text has brackets more than limit deep. It lets ten times as many pass unscanned.
func NestsDeeper(text string, limit int) bool {
	if strings.Count(text, "[")+strings.Count(text, "{") <= 10*limit {
		return false
	}
	depth := 0
	Scan(text, func(tokens Tokens, i int) bool {
		depth = max(depth+tokens[i].Nesting(), 0)
		return depth <= limit
	})
	return depth > limit
}
