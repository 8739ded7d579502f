package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Variants opens a type into the members of its union. An intersection of unions is multiplied out, and what can have no value is dropped.
func (r *Relation) Variants(t *surface.Type) (all []*surface.Type) {
	for _, member := range r.Alternatives(t, surface.OpenAll) {
		if member.Is(surface.Intersection) {
			all = append(all, r.multiply(member)...)
		} else {
			all = append(all, member)
		}
	}
	return all
}

func (r *Relation) multiply(t *surface.Type) (all []*surface.Type) {
	if r.tooDeep(r.expansion, MaxExpansion) || len(t.Args) > maxCases || r.Spend() {
		return []*surface.Type{t}
	}
	defer r.expand()()
	products := [][]*surface.Type{nil}
	for _, part := range t.Args {
		variants := r.Variants(part)
		if len(products)*len(variants) > max(4*maxCases, len(variants)) {
			return []*surface.Type{t}
		}
		var longer [][]*surface.Type
		for _, product := range products {
			for _, variant := range variants {
				if parts, possible := r.intersect(product, variant); possible {
					longer = append(longer, parts)
				}
			}
		}
		products = longer
	}
	for _, parts := range products {
		whole := &surface.Type{Op: surface.Intersection, Args: parts}
		switch {
		case len(parts) == 0:
			all = append(all, surface.Named(surface.Unknown, t.Args[0].Name))
		case len(parts) == 1:
			all = append(all, parts[0])
		case !r.contradicts(whole):
			all = append(all, whole)
		}
	}
	return all
}

// intersect adds a part to others, and reports whether a value can be of them all.
func (r *Relation) intersect(parts []*surface.Type, added *surface.Type) (_ []*surface.Type, possible bool) {
	switch {
	case added.Is(surface.Unknown) || len(parts) == 1 && r.takesAll(parts[0]):
		return parts, true
	case added.Is(surface.Untyped) || added.Op == surface.Any:
		return []*surface.Type{added}, true
	case added.Op == surface.Intersection:
		for _, part := range added.Args {
			if parts, possible = r.intersect(parts, part); !possible {
				return nil, false
			}
		}
		return parts, true
	}
	r.Count(len(parts))
	for i, part := range parts {
		switch {
		case r.isScalar(part) && r.isScalar(added):
			if r.Fits(part, added) == yes {
				return parts, true
			}
			return slices.Concat(parts[:i], []*surface.Type{added}, parts[i+1:]), r.Fits(added, part) == yes
		case r.Language.IsNothing(part) && r.isObject(added), r.Language.IsNothing(added) && r.isObject(part):
			return nil, false
		}
	}
	return append(slices.Clip(parts), added), true
}

// isScalar reports whether a type is a primitive, or some values of one.
func (r *Relation) isScalar(t *surface.Type) bool {
	return r.isUnit(t) || t.Is(surface.Primitive) && t.Name != r.Language.AnyObject
}

func (r *Relation) isObject(t *surface.Type) bool {
	return t.Is(surface.Tuple) || t.Is(surface.External) && r.BuiltIn(t) || t.IsNamed(surface.Primitive, r.Language.AnyObject) || r.Flatten(t) != nil
}

// contradicts reports whether two parts give one member different literals.
func (r *Relation) contradicts(t *surface.Type) bool {
	f := r.Flatten(t)
	return f != nil && slices.ContainsFunc(f.Members, func(member *surface.Symbol) bool {
		if member.Has(surface.Optional) || !member.Value.Is(surface.Intersection) {
			return false
		}
		return slices.ContainsFunc(member.Value.Args, r.areUnits) && len(r.Variants(member.Value)) == 0
	})
}

// areUnits reports whether a type lists its values one by one.
func (r *Relation) areUnits(t *surface.Type) bool {
	return !slices.ContainsFunc(r.Alternatives(t, surface.OpenAll), func(member *surface.Type) bool { return !r.isUnit(member) })
}

func (r *Relation) fitsToIntersection(from, to *surface.Type) surface.Answer {
	source, whole := r.Structure(from), r.Flatten(to)
	if source != nil && whole != nil && r.sharesNothing(source, whole) {
		return no
	}
	return every(to.Args, func(part *surface.Type) surface.Answer {
		// Only the whole must share a member with the source.
		if target := r.Flatten(part); source != nil && target != nil && r.sharesNothing(source, target) {
			return yes
		}
		return r.Fits(from, part)
	})
}

func (r *Relation) fitsFromIntersection(from, to *surface.Type) surface.Answer {
	if slices.ContainsFunc(from.Args, func(part *surface.Type) bool { return r.Identical(part, to) }) {
		return yes
	}
	// With a union left among its parts, it was too large to multiply out.
	seen := r.Structure(from) != nil
	whole := unless(!seen)
	if seen && !r.isUnread(to) && r.Flatten(to) != nil {
		// One part that fits is not enough, since another may hold an optional member wrongly.
		whole = r.fitsToObject(from, to)
		if whole != maybe {
			return whole
		}
	}
	return max(whole, some(from.Args, func(part *surface.Type) surface.Answer { return r.Fits(part, to) }))
}
