package reach

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Reason says why a direction counts for less. The zero value is a direction that counts in full.
type Reason uint8

// The reasons, from the one that is told first.
const (
	// MadeByPackage is for an input that programs get from the package, and at most hand back.
	MadeByPackage Reason = iota + 1
	// ShownAgain is for an output that programs must first supply themselves.
	ShownAgain
	// OnlyRead is for a type that no signature takes whole.
	OnlyRead
	// NotRead is for the argument of a generic whose variance is not known.
	NotRead
)

// Flow is the ways in which the values of a type travel, and why either counts for less.
type Flow struct {
	surface.Direction
	In, Out Reason
}

// Flow gives that of a type. One that no signature reaches is read, and may be built by a program for its own ends.
func (g *Graph) Flow(decl *surface.Symbol) Flow {
	if !g.Reaches(decl) {
		return Flow{Direction: surface.Both, In: OnlyRead}
	}
	f := g.flowOf(g.asType(decl, surface.In), g.asType(decl, surface.Out))
	if f.Out == OnlyRead {
		f.Out = 0
	}
	if f.In == OnlyRead {
		f.Direction = surface.Both
	}
	return f
}

// MemberFlow gives that of a member which an index or a selection picks. It has no direction if none does.
func (g *Graph) MemberFlow(member *surface.Symbol) Flow {
	member = g.picked[member.Place]
	return g.flowOf(g.nodes[nodeKey{member, true, surface.In}], g.nodes[nodeKey{member, true, surface.Out}])
}

// Roles gives the reasons that a type has of its own, by whatever path it is reached.
func (g *Graph) Roles(decl *surface.Symbol) (in, out Reason) {
	return g.role(g.asType(decl, surface.In)), g.role(g.asType(decl, surface.Out))
}

func (g *Graph) flowOf(in, out *node) (f Flow) {
	if in != nil {
		f.Direction, f.In = surface.In, g.reason(in)
	}
	if out != nil {
		f.Direction, f.Out = f.Direction|surface.Out, g.reason(out)
	}
	return f
}

// reason is zero if some path leads to a node with nothing to weaken it, and otherwise the first of the reasons that were met.
func (g *Graph) reason(target *node) Reason {
	var first Reason
	passes := func(reason Reason) bool {
		if reason != 0 && (first == 0 || reason < first) {
			first = reason
		}
		return reason == 0
	}
	isFirm := passes(g.role(target)) && g.search(forReason, target, func(m mention) bool {
		return passes(m.weak) && passes(g.role(m.from))
	})
	if isFirm || g.steps < 0 {
		return 0
	}
	// With the way unknown, so is who builds the values.
	if !g.search(forReason, target, func(m mention) bool { return m.weak != NotRead }) && g.steps >= 0 {
		return NotRead
	}
	return first
}

// TakenWhole reports whether some signature needs a type's required members, as one that takes Partial<T> does not.
func (g *Graph) TakenWhole(decl *surface.Symbol) bool {
	isWhole := func(m mention) bool { return m.traits&partial == 0 && m.weak != OnlyRead }
	return g.anyUse(g.asType(decl, surface.In), isWhole, isWhole)
}

// IsOpenSet reports whether a type is a list of known texts, and every use of it allows any other text too.
func (g *Graph) IsOpenSet(decl *surface.Symbol) bool {
	isOther := func(t *surface.Type) bool {
		return !t.Is(surface.Literal) || t.Args[0].Name != g.relation.Language.Text
	}
	if !g.Reaches(decl) || !decl.Type.Is(surface.Union) || slices.ContainsFunc(decl.Type.Args, isOther) {
		return false
	}
	isClosed := func(m mention) bool { return m.traits&opened == 0 }
	return !g.anyUse(g.asType(decl, surface.In), isClosed, isClosed) && !g.anyUse(g.asType(decl, surface.Out), isClosed, isClosed)
}

// GivesChoices reports whether an input's type is derived from a value's.
func (g *Graph) GivesChoices(value *surface.Symbol) bool {
	g.cover(value)
	return g.nodes[nodeKey{value, true, surface.In}] != nil
}
