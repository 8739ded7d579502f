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
	// symbols holds the declarations that some list or re-export offers, in the modules that were read last.
	symbols map[*surface.Symbol]bool
	// paths holds the evidence of all the modules that have been read, and latest that of the last ones.
	paths  map[evidence]bool
	latest []evidence
}

// evidence says that the package itself imports a module or a declaration, or that it offers a module.
type evidence struct {
	path      string
	isOffered bool
}

func (o *offers) isImported(path string) bool { return o.paths[evidence{path, false}] }

func (o *offers) note(e evidence) {
	o.latest = append(o.latest, e)
	if o.paths[e] {
		return
	}
	// A copy lets the module's text be freed.
	o.paths[evidence{strings.Clone(e.path), e.isOffered}] = true
	// All that a package's __init__ has is offered, whatever the evidence.
	for _, m := range []*module{o.modules[e.path], o.modules[parentOf(e.path)]} {
		if m != nil && !m.isPackage {
			o.ties.revises(m)
		}
	}
}

func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

// gather takes the evidence of some modules, parents before their children.
func (o *offers) gather(modules []*module) {
	o.symbols, o.latest = map[*surface.Symbol]bool{}, nil
	for _, m := range modules {
		for _, name := range m.importedPaths {
			o.note(evidence{name, false})
		}
		if m.public() {
			m.curated = m.parent != nil && m.parent.curated || o.curates(m)
			o.gatherExports(m)
		}
	}
}

// markUnoffered marks the names of some modules, and the modules in which nothing is offered.
func (o *offers) markUnoffered(public []*module) {
	for _, m := range slices.Backward(public) {
		holdsOffers := slices.ContainsFunc(m.children, func(child *module) bool { return child.public() && !child.unoffered })
		m.offersNothing = !o.mark(m)
		m.unoffered = m.offersNothing && !holdsOffers
	}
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

// gatherExports notes what a module offers of others.
func (o *offers) gatherExports(m *module) {
	for _, e := range m.root.Exports {
		other := o.moduleOf[e.Symbol]
		passedOn := e.Visibility == surface.Public && m.reexports(e.Name) || other != nil && m.byName[e.Name] != nil && m.reexports(e.Name)
		switch {
		case m.internal || !e.Listed && (!m.isPackage || !passedOn):
		case other != nil:
			o.note(evidence{other.name, true})
		default:
			o.symbols[e.Symbol] = true
		}
	}
}

func (o *offers) isOffered(s *surface.Symbol) bool {
	if m := o.moduleOf[s]; m != nil {
		return o.paths[evidence{m.name, true}]
	}
	return o.symbols[s]
}

func (o *offers) isBackstage(m *module) bool {
	return m.curated && o.isImported(m.name) && !o.isOffered(m.root) && !o.readme.shows(m.name)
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
		e.Unoffered = false
		switch d := m.byName[e.Name]; {
		case e.Listed, o.readme.shows(m.name + "." + e.Name):
		case d != nil && o.isStrayImport(m, d):
			e.Unoffered = true
		case whole, o.isOffered(e.Symbol), d != nil && o.speaksToUsers(d):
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
	return d.kind == function && (d.used || o.isImported(m.name+"."+d.name))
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
