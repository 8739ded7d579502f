package diff

import (
	"bytes"
	"slices"

	"pkgdiff/internal/linediff"
)

// A scope names at most scopeDepth declarations, each by at most scopeWidth bytes.
const scopeDepth, scopeWidth = 2, 60

// scopeFinder tells by their indentation which declarations enclose an edit. It reads each line once, so edits must come in order.
type scopeFinder struct {
	text linediff.Text
	// open holds the declarations around the line next.
	open []opener
	next int
}

type opener struct{ line, indent int }

// around names the innermost declarations that enclose a hunk's first edit, and start above the hunk.
func (s *scopeFinder) around(after linediff.Text, edit linediff.Edit, hunkStart int) (scope []byte) {
	for ; s.next < int(edit.OldStart); s.next++ {
		if indent, code := codeOf(s.text.At(s.next)); len(code) > 0 {
			if s.open = enclosing(s.open, indent); opensScope(code) {
				s.open = append(s.open, opener{s.next, indent})
			}
		}
	}
	open := s.open
	if indent, found := firstIndent(after, edit.NewStart, edit.NewEnd); found {
		open = enclosing(open, indent)
	} else if indent, found = firstIndent(s.text, edit.OldStart, edit.OldEnd); found {
		open = enclosing(open, indent)
	}
	for len(open) > 0 && open[len(open)-1].line >= hunkStart {
		open = open[:len(open)-1]
	}
	for i, o := range open[max(len(open)-scopeDepth, 0):] {
		if i > 0 {
			scope = append(scope, " › "...)
		}
		scope = append(scope, scopeName(s.text.At(o.line))...)
	}
	return scope
}

// enclosing leaves the declarations that a line with some indentation is inside.
func enclosing(open []opener, indent int) []opener {
	for len(open) > 0 && open[len(open)-1].indent >= indent {
		open = open[:len(open)-1]
	}
	return open
}

// codeOf gives no code for a line that ends no declaration: a comment, or the bracket between long parameters and a body.
func codeOf(line []byte) (indent int, code []byte) {
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	if indent == len(line) {
		return indent, nil
	}
	switch line[indent] {
	case '#', '/', '*':
		return indent, nil
	}
	code = bytes.TrimSpace(line[indent:])
	if line[indent] == ')' && !bytes.HasSuffix(code, []byte(";")) {
		return indent, nil
	}
	return indent, code
}

func firstIndent(text linediff.Text, from, to int32) (indent int, found bool) {
	for i := from; i < to; i++ {
		line := text.At(int(i))
		if len(bytes.TrimSpace(line)) > 0 {
			indent, _ = codeOf(line)
			return indent, true
		}
	}
	return 0, false
}

var statementWords = []string{"if", "elif", "else", "for", "while", "do", "switch", "case", "default", "try", "catch", "except", "finally", "with", "return", "raise", "throw"}

func opensScope(code []byte) bool {
	last := code[len(code)-1]
	if last != '{' && last != '(' && last != ':' || !opensDeclaration(code[0]) && code[0] != '"' {
		return false
	}
	word := code[:bytes.IndexAny(code, " ({:")]
	return !slices.Contains(statementWords, string(word))
}

// scopeName is a declaration without its modifiers, its bases, its parameters and its opening bracket.
func scopeName(line []byte) []byte {
	name := bytes.TrimSpace(line)
	for _, modifier := range []string{"export ", "declare "} {
		name = bytes.TrimPrefix(name, []byte(modifier))
	}
	name = name[:min(len(name), scopeWidth)]
	for _, end := range []string{"(", " extends ", " implements "} {
		name, _, _ = bytes.Cut(name, []byte(end))
	}
	return bytes.TrimRight(name, " {:=")
}
