package check

import (
	"fmt"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// declare follows a declaration once, and gives the value of its variable. One that waits for itself is unknown.
func (c *checker) declare(n *code.Node) value {
	if known := c.variables[n]; known != nil {
		return *known
	}
	held := &value{}
	if c.variables[n] = held; len(n.Parts) == 0 {
		return *held
	}
	first := part{value: c.eval(n.Parts[0]), node: n}
	if code.IsPlaceholder(n.Type) {
		*held = c.stored(first.value, n.Has(code.Variable))
		return *held
	}
	to := slot{t: n.Type}
	if n.Symbol != nil {
		to.origin = &Origin{Symbol: n.Symbol}
		c.assigned(&code.Node{Kind: code.Name, Symbol: n.Symbol}, first.value)
	}
	c.settle(first.value, to.t, nil)
	c.give(first, to)
	return *held
}

// stored is what a variable with no annotation holds.
func (c *checker) stored(v value, mayChange bool) value {
	v = c.widenedWithin(v)
	if v.stored, v.adapts = true, false; !mayChange {
		return v
	}
	if c.isNothing(orUntyped(v.t)) {
		return value{}
	}
	v.t = c.widened(v.t)
	return v
}

// assigned trusts the program to know what it put in a place, unless that may be nothing.
func (c *checker) assigned(target *code.Node, v value) {
	if v.loose || !slices.ContainsFunc(c.variants(v.t), c.isNothing) {
		c.filled(target)
	}
}

func (c *checker) assign(n *code.Node) value {
	target := n.Parts[0]
	given := c.handed(n, n.Parts[1])
	if target.Kind != code.Name && target.Kind != code.Member && target.Kind != code.Index {
		c.eval(target)
		return given.value
	}
	held := c.read(target)
	if variable := c.variableOf(target); variable != nil {
		c.reassign(variable, given)
		return given.value
	}
	to := slot{t: held.t, origin: held.origin}
	if held.origin != nil && target.Kind == code.Member {
		member, site := held.origin.Symbol, siteAt(target, Writes, held.origin, nil)
		if member.Accepts != nil {
			to.t = member.Accepts
		} else if member.Has(surface.Readonly) {
			site = site.graded(Fails, func() string { return member.Name + " can no longer be assigned to" })
		}
		c.note(site)
	}
	if held.text == nil && !held.foreign {
		c.settle(given.value, to.t, nil)
		c.give(given, to)
	}
	c.assigned(target, given.value)
	return given.value
}

// variableOf gives what a target holds, if it is a variable with no annotation.
func (c *checker) variableOf(target *code.Node) *value {
	if target.Kind != code.Name || target.Symbol == nil {
		return nil
	}
	return c.variables[c.inferred[target.Symbol.Value].node]
}

// reassign lets a variable hold another value too, and checks that against the first.
func (c *checker) reassign(variable *value, given part) {
	next := c.stored(given.value, true)
	switch {
	case variable.t == nil:
		*variable = next
	case variable.text == nil && c.give(given, slot{t: variable.t, origin: variable.origin}).faults == 0:
	case next.t != nil && len(c.variants(variable.t)) < maxJoined:
		*variable = value{t: surface.UnionOf(variable.t, next.t), origin: next.origin, loose: true}
	}
}

func (c *checker) asserted(n *code.Node) value {
	p := part{value: c.eval(n.Parts[0]), node: n.Parts[0]}
	if n.Kind == code.Present {
		return c.present(p.value)
	}
	if c.settle(p.value, n.Type, nil); n.Kind == code.Conform {
		c.give(p, slot{t: n.Type})
		// Its literals have had a place, and are not widened.
		p.stored = true
		return p.value
	}
	// A cast hides what it is given from the checker, and not from the program.
	if p.is(code.Object) && p.text.notes == c.notes {
		c.offerStored(p, slot{t: n.Type})
	}
	c.escape(n, p.value)
	return value{t: n.Type, origin: &Origin{Symbol: &surface.Symbol{Value: n.Type}}}
}

func (c *checker) arithmetic(n *code.Node) value {
	number := c.primitive(c.program.Dialect.Number)
	text := c.primitive(c.language.Text)
	result := value{t: number}
	operands := make([]part, len(n.Parts))
	for i, operand := range n.Parts {
		operands[i] = part{value: c.eval(operand), node: operand}
		if operands[i].isUnknown() && n.Kind == code.Sum {
			result.t = nil
		}
	}
	if n.Kind == code.Sum {
		if slices.ContainsFunc(operands, func(p part) bool { return !p.isUnknown() && c.grade(c.present(p.value), text) == Fits }) {
			return value{t: text}
		}
	}
	for _, p := range operands {
		if p.origin != nil && !p.isUnknown() || c.isAnything(p.value) {
			site := siteAt(p.node, Gives, nil, p.origin)
			c.note(site.graded(c.grade(p.value, number), func() string { return c.show(p.t) + " is used as a number" }))
		}
	}
	return result
}

// class checks a class of the user's against what it extends and implements, and follows the code in it.
func (c *checker) class(n *code.Node) {
	for _, inner := range n.Parts {
		if c.trials = 0; inner.Kind != code.Promise {
			c.eval(inner)
			continue
		}
		if variants := c.variants(inner.Type); len(variants) == 1 && c.view(variants[0]).Flat != nil && n.Symbol.Type.Is(surface.Object) {
			c.keepPromise(n, inner, c.view(variants[0]))
		}
	}
}

// extended checks that the base of an interface is no union.
func (c *checker) extended(n *code.Node) {
	if !n.Type.Is(surface.Ref) {
		return
	}
	site := siteAt(n, Calls, &Origin{Symbol: n.Type.Decl}, nil)
	if len(c.variants(n.Type)) > 1 {
		site = site.failed(n.Type.Decl.Name + " is now a union, which an interface cannot extend")
	}
	c.note(site)
}

func (c *checker) keepPromise(class, promise *code.Node, base view) {
	from := &Origin{Symbol: &surface.Symbol{Value: promise.Type}}
	for _, own := range class.Symbol.Type.Shape.Members {
		c.override(own, base, from, promise.Has(code.Extends))
	}
	site, all := siteAt(promise, Completes, from, nil), c.view(class.Type)
	for _, member := range base.Members {
		if all.Flat == nil || class.Symbol.Has(surface.Abstract) || member.Has(surface.Optional) || len(all.Opaque) > 0 {
			continue
		}
		if _, isIndex := surface.IndexKey(member); isIndex {
			continue
		}
		if own := all.ByName[member.Name]; own == nil || own.Has(surface.Abstract) {
			site.Wanted = &Origin{Symbol: member, Holder: base.holder, From: from}
			site = site.graded(Fails, func() string { return fmt.Sprintf("%s must now implement %s", class.Symbol.Name, member.Name) })
			break
		}
	}
	c.note(site)
}

func (c *checker) override(own *surface.Symbol, base view, from *Origin, extends bool) {
	site := siteAt(&code.Node{Line: own.Line, Offset: own.Offset, Name: own.Name}, Overrides, nil, from)
	member := base.ByName[own.Name]
	if slices.Contains(c.language.Inherited[""], own.Name) && c.language.Nominal {
		// What every class has, such as its constructor, need not be like its base's.
		return
	}
	if member == nil {
		if extends && own.Has(surface.Overrides) && len(base.Opaque) == 0 {
			c.note(site.failed(own.Name + " no longer overrides anything"))
		}
		return
	}
	only := func(s *surface.Symbol, t *surface.Type) *surface.Type {
		one := &surface.Symbol{Name: s.Name, Kind: s.Kind, Flags: s.Flags & surface.Readonly, Value: t}
		return &surface.Type{Op: surface.Object, Shape: &surface.Shape{Members: []*surface.Symbol{one}}}
	}
	wanted := base.bindings.Apply(member.Value)
	site.Wanted = &Origin{Symbol: member, Holder: base.holder, From: from}
	c.note(site.graded(gradeOf(c.serves(only(own, own.Value), only(member, wanted))), func() string {
		return fmt.Sprintf("%s no longer fits %s", own.Name, c.show(wanted))
	}))
}
