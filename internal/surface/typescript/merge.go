package typescript

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
)

// mergeScope adds an augmentation's declarations to those of another scope.
func (b *binder) mergeScope(into, from *scope) {
	if into == from {
		return
	}
	from.mergedInto = into
	if into.stars = append(into.stars, from.stars...); len(from.stars) > 0 {
		delete(b.throughStars, into)
	}
	if into.assigned == nil {
		into.assigned = from.assigned
	}
	for _, name := range from.names {
		l, _ := from.exportOf(name)
		added := from.locals[l.path]
		existing, found := b.exported(into, name)
		if !found || existing.symbol == nil || added == nil || l.specifier != "" {
			into.export(name, l)
			if into == into.file.owner.global && added != nil {
				into.locals[name] = added
			} else if added != nil && l.specifier == "" && l.path == name {
				into.gain(name, added)
			}
			continue
		}
		if existing.symbol == added {
			continue
		}
		into.merge(existing.symbol, added)
		from.locals[l.path] = existing.symbol
		if inner := b.scopes[added]; inner != nil && b.scopes[existing.symbol] != nil {
			b.mergeScope(b.scopes[existing.symbol], inner)
		} else if inner != nil {
			b.scopes[existing.symbol], inner.symbol = inner, existing.symbol
		}
	}
}

// mergeFiles merges the global and ambient declarations of one package's files.
func (b *binder) mergeFiles(files []*file) {
	// Nothing that is resolved on the way is remembered, since each merge may change it.
	merger := &binder{budget: b.budget, scopes: b.scopes, following: map[link]bool{}, throughStars: map[*scope]map[string]link{}}
	// Scripts declare the ambient modules that other files then augment.
	for _, modules := range []bool{false, true} {
		for _, f := range files {
			if f.isModule == modules {
				merger.mergeFile(f)
			}
		}
	}
}

func (b *binder) mergeFile(f *file) {
	if !f.isModule {
		b.mergeScope(f.owner.global, f.scope)
	}
	for _, block := range f.ambient {
		switch into := b.moduleScope(f, block.specifier); {
		case block.specifier == "":
			b.mergeScope(f.owner.global, block.scope)
		case into == nil || into.parent == nil && !into.file.isModule:
			f.owner.ambient[block.specifier] = block.scope
		default:
			b.mergeScope(cmp.Or(b.scopes[b.rootOf(into).symbol], into), block.scope)
		}
	}
}

func (s *scope) merge(into, from *surface.Symbol) {
	// A name is internal only if all its declarations are.
	internal := into.Flags & from.Flags & surface.Internal
	if into.Kind == surface.Namespace || from.Kind == surface.Class {
		into.Kind, into.Place, into.Flags = from.Kind, from.Place, from.Flags
	} else if from.Kind == surface.Function && !from.Has(surface.Deprecated) {
		// One deprecated overload does not deprecate a function.
		into.Flags &^= surface.Deprecated
	}
	into.Flags = into.Flags&^surface.Internal | internal
	if into.Type == nil {
		into.TypeParameters = from.TypeParameters
	}
	for _, facet := range [][2]**surface.Type{{&into.Type, &from.Type}, {&into.Value, &from.Value}} {
		switch own, added := *facet[0], *facet[1]; {
		case own == nil:
			if *facet[0] = added; added != nil && from.Kind == surface.Class {
				rebind(added, from.TypeParameters, into.TypeParameters)
			}
		case added == nil:
		case own.Op == surface.Object && added.Op == surface.Object:
			own.Shape.Fill()
			added.Shape.Fill()
			rebind(added, from.TypeParameters, into.TypeParameters)
			s.mergeShapes(own.Shape, added.Shape)
		case into.Kind == surface.Enum:
			own.Args = append(own.Args, added.Args...)
		}
	}
}

// rebind makes one part of a merged declaration use the type parameters of another.
// It works in place, since a copy of a name that is not bound yet would never be.
func rebind(t *surface.Type, from, to []*surface.Symbol) {
	if len(from) == 0 {
		return
	}
	t.EachType(func(t *surface.Type) {
		if at := slices.Index(from, t.Decl); at >= 0 && at < len(to) {
			t.Decl = to[at]
		}
	})
}

func (s *scope) mergeShapes(into, from *surface.Shape) {
	if s.members == nil {
		s.members = map[*surface.Shape]*memberList{}
	}
	if s.members[into] == nil {
		s.members[into] = &memberList{shape: into}
	}
	for _, member := range from.Members {
		s.members[into].add(member)
	}
	into.Calls, into.Constructs = append(into.Calls, from.Calls...), append(into.Constructs, from.Constructs...)
	into.Bases, into.Class = append(into.Bases, from.Bases...), into.Class || from.Class
}

// memberList joins the overloads and accessors of one name.
type memberList struct {
	shape  *surface.Shape
	byName map[string]*surface.Symbol
}

func (l *memberList) find(name string) *surface.Symbol {
	members := l.shape.Members
	if len(members) < 64 {
		if at := slices.IndexFunc(members, func(m *surface.Symbol) bool { return m.Name == name }); at >= 0 {
			return members[at]
		}
		return nil
	}
	if l.byName == nil {
		l.byName = map[string]*surface.Symbol{}
	}
	for _, member := range members[len(l.byName):] {
		l.byName[member.Name] = member
	}
	return l.byName[name]
}

func (l *memberList) add(member *surface.Symbol) {
	switch first := l.find(member.Name); {
	case first == nil:
		l.shape.Members = append(l.shape.Members, member)
	case first.Kind == surface.Method && member.Kind == surface.Method:
		first.Value.Shape.Calls = append(first.Value.Shape.Calls, member.Value.Shape.Calls...)
		first.Flags &= member.Flags | ^(surface.Deprecated | surface.Internal)
	case first.Kind == surface.Method || member.Kind == surface.Method:
		// The compiler refuses a method and a property of one name.
	case first.Has(surface.Readonly) != member.Has(surface.Readonly):
		getter, setter := first, member
		if member.Has(surface.Readonly) {
			getter, setter = member, first
		}
		first.Value, first.Accepts = getter.Value, setter.Value
		first.Flags = first.Flags&^(surface.Readonly|surface.Internal) | getter.Flags&surface.Internal
	}
}
