package py

import "slices"

// MaxDepth caps blocks within each other, and the parts of a name.
const MaxDepth = 500

// Statement is a simple statement, or the header of a compound one with its body.
type Statement struct {
	Tokens Tokens
	Body   []Statement
}

// Keyword is the first word, apart from async.
func (s Statement) Keyword() string {
	if s.Tokens.At(0).Text == "async" {
		return s.Tokens.At(1).Text
	}
	return s.Tokens.At(0).Text
}

// CloneStatements copies statements out of their file's tokens, whose storage is used again.
func CloneStatements(body []Statement) (copies []Statement) {
	for _, st := range body {
		copies = append(copies, Statement{slices.Clone(st.Tokens), CloneStatements(st.Body)})
	}
	return copies
}

// Parse turns logical lines into a tree by their indentation. After a fault it reads on.
func Parse(lines []Line) ([]Statement, *SyntaxError) {
	p := &blockParser{lines: lines}
	statements := p.block(0, 0)
	return statements, p.fault
}

type blockParser struct {
	lines []Line
	fault *SyntaxError
}

func (p *blockParser) fail(line int32, message string) {
	if p.fault == nil {
		p.fault = &SyntaxError{Line: line, Message: message}
	}
}

func (p *blockParser) block(indent, depth int) (all []Statement) {
	for len(p.lines) > 0 && p.lines[0].Indent >= indent {
		line := p.lines[0]
		p.lines = p.lines[1:]
		t := line.Tokens
		if line.Indent > indent || depth > MaxDepth {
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
			all = append(all, Statement{t[:colon], simpleStatements(t[colon+1:])})
		case len(p.lines) == 0 || p.lines[0].Indent <= indent:
			p.fail(t[0].Line, "expected an indented block")
		default:
			all = append(all, Statement{t[:colon], p.block(p.lines[0].Indent, depth+1)})
		}
	}
	return all
}

func opensBlock(t Tokens) bool {
	switch t[0].Text {
	case "def", "class", "if", "elif", "else", "try", "except", "finally", "for", "while", "with", "async":
		return true
	case "match", "case":
		// These two are also ordinary names.
		return t[len(t)-1].Text == ":" || t[0].Text == "case" && t.Find(":") > 1 && t.At(1).Text != "=" && t.At(1).Text != "."
	}
	return false
}

func simpleStatements(t Tokens) (all []Statement) {
	for _, part := range t.Split(";") {
		all = append(all, Statement{Tokens: part})
	}
	return all
}
