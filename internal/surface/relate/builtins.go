package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// BuiltIn reports whether the language describes an external type. It may be called on nil.
func (r *Relation) BuiltIn(t *surface.Type) bool {
	if t == nil {
		return false
	}
	_, known := r.Language.Supertypes[t.Name]
	return known
}

func isNamed(t *surface.Type) bool { return t.Is(surface.Primitive) || t.Is(surface.External) }

// basesOf gives the direct bases of a built-in type. With no declaration, they take its own arguments.
func (r *Relation) basesOf(t *surface.Type) (bases []*surface.Type) {
	if decl := r.Language.BuiltIns[t.Name]; decl != nil {
		bases, _ = surface.MapAll(decl.Type.Shape.Bases, surface.Bind(decl.TypeParameters, t.Args).Apply)
		return bases
	}
	for _, name := range r.Language.Supertypes[t.Name] {
		bases = append(bases, surface.Named(t.Op, name, t.Args...))
	}
	return bases
}

// As views a type as the built-in type of some name that it descends from. It returns nil if it does not.
func (r *Relation) As(t *surface.Type, name string) *surface.Type {
	var bases []*surface.Type
	switch t = r.Resolve(t); {
	case isNamed(t) && t.Name == name:
		return t
	case isNamed(t):
		bases = r.basesOf(t)
	case t.Is(surface.Literal):
		bases = t.Args
	case t.Is(surface.Tuple):
		bases = []*surface.Type{r.listOf(t)}
	default:
		if f := r.Flatten(t); f != nil {
			bases = slices.DeleteFunc(r.outerBases(f), func(base *surface.Type) bool { return !isNamed(base) && !base.Is(surface.Tuple) })
		}
	}
	for _, base := range bases {
		if found := r.As(base, name); found != nil {
			return found
		}
	}
	return nil
}

// outerBases lists the bases of an object that the package does not declare, those that the language implies included.
func (r *Relation) outerBases(f *surface.Flat) (bases []*surface.Type) {
	for _, base := range f.Opaque {
		bases = append(bases, r.Resolve(base))
	}
	if r.Language.AnyFunction != "" && len(f.Calls)+len(f.Constructs) > 0 {
		bases = append(bases, surface.Named(surface.External, r.Language.AnyFunction))
	}
	if isRecord(f) {
		bases = append(bases, r.Language.Record)
	}
	return bases
}

// isRecord reports whether an object is a built-in mapping with known keys.
func isRecord(f *surface.Flat) bool { return len(f.Members) > 0 && f.Members[0].Kind == surface.Key }

// Structure is Flatten with the members that the language gives, so it also takes primitives and built-in types.
// Opaque is left with the bases that may have further members.
func (r *Relation) Structure(t *surface.Type) *surface.Flat {
	f, pending := &surface.Flat{Class: true}, []*surface.Type{t}
	switch {
	case r.Language.IsNothing(t):
		return nil
	case t.Is(surface.Intersection):
		if slices.ContainsFunc(t.Args, func(part *surface.Type) bool { return r.Resolve(part).Is(surface.Union) }) {
			return nil
		}
		f.Class = false
		for _, part := range t.Args {
			if !r.gatherPart(f, part, 1) {
				f.Opaque = append(f.Opaque, part)
			} else if part.Op == surface.Ref {
				f.Ancestors = append(f.Ancestors, part)
			}
		}
		pending = r.outerBases(f)
	case t.Is(surface.Primitive) || t.Is(surface.Literal) || t.Is(surface.Tuple) || t.Is(surface.External) && r.BuiltIn(t):
	default:
		if f = r.Flatten(t); f == nil {
			return nil
		}
		pending = r.outerBases(f)
	}
	f.Opaque = nil
	for i := 0; i < len(pending); i++ {
		pending = append(pending, r.inherit(f, pending[i])...)
	}
	return f
}

// inherit adds what a base from outside the package gives an object, and returns that base's own.
func (r *Relation) inherit(f *surface.Flat, base *surface.Type) []*surface.Type {
	switch {
	case base.Is(surface.Literal):
		return base.Args
	case base.Is(surface.Tuple):
		for _, member := range r.tupleMembers(base) {
			addMember(f, member, true, false)
		}
		return []*surface.Type{r.listOf(base)}
	case !base.Is(surface.Primitive) && (!base.Is(surface.External) || !r.BuiltIn(base)):
		f.Opaque = append(f.Opaque, base)
		return nil
	}
	f.Ancestors = append(f.Ancestors, base)
	if decl := r.Language.BuiltIns[base.Name]; decl != nil {
		r.Count(len(decl.Type.Shape.Members))
		for _, member := range surface.Bind(decl.TypeParameters, base.Args).Apply(decl.Type).Shape.Members {
			addMember(f, member, true, false)
		}
		if decl.Has(surface.Open) {
			f.Opaque = append(f.Opaque, base)
		}
	}
	return r.basesOf(base)
}

// hasUnreadBase reports whether an object may descend from anything.
func (r *Relation) hasUnreadBase(f *surface.Flat) bool {
	return slices.ContainsFunc(f.Opaque, func(base *surface.Type) bool { return !isNamed(base) || !r.BuiltIn(base) })
}

// fitsToBuiltIn takes a primitive or a built-in type as its target.
func (r *Relation) fitsToBuiltIn(from, to *surface.Type) surface.Answer {
	if to.IsNamed(surface.Primitive, r.Language.AnyObject) {
		return surface.AnswerOf(from.Op != surface.Primitive)
	}
	if to.IsNamed(surface.External, r.Language.AnyValue) {
		return surface.AnswerOf(!r.Language.IsNothing(from))
	}
	if ancestor := r.As(from, to.Name); ancestor != nil && (to.Op == surface.External || from.Op == surface.Primitive || r.Language.Nominal) {
		return r.fitsArguments(ancestor, to)
	}
	if from.Op == surface.Primitive && to.Op == surface.Primitive {
		return no
	}
	source, decl := r.Structure(from), r.Language.BuiltIns[to.Name]
	switch {
	case source == nil:
		return no
	case r.hasUnreadBase(source):
		return unless(to.Op == surface.External || r.Language.Nominal)
	case isRecord(source) && r.lenient() && r.Language.Extends(to.Name, r.Language.Record.Name):
		return max(maybe, r.Fits(r.Language.Record, surface.Named(to.Op, r.Language.Record.Name, to.Args...)))
	case decl == nil || to.Op == surface.Primitive:
		return no
	case decl.Kind == surface.Class && (r.Language.Nominal || isNamed(from) || from.Op == surface.Tuple):
		return no
	}
	target := r.Structure(to)
	if !r.fillsIndexes(from, source, target) {
		return no
	}
	unlisted := len(target.Opaque) > 0
	target.Opaque = nil
	answer := r.fitsStructure(source, target)
	if unlisted {
		return min(maybe, answer)
	}
	return answer
}
