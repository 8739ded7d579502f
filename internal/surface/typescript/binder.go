package typescript

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
)

// meaning is the sense in which a name is used.
type meaning uint8

const (
	anyMeaning meaning = iota
	typeMeaning
	valueMeaning
	namespaceMeaning
)

// binder resolves names across files and packages.
type binder struct {
	budget *surface.Budget
	scopes map[*surface.Symbol]*scope
	// following holds the links that are being resolved, which stops on cycles.
	following    map[link]bool
	followed     map[link]target
	throughStars map[*scope]map[string]link
	// spareNames is the table that bindReferences last used.
	spareNames map[nameKey]target
	// missing is told of a re-export from a file that the package lacks.
	missing func(l link)

	// resolver is nil while declarations are merged, which never changes those of another package.
	resolver *resolver
	foreign  map[foreignImport]foreignScope
	scripts  map[*extractor]*scriptReader
	unread   unreadPackages
	// known holds the dependencies' files, and reached their declarations that the surface leads to.
	known   map[*file]bool
	reached []*surface.Symbol
	// augmented is set when a dependency's new file may have added to its other declarations.
	augmented bool
	// project is set while a user's own code is read.
	project *project
}

func newBinder(budget *surface.Budget, dependencies surface.Dependencies) *binder {
	b := &binder{
		budget: budget, scopes: map[*surface.Symbol]*scope{},
		following: map[link]bool{}, followed: map[link]target{}, throughStars: map[*scope]map[string]link{},
		foreign: map[foreignImport]foreignScope{}, scripts: map[*extractor]*scriptReader{}, known: map[*file]bool{},
		unread: unreadPackages{map[string]error{}, map[string]bool{}, map[string]bool{}, map[*surface.Symbol]string{}},
	}
	b.resolver = &resolver{Dependencies: dependencies, chosen: map[*surface.Package]*extractor{}, outcomes: map[string]error{}, adopt: b.adopt}
	return b
}

func (b *binder) addScopes(f *file) {
	for _, s := range f.namespaces {
		b.scopes[s.symbol] = s
	}
}

// target is a declaration, or else the identity of something outside the package: its module and its name, with dots between.
type target struct {
	symbol   *surface.Symbol
	external string
	// unread is the dependency that holds it, if that could not be read.
	unread string
	// members is the rest of a path, which names properties of the symbol's value.
	members  []string
	typeOnly bool
	// missing is true where a user's own code names what is certainly not there.
	missing bool
}

func (b *binder) means(s *surface.Symbol, m meaning) bool {
	switch m {
	case typeMeaning:
		return s.Type != nil
	case valueMeaning:
		return s.Value != nil || b.scopes[s] != nil
	case namespaceMeaning:
		return b.scopes[s] != nil
	default:
		return true
	}
}

// lookup finds a name from a scope outwards.
func (b *binder) lookup(from *scope, name string, m meaning) (target, bool) {
	for s := from; s != nil; s = s.parent {
		if local := s.locals[name]; local != nil && b.means(local, m) {
			return target{symbol: local}, true
		}
		if l, linked := s.links[name]; linked && !b.following[l] {
			return b.follow(l), true
		}
		if gained := s.gained[name]; gained != nil && b.means(gained, m) {
			return target{symbol: gained}, true
		}
		if s.mergedInto != nil {
			if found, exported := b.exported(s.mergedInto, name); exported && (found.symbol == nil || b.means(found.symbol, m)) {
				return found, true
			}
		}
	}
	if local := from.file.owner.global.locals[name]; local != nil && b.means(local, m) {
		return target{symbol: local}, true
	}
	if from.file.source != nil {
		return b.programGlobal(from.file, name, m)
	}
	return target{external: name}, false
}

// resolve finds a dotted name. With a specifier it starts at that module.
func (b *binder) resolve(from *scope, specifier, path string, m meaning) target {
	var t target
	if specifier != "" {
		t = b.module(from.file, specifier)
		if first, _, _ := strings.Cut(path, "."); b.onlyAugments(from.file, specifier, t, first) {
			t = b.rootOf(from.file.owner.ambient[specifier])
		}
	} else {
		first, rest, dotted := strings.Cut(path, ".")
		if dotted && m == typeMeaning {
			m = namespaceMeaning
		}
		t, _ = b.lookup(from, first, m)
		path = rest
	}
	for path != "" {
		var name string
		name, path, _ = strings.Cut(path, ".")
		t = b.member(t, name)
	}
	return t
}

func (b *binder) member(t target, name string) target {
	if t.symbol == nil {
		// A default import of another package is taken for that package itself.
		if name != "default" {
			t.external += "." + name
		}
		return t
	}
	if inner := b.scopes[t.symbol]; inner != nil && t.members == nil {
		if found, exported := b.exported(inner, name); exported {
			found.typeOnly = found.typeOnly || t.typeOnly
			return found
		}
		if outside, found := b.behindOutsideStars(inner, name); found {
			return outside
		}
	}
	if name != "default" {
		t.members = append(t.members[:len(t.members):len(t.members)], name)
	}
	return t
}

// moduleScope finds a module within the package.
func (b *binder) moduleScope(from *file, specifier string) *scope {
	ambient := from.owner.ambient[specifier]
	if f := from.resolved[specifier]; f != nil && (f.isModule || ambient == nil) {
		return f.scope
	}
	return ambient
}

func (b *binder) module(from *file, specifier string) target {
	own := b.moduleScope(from, specifier)
	if from.source != nil && from.resolved[specifier] == nil {
		return b.programModule(from, specifier, own)
	}
	// In a module, `declare module "x"` only adds to x.
	augments := own != nil && own.parent != nil && own.file.isModule
	if own != nil && !augments {
		return b.rootOf(own)
	}
	foreign, unread := b.foreignModule(from, specifier)
	switch {
	case foreign != nil:
		return b.rootOf(foreign)
	case own != nil && unread == "":
		return b.rootOf(own)
	}
	return target{external: strings.TrimPrefix(specifier, "node:"), unread: unread}
}

// onlyAugments reports whether a name of another package's module is known only from what this package adds to it.
func (b *binder) onlyAugments(from *file, specifier string, module target, name string) bool {
	added := from.owner.ambient[specifier]
	if added == nil || !slices.Contains(added.names, name) {
		return false
	}
	if s := b.scopes[module.symbol]; s != nil {
		_, isThere := b.exported(s, name)
		return !isThere
	}
	// The module was not read, and most likely declares the name itself.
	return false
}

// rootOf is what importing a module gives: the target of `export =`, or else the module.
func (b *binder) rootOf(s *scope) target {
	if s.assigned != nil {
		return b.follow(*s.assigned)
	}
	return target{symbol: s.symbol}
}

func (b *binder) follow(l link) target {
	if local := l.scope.locals[l.path]; local != nil && l.specifier == "" {
		return target{symbol: local, typeOnly: l.typeOnly}
	}
	t, known := b.followed[l]
	if known {
		return t
	}
	if b.following[l] || len(b.following) > surface.MaxNesting {
		return target{external: cmp.Or(l.path, l.specifier)}
	}
	b.following[l] = true
	t = b.resolve(l.scope, l.specifier, l.path, anyMeaning)
	delete(b.following, l)
	t.typeOnly = t.typeOnly || l.typeOnly
	if b.followed != nil {
		b.followed[l] = t
	}
	return t
}

type nameKey struct {
	specifier, name    string
	query, constructed bool
}

// manyNames is the size from which a new table is cheaper than clearing the last.
const manyNames = 100

// bindReferences rewrites each of a file's type names as what it stands for.
func (b *binder) bindReferences(f *file) {
	// Only the names of one scope are remembered, which keeps the table small and fast.
	var last *scope
	known := b.spareNames
	b.spareNames = nil
	for _, r := range f.unresolved {
		if r.scope != last {
			if last = r.scope; known == nil || len(known) > manyNames {
				known = map[nameKey]target{}
			}
			clear(known)
		}
		key := nameKey{r.specifier, r.target.Name, r.query, r.constructed}
		found, seen := known[key]
		if !seen {
			found = b.resolveReference(r)
			known[key] = found
		}
		b.bindReference(r, found)
	}
	b.spareNames = known
	f.unresolved = nil
}

func (b *binder) resolveReference(r reference) target {
	m := typeMeaning
	if r.query {
		m = valueMeaning
	}
	found := b.resolve(r.scope, r.specifier, r.target.Name, m)
	if found.symbol == nil && r.constructed {
		// A class may extend a constant, which is no type.
		if value, isValue := b.lookup(r.scope, r.target.Name, valueMeaning); isValue && value.symbol != nil {
			found = value
		}
	}
	if found.unread != "" {
		b.unread.mentioned[found.unread] = true
	}
	if r.query || found.members == nil {
		b.reach(found.symbol)
	}
	return found
}

func (b *binder) bindReference(r reference, found target) {
	switch t := r.target; {
	case found.symbol == nil && r.query:
		t.Name = "typeof " + found.external
	case found.symbol == nil:
		t.Name = found.external
	case r.query:
		*t = *withMembers(&surface.Type{Op: surface.Query, Decl: found.symbol, Args: t.Args}, found.members)
	case found.members != nil:
		t.Name = found.symbol.Name + "." + strings.Join(found.members, ".")
	case found.symbol.Type == nil:
		*t = *operator(surface.InstanceOf, &surface.Type{Op: surface.Query, Decl: found.symbol})
	default:
		*t = surface.Type{Op: surface.Ref, Decl: found.symbol, Args: t.Args}
	}
}

func withMembers(t *surface.Type, members []string) *surface.Type {
	for _, name := range members {
		t = operator(surface.Index, t, surface.LiteralOf("string", `"`+name+`"`))
	}
	return t
}

// symbolOf gives a target a declaration of its own if it has none.
func (b *binder) symbolOf(t target, name string, l link) *surface.Symbol {
	place := surface.Place{File: l.scope.file.path, Line: l.line}
	b.reach(t.symbol)
	switch s := t.symbol; {
	case t.unread != "":
		standIn := &surface.Symbol{Name: name, Kind: surface.Foreign, Flags: surface.Unread, Default: t.external, Place: place}
		b.unread.standIns[standIn], b.unread.mentioned[t.unread] = t.unread, true
		return standIn
	case s == nil:
		return &surface.Symbol{Name: name, Kind: surface.Foreign, Default: t.external, Place: place}
	case t.members != nil && s.Value == nil:
		return &surface.Symbol{Name: name, Kind: surface.Foreign, Place: place}
	case t.members != nil:
		return &surface.Symbol{Name: name, Kind: surface.Variable, Place: place, Value: withMembers(&surface.Type{Op: surface.Query, Decl: s}, t.members)}
	case standsForClass(s):
		return s.Type.Decl
	}
	return t.symbol
}

// standsForClass reports whether a type and a constant of one name both stand for one class, which is loaded lazily.
func standsForClass(s *surface.Symbol) bool {
	return s.Type.Is(surface.Ref) && s.Value.Is(surface.Query) && s.Type.Decl == s.Value.Decl && len(s.Type.Args) == 0
}
