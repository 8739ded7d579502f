package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Flatten returns nil for a type that is no object.
func (r *Relation) Flatten(t *surface.Type) *surface.Flat {
	if t.Is(surface.Primitive) || t.Is(surface.Literal) {
		return nil
	}
	f := &surface.Flat{}
	if !r.gather(f, t, 0) {
		return nil
	}
	return f
}

// gather adds a type's members.
func (r *Relation) gather(f *surface.Flat, t *surface.Type, depth int) bool {
	if t = r.Resolve(t); t.Is(surface.Ref) && t.Decl.Kind != surface.TypeParameter && t.Decl.Type.Is(surface.Object) {
		t = surface.Bind(t.Decl.TypeParameters, t.Args).Apply(t.Decl.Type)
	}
	if depth > MaxExpansion || r.Spend() {
		return false
	}
	if t.Is(surface.Intersection) {
		return r.gatherParts(f, t, depth)
	}
	if !t.Is(surface.Object) {
		return false
	}
	r.Count(4 * len(t.Shape.Members))
	f.Class = f.Class || t.Shape.Class && depth == 0
	if f.ByName == nil && len(t.Shape.Members) > 0 {
		f.ByName, f.Inherited = make(map[string]*surface.Symbol, len(t.Shape.Members)), map[string]bool{}
	}
	for _, member := range t.Shape.Members {
		if member.Kind != surface.Property || member.Type == nil {
			addMember(f, member, depth > 0, false)
			continue
		}
		for _, index := range r.spelledOut(member) {
			addMember(f, index, depth > 0, false)
		}
	}
	if len(f.Calls) == 0 || !f.Class {
		f.Calls = append(f.Calls, t.Shape.Calls...)
	}
	if len(f.Constructs) == 0 || !f.Class {
		f.Constructs = append(f.Constructs, t.Shape.Constructs...)
	}
	for _, base := range t.Shape.Bases {
		if base == nil {
			// It was a type variable, which nothing binds.
			base = &surface.Type{}
		}
		if len(f.Ancestors) > surface.MaxList {
			f.Opaque = append(f.Opaque, base)
			continue
		}
		if base.Decl != nil && slices.ContainsFunc(f.Ancestors, func(seen *surface.Type) bool { return seen.Decl == base.Decl }) {
			continue
		}
		if f.Ancestors = append(f.Ancestors, base); !r.gather(f, base, depth+1) {
			f.Opaque = append(f.Opaque, base)
		}
	}
	return true
}

func (r *Relation) gatherParts(f *surface.Flat, t *surface.Type, depth int) bool {
	if len(t.Args) > surface.MaxList {
		return false
	}
	objects := 0
	for _, part := range t.Args {
		if r.gatherPart(f, part, depth+1) {
			objects++
		} else if resolved := r.Resolve(part); resolved.Is(surface.Primitive) || resolved.Is(surface.Literal) || resolved.Is(surface.Union) {
			return false
		} else {
			f.Opaque = append(f.Opaque, part)
		}
	}
	return objects > 0
}

// gatherPart gives a member that two parts have both types.
// It flattens a part alone, so that what it inherits meets the members of the other parts as its own do.
func (r *Relation) gatherPart(f *surface.Flat, part *surface.Type, depth int) bool {
	own := &surface.Flat{Ancestors: f.Ancestors}
	if !r.gather(own, part, depth) {
		return false
	}
	for _, member := range own.Members {
		addMember(f, member, true, true)
	}
	if len(f.Calls) == 0 || !f.Class {
		f.Calls = append(f.Calls, own.Calls...)
	}
	if len(f.Constructs) == 0 || !f.Class {
		f.Constructs = append(f.Constructs, own.Constructs...)
	}
	f.Ancestors, f.Opaque = own.Ancestors, append(f.Opaque, own.Opaque...)
	return true
}

func addMember(f *surface.Flat, member *surface.Symbol, inherited, intersect bool) {
	if f.ByName == nil {
		f.ByName, f.Inherited = map[string]*surface.Symbol{}, map[string]bool{}
	}
	switch first := f.ByName[member.Name]; {
	case first == nil:
		if f.Members, f.ByName[member.Name] = append(f.Members, member), member; inherited {
			f.Inherited[member.Name] = true
		}
	case intersect && (first.Value != member.Value || first.Flags != member.Flags):
		merged := *first
		merged.Flags &= member.Flags | ^surface.Optional
		if first.Value != member.Value {
			merged.Value = &surface.Type{Op: surface.Intersection, Args: []*surface.Type{first.Value, member.Value}}
		}
		f.Members[slices.Index(f.Members, first)], f.ByName[member.Name] = &merged, &merged
	}
}
