package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// lister builds one module's exports.
type lister struct {
	*extractor
	*module
	// all is the module's __all__ as a set.
	all map[string]bool
	// served holds the names that the module's hook answers for.
	served map[string]bool
}

func (x *extractor) list(m *module) {
	if x.ties.shares(m); m.listing != notListed {
		return
	}
	m.listing, m.exports = beingListed, map[string]int{}
	x.load(m)
	all, strict := x.declaredAll(m)
	m.listed, m.strict = all, strict
	l := &lister{extractor: x, module: m, all: map[string]bool{}, served: map[string]bool{}}
	for _, name := range all {
		l.all[name] = true
	}
	// What only a type checker imports may be there at run time too, if names are made in ways that cannot be seen.
	lazy := m.byName[hookName] != nil || m.dynamic
	takesCheckOnly := lazy || m.stub
	for _, name := range m.order {
		if d := m.byName[name]; d != nil && (!d.checkOnly || d.kind != imported || takesCheckOnly) {
			l.add(name, x.exportable(d), l.visibility(d))
		}
	}
	if m.dynamic && !strict {
		m.root.Flags |= surface.Computed
	}
	open := false
	for _, star := range m.stars {
		if !star.checkOnly || takesCheckOnly {
			open = l.addStar(star) || open
		}
	}
	if m.source != nil {
		l.addFromSource()
	}
	hookIsOpen := l.addServed()
	m.noteHook(hookIsOpen, open)
	open = open || hookIsOpen
	for _, child := range m.children {
		l.add(lastPart(child.name), child.root, surface.Hidden)
	}
	// A name that has left a complete __all__ is gone, whatever else the module may have.
	if m.fault != nil || m.compiled || open && !strict {
		m.root.Flags |= surface.Open
	}
	if lazy || open || m.root.Has(surface.Open|surface.Computed) {
		for _, name := range all {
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
	case l.strict && visibility == surface.Public && !l.served[name]:
		visibility = surface.Unlisted
	}
	if other := l.moduleOf[symbol]; other != nil && visibility != surface.Hidden {
		l.ties.shares(other)
	}
	l.exports[name] = len(l.root.Exports)
	export := surface.Export{Name: name, Symbol: symbol, Visibility: visibility, Listed: l.all[name]}
	if d := l.byName[name]; d != nil && l.moduleOf[symbol] == nil {
		export.TypeOnly = d.stubOnly
	}
	l.root.Exports = append(l.root.Exports, export)
}

// visibility says how public a name is when __all__ does not.
func (l *lister) visibility(d *definition) surface.Visibility {
	callee, bracket, _ := py.Call(d.value)
	isPlumbing := bracket == "(" && (isTypeVariable(callee) || strings.HasSuffix(strings.ToLower(callee), "logger"))
	switch {
	case d.kind == imported && l.passesOn(d):
		return surface.Public
	case d.kind == imported, isPlumbing, d.name == "TYPE_CHECKING":
		return surface.Hidden
	case d.checkOnly:
		return surface.Unlisted
	}
	return surface.Public
}

// passesOn reports whether an import is there for the module's users.
func (l *lister) passesOn(d *definition) bool {
	if d.repeated {
		return true
	}
	if d.original == "" || !l.isPackage || l.stub {
		return false
	}
	if within(d.from, l.name) {
		return true
	}
	// The names for annotations are often left behind unused.
	forAnnotations := slices.Contains([]string{"__future__", "typing", "typing_extensions", "collections.abc"}, d.from)
	return !d.used && !forAnnotations
}

// manyNames is the number of names from which a star import is not copied whole into a module that has its own __all__.
// Each module of a generated SDK imports thousands in that way, and offers none of them.
const manyNames = 200

// addStar reports whether a star import may bring names that cannot be seen.
func (l *lister) addStar(star *definition) (open bool) {
	source := l.sourceOf(star)
	if source == nil {
		if l.passesOnStars() {
			name := "* from " + star.from
			l.add(name, &surface.Symbol{Name: name, Kind: surface.Foreign, Place: star.place}, surface.Public)
		}
		return true
	}
	l.list(source)
	if !l.strict {
		l.root.Flags |= source.root.Flags & surface.Computed
	}
	names := source.starred
	if l.strict && !l.isPackage && len(names) > manyNames {
		names = l.listed
	}
	if !l.budget.Spend(surface.NameSteps * len(names)) {
		return true
	}
	for _, name := range names {
		if at, found := source.exports[name]; found {
			export := source.root.Exports[at]
			l.add(name, export.Symbol, export.Visibility)
		}
	}
	return source.root.Has(surface.Open) || l.strict && source.root.Has(surface.Computed)
}
