package reprint

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

type cssToken struct {
	kind     css.TokenType
	from, to int
	// spaced is true after white space, and depth counts the brackets around the token.
	spaced bool
	depth  int
}

// cssPrinter gives each selector list and each declaration a line.
// A space can mean something in CSS, so one is added or dropped only where it cannot.
type cssPrinter struct {
	*writer
	// statement holds the tokens since the last brace or semicolon.
	statement []cssToken
	headings  []int32
}

func printCSS(w *writer) error {
	p := &cssPrinter{writer: w}
	// The lexer writes past the end of a slice that has room.
	lexer := css.NewLexer(parse.NewInputBytes(slices.Clip(w.source)))
	token := cssToken{}
	for {
		kind, text := lexer.Next()
		token.kind, token.from, token.to = kind, token.to, token.to+len(text)
		switch kind {
		case css.ErrorToken:
			if !errors.Is(lexer.Err(), io.EOF) || token.to != len(w.source) || token.depth+len(p.headings) > 0 {
				return errSyntax
			}
			p.flush(false)
			return nil
		case css.BadStringToken, css.BadURLToken:
			return errSyntax
		case css.WhitespaceToken:
			token.spaced = true
			continue
		case css.RightParenthesisToken, css.RightBracketToken:
			token.depth--
		}
		if token.depth < 0 || !p.take(token) {
			return errSyntax
		}
		if kind == css.FunctionToken || kind == css.LeftParenthesisToken || kind == css.LeftBracketToken {
			token.depth++
		}
		token.spaced = false
	}
}

// take adds a token, and returns false for a brace that closes nothing or a space that would be lost.
func (p *cssPrinter) take(token cssToken) bool {
	ends := token.kind == css.LeftBraceToken || token.kind == css.RightBraceToken || token.kind == css.SemicolonToken
	switch {
	case token.kind == css.CommentToken && len(p.statement) == 0:
		p.copy(token.from, token.to)
		p.newline()
	case !ends || token.depth > 0:
		p.statement = append(p.statement, token)
	case token.kind == css.LeftBraceToken:
		p.flush(false)
		p.space()
		p.copy(token.from, token.to)
		p.headings = append(p.headings, p.enter(true))
	case token.kind == css.SemicolonToken:
		p.endDeclaration(token)
	case len(p.headings) == 0:
		return false
	default:
		if len(p.statement) > 0 {
			p.endDeclaration(token)
		}
		p.leave(p.headings[len(p.headings)-1])
		p.headings = p.headings[:len(p.headings)-1]
		p.copy(token.from, token.to)
		p.newline()
	}
	return true
}

func (p *cssPrinter) endDeclaration(end cssToken) {
	// Browsers have told "--a: ;" from "--a:;".
	isEmpty := len(p.statement) > 0 && p.statement[len(p.statement)-1].kind == css.ColonToken
	p.flush(true)
	p.spaced = isEmpty && end.spaced
	p.write(end.from, ";")
	p.newline()
}

func (p *cssPrinter) flush(isDeclaration bool) {
	tokens := p.statement
	p.statement = p.statement[:0]
	if len(tokens) == 0 {
		return
	}
	isAtRule := tokens[0].kind == css.AtKeywordToken
	isCombinator := func(t cssToken) bool {
		return !isDeclaration && !isAtRule && t.depth == 0 && t.kind == css.DelimToken && bytes.ContainsAny(p.source[t.from:t.to], ">+~")
	}
	for i, token := range tokens {
		if i > 0 {
			switch previous := tokens[i-1]; {
			case previous.kind == css.CommaToken:
				p.spaceOrWrap()
			case isDeclaration && !isAtRule && i == 2 && previous.kind == css.ColonToken:
				p.space()
			case token.spaced || isCombinator(token) || isCombinator(previous):
				p.space()
			}
		}
		p.copy(token.from, token.to)
	}
}
