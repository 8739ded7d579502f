package reach

import "slices"

// searchSteps bounds all the searches of one round. Past it, no direction is said to count for less.
const searchSteps = 100_000_000

// purpose tells apart the searches that may run within each other.
type purpose uint8

const (
	forReason purpose = iota
	forOrigin
	forRoughOrigin
	forUses
	purposes
)

// answers is what the searches keep on a node.
type answers struct {
	// visited holds the number of the last search of each purpose that came by.
	visited [purposes]uint32

	obtainable, roughlyObtainable, handle, bag memo
}

// memo is an answer with the round that it belongs to.
type memo struct {
	round uint32
	holds bool
}

func (g *Graph) remember(m *memo, find func() bool) bool {
	if m.round != g.round {
		m.holds, m.round = find(), g.round
	}
	return m.holds
}

// search goes back from a node, by the mentions that are allowed, and reports whether it comes to what a program imports.
func (g *Graph) search(why purpose, start *node, allowed func(mention) bool) bool {
	g.searches++
	number := g.searches
	pending := []*node{start}
	start.answers.visited[why] = number
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		// The first source is the nearest to a root, so it is taken next.
		for _, m := range slices.Backward(n.sources) {
			if g.steps--; g.steps < 0 {
				return false
			}
			if m.from == nil {
				return true
			}
			if m.from.answers.visited[why] != number && allowed(m) {
				m.from.answers.visited[why], pending = number, append(pending, m.from)
			}
		}
	}
	return false
}

// anyUse goes back from a type through its aliases and subtypes, by the mentions that are allowed,
// and reports whether it comes to a use as a member or a parameter that is wanted.
func (g *Graph) anyUse(start *node, allowed, wanted func(mention) bool) (found bool) {
	if start == nil {
		return false
	}
	g.search(forUses, start, func(m mention) bool {
		if found || !allowed(m) {
			return false
		}
		found = m.traits&same == 0 && wanted(m)
		return m.traits&same != 0
	})
	return found || g.steps < 0
}
