package python

import (
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// addLazy adds the names that a module's __getattr__ tests for, or finds in a table.
func (l *lister) addLazy() {
	if l.byName["__getattr__"] == nil {
		return
	}
	inner := &scope{module: l.module, parent: l.scope, byName: map[string]*definition{}}
	var names []py.Token
	tables := map[*definition]bool{}
	var visit func(body []statement)
	visit = func(body []statement) {
		for _, st := range body {
			keyword := st.keyword()
			if keyword == "from" || keyword == "import" {
				inner.imports(definition{}, st.tokens)
			}
			for _, token := range st.tokens {
				if d := l.byName[token.Text]; token.Kind == py.String && (keyword == "if" || keyword == "elif" || keyword == "case") {
					names = append(names, token)
				} else if d != nil && d.kind == variable && keyword != "raise" && !tables[d] {
					names, tables[d] = append(names, tableNames(d.value)...), true
				}
			}
			visit(st.body)
		}
	}
	visit(l.lazyBody)
	names = slices.DeleteFunc(names, func(token py.Token) bool { return !isIdentifier(token.Value()) || isPrivate(token.Value()) })
	if len(names) == 0 && !slices.ContainsFunc(l.lazyBody, func(st statement) bool { return strings.Contains(spell(st.tokens), "__all__") }) {
		l.root.Flags |= surface.Open
	}
	below := sync.OnceValue(l.definedBelow)
	for _, token := range names {
		name := token.Value()
		symbol := &surface.Symbol{Name: name, Kind: surface.Foreign, Place: l.place(token)}
		if d := inner.byName[name]; d != nil {
			symbol = l.exportable(d)
		} else if child := l.modules[l.name+"."+name]; child != nil {
			symbol = child.root
		} else if found := below()[name]; len(found) == 1 {
			symbol = l.exportable(found[0])
		}
		l.add(name, symbol, surface.Public)
	}
}

// definedBelow lists, by name, what the package's own modules define. A lazy name is found if exactly one does.
func (l *lister) definedBelow() map[string][]*definition {
	found := map[string][]*definition{}
	for _, child := range l.children {
		child.parse()
		for name, d := range child.byName {
			if d.kind != imported {
				found[name] = append(found[name], d)
			}
		}
	}
	return found
}

// tableNames gives a dictionary's keys and the texts in its lists, or the texts of any other collection.
func tableNames(t py.Tokens) (names []py.Token) {
	depth := 0
	for i, token := range t {
		inList := depth > 1 && t.At(i-1).Text != "(" && (t.At(i-1).Text == "[" || t.At(i+1).Text == "]" || t.At(i+1).Text == ",")
		if depth += token.Nesting(); token.Kind == py.String && depth > 0 && (t.At(i-1).Text != ":" && depth == 1 || inList || t.At(0).Text != "{") {
			names = append(names, token)
		}
	}
	return names
}
