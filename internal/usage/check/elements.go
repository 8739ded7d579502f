package check

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// tag gives a function that takes the attributes of one of the page's own elements.
func (c *checker) tag(n *code.Node) value {
	key := memberKey{n.Parts[0].Type, n.Name}
	maker, known := c.tags[key]
	if known {
		return maker
	}
	if key.of != nil {
		if attributes, answer := c.memberOf(key.of, n.Name, nil); answer == surface.Yes {
			taker := &surface.Symbol{Name: "attributes", Kind: surface.Parameter, Flags: surface.ByPosition, Value: attributes.t}
			maker = value{t: surface.Callable(&surface.Signature{Parameters: []*surface.Symbol{taker}}), origin: attributes.origin}
		}
	}
	c.tags[key] = maker
	return maker
}

// giveContent judges each value that an element holds between its tags. Those that are elements themselves are unknown.
func (c *checker) giveContent(content *text, to slot) (o outcome) {
	for _, p := range content.parts {
		if !p.isUnknown() || p.is(code.Branch) {
			o = o.plus(c.give(p, to))
		}
	}
	return o
}
