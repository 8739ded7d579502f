package reach

import (
	"slices"

	"pkgdiff/internal/surface"
)

// role says why a type that travels both ways counts for less in one of them. Either the package
// makes its values and programs hand them back, or programs make them and the package shows them again.
func (g *Graph) role(n *node) Reason {
	if !g.isTwoWay(n) {
		return 0
	}
	switch decl := n.symbol; {
	case n.way == surface.In && g.isHandle(decl) && g.obtainable(decl):
		return MadeByPackage
	case n.way == surface.Out && (g.isOptionBag(decl) || !g.obtainable(decl)):
		return ShownAgain
	}
	return 0
}

// isTwoWay leaves out classes, whose instances are only ever read, and type parameters.
func (g *Graph) isTwoWay(n *node) bool {
	if n == nil || n.value || g.relation.Language.FixedRoles || isClass(n.symbol) || n.symbol.Kind == surface.TypeParameter {
		return false
	}
	return g.asType(n.symbol, n.way.Flipped()) != nil
}

func (g *Graph) flatten(decl *surface.Symbol) *surface.Flat {
	return g.flattenType(&surface.Type{Op: surface.Ref, Decl: decl})
}

// flattenType leaves the allowance of the declaration that is being judged as it was.
func (g *Graph) flattenType(t *surface.Type) (flat *surface.Flat) {
	g.relation.Aside(func() { flat = g.relation.Flatten(t) })
	return flat
}

// isHandle reports whether a type is an object that programs would not write out, given a way to get one.
func (g *Graph) isHandle(decl *surface.Symbol) bool {
	return g.remember(&g.asType(decl, surface.In).answers.handle, func() bool {
		flat := g.flatten(decl)
		return flat != nil && !mostlyOptional(flat)
	})
}

// isOptionBag reports whether a type is an object of mostly optional members that a function takes directly.
func (g *Graph) isOptionBag(decl *surface.Symbol) bool {
	in := g.asType(decl, surface.In)
	return g.remember(&in.answers.bag, func() bool {
		flat := g.flatten(decl)
		isFirm := func(m mention) bool { return m.weak == 0 }
		isArgument := func(m mention) bool { return m.traits&argument != 0 }
		return flat != nil && mostlyOptional(flat) && g.anyUse(in, isFirm, isArgument)
	})
}

func mostlyOptional(flat *surface.Flat) bool {
	optional := 0
	for _, member := range flat.Members {
		if member.Has(surface.Optional) {
			optional++
		}
	}
	return 2*optional > len(flat.Members)
}

// obtainable reports whether a program can get a value of a type without first supplying one.
// What only a handle's implementer would be given does not count, since no program implements a handle.
func (g *Graph) obtainable(decl *surface.Symbol) bool {
	out := g.asType(decl, surface.Out)
	return g.remember(&out.answers.obtainable, func() bool {
		return g.findOrigin(forOrigin, out, func(m mention) bool {
			from := m.from
			return from.way == surface.Out || !g.isTwoWay(from) || !g.isHandle(from.symbol) || !g.roughlyObtainable(from.symbol)
		})
	})
}

// roughlyObtainable is obtainable with every two-way type taken for a handle, so that the two do not depend on each other.
func (g *Graph) roughlyObtainable(decl *surface.Symbol) bool {
	out := g.asType(decl, surface.Out)
	return g.remember(&out.answers.roughlyObtainable, func() bool {
		return g.findOrigin(forRoughOrigin, out, func(m mention) bool { return m.from.way == surface.Out || !g.isTwoWay(m.from) })
	})
}

// findOrigin looks for a path to an output that passes no function which takes the same type.
func (g *Graph) findOrigin(why purpose, out *node, allowed func(mention) bool) bool {
	takers := g.takers(out.symbol)
	return g.search(why, out, func(m mention) bool {
		for c := m.call; c != nil; c = c.outer {
			if takers[c] {
				return false
			}
		}
		return m.traits&circular == 0 && m.weak != NotRead && m.from.symbol != out.symbol && allowed(m)
	})
}

// takers finds the functions that take a type, directly or inside other inputs.
func (g *Graph) takers(decl *surface.Symbol) map[*call]bool {
	calls := map[*call]bool{}
	if in := g.asType(decl, surface.In); in != nil {
		g.search(forUses, in, func(m mention) bool {
			if m.call != nil && m.weak != MadeByPackage {
				calls[m.call] = true
			}
			return m.call == nil && m.from.way == surface.In
		})
	}
	return calls
}

// MakesInstances reports whether the package hands out a class's instances, so that programs have no call for its constructor.
func (g *Graph) MakesInstances(class *surface.Symbol) bool {
	out := g.asType(class, surface.Out)
	if out == nil || g.relation.Language.FixedRoles {
		return false
	}
	if g.isError(class) {
		return true
	}
	constructors := g.constructors(class)
	if g.asType(class, surface.In) != nil && !g.needsPlumbing(constructors) {
		// Programs pass such values, and can build them as easily as get them.
		return false
	}
	first := firstParameter(constructors)
	for _, m := range out.sources {
		if first != "" && m.call != nil && m.call.first == first {
			// A function that only wraps the constructor leaves programs the choice.
			return false
		}
	}
	// Being a base gives nobody an instance of the class itself.
	return g.findOrigin(forOrigin, out, func(m mention) bool { return m.traits&same == 0 || !isClass(m.from.symbol) })
}

func (g *Graph) constructors(class *surface.Symbol) []*surface.Signature {
	static := g.flattenType(class.Value)
	if static == nil {
		return nil
	}
	return slices.Concat(static.Constructs, static.Calls)
}

// needsPlumbing reports whether a constructor needs an instance of a class that programs cannot import.
func (g *Graph) needsPlumbing(constructors []*surface.Signature) bool {
	return len(constructors) > 0 && slices.ContainsFunc(constructors[0].Parameters, func(p *surface.Symbol) bool {
		return !p.Has(surface.Optional) && p.Value.Is(surface.Ref) && isClass(p.Value.Decl) && g.named[p.Value.Decl] == nil
	})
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
