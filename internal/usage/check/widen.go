package check

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// This file turns the literals that a program writes into the types that its variables get from them.

// literal is the value of a node that has its type. A literal that a declaration names is never widened.
func (c *checker) literal(n *code.Node) value {
	if n.Type.Is(surface.Literal) && !n.Has(code.Fixed) {
		c.fresh[n.Type] = true
	}
	return value{t: n.Type}
}

// widened is the type that a literal gives a variable.
func (c *checker) widened(t *surface.Type) *surface.Type {
	switch {
	case t.Is(surface.Literal) && (c.fresh[t] || c.program.Dialect.Dictionary != ""):
		return t.Args[0]
	case t.Is(surface.Union) && len(t.Args) <= maxJoined:
		members, _ := surface.MapAll(t.Args, c.widened)
		return union(members)
	case t.Is(surface.Object) && c.fresh[t]:
		shape := *t.Shape
		shape.Members, _ = surface.MapAll(shape.Members, func(member *surface.Symbol) *surface.Symbol {
			wider := *member
			wider.Value = c.widened(member.Value)
			return &wider
		})
		return &surface.Type{Op: surface.Object, Shape: &shape}
	}
	return t
}

// widenedWithin widens the parts of an object or a list that is written out.
func (c *checker) widenedWithin(v value) value {
	if v.stored || !c.notes.file.IsChecked || !v.is(code.Object) && !v.is(code.List) || v.text.content {
		return v
	}
	wider := *v.text
	wider.parts = slices.Clone(wider.parts)
	for i, p := range wider.parts {
		if p.text != nil {
			wider.parts[i].value = c.widenedWithin(p.value)
		} else {
			wider.parts[i].t = c.widened(p.t)
		}
	}
	v.t, v.text = c.typeOfText(&wider, value.solid), &wider
	return v
}
