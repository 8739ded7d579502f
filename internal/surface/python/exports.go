package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// declaredAll evaluates __all__. It is incomplete if a part of it is computed.
func (x *extractor) declaredAll(m *module) (names []string, complete bool) {
	complete = len(m.allStatements) > 0
	for _, t := range m.allStatements {
		if t.Match(0, ".", "remove") {
			names = slices.DeleteFunc(names, func(name string) bool { return name == t.At(3).Value() })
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
	return names, complete
}

// strings gathers the texts in an expression, through other lists of the module and other modules' __all__.
func (x *extractor) strings(m *module, t py.Tokens, depth int) (texts []string, complete bool) {
	complete = true
	for i := 0; i < len(t); i++ {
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

// lister builds one module's exports.
type lister struct {
	*extractor
	*module
	all map[string]bool
	// strict is true when __all__ says exactly what is public.
	strict bool
}

func (x *extractor) list(m *module) {
	if m.listing != notListed {
		return
	}
	m.listing, m.exports = beingListed, map[string]int{}
	x.load(m)
	all, strict := x.declaredAll(m)
	l := &lister{x, m, map[string]bool{}, strict}
	for _, name := range all {
		l.all[name] = true
	}
	lazy := m.byName["__getattr__"] != nil || m.dynamic
	for _, name := range m.order {
		if d := m.byName[name]; d != nil && (!d.checkOnly || d.kind != imported || lazy || m.stub) {
			l.add(name, x.exportable(d), l.visibility(d))
		}
	}
	for _, star := range m.stars {
		if !star.checkOnly || lazy || m.stub {
			l.addStar(star)
		}
	}
	l.addLazy()
	for _, child := range m.children {
		l.add(lastPart(child.name), child.root, surface.Hidden)
	}
	if m.fault != nil || m.compiled || m.dynamic {
		m.root.Flags |= surface.Open
	}
	for _, name := range all {
		if lazy || m.root.Has(surface.Open) {
			l.add(name, &surface.Symbol{Name: name, Kind: surface.Foreign, Place: m.root.Place}, surface.Public)
		}
	}
	for _, export := range m.root.Exports {
		if l.all[export.Name] || !strict && !isPrivate(export.Name) {
			m.starred = append(m.starred, export.Name)
		}
	}
	m.listing = listed
}

func (l *lister) add(name string, symbol *surface.Symbol, visibility surface.Visibility) {
	if _, taken := l.exports[name]; taken {
		return
	}
	switch child := l.moduleOf[symbol]; {
	case isDunder(name), child != nil && child.name == l.name+"."+name && child.public():
		// A public module below this one is an entry point of its own.
		visibility = surface.Hidden
	case l.all[name]:
		visibility = surface.Public
	case isPrivate(name):
		visibility = surface.Hidden
	case l.strict && visibility == surface.Public:
		visibility = surface.Unlisted
	}
	l.exports[name] = len(l.root.Exports)
	l.root.Exports = append(l.root.Exports, surface.Export{Name: name, Symbol: symbol, Visibility: visibility, Listed: l.all[name]})
}

// visibility says how public a name is when __all__ does not.
func (l *lister) visibility(d *definition) surface.Visibility {
	top, _, _ := strings.Cut(l.name, ".")
	switch callee, bracket, _ := call(d.value); {
	case d.kind == imported && d.repeated,
		d.kind == imported && d.original != "" && l.isPackage && !l.stub && (within(d.from, l.name) || within(d.from, top) && l.mentions[d.name] == 0):
		return surface.Public
	case d.kind == imported, bracket == "(" && (isTypeVariable(callee) || strings.HasSuffix(strings.ToLower(callee), "logger")), d.name == "TYPE_CHECKING":
		return surface.Hidden
	case d.checkOnly:
		return surface.Unlisted
	}
	return surface.Public
}

func (l *lister) addStar(star *definition) {
	source := l.modules[star.from]
	if source == nil {
		l.root.Flags |= surface.Open
		if l.isPackage || len(l.order) == 0 {
			name := "* from " + star.from
			l.add(name, &surface.Symbol{Name: name, Kind: surface.Foreign, Place: star.place}, surface.Public)
		}
		return
	}
	l.list(source)
	l.root.Flags |= source.root.Flags & surface.Open
	for _, name := range source.starred {
		export := source.root.Exports[source.exports[name]]
		l.add(name, export.Symbol, export.Visibility)
	}
}

// addLazy adds the names that a module's __getattr__ tests for, or finds in a table.
func (l *lister) addLazy() {
	if l.byName["__getattr__"] == nil {
		return
	}
	inner := &scope{module: l.module, parent: l.scope, byName: map[string]*definition{}}
	var names []py.Token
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
				} else if d != nil && d.kind == variable && keyword != "raise" {
					names = append(names, tableNames(d.value)...)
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
	for _, token := range names {
		name := token.Value()
		symbol := &surface.Symbol{Name: name, Kind: surface.Foreign, Place: l.place(token)}
		if d := inner.byName[name]; d != nil {
			symbol = l.exportable(d)
		} else if found := l.definedBelow(name); found != nil {
			symbol = found
		}
		l.add(name, symbol, surface.Public)
	}
}

// definedBelow finds a lazily loaded name, if exactly one module of the package defines it.
func (l *lister) definedBelow(name string) *surface.Symbol {
	var found []*definition
	for _, child := range l.children {
		if lastPart(child.name) == name {
			return child.root
		}
		if child.parse(); child.byName[name] != nil && child.byName[name].kind != imported {
			found = append(found, child.byName[name])
		}
	}
	if len(found) != 1 {
		return nil
	}
	return l.exportable(found[0])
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

func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r < 0x80 && r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})
}
