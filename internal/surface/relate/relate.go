// Package relate answers two questions about types: is this one that one, and does it fit that one.
// An answer is yes, no or unknown, and its cost is bounded.
//
// Fits opens both types into the variants of their unions (unions.go), and compares one variant with
// another by its form (fits.go). What is particular to a language comes from surface.Language.
package relate

import "pkgdiff/internal/surface"

// maxChain is how many declarations are followed within each other, which keeps the stack in bounds.
const maxChain = 20_000

// Relation relates the types of two releases. It is not safe for concurrent use.
type Relation struct {
	Work
	Language *surface.Language

	// partner holds the one partner that nearly every public declaration has, and morePartners any others.
	partner      map[*surface.Symbol]*surface.Symbol
	morePartners map[surface.Pair]bool
	// typeParameters pairs the type parameters of the declarations that are being compared.
	typeParameters map[*surface.Symbol]*surface.Symbol
	// usages holds, for each generic declaration, where it mentions its type parameters.
	usages map[*surface.Symbol][]usage
	// sameness remembers which declarations are identical. Those in assumed rest on a comparison that has not ended.
	sameness map[surface.Pair]bool
	assumed  []surface.Pair
	question question
	openings
	// serving is true while Serves asks.
	serving bool
	// completed holds the declarations that lead to no outline, and plainly is true while PlainlyIdentical asks.
	completed map[*surface.Symbol]bool
	plainly   bool
	// plainSameness takes the place of sameness meanwhile.
	plainSameness map[surface.Pair]bool

	// These count how deep each kind of recursion is.
	expansion, unfolding, nesting, chain int
}

// New makes a relation in which no declarations are partners yet.
func New(language *surface.Language) *Relation {
	return &Relation{
		Work: Work{overall: stepsOverall}, Language: language,
		partner: map[*surface.Symbol]*surface.Symbol{}, morePartners: map[surface.Pair]bool{},
		typeParameters: map[*surface.Symbol]*surface.Symbol{}, usages: map[*surface.Symbol][]usage{},
		openings: openings{settled: map[*surface.Type]*surface.Type{}, cutShort: map[*surface.Type]*surface.Type{}},
		sameness: map[surface.Pair]bool{},
	}
}

// Begin starts the work on another declaration. Where one type variable serves many declarations, its pairing ends here.
func (r *Relation) Begin() {
	r.Work.Begin()
	if r.Language.Nominal {
		clear(r.typeParameters)
	}
}

// AddPartners says that an old and a new declaration are one public thing.
func (r *Relation) AddPartners(a, b *surface.Symbol) {
	for _, p := range []surface.Pair{{a, b}, {b, a}} {
		if r.partner[p[0]] == nil {
			r.partner[p[0]] = p[1]
		} else {
			r.morePartners[p] = true
		}
	}
}

// ArePartners reports whether AddPartners joined two declarations.
func (r *Relation) ArePartners(a, b *surface.Symbol) bool {
	return r.partner[a] == b || len(r.morePartners) > 0 && r.morePartners[surface.Pair{a, b}]
}

// HasPartner reports whether a declaration is public in both releases.
func (r *Relation) HasPartner(s *surface.Symbol) bool { return r.partner[s] != nil }

// Counterpart is a union with each public declaration in it replaced by its partner in the other release.
func (r *Relation) Counterpart(t *surface.Type) *surface.Type {
	switch {
	case t.Is(surface.Ref) && r.HasPartner(t.Decl):
		other := &surface.Type{Op: surface.Ref, Decl: r.partner[t.Decl], Args: t.Args}
		r.completeMentioned(other)
		return other
	case t.Is(surface.Union):
		if members, changed := surface.MapAll(t.Args, r.Counterpart); changed {
			return surface.UnionOf(members...)
		}
	}
	return t
}

// Forget drops what is known of identical declarations and opened types, which new partners would make stale.
func (r *Relation) Forget() {
	clear(r.sameness)
	clear(r.plainSameness)
	clear(r.settled)
}
