package typescript

import (
	"cmp"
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

// binder resolves names across files.
type binder struct {
	budget  *surface.Budget
	scopes  map[*surface.Symbol]*scope
	global  *scope
	ambient map[string]*scope
	// following holds the links that are being resolved, which stops on cycles.
	following    map[link]bool
	followed     map[link]target
	throughStars map[*scope]map[string]link
	// missing is told of a re-export from a file that the package lacks.
	missing func(l link)
}

// target is a declaration, or else the dotted name of something outside the package.
type target struct {
	symbol   *surface.Symbol
	external string
	// members is the rest of a path, which names properties of the symbol's value.
	members  []string
	typeOnly bool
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
		if s.mergedInto != nil {
			if found, exported := b.exported(s.mergedInto, name); exported && (found.symbol == nil || b.means(found.symbol, m)) {
				return found, true
			}
		}
	}
	if local := b.global.locals[name]; local != nil && b.means(local, m) {
		return target{symbol: local}, true
	}
	return target{external: name}, false
}

// resolve finds a dotted name. With a specifier it starts at that module.
func (b *binder) resolve(from *scope, specifier, path string, m meaning) target {
	var t target
	if specifier != "" {
		t = b.module(from.file, specifier)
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
	}
	if name != "default" {
		t.members = append(t.members[:len(t.members):len(t.members)], name)
	}
	return t
}

func (b *binder) moduleScope(from *file, specifier string) *scope {
	if f := from.resolved[specifier]; f != nil && (f.isModule || b.ambient[specifier] == nil) {
		return f.scope
	}
	return b.ambient[specifier]
}

func (b *binder) module(from *file, specifier string) target {
	if s := b.moduleScope(from, specifier); s != nil {
		return b.rootOf(s)
	}
	return target{external: strings.TrimPrefix(specifier, "node:")}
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

// bindReferences rewrites each of a file's type names as what it stands for.
func (b *binder) bindReferences(f *file) {
	type key struct {
		specifier, name string
		query           bool
	}
	// Only the names of one scope are remembered, which keeps the table small and fast.
	known, last := map[key]target{}, f.scope
	for _, r := range f.unresolved {
		t, m, op := r.target, typeMeaning, surface.Ref
		if r.query {
			m, op = valueMeaning, surface.Query
		}
		if r.scope != last {
			clear(known)
			last = r.scope
		}
		k := key{r.specifier, t.Name, r.query}
		found, seen := known[k]
		if !seen {
			found = b.resolve(r.scope, r.specifier, t.Name, m)
			if found.symbol == nil && !r.query && r.specifier == "" {
				// A class may extend a constant, which is no type.
				if value, isValue := b.lookup(r.scope, t.Name, valueMeaning); isValue && value.symbol != nil {
					found = value
				}
			}
			known[k] = found
		}
		switch {
		case found.symbol == nil && r.query:
			t.Name = "typeof " + found.external
		case found.symbol == nil:
			t.Name = found.external
		case !r.query && found.members != nil:
			t.Name = found.symbol.Name + "." + strings.Join(found.members, ".")
		case !r.query && found.symbol.Type == nil:
			*t = *operator(surface.InstanceOf, &surface.Type{Op: surface.Query, Decl: found.symbol})
		default:
			*t = *withMembers(&surface.Type{Op: op, Decl: found.symbol, Args: t.Args}, found.members)
		}
	}
	f.unresolved = nil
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
	switch s := t.symbol; {
	case s == nil:
		return &surface.Symbol{Name: name, Kind: surface.Foreign, Default: t.external, Place: place}
	case t.members != nil && s.Value == nil:
		return &surface.Symbol{Name: name, Kind: surface.Foreign, Place: place}
	case t.members != nil:
		return &surface.Symbol{Name: name, Kind: surface.Variable, Place: place, Value: withMembers(&surface.Type{Op: surface.Query, Decl: s}, t.members)}
	case s.Type != nil && s.Value != nil && s.Type.Op == surface.Ref && s.Value.Op == surface.Query && s.Type.Decl == s.Value.Decl && len(s.Type.Args) == 0:
		// A type and a constant that both stand for one class are that class, loaded lazily.
		return s.Type.Decl
	}
	return t.symbol
}
