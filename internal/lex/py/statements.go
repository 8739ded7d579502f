package py

import (
	"cmp"
	"slices"
)

// MaxDepth caps blocks within each other, and the parts of a name.
const MaxDepth = 500

// Statement is a simple statement, or the header of a compound one with its body.
type Statement struct {
	Tokens Tokens
	Body   []Statement
}

// Keyword is the first word, apart from async.
func (s Statement) Keyword() string {
	switch {
	case len(s.Tokens) == 0:
		return ""
	case s.Tokens[0].Text == "async":
		return s.Tokens.At(1).Text
	}
	return s.Tokens[0].Text
}

// CloneStatements copies statements out of their file's tokens, whose storage is used again.
func CloneStatements(body []Statement) (copies []Statement) {
	for _, st := range body {
		copies = append(copies, Statement{slices.Clone(st.Tokens), CloneStatements(st.Body)})
	}
	return copies
}

// Source is a parsed file. Its tokens may be in storage that is used again.
type Source struct {
	Lines      []Line
	Statements []Statement
	Fault      *SyntaxError
}

// Read lexes and parses a text. What it gave for the text before is no longer valid.
func (s *Storage) Read(text string) Source {
	lexed, lexFault := s.lex(text)
	statements, blockFault := s.parse(lexed.Lines)
	return Source{lexed.Lines, statements, cmp.Or(lexFault, blockFault)}
}

// Parse turns logical lines into a tree by their indentation. After a fault it reads on.
func Parse(lines []Line) ([]Statement, *SyntaxError) { return new(Storage).parse(lines) }

func (s *Storage) parse(lines []Line) ([]Statement, *SyntaxError) {
	p := &blockParser{lines: lines, open: s.open[:0], done: slices.Grow(s.done[:0], len(lines))}
	statements := p.block(0, 0)
	s.open, s.done = p.open, p.done
	return statements, p.fault
}

type blockParser struct {
	lines []Line
	fault *SyntaxError
	// open holds the statements of the blocks that have not ended, and done those of all others, in one allocation.
	open, done []Statement
}

func (p *blockParser) fail(line int32, message string) {
	if p.fault == nil {
		p.fault = &SyntaxError{Line: line, Message: message}
	}
}

func (p *blockParser) block(indent, depth int) []Statement {
	first := len(p.open)
	for len(p.lines) > 0 && p.lines[0].Indent >= indent {
		line := p.lines[0]
		p.lines = p.lines[1:]
		t := line.Tokens
		if line.Indent > indent || depth > MaxDepth {
			p.fail(t[0].Line, "unexpected indentation")
			continue
		}
		if !opensBlock(t) {
			p.simple(t)
			continue
		}
		switch colon := t.Find(":"); {
		case colon < 1:
			p.fail(t[0].Line, `expected ":"`)
		case colon < len(t)-1:
			inner := len(p.open)
			p.simple(t[colon+1:])
			body := p.finish(inner)
			p.open = append(p.open, Statement{t[:colon], body})
		case len(p.lines) == 0 || p.lines[0].Indent <= indent:
			p.fail(t[0].Line, "expected an indented block")
		default:
			body := p.block(p.lines[0].Indent, depth+1)
			p.open = append(p.open, Statement{t[:colon], body})
		}
	}
	return p.finish(first)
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

// simple adds the statements of a line, which semicolons part.
func (p *blockParser) simple(t Tokens) {
	for len(t) > 0 {
		end := 0
		for end < len(t) && t[end].Text != ";" {
			end += int(t[end].span) + 1
		}
		if end > 0 {
			p.open = append(p.open, Statement{Tokens: t[:end]})
		}
		t = t[min(end+1, len(t)):]
	}
}

// finish moves a block's statements, from the first of them, to where they stay.
func (p *blockParser) finish(first int) []Statement {
	if first == len(p.open) {
		return nil
	}
	start := len(p.done)
	p.done, p.open = append(p.done, p.open[first:]...), p.open[:first]
	return slices.Clip(p.done[start:])
}
