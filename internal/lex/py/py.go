// Package py cuts Python, up to 3.14, into logical lines of tokens.
package py

import (
	"strings"
)

// Kind is the class of a token.
type Kind uint8

// The kinds. The zero token stands for the end of a line.
const (
	End Kind = iota
	Name
	Number
	String
	Operator
)

// Token is one word or mark. Comments are dropped.
type Token struct {
	Text         string
	Line, Offset int32
	// span is how many tokens on an opening bracket closes.
	span    int32
	Kind    Kind
	nesting int8
}

// Value is a string's content with its escapes as written, or the text of any other token.
func (t Token) Value() string {
	if t.Kind != String {
		return t.Text
	}
	text := t.Text[strings.IndexAny(t.Text, `"'`):]
	if len(text) >= 6 && text[0] == text[1] && text[1] == text[2] {
		return text[3 : len(text)-3]
	}
	return text[1 : len(text)-1]
}

// Nesting is 1 for a token that opens a bracket, -1 for one that closes it, and else 0.
func (t Token) Nesting() int { return int(t.nesting) }

// Tokens is a run of tokens.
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
		if isWithin := i+k >= 0 && i+k < len(t); isWithin && t[i+k].Text != text || !isWithin && text != "" {
			return false
		}
	}
	return true
}

// Close returns the index of the bracket that closes the one at i, or of the last token.
func (t Tokens) Close(i int) int {
	return max(min(i+int(t.At(i).span), len(t)-1), i)
}

// Find returns the index of the first token with this text outside all brackets and lambda parameters, or -1.
func (t Tokens) Find(text string) int {
	for i, lambdas := 0, 0; i < len(t); i += int(t[i].span) + 1 {
		switch token := &t[i]; {
		case token.Text == "lambda":
			lambdas++
		case lambdas > 0 && token.Text == ":":
			lambdas--
		case lambdas == 0 && len(token.Text) == len(text) && token.Text[0] == text[0] && token.Text == text:
			return i
		}
	}
	return -1
}

// Split cuts at each separator that Find would find, and drops empty parts.
func (t Tokens) Split(separator string) []Tokens {
	// Most lists are short, and then take one allocation.
	parts := make([]Tokens, 0, 16)
	for len(t) > 0 {
		at := t.Find(separator)
		if at < 0 {
			at = len(t)
		}
		if at > 0 {
			parts = append(parts, t[:at])
		}
		t = t[min(at+1, len(t)):]
	}
	return append([]Tokens(nil), parts...)
}
