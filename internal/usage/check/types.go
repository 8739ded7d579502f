package check

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// types remembers what has been worked out of types, since a program uses the same few again and again.
type types struct {
	twins      twins
	opened     map[*surface.Type][]*surface.Type
	views      map[*surface.Type]view
	members    map[memberKey]member
	holds      map[memberKey]*surface.Type
	awaits     map[*surface.Type]*surface.Type
	generic    map[*surface.Symbol]*surface.Flat
	queries    map[*surface.Symbol]*surface.Type
	exports    map[*surface.Symbol]map[string]surface.Export
	primitives map[string]*surface.Type
	answers    map[[2]*surface.Type]surface.Answer
	// bound and applied hold signatures and types with their arguments put in.
	bound   map[boundKey][]*surface.Signature
	applied map[filledKey]*surface.Type
	// fresh holds the types of the literals and objects that the program writes out.
	fresh map[*surface.Type]bool
}

type memberKey struct {
	of   *surface.Type
	name string
}

// member is what a type has under a name. The symbol is nil unless the answer is yes.
type member struct {
	symbol, holder *surface.Symbol
	t              *surface.Type
	answer         surface.Answer
}

func newTypes() types {
	return types{
		opened: map[*surface.Type][]*surface.Type{}, views: map[*surface.Type]view{}, members: map[memberKey]member{},
		holds: map[memberKey]*surface.Type{}, awaits: map[*surface.Type]*surface.Type{}, generic: map[*surface.Symbol]*surface.Flat{},
		queries: map[*surface.Symbol]*surface.Type{}, exports: map[*surface.Symbol]map[string]surface.Export{},
		answers: map[[2]*surface.Type]surface.Answer{}, primitives: map[string]*surface.Type{}, fresh: map[*surface.Type]bool{},
		bound: map[boundKey][]*surface.Signature{}, applied: map[filledKey]*surface.Type{}, twins: twins{},
	}
}

// maxParts is the size past which a type that a chain of calls has built is given up.
const maxParts = 10_000

func bounded(t *surface.Type) *surface.Type {
	if surface.EachPart(t, maxParts, func(*surface.Type) {}) >= maxParts {
		return nil
	}
	return t
}

func (c *checker) serves(from, to *surface.Type) surface.Answer {
	if from == to || from.Is(surface.Literal) && to.IsNamed(surface.Primitive, from.Args[0].Name) {
		return surface.Yes
	}
	from, to = c.twins.first(from), c.twins.first(to)
	answer, known := c.answers[[2]*surface.Type{from, to}]
	if !known {
		answer = c.ask().Serves(from, to)
		c.answers[[2]*surface.Type{from, to}] = answer
	}
	return answer
}

// primitive gives one type for each name, so that what is remembered of it is found again.
func (c *checker) primitive(name string) *surface.Type {
	if c.primitives[name] == nil {
		c.primitives[name] = surface.Named(surface.Primitive, name)
	}
	return c.primitives[name]
}

func (c *checker) query(s *surface.Symbol) *surface.Type {
	if c.queries[s] == nil {
		c.queries[s] = &surface.Type{Op: surface.Query, Decl: s}
	}
	return c.queries[s]
}

func isVariable(t *surface.Type) bool {
	return t.Is(surface.Ref) && t.Decl.Kind == surface.TypeParameter
}

// untyped is the variants of a type that is not known.
var untyped = []*surface.Type{{}}

// variants opens a type into the members of its union. A type variable stands for its bound.
func (c *checker) variants(t *surface.Type) []*surface.Type {
	switch {
	case t == nil:
		return untyped
	case t.Op == surface.Literal || t.Op == surface.Object || t.Op == surface.Tuple:
		return []*surface.Type{t}
	}
	all, known := c.opened[t]
	if known {
		return all
	}
	// A bound that leads back to itself is unknown.
	c.opened[t] = untyped
	for _, variant := range c.ask().Variants(t) {
		switch {
		case isVariable(variant):
			all = append(all, c.variants(variant.Decl.Type)...)
		case variant.IsNamed(surface.Operator, surface.This):
			all = append(all, c.variants(variant.Args[0])...)
		default:
			all = append(all, orUntyped(variant))
		}
	}
	if at := slices.IndexFunc(all, func(variant *surface.Type) bool { return variant.Op == surface.Any }); at >= 0 {
		all = all[at : at+1]
	}
	c.opened[t] = all
	return all
}

func (c *checker) isNothing(t *surface.Type) bool {
	return c.language.IsNothing(t) || t.Is(surface.Void)
}

// present is a value without the variants that stand for none.
func (c *checker) present(v value) value {
	if variants := c.variants(v.t); slices.ContainsFunc(variants, c.isNothing) {
		left := slices.DeleteFunc(slices.Clone(variants), c.isNothing)
		if v.t = surface.UnionOf(left...); len(left) == 0 {
			v.t = nil
		}
		if v.is(code.Branch) {
			v.text = nil
		}
	}
	return v
}

// view is the structure of a type that is no union. Its members are still to be given the bindings.
// Flat is nil where the structure is unknown.
type view struct {
	*surface.Flat
	bindings surface.Bindings
	holder   *surface.Symbol
	// slots remembers what takes each key, so that its type is opened once.
	slots map[string]member
}

func (c *checker) view(t *surface.Type) view {
	if t.Op == surface.Literal {
		t = t.Args[0]
	}
	t = c.twins.first(t)
	v, known := c.views[t]
	if !known {
		v = c.newView(t)
		c.views[t] = v
	}
	return v
}

// callable is view for one who wants only the signatures, and spares a plain function its built-in members.
func (c *checker) callable(t *surface.Type) view {
	if t.Op == surface.Object && len(t.Shape.Calls) > 0 && len(t.Shape.Bases) == 0 {
		return view{Flat: &surface.Flat{Calls: t.Shape.Calls, Constructs: t.Shape.Constructs}}
	}
	return c.view(t)
}

// newView flattens a generic declaration once, whatever its arguments.
func (c *checker) newView(t *surface.Type) view {
	decl := t.Decl
	switch {
	case t.Op == surface.Ref && decl.Kind == surface.EnumMember:
		return c.view(orUntyped(decl.Type))
	case t.Op == surface.External || t.Op == surface.Primitive:
		decl = c.language.BuiltIns[t.Name]
	case t.Op != surface.Ref:
		decl = nil
	}
	if decl != nil {
		if f := c.flatOf(decl, t); f != nil && (len(f.Opaque) == 0 || len(decl.TypeParameters) == 0) {
			return view{f, bindKnown(decl.TypeParameters, t.Args), decl, map[string]member{}}
		}
	}
	return view{Flat: c.ask().Structure(t), holder: decl}
}

func (c *checker) flatOf(decl *surface.Symbol, like *surface.Type) *surface.Flat {
	f, known := c.generic[decl]
	if !known {
		own := &surface.Type{Op: like.Op, Name: like.Name, Decl: like.Decl}
		for _, parameter := range decl.TypeParameters {
			own.Args = append(own.Args, &surface.Type{Op: surface.Ref, Decl: parameter})
		}
		if f = c.ask().Structure(own); f != nil && decl.Kind == surface.Interface && !c.language.Nominal {
			// A checker refuses a union as a base, and takes no members from it.
			f.Opaque = slices.DeleteFunc(f.Opaque, func(base *surface.Type) bool { return c.ask().Resolve(base).Is(surface.Union) })
		}
		c.generic[decl] = f
	}
	return f
}

// bindKnown leaves no parameter bound to nil, which not every part of a type may be.
func bindKnown(parameters []*surface.Symbol, args []*surface.Type) surface.Bindings {
	b := surface.Bind(parameters, args)
	for parameter, t := range b {
		b[parameter] = orUntyped(t)
	}
	return b
}

func (v view) signatures(all []*surface.Signature) []*surface.Signature {
	bound, _ := surface.MapAll(all, func(s *surface.Signature) *surface.Signature {
		if len(v.bindings) == 0 {
			return s
		}
		return v.bindings.Signature(s)
	})
	return bound
}

// onReceiver puts the object that a member was taken from in the place of `this`.
func onReceiver(t, receiver *surface.Type, depth int) *surface.Type {
	const maxLevels = 6
	switch {
	case t == nil || receiver == nil || depth > maxLevels:
		return t
	case t.IsNamed(surface.Operator, surface.This):
		return receiver
	}
	args, changed := surface.MapAll(t.Args, func(arg *surface.Type) *surface.Type { return onReceiver(arg, receiver, depth+1) })
	if !changed {
		return t
	}
	return &surface.Type{Op: t.Op, Name: t.Name, Decl: t.Decl, Args: args, Shape: t.Shape}
}

// held is the first argument of a built-in type that a variant is or is like, or nil.
func (c *checker) held(variant *surface.Type, builtIn string) *surface.Type {
	if variant.IsNamed(surface.External, builtIn) && len(variant.Args) > 0 {
		return variant.Args[0]
	}
	variant = c.twins.first(variant)
	t, known := c.holds[memberKey{variant, builtIn}]
	if !known {
		t = c.findHeld(variant, builtIn)
		c.holds[memberKey{variant, builtIn}] = t
	}
	return t
}

func (c *checker) findHeld(variant *surface.Type, builtIn string) *surface.Type {
	// What is written out has no base, and most objects have nothing that a built-in type asks for.
	if variant.Op == surface.Object && len(variant.Shape.Bases) == 0 && !slices.ContainsFunc(variant.Shape.Members, func(m *surface.Symbol) bool { return m.Kind == surface.Method }) {
		return nil
	}
	if as := c.ask().As(variant, builtIn); as != nil && len(as.Args) > 0 {
		return as.Args[0]
	}
	if variant.Op != surface.Ref && variant.Op != surface.Object && variant.Op != surface.Intersection {
		return nil
	}
	variable := &surface.Symbol{Kind: surface.TypeParameter}
	pattern := surface.Named(surface.External, builtIn, &surface.Type{Op: surface.Ref, Decl: variable})
	found, _ := c.ask().Infer([]*surface.Symbol{variable}, pattern, variant)
	return onReceiver(found[variable], variant, 0)
}

func (c *checker) awaited(v value) value {
	if v.t == nil {
		return v
	}
	opened, known := c.awaits[v.t]
	if !known {
		opened = c.awaitedType(v.t, 0)
		c.awaits[v.t] = opened
	}
	if opened == v.t {
		return v
	}
	return v.withType(opened)
}

func (c *checker) awaitedType(t *surface.Type, depth int) *surface.Type {
	const maxPromises = 4
	all, changed := surface.MapAll(c.variants(t), func(variant *surface.Type) *surface.Type {
		if inner := c.held(variant, c.program.Dialect.Awaited); inner != nil && depth < maxPromises {
			return c.awaitedType(inner, depth+1)
		}
		if c.program.Dialect.AwaitMethod == "" && c.isPromiseLike(variant) {
			return nil
		}
		return variant
	})
	if !changed {
		return t
	}
	return union(all)
}

// isPromiseLike reports whether a type has the members of what can be awaited, whatever they give.
func (c *checker) isPromiseLike(variant *surface.Type) bool {
	v, awaited := c.view(variant), c.language.BuiltIns[c.program.Dialect.Awaited]
	return v.Flat != nil && !slices.ContainsFunc(awaited.Type.Shape.Members, func(m *surface.Symbol) bool { return v.ByName[m.Name] == nil })
}

// item is one item of a collection that a node loops over or spreads.
func (c *checker) item(n *code.Node, collection value) value {
	if collection.isUnknown() {
		return collection.onward()
	}
	var items []*surface.Type
	grade := c.across(collection, func(variant *surface.Type) surface.Answer {
		var one *surface.Type
		if n.Has(code.Async) {
			one = c.held(variant, c.program.Dialect.AsyncItem)
		}
		if one == nil {
			one = c.held(variant, c.program.Dialect.Item)
		}
		if one != nil {
			items = append(items, one)
			return surface.Yes
		}
		return min(surface.Maybe, c.serves(variant, surface.Named(surface.External, c.program.Dialect.Item, &surface.Type{})))
	})
	c.note(siteAt(n, Reads, nil, collection.origin).graded(grade, func() string { return c.show(collection.t) + " cannot be looped over" }))
	if len(items) == 0 {
		return value{}
	}
	one := collection.withType(union(items))
	one.loose = one.loose || collection.is(code.List)
	return one
}

// isAnything reports whether a value is declared to allow every use, so that one which fails after an upgrade is new.
func (c *checker) isAnything(v value) bool {
	return v.t.Is(surface.Any) && !v.foreign && c.notes.file.IsChecked
}

// isSealed reports whether a value is declared to be of no known type, and has not been tested. A checker allows no use of it.
func (c *checker) isSealed(v value) bool {
	if v.t == nil || v.loose || v.origin == nil || !c.notes.file.IsChecked {
		return false
	}
	variants := c.variants(v.t)
	return len(variants) > 0 && variants[0].IsNamed(surface.Unknown, "unknown")
}

// across grades a question that is asked of each variant of a value.
func (c *checker) across(v value, ask func(variant *surface.Type) surface.Answer) Grade {
	if c.isSealed(v) {
		return Fails
	}
	variants := c.variants(v.t)
	best, worst := surface.No, surface.Yes
	for _, variant := range variants {
		answer := surface.Maybe
		if !(value{t: variant}).isUnknown() {
			answer = ask(variant)
		}
		if c.notes.file.IgnoresNothing && c.language.IsNothing(variant) {
			answer = max(answer, surface.Maybe)
		}
		best, worst = max(best, answer), min(worst, answer)
	}
	switch {
	case len(variants) == 0:
		return Doubtful
	case v.loose:
		return gradeOf(best)
	case worst == surface.No && best != surface.No:
		return Partly
	}
	return gradeOf(worst)
}
