package reach

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// argumentsOfAReport is the number of required arguments from which an error is one that only the package raises.
const argumentsOfAReport = 3

// MakesInstances reports whether the package hands out a class's instances, so that programs have no call for its constructor.
func (g *Graph) MakesInstances(class *surface.Symbol) bool {
	out := g.asType(class, surface.Out)
	if out == nil || !isClass(class) || g.relation.Language.FixedRoles {
		return false
	}
	constructors := g.constructors(class)
	constructor := &surface.Signature{}
	if len(constructors) > 0 {
		constructor = constructors[0]
	}
	needs := neededInstances(constructor)
	if g.isError(class) {
		return len(needs) > 0 || match.Required(constructor) >= argumentsOfAReport
	}
	if slices.ContainsFunc(needs, func(other *surface.Symbol) bool { return g.named[other] == nil }) {
		// Programs cannot even name what it needs.
		return g.handsOut(class)
	}
	first := firstParameter(constructors)
	isWrapped := first != "" && slices.ContainsFunc(out.sources, func(m mention) bool { return m.call != nil && m.call.first == first })
	// A constructor that is meant for programs asks for little, and has defaults.
	asksForAll := len(constructor.Parameters) > 0 && match.Required(constructor) == len(constructor.Parameters)
	isPlumbing := len(needs) > 0 || asksForAll || g.isRecord(class)
	return isPlumbing && !isWrapped && !g.isPassed(class) && g.handsOut(class)
}

// handsOut reports whether a program can get an instance with no constructor. Being a base gives nobody one of the class itself.
func (g *Graph) handsOut(class *surface.Symbol) bool {
	out := g.asType(class, surface.Out)
	return out != nil && g.remember(&out.answers.obtainable, func() bool {
		return g.findOrigin(forOrigin, out, func(m mention) bool { return m.traits&same == 0 || !isClass(m.from.symbol) })
	})
}

// isPassed reports whether programs give a class's instances to anything but the constructor of a result that holds them.
func (g *Graph) isPassed(class *surface.Symbol) bool {
	seen := map[*node]bool{}
	for pending := []*node{g.asType(class, surface.In)}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n == nil || seen[n] {
			continue
		}
		seen[n] = true
		for _, m := range n.sources {
			switch g.steps--; {
			case g.steps < 0:
				return true
			case m.weak != 0:
			case m.call == nil:
				pending = append(pending, m.from)
			case m.call.constructs != nil && g.handsOut(m.call.constructs):
				pending = append(pending, g.asType(m.call.constructs, surface.In))
			default:
				return true
			}
		}
	}
	return false
}

// isRecord reports whether a class declares only data.
func (g *Graph) isRecord(class *surface.Symbol) bool {
	members := class.Type.Shape.Members
	return len(members) > 0 && !slices.ContainsFunc(members, func(member *surface.Symbol) bool {
		return member.Kind == surface.Method && !strings.HasPrefix(member.Name, "_")
	})
}

func (g *Graph) constructors(class *surface.Symbol) []*surface.Signature {
	static := g.flattenType(class.Value)
	if static == nil {
		return nil
	}
	return slices.Concat(static.Constructs, static.Calls)
}

// neededInstances lists the classes of the package that a constructor must be given.
func neededInstances(constructor *surface.Signature) (classes []*surface.Symbol) {
	for _, p := range constructor.Parameters {
		if !p.Has(surface.Optional) && p.Value.Is(surface.Ref) && isClass(p.Value.Decl) {
			classes = append(classes, p.Value.Decl)
		}
	}
	return classes
}

func (g *Graph) isError(class *surface.Symbol) bool {
	if !isClass(class) || len(class.Type.Shape.Bases) == 0 {
		return false
	}
	language, flat := g.relation.Language, g.flatten(class)
	return flat != nil && slices.ContainsFunc(flat.Opaque, func(base *surface.Type) bool {
		return base.Is(surface.External) && language.Extends(base.Name, language.Error)
	})
}
