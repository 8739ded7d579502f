package check

import (
	"fmt"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// function is one that the user wrote. Its body is followed once: when it is given somewhere, when its result is wanted, or last.
type function struct {
	node    *code.Node
	notes   *Notes
	started bool
	returns []part
	result  value
}

func (f *function) parameters() []*code.Node { return f.node.Parts[:len(f.node.Parts)-1] }

func (f *function) isAnnotated() bool { return !code.IsPlaceholder(f.node.Signature.Result) }

func (c *checker) functionOf(n *code.Node) *function {
	if c.functions[n] == nil {
		c.functions[n] = &function{node: n, notes: c.notes}
		c.unread = append(c.unread, c.functions[n])
	}
	return c.functions[n]
}

func (c *checker) functionValue(n *code.Node) value {
	return value{t: surface.Callable(n.Signature), text: &text{kind: code.Function, notes: c.notes, function: c.functionOf(n)}}
}

// follow reads a function's body, with the values that its caller would pass.
func (c *checker) follow(f *function, passed []value) {
	if f.started {
		return
	}
	f.started = true
	defer c.visit(place{notes: f.notes, function: f})()
	for i, parameter := range f.parameters() {
		if i < len(passed) && code.IsPlaceholder(parameter.Type) && c.variables[parameter] == nil {
			if c.run(parameter.Parts); len(parameter.Parts) > 0 {
				passed[i] = c.present(passed[i])
			}
			c.variables[parameter] = &passed[i]
			c.noteTyped(parameter, passed[i])
		}
		c.declare(parameter)
	}
	c.eval(f.node.Parts[len(f.node.Parts)-1])
	if !f.isAnnotated() && !f.node.Has(code.Generator) {
		f.result = c.resultOf(f)
	}
}

// noteTyped notes whether a parameter with no annotation gets a type from its place.
func (c *checker) noteTyped(parameter *code.Node, passed value) {
	if !c.notes.file.NeedsTypes || len(parameter.Parts) > 0 {
		return
	}
	site := siteAt(parameter, Infers, nil, nil)
	if site.Follows = passed.lost; passed.lost != nil {
		site = site.failed("so this parameter has no type")
	}
	c.note(site)
}

// noteUntold notes the parameters of a function whose place takes any function, and so gives them no types.
func (c *checker) noteUntold(f *function, place *surface.Type, callee *Origin) {
	variants := c.variants(c.present(value{t: place}).t)
	if !c.notes.file.NeedsTypes || f.notes != c.notes || len(variants) != 1 || !variants[0].IsNamed(surface.External, c.language.AnyFunction) {
		return
	}
	for _, parameter := range f.parameters() {
		if code.IsPlaceholder(parameter.Type) && len(parameter.Parts) == 0 {
			c.note(siteAt(parameter, Infers, callee, nil).failed("no longer gives the function's parameters their types"))
		}
	}
}

// abandon follows the functions within a value that is given to something which is gone.
func (c *checker) abandon(v value, lost *Fault) {
	if lost == nil || v.stored || !v.isPending() {
		return
	}
	for _, p := range v.text.parts {
		c.abandon(p.value, lost)
	}
	if f := v.text.function; f != nil {
		c.follow(f, slices.Repeat([]value{{foreign: true, lost: lost}}, len(f.parameters())))
		for _, p := range f.returns {
			c.abandon(p.value, lost)
		}
	}
}

var nothingReturned = surface.Named(surface.Void, "void")

func (c *checker) resultOf(f *function) value {
	result := value{t: nothingReturned}
	if len(f.returns) > 0 {
		result = c.either(f.returns...)
		result.stored = true
	}
	if promised := c.program.Dialect.Promised; promised != "" && f.node.Has(code.Async) {
		return result.withType(surface.Named(surface.External, promised, orUntyped(c.awaited(result).solid())))
	}
	return result
}

func (c *checker) returned(n *code.Node) {
	if len(n.Parts) == 0 || c.function == nil {
		c.run(n.Parts)
		return
	}
	f, p := c.function, part{value: c.eval(n.Parts[0]), node: n}
	if n.Parts[0].Kind != code.Import {
		c.escape(n, p.value)
	}
	if p.text != nil {
		p.node = n.Parts[0]
	}
	if !f.isAnnotated() {
		f.returns = append(f.returns, p)
	} else if !f.node.Has(code.Generator) {
		p, to := c.resultSlot(f, p, f.node.Signature, nil)
		c.settle(p.value, to.t, nil)
		c.give(p, to)
	}
}

// resultSlot opens the promises on both sides, for a function that awaits.
func (c *checker) resultSlot(f *function, p part, s *surface.Signature, in *Origin) (part, slot) {
	to := slot{t: c.ask().Returned(s), origin: &Origin{Symbol: unnamed, Signature: s, From: in}}
	if f.node.Has(code.Async) && c.program.Dialect.Promised != "" {
		p.value, to.t = c.awaited(p.value), c.awaitedType(to.t, 0)
	}
	return p, to
}

// called is the signature by which a variant's function is called.
func (c *checker) called(variant *surface.Type) *surface.Signature {
	v := c.callable(variant)
	return c.ask().SpreadRest(v.signatures(v.Calls[len(v.Calls)-1:])[0])
}

// settle follows the functions within a value, each with the parameters that its place gives it.
// Where the place has type variables, it learns them from each function in turn.
func (c *checker) settle(v value, place *surface.Type, in *inference) {
	if !v.isPending() || place == nil {
		return
	}
	if lost := c.lossOf(place); lost != nil {
		c.abandon(v, lost)
		return
	}
	if v.text.kind == code.Branch || v.text.content {
		for _, p := range v.text.parts {
			c.settle(p.value, place, in)
		}
		return
	}
	variant := c.context(v, place, in)
	switch {
	case variant == nil && v.text.kind == code.Function:
		c.noteUntold(v.text.function, in.complete().Apply(place), in.from())
	case variant == nil:
	case v.text.kind == code.Function:
		c.settleFunction(v.text.function, c.called(variant), in)
	case v.text.kind == code.List:
		for i, p := range v.text.parts {
			c.settle(p.value, c.itemSlot(variant, i), in)
		}
	default:
		for _, p := range v.text.parts {
			c.settle(p.value, c.fieldSlot(c.view(variant), p.name, slot{}).t, in)
		}
	}
}

// isPending reports whether a value holds a function whose body has not been followed.
func (v value) isPending() bool {
	if v.text == nil || v.text.kind == code.Function {
		return v.text != nil && !v.text.function.started
	}
	for _, p := range v.text.parts {
		if !p.stored && p.isPending() {
			return true
		}
	}
	return false
}

// context picks the variant of a place that says what a value's functions are passed.
func (c *checker) context(v value, place *surface.Type, in *inference) *surface.Type {
	var alike []*surface.Type
	for _, t := range []*surface.Type{place, in.known().Apply(place), in.complete().Apply(place)} {
		for _, variant := range c.variants(t) {
			if c.isAlike(v.text, variant) {
				alike = append(alike, variant)
			}
		}
		if len(alike) > 0 {
			break
		}
	}
	if len(alike) < 2 {
		return append(alike, nil)[0]
	}
	best, fewest := alike[0], -1
	for _, variant := range alike {
		filled := in.complete().Apply(variant)
		o := c.try(func() outcome {
			if len(c.variants(filled)) != 1 || !c.isAlike(v.text, filled) {
				return outcome{faults: maxJoined}
			}
			return c.giveTo(part{value: v, node: &code.Node{}}, filled, slot{t: filled})
		})
		if fewest < 0 || o.faults < fewest {
			best, fewest = variant, o.faults
		}
	}
	return best
}

func (c *checker) settleFunction(f *function, s *surface.Signature, in *inference) {
	passed, bound := make([]value, len(f.parameters())), in.complete()
	for i, declared := range f.parameters() {
		parameter := surface.Positional(s, i)
		if parameter == nil {
			break
		}
		if !code.IsPlaceholder(declared.Type) {
			in.learn(parameter.Value, declared.Type)
		}
		passed[i] = value{t: bounded(bound.Apply(parameter.Value)), origin: &Origin{Symbol: parameter, From: in.from()}}
		if parameter.Has(surface.Optional) && c.language.Absent != "" && passed[i].t != nil {
			passed[i].t = surface.UnionOf(passed[i].t, c.primitive(c.language.Absent))
		}
	}
	c.follow(f, passed)
	for _, p := range f.returns {
		p, to := c.resultSlot(f, p, s, nil)
		c.settle(p.value, to.t, in)
	}
	in.learn(s.Result, f.node.Signature.Result)
}

// giveFunction checks that a function takes what its place passes, and returns what that wants.
func (c *checker) giveFunction(p part, variant *surface.Type, to slot) (o outcome) {
	f, s := p.text.function, c.called(variant)
	for i, declared := range f.parameters() {
		parameter, own := surface.Positional(s, i), surface.Positional(f.node.Signature, i)
		if own == nil || own.Has(surface.Rest) || s.Loose {
			break
		}
		if parameter == nil {
			if !own.Has(surface.Optional) {
				o = o.plus(c.note(siteAt(declared, Offers, nil, to.origin).failed(fmt.Sprintf("the function is no longer passed %d arguments", i+1))))
			}
			continue
		}
		passed := value{t: parameter.Value, origin: &Origin{Symbol: parameter, From: to.origin}}
		if c.note(siteAt(declared, Offers, passed.origin, nil)); own.Value != nil && len(s.TypeParameters) == 0 {
			o = o.plus(c.give(part{value: passed, node: declared}, slot{t: declared.Type, origin: &Origin{Symbol: own}}))
		}
	}
	o = o.plus(c.takesAll(f, s, to))
	ignoresResult := false
	for _, t := range c.variants(s.Result) {
		ignoresResult = ignoresResult || t.Op == surface.Void
	}
	if ignoresResult || len(s.TypeParameters) > 0 || f.node.Has(code.Generator) {
		return o
	}
	returns := f.returns
	if f.isAnnotated() {
		returns = []part{{value: value{t: c.ask().Returned(f.node.Signature)}, node: f.node.Parts[len(f.node.Parts)-1]}}
	}
	if c.line == 0 && c.notes.file.IsChecked && !f.node.Has(code.Concise) {
		c.line = p.node.Line
		defer func() { c.line = 0 }()
	}
	for _, returned := range returns {
		o = o.plus(c.give(c.resultSlot(f, returned, s, to.origin)))
	}
	return o
}
