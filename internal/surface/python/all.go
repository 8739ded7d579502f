package python

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// declaredAll evaluates __all__, with what the source beside a stub lists too. It is incomplete if a part of it is computed.
func (x *extractor) declaredAll(m *module) (names []string, complete bool) {
	names, complete = x.ownAll(m)
	if m.source != nil {
		more, whole := x.ownAll(m.source)
		// A stub's bare `__all__: list[str]` leaves the list to the source.
		isBare := len(m.allStatements) > 0 && !slices.ContainsFunc(m.allStatements, givesValue)
		names, complete = append(names, more...), complete || isBare && whole
	}
	return names, complete
}

func givesValue(statement py.Tokens) bool {
	return !statement.Match(0, ":") || statement.Find("=") >= 0
}

func (x *extractor) ownAll(m *module) (names []string, complete bool) {
	complete = slices.ContainsFunc(m.allStatements, givesValue)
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
		name, length := py.Dotted(t[i:])
		if t[i].Kind == py.String {
			texts = append(texts, strings.Fields(strings.ReplaceAll(t[i].Value(), ",", " "))...)
		}
		if length == 0 {
			continue
		}
		i += length - 1
		d := m.byName[name]
		isList := d != nil && d.kind == variable && len(d.value) > 0 && d.value[0].Text != "{"
		var more []string
		var whole bool
		switch owner, isAll := strings.CutSuffix(name, ".__all__"); {
		case slices.Contains([]string{"list", "tuple", "sorted", "set", "split", "__all__"}, name):
			continue
		case isAll:
			more, whole = x.allOf(cmp.Or(x.moduleOf[x.resolve(m.scope, owner).symbol], x.find(m.name+"."+owner)))
		case d != nil && d.original == "__all__":
			more, whole = x.allOf(x.sourceOf(d))
		case isList && depth < 3:
			more, whole = x.strings(m, d.value, depth+1)
		default:
			return texts, false
		}
		texts, complete = append(texts, more...), complete && whole
	}
	return texts, complete
}

// allOf gives another module's __all__. Where that is computed, the module's public names stand in for it.
func (x *extractor) allOf(m *module) (names []string, complete bool) {
	if m == nil {
		return nil, false
	}
	x.list(m)
	if !x.budget.Spend(len(m.listed) + len(m.starred)) {
		return nil, false
	}
	if m.strict || m.source != nil && len(m.listed) > 0 {
		return m.listed, m.strict
	}
	for _, name := range m.starred {
		if m.root.Exports[m.exports[name]].Visibility == surface.Public {
			names = append(names, name)
		}
	}
	return names, true
}
