package reach

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// focus keeps the graph of a surface with outlines to the roots that lead to what is asked about.
// Every answer comes from the mentions that lead to a declaration, so other roots cannot change it.
type focus struct {
	// rounds holds the roots of each call of Add, and indexed counts those that mentioners knows.
	rounds  [][]match.Declaration
	indexed int
	// mentioners gives the declarations that name one. Each that has been looked at has an entry.
	mentioners map[*surface.Symbol][]*surface.Symbol
	// namesListed holds the declarations that count as mentioning the names within them.
	namesListed map[*surface.Symbol]bool
	// selectors are the declarations that pick members. A member does not say whose it is, so they are always followed.
	selectors []*surface.Symbol
	// covered holds the declarations whose mentions are all in the graph. It is nil before the first question of a round.
	covered map[*surface.Symbol]bool
	// widenings counts the walks of this round.
	widenings int
}

// maxWidenings is how often a round's graph is walked for some more declarations, before it is walked for all.
const maxWidenings = 5

// Expect names the declarations that questions will be about, which saves a walk for each.
func (g *Graph) Expect(declarations []*surface.Symbol) {
	if g.focus != nil && len(declarations) > 0 {
		g.widen(declarations...)
	}
}

func (g *Graph) cover(decl *surface.Symbol) {
	if f := g.focus; f != nil && !f.covered[decl] && f.widenings <= maxWidenings {
		g.widen(decl)
	}
}

// widen walks the graph anew, so that each declaration's mentions come in the order that they have in the whole graph.
func (g *Graph) widen(declarations ...*surface.Symbol) {
	f := g.focus
	f.index(g.relation.Language)
	if f.covered == nil {
		f.covered = map[*surface.Symbol]bool{}
		f.include(f.selectors)
	}
	f.include(declarations)
	f.widenings++
	clear(g.nodes)
	clear(g.picked)
	for i, all := range f.rounds {
		var roots []match.Declaration
		for _, root := range all {
			if f.covered[root.Old] || f.widenings > maxWidenings {
				roots = append(roots, root)
				g.relation.Complete(root.Old)
			}
		}
		g.round = uint32(i + 1)
		g.relation.Aside(func() { g.walkFrom(roots) })
	}
}

// include covers some declarations and all that lead to them.
func (f *focus) include(declarations []*surface.Symbol) {
	pending := [][]*surface.Symbol{declarations}
	for next := 0; next < len(pending); next++ {
		for _, s := range pending[next] {
			if !f.covered[s] {
				f.covered[s], pending = true, append(pending, f.mentioners[s])
			}
		}
	}
}

// index notes who mentions whom, in all that the roots lead to.
func (f *focus) index(language *surface.Language) {
	var pending, holders []*surface.Symbol
	want := func(s *surface.Symbol) []*surface.Symbol {
		known, isKnown := f.mentioners[s]
		if !isKnown {
			f.mentioners[s], pending = nil, append(pending, s)
		}
		return known
	}
	note := func(from, to *surface.Symbol) {
		if known := want(to); len(known) == 0 || known[len(known)-1] != from {
			f.mentioners[to] = append(known, from)
		}
		if len(to.Exports) > 0 && !f.namesListed[to] {
			f.namesListed[to], holders = true, append(holders, to)
		}
	}
	for ; f.indexed < len(f.rounds); f.indexed++ {
		for _, root := range f.rounds[f.indexed] {
			want(root.Old)
		}
	}
	for next := 0; next < len(pending); next++ {
		s, selects := pending[next], false
		s.EachType(func(t *surface.Type) {
			if t.Decl != nil {
				note(s, t.Decl)
			}
			selects = selects || t.IsNamed(surface.Operator, surface.Index) || t.Op == surface.External && language.Selectors[t.Name] == surface.TakesMembers
		})
		if selects {
			f.selectors = append(f.selectors, s)
		}
		for ; len(holders) > 0; holders = holders[1:] {
			for _, export := range holders[0].Exports {
				note(holders[0], export.Symbol)
			}
		}
	}
}
