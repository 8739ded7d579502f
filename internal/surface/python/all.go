package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
)

// declaredAll evaluates __all__. It is incomplete if a part of it is computed.
func (x *extractor) declaredAll(m *module) (names []string, complete bool) {
	complete = len(m.allStatements) > 0
	// removed holds how many names there were when one was last taken out.
	removed := map[string]int{}
	for _, t := range m.allStatements {
		if t.Match(0, ".", "remove") {
			removed[t.At(3).Value()] = len(names)
			continue
		}
		if t.Match(0, ".") {
			t = t[min(2, len(t)):]
		} else if at := t.Find("="); at >= 0 {
			t = t[at+1:]
		} else if t.Match(0, ":") {
			continue
		}
		more, whole := x.strings(m, t, 0)
		names, complete = append(names, more...), complete && whole
	}
	kept := names[:0]
	for i, name := range names {
		if i >= removed[name] {
			kept = append(kept, name)
		}
	}
	return kept, complete
}

// strings gathers the texts in an expression, through other lists of the module and other modules' __all__.
func (x *extractor) strings(m *module, t py.Tokens, depth int) (texts []string, complete bool) {
	complete = true
	for i := 0; i < len(t) && x.budget.Spend(1+len(t[i].Text)/4); i++ {
		name, length := dotted(t[i:])
		if t[i].Kind == py.String {
			texts = append(texts, strings.Fields(strings.ReplaceAll(t[i].Value(), ",", " "))...)
		}
		if length == 0 {
			continue
		}
		i += length - 1
		d := m.byName[name]
		switch owner, isAll := strings.CutSuffix(name, ".__all__"); {
		case slices.Contains([]string{"list", "tuple", "sorted", "set", "split", "__all__"}, name):
		case isAll || d != nil && d.original == "__all__":
			other := x.moduleOf[x.resolve(m.scope, owner).symbol]
			if !isAll {
				other = x.modules[d.from]
			} else if other == nil {
				other = x.modules[m.name+"."+owner]
			}
			if complete = complete && other != nil; other != nil {
				x.list(other)
				x.budget.Spend(len(other.starred))
				texts = append(texts, other.starred...)
			}
		case d != nil && d.kind == variable && depth < 3 && len(d.value) > 0 && d.value[0].Text != "{":
			more, whole := x.strings(m, d.value, depth+1)
			texts, complete = append(texts, more...), complete && whole
		default:
			return texts, false
		}
	}
	return texts, complete
}
