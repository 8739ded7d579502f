package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/relate"
)

// maxOverloads is how many signatures are tried for one call.
const maxOverloads = 200

// unnamed stands for a callee that no declaration gave.
var unnamed = &surface.Symbol{}

// callSite is one call, with its values.
type callSite struct {
	node      *code.Node
	callee    value
	arguments []part
	// spreads says in which ways further arguments may be passed: by position, by name or both.
	spreads surface.Flags
	// spread is the last argument that passes them.
	spread *code.Node
}

// overload is one way to make a call. It has a class if it constructs one.
type overload struct {
	*surface.Signature
	class *surface.Symbol
}

// attempt is a call laid over one overload.
type attempt struct {
	overload
	*inference
	// takers has the parameter of each argument, or nil.
	takers []*surface.Symbol
	// origin is the callee with this signature.
	origin *Origin
	// isDisputed is true if every overload fails, and not all in one place.
	isDisputed bool
}

func (c *checker) call(n *code.Node) value {
	call := &callSite{node: n, callee: c.eval(n.Parts[0])}
	if n.Has(code.Guarded) {
		call.callee = c.present(call.callee)
	}
	for i, argument := range n.Parts[1:] {
		if i > 0 || !c.addNamespace(call) {
			call.add(c, argument)
		}
	}
	return c.used(call, c.invoke(call))
}

func (c *checker) invoke(call *callSite) value {
	n := call.node
	overloads := c.overloads(call)
	if len(overloads) == 0 {
		takesAll := c.isAnything(call.callee)
		for _, argument := range call.arguments {
			if !call.callee.foreign {
				c.giveAway(argument, false)
			}
			if takesAll {
				c.giveAway(argument, true)
			}
			c.abandon(argument.value, call.callee.lost)
		}
		c.afterUnseenCall(n)
		if takesAll {
			c.note(siteAt(n, Calls, nil, nil))
			c.note(siteAt(n, Completes, nil, nil))
			return value{t: call.callee.t}
		}
		isHanded := slices.ContainsFunc(call.arguments, func(p part) bool { return p.origin != nil || p.text != nil })
		return value{foreign: call.callee.foreign && (!isHanded || call.callee.lost != nil), lost: call.callee.lost}
	}
	a := c.choose(call, overloads)
	if slices.ContainsFunc(call.arguments, func(p part) bool { return p.isPending() }) {
		for i, argument := range call.arguments {
			if a.takers[i] != nil {
				c.settle(argument.value, onReceiver(a.takers[i].Value, call.callee.receiver, 0), a.inference)
			}
		}
		if n.Type == nil {
			a.relearn(func() { c.learnArguments(call, a, value.solid) })
		}
	}
	bound := a.complete()
	here := c.place
	if a.isDisputed && c.notes.file.IsChecked {
		c.line, c.movesKeys = n.Line, true
	}
	c.pass(call, a, bound)
	c.place = here
	return c.result(call, a, bound)
}

func (call *callSite) add(c *checker, n *code.Node) {
	switch {
	case n.Kind == code.Spread:
		c.handed(n, n.Parts[0])
		call.spreads, call.spread = call.spreads|surface.ByPosition, n
	case n.Kind == code.Field && n.Name == "":
		if keywords := c.handed(n, n.Parts[0]); keywords.is(code.Object) && !keywords.stored && !keywords.text.open {
			call.arguments = append(call.arguments, keywords.text.fields()...)
			return
		}
		call.spreads, call.spread = call.spreads|surface.ByName, n
	case n.Kind == code.Field:
		call.arguments = append(call.arguments, c.handed(n, n.Parts[0]))
	case call.spreads&surface.ByPosition != 0:
		// Nothing says which position an argument has after a spread.
		c.handed(n, n)
	default:
		call.arguments = append(call.arguments, c.handed(n, n))
	}
}

// addNamespace takes a call like spy(module, "name") for a use of that one name, and not of all that the module holds.
func (c *checker) addNamespace(call *callSite) (isAdded bool) {
	arguments := call.node.Parts[1:]
	if len(arguments) < 2 || arguments[0].Kind != code.Name || arguments[1].Kind != code.Typed || !arguments[1].Type.Is(surface.Literal) {
		return false
	}
	if module := arguments[0].Symbol; module == nil || module.Kind != surface.Namespace {
		return false
	}
	held := c.eval(arguments[0])
	name, _ := spelling(arguments[1].Type)
	if c.member(arguments[1], held, name).origin == nil {
		c.escape(arguments[0], held)
	}
	call.arguments = append(call.arguments, part{value: held, node: arguments[0]})
	return true
}

// classOf gives the class that a value is, if it is one.
func (c *checker) classOf(t *surface.Type) *surface.Symbol {
	for range relate.MaxExpansion {
		if t.Is(surface.Query) && t.Decl.Kind == surface.Class {
			return t.Decl
		}
		opened := c.ask().Unfold(t)
		if opened == t {
			break
		}
		t = opened
	}
	return nil
}

// overloads lists the ways to make a call, and notes whether there are any.
func (c *checker) overloads(call *callSite) (all []overload) {
	n, callee := call.node, call.callee
	if callee.isUnknown() {
		return nil
	}
	var class *surface.Symbol
	if n.Has(code.New | code.Element) {
		class = c.classOf(callee.t)
	}
	grade := c.across(callee, func(variant *surface.Type) surface.Answer {
		if ways, answer, decided := c.callsThroughClass(variant); decided {
			all = append(all, ways...)
			return answer
		}
		v := c.callable(variant)
		if v.Flat == nil {
			return min(surface.Maybe, surface.AnswerOf(!c.isNothing(variant)))
		}
		signatures, made := v.Calls, (*surface.Symbol)(nil)
		if n.Has(code.New) || n.Has(code.Element) && len(v.Calls) == 0 {
			signatures, made = v.Constructs, class
		}
		if props := c.propsOf(n, made); props != nil {
			all = append(all, overload{props, made})
			return surface.Yes
		}
		for _, s := range c.signaturesOf(variant, v, signatures[:min(len(signatures), maxOverloads)]) {
			all = append(all, overload{s, made})
		}
		if len(signatures) > 0 {
			return surface.Yes
		}
		isFunction := variant.IsNamed(surface.External, c.language.AnyFunction)
		return min(surface.Maybe, surface.AnswerOf(isFunction || len(v.Opaque) > 0))
	})
	if n.Has(code.New) && class != nil && class.Has(surface.Abstract) && n.Parts[0].Symbol == class {
		grade = Fails
	}
	c.note(siteAt(n, Calls, callee.origin, callee.origin).graded(grade, func() string {
		if n.Has(code.New) {
			return call.name() + " can no longer be constructed"
		}
		return call.name() + " can no longer be called"
	}))
	if len(all) == 0 && grade == Fails {
		call.callee = value{foreign: true, lost: &Fault{c.notes, Key{n.Offset, Calls}}}
	}
	return all
}

// propsOf gives the signature of an element whose component is a class, which says what it takes in a member.
func (c *checker) propsOf(n *code.Node, class *surface.Symbol) *surface.Signature {
	if !n.Has(code.Element) || class == nil {
		return nil
	}
	instance := &surface.Type{Op: surface.Ref, Decl: class}
	for _, parameter := range class.TypeParameters {
		instance.Args = append(instance.Args, &surface.Type{Op: surface.Ref, Decl: parameter})
	}
	props, answer := c.memberOf(instance, c.program.Dialect.Attributes, nil)
	if answer != surface.Yes {
		return nil
	}
	parameter := *props.origin.Symbol
	parameter.Kind, parameter.Flags, parameter.Value = surface.Parameter, surface.ByPosition, props.t
	return &surface.Signature{Parameters: []*surface.Symbol{&parameter}}
}

func (call *callSite) name() string {
	return cmp.Or(strings.TrimSuffix(call.node.Parts[0].Name, "()"), "the function")
}

// fewOverloads is how many overloads a checker reports on one by one.
const fewOverloads = 3

// choose takes the first overload that has no fault, or else the one with the fewest.
func (c *checker) choose(call *callSite, overloads []overload) (best *attempt) {
	fewest, places := 0, map[int32]bool{}
	for _, o := range overloads {
		a := c.lay(call, o)
		if len(overloads) == 1 {
			return a
		}
		tried := c.try(func() outcome { return c.pass(call, a, a.complete()) })
		faults := tried.faults
		if faults == 0 {
			return a
		}
		if faults < arityWeight {
			places[tried.first] = true
		}
		if call.node.Has(code.Element) && tried.first == call.node.Offset {
			// An overload that needs an attribute which is not written is seldom the one that was meant.
			faults += arityWeight / 2
		}
		// Of many overloads, a checker reports on the last, which is the most general.
		if best == nil || faults < fewest || faults == fewest && (len(overloads) > fewOverloads || call.node.Has(code.Element)) {
			best, fewest = a, faults
		}
	}
	best.isDisputed = len(places) > 1 && len(overloads) <= fewOverloads
	return best
}

// lay finds each argument's parameter, and learns the type arguments.
func (c *checker) lay(call *callSite, o overload) *attempt {
	a := &attempt{overload: o, inference: &inference{c: c, variables: o.TypeParameters, callee: call.callee.origin}}
	if o.class != nil {
		a.variables = slices.Concat(o.class.TypeParameters, o.TypeParameters)
	}
	if len(a.variables) > 0 {
		a.found, a.blind = surface.Bindings{}, map[*surface.Symbol]bool{}
	}
	if written := call.node.Type; written != nil && len(a.variables) > 0 {
		a.found = bindKnown(a.variables, written.Args)
		plain := *a.Signature
		plain.TypeParameters = nil
		a.Signature = a.found.Signature(&plain)
	}
	a.Signature = c.ask().SpreadRest(a.Signature)
	a.origin = &Origin{Symbol: unnamed}
	if call.callee.origin != nil {
		*a.origin = *call.callee.origin
	}
	a.origin.Signature = a.Signature
	position := 0
	for _, argument := range call.arguments {
		if argument.name != "" {
			a.takers = append(a.takers, surface.Keyword(a.Signature, argument.name))
		} else {
			a.takers, position = append(a.takers, surface.Positional(a.Signature, position)), position+1
		}
	}
	c.learnArguments(call, a, c.learnable)
	if call.node.Has(code.Element) && a.takers[0] != nil {
		c.openProps(c.fill(a.takers[0].Value, a.complete()))
	}
	return a
}

func (c *checker) learnArguments(call *callSite, a *attempt, read func(value) *surface.Type) {
	for i, argument := range call.arguments {
		taker := a.takers[i]
		switch {
		case taker == nil || len(a.variables) == 0 || argument.is(code.Function) && read(argument.value) == nil:
		case taker.Has(surface.Rest) && len(call.arguments) > len(a.Parameters):
			// One variable may have to hold them all.
			a.learn(taker.Value, nil)
		default:
			a.learn(taker.Value, read(argument.value))
		}
	}
}

// arityWeight makes an overload that cannot take the arguments worse than one with a fault inside them.
const arityWeight = 100

// pass gives each argument to its parameter, and checks that none is left out.
func (c *checker) pass(call *callSite, a *attempt, bound surface.Bindings) (o outcome) {
	n, callee := call.node, a.origin
	if n.Type != nil {
		o = c.typeArguments(n, callee, a.variables, n.Type.Args)
	}
	for i, argument := range call.arguments {
		taker, site := a.takers[i], siteAt(argument.node, Offers, nil, callee)
		if c.program.Dialect.RefusesAtCall {
			site.Line = n.Line
		}
		switch {
		case a.isTakenTwice(i, argument):
			site.Wanted = &Origin{Symbol: taker, From: callee}
			o.faults += arityWeight * c.note(site.failed(fmt.Sprintf("%s is now given %s twice", call.name(), taker.Name))).faults
		case taker != nil:
			site.Wanted, site.ByPosition = &Origin{Symbol: taker, From: callee}, argument.name == ""
			c.note(site)
			c.share(argument.value, taker)
			t := onReceiver(c.fill(taker.Value, bound), call.callee.receiver, 0)
			o = o.plus(c.give(argument, slot{t, site.Wanted, taker.Has(surface.Optional), n.Has(code.Element)}))
		case a.Loose || n.Has(code.Element):
		default:
			o.faults += arityWeight * c.refuse(argument, site.graded(Fails, func() string {
				return fmt.Sprintf("%s no longer takes %s", call.name(), cmp.Or(argument.name, fmt.Sprintf("argument %d", i+1)))
			})).faults
		}
	}
	if n.Has(code.Partial) {
		return o
	}
	return o.plus(c.leave(call, a, bound))
}

// leave looks at the parameters that no argument is written for.
func (c *checker) leave(call *callSite, a *attempt, bound surface.Bindings) outcome {
	n, callee := call.node, a.origin
	site := siteAt(n, Completes, callee, nil)
	for _, parameter := range a.Parameters {
		if parameter.Has(surface.Rest) || slices.Contains(a.takers, parameter) || n.Has(code.Element) {
			continue
		}
		left := &Origin{Symbol: parameter, From: callee}
		if parameter.Has(call.spreads) {
			c.note(siteAt(call.spread, Offers, left, nil).graded(Doubtful, nil))
		}
		switch {
		case parameter.Has(surface.Optional):
			if parameter.Default != "" {
				c.note(siteAt(n, Omits, left, nil))
			}
		case parameter.Has(call.spreads):
			site.Wanted, site.Grade = left, Doubtful
		case c.language.ChecksArguments || !slices.ContainsFunc(c.variants(bound.Apply(parameter.Value)), mayBeLeftOut):
			site.Wanted = left
			c.note(site.graded(Fails, func() string { return fmt.Sprintf("%s now needs %s", call.name(), parameter.Name) }))
			return outcome{faults: arityWeight}
		}
	}
	return c.note(site)
}

func mayBeLeftOut(t *surface.Type) bool { return t.Op == surface.Void }

func (c *checker) result(call *callSite, a *attempt, bound surface.Bindings) value {
	t := a.Result
	switch {
	case call.node.Has(code.Element):
		return value{foreign: true}
	case a.class != nil:
		c.constructed(call, a.class)
		t = &surface.Type{Op: surface.Ref, Decl: a.class}
		for _, parameter := range a.class.TypeParameters {
			t.Args = append(t.Args, bound[parameter])
		}
		return value{t: bounded(t), origin: a.origin, adapts: a.leavesFree(nil)}
	case t.Is(surface.Operator) && (t.Name == surface.Predicate || t.Name == "asserts"):
		c.afterGuard(call, bound.Apply(t))
		return value{t: c.primitive(c.language.Boolean)}
	}
	v := value{t: t, origin: a.origin, loose: call.callee.loose}
	if code.IsPlaceholder(t) {
		v = c.behind(t)
	}
	if filled := onReceiver(bound.Apply(v.t), call.callee.receiver, 0); filled != v.t {
		v.adapts = a.leavesFree(v.t)
		v = v.withType(bounded(filled))
	}
	if a.Async && c.language.Deferred != nil {
		v = v.withType(c.language.Deferred(orUntyped(v.solid())))
	}
	return v
}
