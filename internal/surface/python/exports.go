package python

import (
	"strings"

	"pkgdiff/internal/surface"
)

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
	if !l.budget.Spend(surface.NameSteps * len(source.starred)) {
		return
	}
	for _, name := range source.starred {
		export := source.root.Exports[source.exports[name]]
		l.add(name, export.Symbol, export.Visibility)
	}
}
