package relate

import "pkgdiff/internal/surface"

// upperBound gives a type that holds every value of an operator which cannot be evaluated, or nil.
// It is tight if what the bound does not fit, the operator does not fit either, unless that is another operator.
func (r *Relation) upperBound(t *surface.Type) (bound *surface.Type, tight bool) {
	switch {
	case t.IsNamed(surface.Operator, surface.This):
		return t.Args[0], true
	case t.IsNamed(surface.Operator, surface.Predicate):
		return surface.Named(surface.Primitive, r.Language.Boolean), true
	case t.IsNamed(surface.Operator, surface.Conditional):
		return surface.UnionOf(surface.Undistributed(t).Args[2:]...), false
	case r.Language.Bound != nil:
		return r.Language.Bound(r, t)
	}
	return nil, false
}

// sameTest reports whether two conditional types always take the same branch.
func (r *Relation) sameTest(a, b *surface.Type) bool {
	if !a.IsNamed(surface.Operator, surface.Conditional) || !b.IsNamed(surface.Operator, surface.Conditional) {
		return false
	}
	a, b = surface.Undistributed(a), surface.Undistributed(b)
	return r.identicalLists(a.Args[:2], b.Args[:2])
}

// fitsOperators takes two types of which one at least is an operator that cannot be evaluated.
func (r *Relation) fitsOperators(from, to *surface.Type) surface.Answer {
	is := func(t *surface.Type, name string) bool { return t.IsNamed(surface.Operator, name) }
	switch {
	case r.sameTest(from, to):
		from, to = surface.Undistributed(from), surface.Undistributed(to)
		return min(r.Fits(from.Args[2], to.Args[2]), r.Fits(from.Args[3], to.Args[3]))
	case is(to, surface.Conditional):
		branches := surface.Undistributed(to).Args[2:]
		return max(maybe, every(branches, func(branch *surface.Type) surface.Answer { return r.Fits(from, branch) }))
	case is(to, surface.Predicate):
		if !is(from, surface.Predicate) || !r.Identical(from.Args[0], to.Args[0]) {
			return no
		}
		return r.Fits(from.Args[1], to.Args[1])
	case is(to, surface.This):
		return unless(r.isUnread(from))
	}
	return unless(to.Op == surface.Operator || r.isUnread(to))
}
