package python

import (
	"slices"

	"pkgdiff/internal/lex/py"
)

// methodBody finds what a method does with self: the attributes that it assigns, and the members that it uses.
func (s *scope) methodBody(method *definition, body []py.Statement) {
	for at, st := range body {
		t := st.Tokens
		if keyword := st.Keyword(); keyword != "def" && keyword != "class" {
			s.methodBody(method, st.Body)
		}
		end := endOfTargets(t)
		for i, token := range t {
			if token.Text == "super" && t.Match(t.Close(i+1)+1, ".", method.name) {
				method.callsSuper = true
			}
			if !t.Match(i, "self", ".") || t.At(i+2).Kind != py.Name {
				continue
			}
			after := t.At(i + 3).Text
			if isTarget := i+3 <= end && (after == "=" || after == "," || after == ":" && i == 0); isTarget {
				s.attribute(method, t[i+2:], docstringOf(body[at+1:]))
			} else {
				s.noteSelfRead(t[i+2].Text)
			}
		}
	}
}

// endOfTargets gives the place of the last "=" that follows a target, or of the ":" of an annotated attribute.
func endOfTargets(t py.Tokens) int {
	if t.Match(0, "self", ".") && t.Match(3, ":") {
		return 3
	}
	end := t.Find("=")
	for i, token := range t {
		if token.Text == "=" && t.Match(i-3, "self", ".") {
			end = max(end, i)
		}
	}
	return end
}

func (s *scope) noteSelfRead(name string) {
	if s.module.generated || isPrivate(name) {
		return
	}
	if s.selfReads == nil {
		s.selfReads = map[string]bool{}
	}
	s.selfReads[name] = true
}

// attribute takes the tokens from the attribute's name on.
func (s *scope) attribute(method *definition, t py.Tokens, docstring documentation) {
	d := s.byName[t[0].Text]
	if d == nil {
		d = &definition{name: t[0].Text, onInstance: true, incidental: true}
		s.bind(d)
	}
	d.assigned, d.documentation = true, max(d.documentation, docstring)
	if d.incidental {
		inConstructor := method.name == "__init__" || method.name == "__post_init__"
		if d.place, d.incidental = s.module.place(t[0]), !inConstructor; inConstructor && s.module.inProgram && t[1].Text == "=" {
			d.first = &firstValue{method, slices.Clone(t[2:min(len(t), maxFirstValue)])}
		}
	}
	if d.onInstance && t[1].Text == ":" {
		d.annotation, _ = cut(slices.Clone(t[2:]), "=")
	}
}
