package check

import (
	"fmt"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// This file is for the languages in which a class is a value that is called, and a function takes exactly its arguments.

// madeBy gives the instances of a type that is a class, or nil.
func (c *checker) madeBy(t *surface.Type) *surface.Type {
	if classOf := c.program.Dialect.ClassOf; classOf == "" || !t.IsNamed(surface.External, classOf) || len(t.Args) != 1 {
		return nil
	}
	return t.Args[0]
}

// standard is the value of a name that the platform gives. Its symbol, if it has one, is a package's import of it.
func (c *checker) standard(n *code.Node) value {
	site := siteAt(n, Names, nil, nil)
	if n.Symbol != nil {
		site.Wanted = &Origin{Symbol: n.Symbol}
	}
	c.note(site)
	return value{t: n.Type, foreign: n.Type == nil}
}

// callsThroughClass lists the ways to call a class, or an instance whose class says how.
func (c *checker) callsThroughClass(variant *surface.Type) (all []overload, _ surface.Answer, decided bool) {
	if instance := c.madeBy(variant); instance != nil {
		return c.constructors(instance)
	}
	if c.language.CallMethod == "" || c.view(variant).Flat == nil || c.view(variant).ByName[c.language.CallMethod] == nil {
		return nil, surface.No, false
	}
	method, _ := c.memberOf(variant, c.language.CallMethod, nil)
	if !method.t.Is(surface.Object) {
		return nil, surface.Maybe, true
	}
	for _, s := range method.t.Shape.Calls[:min(len(method.t.Shape.Calls), maxOverloads)] {
		all = append(all, overload{Signature: s})
	}
	return all, surface.Yes, true
}

func (c *checker) constructors(instance *surface.Type) (all []overload, _ surface.Answer, decided bool) {
	variants := c.variants(instance)
	if len(variants) != 1 || variants[0].Op != surface.Ref || !variants[0].Decl.Value.Is(surface.Object) {
		return []overload{{Signature: &surface.Signature{Loose: true, Result: instance}}}, surface.Yes, true
	}
	class := variants[0].Decl
	signatures := class.Value.Shape.Calls
	if len(signatures) == 0 {
		signatures = []*surface.Signature{{Loose: true}}
	}
	for _, s := range signatures[:min(len(signatures), maxOverloads)] {
		if len(variants[0].Args) == 0 {
			all = append(all, overload{s, class})
			continue
		}
		made := *bindKnown(class.TypeParameters, variants[0].Args).Signature(s)
		made.Result = variants[0]
		all = append(all, overload{Signature: &made})
	}
	return all, surface.Yes, true
}

// constructed checks that a class which is called by its name has nothing left to implement.
func (c *checker) constructed(call *callSite, class *surface.Symbol) {
	if c.program.Dialect.ClassOf == "" || call.node.Parts[0].Symbol != class {
		return
	}
	v := c.view(&surface.Type{Op: surface.Ref, Decl: class})
	if v.Flat == nil {
		return
	}
	site := siteAt(call.node.Parts[0], Completes, nil, call.callee.origin)
	if at := slices.IndexFunc(v.Members, func(m *surface.Symbol) bool { return m.Has(surface.Abstract) }); at >= 0 {
		site.Wanted = &Origin{Symbol: v.Members[at], Holder: class}
		site = site.graded(Fails, func() string { return fmt.Sprintf("%s must now implement %s", class.Name, v.Members[at].Name) })
	}
	c.note(site)
}

// memberOfClass finds what is reached through a class: a name within it, or a member of its instances.
func (c *checker) memberOfClass(instance *surface.Type, name string, from *Origin) (value, surface.Answer) {
	variants := c.variants(instance)
	if len(variants) != 1 || variants[0].Op != surface.Ref {
		return value{}, surface.Maybe
	}
	class := variants[0].Decl
	if inner, _, _ := c.export(class, name); inner != nil {
		return c.valueOf(inner, from), surface.Yes
	}
	v, answer := c.memberOf(variants[0], name, from)
	if answer != surface.Yes {
		// Its metaclass may have it.
		return value{}, max(answer, min(surface.Maybe, surface.AnswerOf(class.Has(surface.Open))))
	}
	switch member := v.origin.Symbol; {
	case member.Has(surface.Static):
	case member.Kind == surface.Method && v.t.Is(surface.Object):
		v.t = unbound(v.t.Shape.Calls)
	case member.Has(surface.Readonly|surface.Decorated) || class.Has(surface.Open):
		v.t = nil
	}
	return v, surface.Yes
}

// unbound is a method that takes its object as the first argument.
func unbound(signatures []*surface.Signature) *surface.Type {
	object := &surface.Symbol{Name: "self", Kind: surface.Parameter, Flags: surface.ByPosition}
	all, _ := surface.MapAll(signatures, func(s *surface.Signature) *surface.Signature {
		longer := *s
		longer.Parameters = slices.Concat([]*surface.Symbol{object}, s.Parameters)
		return &longer
	})
	return surface.Callable(all...)
}

// isTakenTwice reports whether an argument names a parameter that another has filled by position.
func (a *attempt) isTakenTwice(i int, argument part) bool {
	taker := a.takers[i]
	return argument.name != "" && taker != nil && !taker.Has(surface.Rest) && slices.Contains(a.takers[:min(i, len(a.Parameters))], taker)
}

// takesAll checks that a function has a parameter for each argument that its place passes.
func (c *checker) takesAll(f *function, s *surface.Signature, to slot) outcome {
	if !c.language.ChecksArguments || f.notes != c.notes {
		return outcome{}
	}
	site := siteAt(f.node, Completes, to.origin, nil)
	for i, passed := range s.Parameters {
		if passed.Has(surface.ByPosition) && !passed.Has(surface.Rest|surface.Optional) && surface.Positional(f.node.Signature, i) == nil {
			return c.note(site.failed(fmt.Sprintf("the function is now passed %d arguments", len(s.Parameters))))
		}
	}
	return c.note(site)
}

// used gives what the program keeps of a call's result.
func (c *checker) used(call *callSite, result value) value {
	n := call.node
	if c.fitsNoOverload(call, result) {
		return value{foreign: true}
	}
	if n.Has(code.Discarded) && result.origin != nil {
		site := siteAt(n, Reads, nil, result.origin)
		if s := result.origin.Signature; s != nil && s.Async {
			site = site.failed(call.name() + " now does nothing unless it is awaited")
		}
		c.note(site)
	}
	if n.Has(code.Decorates) && len(call.arguments) == 1 {
		if variants := c.variants(result.t); len(variants) != 1 || variants[0].Op != surface.Ref || variants[0].Decl.Kind != surface.Class {
			// A decorator that gives no object of its own is taken to leave the function as it was.
			return call.arguments[0].value
		}
	}
	return result
}
