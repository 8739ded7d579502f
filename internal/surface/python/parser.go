package python

import (
	"slices"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// statement is a simple statement, or the header of a compound one with its body.
type statement struct {
	tokens py.Tokens
	body   []statement
}

func (s statement) keyword() string {
	if s.tokens.At(0).Text == "async" {
		return s.tokens.At(1).Text
	}
	return s.tokens.At(0).Text
}

// cloneStatements copies statements out of their file's tokens, whose storage is used again.
func cloneStatements(body []statement) (copies []statement) {
	for _, st := range body {
		copies = append(copies, statement{slices.Clone(st.tokens), cloneStatements(st.body)})
	}
	return copies
}

// blockParser turns logical lines into a tree by their indentation.
type blockParser struct {
	lines []py.Line
	fault *py.SyntaxError
}

func (p *blockParser) fail(line int32, message string) {
	if p.fault == nil {
		p.fault = &py.SyntaxError{Line: line, Message: message}
	}
}

func (p *blockParser) block(indent, depth int) (all []statement) {
	for len(p.lines) > 0 && p.lines[0].Indent >= indent {
		line := p.lines[0]
		p.lines = p.lines[1:]
		t := line.Tokens
		if line.Indent > indent || depth > surface.MaxNesting {
			p.fail(t[0].Line, "unexpected indentation")
			continue
		}
		if !opensBlock(t) {
			all = append(all, simpleStatements(t)...)
			continue
		}
		switch colon := t.Find(":"); {
		case colon < 1:
			p.fail(t[0].Line, `expected ":"`)
		case colon < len(t)-1:
			all = append(all, statement{t[:colon], simpleStatements(t[colon+1:])})
		case len(p.lines) == 0 || p.lines[0].Indent <= indent:
			p.fail(t[0].Line, "expected an indented block")
		default:
			all = append(all, statement{t[:colon], p.block(p.lines[0].Indent, depth+1)})
		}
	}
	return all
}

func opensBlock(t py.Tokens) bool {
	switch t[0].Text {
	case "def", "class", "if", "elif", "else", "try", "except", "finally", "for", "while", "with", "async":
		return true
	case "match", "case":
		// These two are also ordinary names.
		return t[len(t)-1].Text == ":" || t[0].Text == "case" && t.Find(":") > 1 && t.At(1).Text != "=" && t.At(1).Text != "."
	}
	return false
}

func simpleStatements(t py.Tokens) (all []statement) {
	for _, part := range t.Split(";") {
		all = append(all, statement{tokens: part})
	}
	return all
}
