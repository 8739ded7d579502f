// Package reach works out, for each declaration of a release, how programs get at it:
// by which path, which way its values travel, and who builds them.
package reach

import (
	"cmp"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/relate"
)

// Graph records how values pass between the declarations of the old release, which programs were written against.
// Its answers depend on the roots that were added, and not on the order of the questions.
type Graph struct {
	relation *relate.Relation
	nodes    map[nodeKey]*node
	// named holds the path of each declaration that a program can import.
	named map[*surface.Symbol]*match.Declaration
	// picked holds the members that an index or a selection takes. A generic's copies of one share its place.
	picked   map[surface.Place]*surface.Symbol
	wrappers Wrappers
	// Doubts holds the generics on which more roots could have changed an answer.
	Doubts map[Doubt]bool
	// decoded holds the types that a function makes from any value at all, each with the round that first showed it.
	decoded map[*surface.Symbol]uint32
	// optionalMakers remembers which generic aliases make their argument's members optional.
	optionalMakers map[*surface.Symbol]bool
	// focus is nil where the graph is whole.
	focus *focus

	// round counts the calls of Add. An answer of an earlier round is stale.
	round uint32
	// searches numbers the searches, and steps is what they have left.
	searches uint32
	steps    int
}

// nodeKey is one meaning of a symbol, travelling one way.
type nodeKey struct {
	symbol *surface.Symbol
	// value is true for the symbol's value, and false for what its name means as a type.
	value bool
	way   surface.Direction
}

type node struct {
	nodeKey
	// sources are the mentions that lead here, the first by the shortest path.
	sources []mention
	// trail is the path from the first source, for a declaration with no name of its own.
	trail   string
	answers answers
}

// mention is one place where a declaration's type names another declaration.
type mention struct {
	// from is nil for what a program imports.
	from *node
	// call is the innermost function around the mention that a program calls, if any.
	call *call
	// weak says why a change that passes this way hurts less, if it does.
	weak Reason
	traits
}

// call stands for all the overloads of one function, within the call that gives it.
type call struct {
	outer *call
	// first names the first parameter of a function that is no member.
	first string
	// constructs is the class whose constructor it is, if it is one.
	constructs *surface.Symbol
}

type traits uint16

const (
	// same marks a base, an alias or a member of a union: the value is the declaration's own.
	same traits = 1 << iota
	// argument marks what a function takes directly.
	argument
	// partial marks a type that is taken with all its members optional.
	partial
	// opened marks a member of a union that takes any string as well.
	opened
	// reshaped marks a type that is taken without some of its members, as only one that programs write is.
	reshaped
	// slot marks a place that programs fill with things of their own: an optional one, a list, or a constructor's parameter.
	slot
	// returned marks what a function gives, as against what a property or a constant holds.
	returned
	// circular marks a value that the program must have had already.
	circular
)

// New makes an empty graph.
func New(relation *relate.Relation, wrappers Wrappers) *Graph {
	g := &Graph{
		relation: relation, nodes: map[nodeKey]*node{}, named: map[*surface.Symbol]*match.Declaration{},
		picked: map[surface.Place]*surface.Symbol{}, decoded: map[*surface.Symbol]uint32{}, optionalMakers: map[*surface.Symbol]bool{},
		wrappers: wrappers, Doubts: map[Doubt]bool{},
	}
	if relation.HasOutlines() {
		g.focus = &focus{mentioners: map[*surface.Symbol][]*surface.Symbol{}, namesListed: map[*surface.Symbol]bool{}}
	}
	return g
}

// Add follows all that some importable symbols lead to. It goes breadth first, so that each declaration gets its shortest path.
func (g *Graph) Add(roots []match.Declaration) {
	g.round++
	for i := range roots {
		if root := &roots[i]; g.named[root.Old] == nil {
			g.named[root.Old] = root
			g.findDecoder(root.Old)
			g.findWrappers(root.Old.Value)
			g.findWrappers(root.Old.Type)
		}
	}
	if f := g.focus; f == nil {
		g.walkFrom(roots)
	} else {
		f.rounds, f.covered, f.widenings = append(f.rounds, roots), nil, 0
	}
}

func (g *Graph) walkFrom(roots []match.Declaration) {
	w := &walker{Graph: g}
	for _, root := range roots {
		if root.Old.Value != nil {
			w.arrive(nodeKey{root.Old, true, surface.Out}, mention{})
		}
		if isClass(root.Old) && root.Old.Kind != surface.Class {
			// Nothing constructs a resource, whose outputs are simply there.
			w.arrive(nodeKey{root.Old, false, surface.Out}, mention{})
		}
	}
	for next := 0; next < len(w.pending); next++ {
		w.expand(w.pending[next])
	}
	g.steps = searchSteps
}

func isClass(s *surface.Symbol) bool { return s.Type.Is(surface.Object) && s.Type.Shape.Class }

func (g *Graph) asType(decl *surface.Symbol, way surface.Direction) *node {
	g.cover(decl)
	return g.nodes[nodeKey{decl, false, way}]
}

// maxPath is how many declarations a path may pass and still be worth showing.
const maxPath = 50

// Path gives the shortest path that a program would write to get at a type, or "" if there is none.
func (g *Graph) Path(decl *surface.Symbol) (path, module string) {
	for _, way := range []surface.Direction{surface.In, surface.Out} {
		other, in := g.pathOf(g.asType(decl, way))
		if other != "" && (path == "" || strings.Count(other, ".") < strings.Count(path, ".")) {
			path, module = other, in
		}
	}
	return path, module
}

func (g *Graph) pathOf(n *node) (path, module string) {
	for passed := 0; n != nil && passed < maxPath; passed++ {
		if root := g.named[n.symbol]; root != nil {
			return match.Join(cmp.Or(root.Path, n.symbol.Name), path), root.Module
		}
		path, n = match.Join(n.trail, path), n.sources[0].from
	}
	return "", ""
}

// Reaches reports whether a signature of the roots leads to a type.
func (g *Graph) Reaches(decl *surface.Symbol) bool {
	return g.asType(decl, surface.In) != nil || g.asType(decl, surface.Out) != nil
}

// Unnamed gives the types that a signature of the roots leads to, and that are no roots themselves.
// It knows none in a surface with outlines, whose language leaves no name unoffered.
func (g *Graph) Unnamed() map[*surface.Symbol]bool {
	unnamed := map[*surface.Symbol]bool{}
	for key := range g.nodes {
		if g.named[key.symbol] == nil {
			unnamed[key.symbol] = true
		}
	}
	return unnamed
}
