package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

// Python makes every name without an underscore public, and so a package's helpers are too.
// A name is offered when there is evidence that the publisher means it for users.
//
// A package is curated when its __init__ gathers names for users. A module below one is backstage
// when the package imports it for its own use and nothing points users to it. There, each name needs
// evidence of its own. Any other module is there for users, and all but its plain helpers are offered.

// offers gathers the evidence for one release.
type offers struct {
	*extractor
	// symbols holds the declarations and modules that some list or re-export offers.
	symbols map[*surface.Symbol]bool
	// imported holds the dotted names of the modules and declarations that the package itself imports.
	imported map[string]bool
	curated  map[*module]bool
}

// markUnoffered marks the names of some modules, and returns the modules in which nothing is offered.
// It takes parents before their children.
func (x *extractor) markUnoffered(public []*module) (unoffered map[*module]bool) {
	o := &offers{x, map[*surface.Symbol]bool{}, map[string]bool{}, map[*module]bool{}}
	for _, m := range x.modules {
		for _, name := range m.importedPaths {
			o.imported[name] = true
		}
	}
	for _, m := range public {
		o.curated[m] = o.curated[m.parent] || o.curates(m)
		o.gather(m)
	}
	unoffered = map[*module]bool{}
	for _, m := range slices.Backward(public) {
		holdsOffers := slices.ContainsFunc(m.children, func(child *module) bool { return child.public() && !unoffered[child] })
		unoffered[m] = !o.mark(m) && !holdsOffers
	}
	return unoffered
}

// curates reports whether a package's __init__ lists or re-exports a class or a function.
func (o *offers) curates(m *module) bool {
	return m.isPackage && slices.ContainsFunc(m.root.Exports, func(e surface.Export) bool {
		isCode := e.Symbol.Kind == surface.Class || e.Symbol.Kind == surface.Function
		return e.Visibility == surface.Public && isCode && (e.Listed || m.reexports(e.Name))
	})
}

// reexports reports whether a module imports a name only to pass it on.
func (m *module) reexports(name string) bool {
	d := m.byName[name]
	return d == nil || d.kind == imported && (d.repeated || !d.used)
}

// gather notes what a module offers of others.
func (o *offers) gather(m *module) {
	for _, e := range m.root.Exports {
		isModule := o.moduleOf[e.Symbol] != nil
		passedOn := e.Visibility == surface.Public && m.reexports(e.Name) || isModule && m.byName[e.Name] != nil && m.reexports(e.Name)
		if !m.internal && (e.Listed || m.isPackage && passedOn) {
			o.symbols[e.Symbol] = true
		}
	}
}

func (o *offers) isBackstage(m *module) bool {
	return o.curated[m] && o.imported[m.name] && !o.symbols[m.root] && !o.readme.shows(m.name)
}

// mark marks a module's names, and reports whether it or any of them is offered.
func (o *offers) mark(m *module) (offered bool) {
	whole := m.isPackage || m.isTop() || m.generated
	backstage, documents := !whole && o.isBackstage(m), m.documentsMostNames()
	for i := range m.root.Exports {
		e := &m.root.Exports[i]
		if e.Visibility != surface.Public {
			continue
		}
		switch d := m.byName[e.Name]; {
		case e.Listed, o.readme.shows(m.name + "." + e.Name):
		case d != nil && o.isStrayImport(m, d):
			e.Unoffered = true
		case whole, o.symbols[e.Symbol], d != nil && o.speaksToUsers(d):
		default:
			e.Unoffered = backstage || documents && d != nil && o.isHelper(m, d)
		}
		offered = offered || !e.Unoffered
	}
	return offered || !backstage && (!m.isPackage || m.isTop() || len(m.children) == 0)
}

// speaksToUsers reports whether a definition is evidence for itself.
func (o *offers) speaksToUsers(d *definition) bool {
	switch {
	case d.kind == imported:
		return d.repeated
	case d.isDocumented(), d.decorated("deprecated"):
		return true
	case d.kind == class:
		// Programs catch an exception wherever it is declared.
		return d.body.hasDocumentedMember() || o.descendsFrom(d, func(base string) bool { return o.language.Extends(base, "BaseException") })
	}
	return false
}

// isHelper reports whether the package has a use of its own for a function. What it never calls is there for users.
func (o *offers) isHelper(m *module, d *definition) bool {
	return d.kind == function && (d.used || o.imported[m.name+"."+d.name])
}

// isStrayImport is true of a plain import from outside the package and its dependencies, which may be only a leftover.
func (o *offers) isStrayImport(m *module, d *definition) bool {
	top, _, _ := strings.Cut(d.from, ".")
	return d.kind == imported && !d.repeated && !m.stub && o.modules[top] == nil && !o.dependencies[strings.ToLower(top)]
}

func (s *scope) hasDocumentedMember() bool {
	for _, d := range s.byName {
		if d.documentation == documented {
			return true
		}
	}
	return false
}

// documentsMostNames reports whether a missing docstring says something in a module or a class.
func (s *scope) documentsMostNames() bool {
	balance := 0
	for name, d := range s.byName {
		switch {
		case isPrivate(name) || d.kind != function && d.kind != class:
		case d.documentation == undocumented:
			balance--
		default:
			balance++
		}
	}
	return balance > 0
}
