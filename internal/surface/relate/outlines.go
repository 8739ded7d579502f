package relate

import "pkgdiff/internal/surface"

// Only PlainlyIdentical knows outlines. Every other question must be about declarations that were given to Complete.

// ExpectOutlines says that the surfaces may hold outlines.
func (r *Relation) ExpectOutlines() {
	r.completed, r.plainSameness = map[*surface.Symbol]bool{}, map[surface.Pair]bool{}
}

// HasOutlines reports whether ExpectOutlines was called.
func (r *Relation) HasOutlines() bool { return r.completed != nil }

// Complete fills in some declarations and all that their types lead to.
// The names that a declaration holds count only where a type mentions it, or else a module would lead to everything.
func (r *Relation) Complete(declarations ...*surface.Symbol) {
	for _, s := range declarations {
		if r.HasOutlines() && s != nil && !r.completed[s] {
			s.Fill()
			s.EachType(r.completeMentioned)
		}
	}
}

func (r *Relation) completeMentioned(t *surface.Type) {
	if !r.HasOutlines() || t.Decl == nil || r.completed[t.Decl] {
		return
	}
	var pending []*surface.Symbol
	want := func(s *surface.Symbol) {
		if s != nil && !r.completed[s] {
			r.completed[s], pending = true, append(pending, s)
		}
	}
	want(t.Decl)
	for next := 0; next < len(pending); next++ {
		s := pending[next]
		s.Fill()
		s.EachType(func(t *surface.Type) { want(t.Decl) })
		for _, export := range s.Exports {
			want(export.Symbol)
		}
	}
}

// PlainlyIdentical is a case of IdenticalSymbols that evaluates nothing: the two are written alike and in one order,
// and each name in one stands for the partner of that in the other, or for a declaration that is plainly identical too.
func (r *Relation) PlainlyIdentical(a, b *surface.Symbol) bool {
	r.plainly, r.sameness, r.plainSameness = true, r.plainSameness, r.sameness
	same := r.IdenticalSymbols(a, b)
	r.plainly, r.sameness, r.plainSameness = false, r.plainSameness, r.sameness
	return same
}

func (r *Relation) identicalOutlines(a, b *surface.Shape) bool {
	if a.Outline == nil || b.Outline == nil {
		// One was filled in for another's sake, and a comparison in full would then spread from name to name.
		a.Fill()
		b.Fill()
		return r.identicalShapes(a, b)
	}
	return a.Class == b.Class && a.Outline.Text == b.Outline.Text &&
		r.identicalLists(a.Bases, b.Bases) && r.identicalLists(a.Outline.Mentions, b.Outline.Mentions)
}
