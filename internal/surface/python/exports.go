package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

// lister builds one module's exports.
type lister struct {
	*extractor
	*module
	// listed is __all__ in its order, and all the same names as a set.
	listed []string
	all    map[string]bool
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
	l := &lister{x, m, all, map[string]bool{}, strict}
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
	callee, bracket, _ := call(d.value)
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
	names := source.starred
	if l.strict && !l.isPackage && len(names) > manyNames {
		names = l.listed
	}
	if !l.budget.Spend(surface.NameSteps * len(names)) {
		return
	}
	for _, name := range names {
		if at, found := source.exports[name]; found {
			export := source.root.Exports[at]
			l.add(name, export.Symbol, export.Visibility)
		}
	}
}
