package reach

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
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

// tooManyToWrite is the number of required members from which programs stop writing an object out.
const tooManyToWrite = 8

// isHandle reports whether a type is an object that programs would not write out or implement, given a way to get one.
func (g *Graph) isHandle(decl *surface.Symbol) bool {
	in := g.asType(decl, surface.In)
	return g.remember(&in.answers.handle, func() bool {
		flat := g.flatten(decl)
		if flat == nil {
			return false
		}
		c := g.censusOf(flat)
		switch {
		case c.internal > 0 || c.functions >= tooManyToWrite || len(flat.Members)+len(flat.Calls) == 0:
			return true
		case g.isUsedAs(in, reshaped):
			return false
		case c.required >= tooManyToWrite || c.functions > 1 && c.required-c.functions > 1:
			return true
		case len(flat.Calls) > 0 || c.hooks > 0 || mostlyOptional(flat) || g.isUsedAs(in, slot):
			return false
		case c.functions == c.required && g.isDefaulted(decl):
			return false
		case c.functions > 0:
			// Where classes are nominal, a structural type is there to be implemented.
			return !g.relation.Language.Nominal
		}
		// Plain data is as easy to write as to get, unless it is a mere token or cannot be changed.
		return len(flat.Members) == 1 || c.readonly > 0
	})
}

// isDefaulted reports whether a type is one that options hold or a constant has, as a replaceable part is.
func (g *Graph) isDefaulted(decl *surface.Symbol) bool {
	isFirm := func(m mention) bool { return m.weak == 0 }
	isMember := func(m mention) bool { return m.traits&argument == 0 }
	isConstant := func(m mention) bool { return m.from.symbol.Kind == surface.Variable && m.traits&same != 0 }
	return slices.ContainsFunc(g.asType(decl, surface.Out).sources, isConstant) || g.anyUse(g.asType(decl, surface.In), isFirm, isMember)
}

// census counts an object's members. Hooks are the optional functions, and the rest count only required members.
type census struct{ required, internal, functions, readonly, hooks int }

func (g *Graph) censusOf(flat *surface.Flat) (c census) {
	for _, member := range flat.Members {
		isFunction := member.Value.Is(surface.Object) && len(member.Value.Shape.Calls) > 0
		if member.Has(surface.Optional) {
			if isFunction {
				c.hooks++
			}
			continue
		}
		c.required++
		if match.IsInternal(g.relation.Language, member, true) {
			c.internal++
		}
		if isFunction {
			c.functions++
		}
		if member.Has(surface.Readonly) {
			c.readonly++
		}
	}
	return c
}

// isUsedAs reports whether some mention of a type that counts in full has a trait.
func (g *Graph) isUsedAs(n *node, trait traits) bool {
	found := false
	g.anyUse(n, func(m mention) bool {
		found = found || m.weak == 0 && m.traits&trait != 0
		return m.weak == 0
	}, func(mention) bool { return false })
	return found || g.steps < 0
}

// isOptionBag reports whether a type is an object of mostly optional members that programs fill in for a function.
func (g *Graph) isOptionBag(decl *surface.Symbol) bool {
	in := g.asType(decl, surface.In)
	return g.remember(&in.answers.bag, func() bool {
		flat := g.flatten(decl)
		return flat != nil && mostlyOptional(flat) && g.isUsedAs(in, argument|slot)
	})
}

// IsFetched reports whether a function gives values of a type without being given one, so that programs rely on what they hold.
func (g *Graph) IsFetched(decl *surface.Symbol) bool {
	out := g.asType(decl, surface.Out)
	if !g.isTwoWay(out) || !g.obtainable(decl) {
		return false
	}
	isResult := func(m mention) bool { return m.traits&(returned|circular) == returned }
	return g.anyUse(out, func(m mention) bool { return m.weak == 0 }, isResult)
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
