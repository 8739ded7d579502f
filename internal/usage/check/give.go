package check

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// slot is a place that takes a value: a parameter, a member, an annotation or a result.
type slot struct {
	t      *surface.Type
	origin *Origin
	// optional is true where the absence of a value may be given too.
	optional bool
	// element is true for the attributes of an element.
	element bool
}

// give notes how well a value fits a slot. What is written out is judged part by part.
func (c *checker) give(p part, to slot) outcome {
	site := siteAt(p.node, Gives, to.origin, p.origin)
	if site.Wanted == nil && to.t != nil {
		site.Wanted = &Origin{Symbol: &surface.Symbol{Value: to.t}}
	}
	variants := c.variants(to.t)
	if at := slices.IndexFunc(variants, func(t *surface.Type) bool { return (value{t: t}).isUnknown() }); at >= 0 {
		c.giveAway(p, variants[at].Op != surface.Untyped)
		return outcome{}
	}
	if to.optional {
		p.value = c.defined(p.value)
	}
	if cause := c.mismatch(p.value, to.t); cause != nil {
		return c.refuse(p, site.graded(Fails, cause))
	}
	isHere := p.text != nil && p.text.notes == c.notes && !p.stored
	switch {
	case c.isSealed(p.value) && !p.adapts:
	case p.isUnknown() && !p.is(code.Branch):
		return c.note(site.graded(Doubtful, nil))
	case isHere && p.text.kind == code.Branch:
		return c.note(site).plus(c.giveEach(p.text.parts, func(int) slot { return to }))
	case isHere:
		if o, isJudged := c.giveText(p, to, site); isJudged {
			return o
		}
	case p.is(code.Object) && p.text.notes == c.notes:
		c.offerStored(p, to)
	}
	grade := c.grade(p.value, to.t)
	if p.adapts && c.language.ExplicitTypeArguments {
		grade = max(grade, Doubtful)
	}
	return c.refuse(p, site.graded(grade, func() string {
		if to.origin == nil || to.origin.Signature != nil || to.origin.Symbol.Name == "" {
			return fmt.Sprintf("%s does not fit %s", c.show(p.t), c.show(to.t))
		}
		return fmt.Sprintf("%s takes %s, and is given %s", to.origin.Symbol.Name, c.show(to.t), c.show(p.t))
	}))
}

// refuse notes a site. If that fails, the functions within its value get no types.
func (c *checker) refuse(p part, site Site) outcome {
	if site.Grade == Fails && c.trying == 0 {
		c.abandon(p.value, &Fault{c.notes, site.Key})
	}
	return c.note(site)
}

// defined drops the variant that an optional slot takes anyway.
func (c *checker) defined(v value) value {
	isAbsent := func(t *surface.Type) bool { return t.IsNamed(surface.Primitive, c.language.Absent) }
	if variants := c.variants(v.t); slices.ContainsFunc(variants, isAbsent) {
		if v.t = surface.UnionOf(slices.DeleteFunc(slices.Clone(variants), isAbsent)...); v.is(code.Branch) {
			v.text = nil
		}
	}
	return v
}

func (c *checker) grade(v value, to *surface.Type) Grade {
	if v.t.Is(surface.Never) || c.serves(v.t, to) == surface.Yes {
		return Fits
	}
	return c.across(v, func(variant *surface.Type) surface.Answer { return c.serves(variant, to) })
}

// giveAway hands a value to a slot that takes anything. That is declared, or else only unknown.
func (c *checker) giveAway(p part, isDeclared bool) {
	if c.trying > 0 || p.spread {
		return
	}
	if isDeclared {
		for _, use := range []Use{Gives, Offers, Completes} {
			c.note(siteAt(p.node, use, nil, p.origin))
		}
	} else {
		c.mention(p.node, p.name)
	}
	if p.text != nil && p.text.notes == c.notes && !p.stored {
		for _, inner := range p.text.parts {
			c.giveAway(inner, isDeclared)
		}
	}
}

func (c *checker) giveEach(parts []part, slotOf func(i int) slot) (o outcome) {
	for i, p := range parts {
		if o = o.plus(c.give(p, slotOf(i))); c.trying > 0 && i > maxJoined {
			break
		}
	}
	return o
}

// giveText judges an object, a list or a function against the variant of a slot that suits it best, if any is of its kind.
func (c *checker) giveText(p part, to slot, site Site) (_ outcome, isJudged bool) {
	variant, tried := c.suited(p, to)
	switch {
	case variant == nil:
		return outcome{}, false
	case c.trying > 0 && tried != nil:
		return *tried, true
	}
	o := c.giveTo(p, variant, to)
	c.note(site)
	return o, true
}

// suited picks a variant for what is written out. It also gives the outcome, if that had to be tried.
func (c *checker) suited(p part, to slot) (best *surface.Type, tried *outcome) {
	variants := c.variants(to.t)
	alike := slices.DeleteFunc(slices.Clone(variants), func(t *surface.Type) bool { return !c.isAlike(p.text, t) })
	if slices.ContainsFunc(variants, func(t *surface.Type) bool { return !c.isNothing(t) && c.callable(t).Flat == nil }) {
		// A variant that cannot be seen may take it, so a fault elsewhere proves nothing.
		alike = slices.DeleteFunc(alike, func(t *surface.Type) bool { return c.try(func() outcome { return c.giveTo(p, t, to) }).faults > 0 })
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	for _, variant := range alike {
		o := c.try(func() outcome { return c.giveTo(p, variant, to) })
		if tried == nil || o.faults < tried.faults {
			best, tried = variant, &o
		}
		if o.faults == 0 {
			break
		}
	}
	return best, tried
}

func (c *checker) isAlike(t *text, variant *surface.Type) bool {
	v := c.callable(variant)
	switch {
	case v.Flat == nil:
		return false
	case t.kind == code.Function:
		return len(v.Calls) > 0
	case t.kind == code.List:
		return variant.Op == surface.Tuple && len(variant.Args) == len(t.parts) && !t.open || variant.Op == surface.External && c.held(variant, c.program.Dialect.Item) != nil
	case c.program.Dialect.Dictionary != "":
		return isRecord(v)
	}
	isObject := variant.Op == surface.Object || variant.Op == surface.Intersection || variant.Op == surface.Ref && variant.Decl.Kind != surface.EnumMember
	return isObject && len(v.Calls)+len(v.Constructs) == 0
}

func (c *checker) giveTo(p part, variant *surface.Type, to slot) outcome {
	switch p.text.kind {
	case code.Function:
		return c.giveFunction(p, variant, to)
	case code.List:
		return c.giveEach(p.text.parts, func(i int) slot { return slot{t: c.itemSlot(variant, i), origin: to.origin} })
	}
	return c.giveObject(p, variant, to)
}

func (c *checker) itemSlot(list *surface.Type, position int) *surface.Type {
	if list.Op != surface.Tuple {
		return c.held(list, c.program.Dialect.Item)
	}
	if item := list.Args[position]; !item.Is(surface.Operator) {
		return item
	}
	return nil
}

// fieldSlot gives the member that takes a key. Its origin is nil if there is none.
func (c *checker) fieldSlot(v view, name string, in slot) slot {
	taker, known := v.slots[name]
	if !known {
		taker.symbol, taker.t = c.lookUp(v, name)
	}
	if taker.symbol == nil {
		return slot{}
	}
	if v.slots != nil {
		v.slots[name] = taker
	}
	return slot{t: taker.t, origin: &Origin{Symbol: taker.symbol, Holder: v.holder, From: in.origin}, optional: taker.symbol.Has(surface.Optional)}
}

func (c *checker) giveObject(p part, variant *surface.Type, to slot) (o outcome) {
	v, given := c.view(variant), map[string]bool{}
	for _, f := range p.text.fields() {
		given[f.name] = true
		into := c.fieldSlot(v, f.name, to)
		isSupplied := into.origin == nil && slices.Contains(c.program.Dialect.Supplied, f.name)
		switch {
		case f.name == "" || to.element && (strings.Contains(f.name, "-") || isSupplied):
		case into.origin == nil && !f.spread:
			o = o.plus(c.refuse(f, c.excess(f, v, to)))
		case into.origin != nil:
			if !f.spread {
				c.note(siteAt(f.node, Offers, into.origin, nil))
			}
			if f.text != nil && f.text.content {
				o = o.plus(c.giveContent(f.text, into))
			} else {
				o = o.plus(c.give(f, into))
			}
		}
	}
	site := siteAt(p.node, Completes, to.origin, nil)
	for _, member := range v.Members {
		_, isIndex := surface.IndexKey(member)
		if given[member.Name] || isIndex || member.Kind == surface.Property && member.Type != nil || member.Has(surface.Optional|surface.Incidental) {
			continue
		}
		if site.Wanted = (&Origin{Symbol: member, Holder: v.holder, From: to.origin}); p.text.open {
			return o.plus(c.note(site.graded(Doubtful, nil)))
		}
		o = o.plus(c.note(site.graded(Fails, func() string { return member.Name + " is now required, and is not given" })))
		if c.trying == 0 {
			return o
		}
	}
	c.note(siteAt(p.node, Completes, to.origin, nil))
	return o
}

// excess grades a key that the chosen variant has no member for.
func (c *checker) excess(f part, chosen view, to slot) Site {
	site := siteAt(f.node, Offers, nil, nil)
	if len(chosen.Opaque) > 0 || len(chosen.Members) == 0 && !to.element {
		return site.graded(Doubtful, nil)
	}
	// A checker lets an object have the keys of any variant, though a trial prefers one that has them all.
	for _, variant := range c.variants(to.t) {
		if other := c.view(variant); other.Flat != nil && !other.Class && other.ByName[f.name] != nil && c.trying == 0 {
			return site.graded(Doubtful, nil)
		}
	}
	site.Given = to.origin
	return site.graded(Fails, func() string {
		return fmt.Sprintf("%s no longer has the key %s", c.show(c.present(value{t: to.t}).t), f.name)
	})
}

// offerStored notes the keys of an object that was written elsewhere in the file. One that is gone passes a checker, and is ignored.
func (c *checker) offerStored(p part, to slot) {
	variant, _ := c.suited(p, to)
	if variant == nil || c.trying > 0 {
		return
	}
	for _, f := range p.text.parts {
		if into := c.fieldSlot(c.view(variant), f.name, to); into.origin != nil && !f.spread {
			c.note(siteAt(f.node, Offers, into.origin, nil))
		}
	}
}
