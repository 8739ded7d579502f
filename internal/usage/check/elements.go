package check

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/relate"
)

// maxLongOpenings is how many types of props may take more steps than other questions get.
const maxLongOpenings = 500

// patience lets props be opened at length. They are often computed from the hundreds of attributes that a tag has.
type patience struct {
	// patient is a relation of its own, since one remembers the types that it gave up on.
	patient   *relate.Relation
	isPatient bool
	// patientAt is how many questions were waiting when it began.
	patientAt int
	tried     map[*surface.Type]bool
}

// openProps works out the members of a type again, if the usual steps left some unseen.
func (c *checker) openProps(t *surface.Type) {
	if c.isPatient || c.tried[t] || len(c.tried) >= maxLongOpenings || !slices.ContainsFunc(c.variants(t), c.isPartlyComputed) {
		return
	}
	if c.patient == nil {
		c.patient, c.tried = relate.New(c.language), map[*surface.Type]bool{}
	}
	c.tried[t], c.isPatient, c.patientAt = true, true, c.waiting
	delete(c.opened, t)
	for _, variant := range c.variants(t) {
		delete(c.views, variant)
		delete(c.generic, variant.Decl)
		c.view(variant)
	}
	c.isPatient = false
}

func (c *checker) isPartlyComputed(variant *surface.Type) bool {
	isComputed := func(t *surface.Type) bool { return t != nil && len(t.Args) > 0 }
	if v := c.view(variant); v.Flat != nil {
		return slices.ContainsFunc(v.Opaque, isComputed)
	}
	return isComputed(variant)
}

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
