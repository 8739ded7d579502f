package surface

import (
	"slices"
	"strings"
)

// answer is ordered, so that min is "and" and max is "or".
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

func answerOf(holds bool) answer {
	if holds {
		return yes
	}
	return no
}

// assignable says whether every value of one type is also a value of another.
func (c *comparer) assignable(from, to *Type) answer {
	switch {
	case from.is(Untyped) || to.is(Untyped) || from.Op == Any || from.Op == Never || to.Op == Any || to.Op == Unknown || to.Op == Void:
		return yes
	case c.identical(from, to):
		return yes
	case c.nesting > maxExpansion || c.spend():
		return maybe
	}
	c.nesting++
	defer func() { c.nesting-- }()
	if from.Op == Ref && to.Op == Ref {
		if c.corresponds(from.Decl, to.Decl) {
			return c.assignableArguments(from, to)
		}
		key := pair{from.Decl, to.Decl}
		if c.assigning[key] && from.Decl.Kind != TypeParameter {
			return yes
		}
		c.assigning[key] = true
		defer delete(c.assigning, key)
	}
	if to.Op == Union && slices.ContainsFunc(to.Args, func(member *Type) bool { return head(member) == head(from) && c.identical(from, member) }) {
		return yes
	}
	sources, targets := c.alternatives(from, always), c.alternatives(to, always)
	if len(sources) == 1 && len(targets) == 1 {
		return c.assignableAtoms(sources[0], targets[0])
	}
	sources, _ = c.difference(sources, targets)
	// A literal can take nothing but itself, which was just tried.
	targets = slices.DeleteFunc(targets, func(t *Type) bool { return t.is(Literal) })
	all := yes
	for i := 0; i < len(sources) && all != no; i++ {
		if c.fuel < 0 {
			return maybe
		}
		all = min(all, c.assignableToOne(sources[i], targets, to))
	}
	return all
}

func (c *comparer) assignableToOne(source *Type, targets []*Type, whole *Type) answer {
	best := no
	switch {
	case source.is(Untyped) || source.Op == Any:
		return yes
	case source.Op == Ref && (source.Decl.Kind == TypeParameter || source.Decl.Kind == EnumMember) && source.Decl.Type != nil:
		best = c.assignable(source.Decl.Type, whole)
	case source.named(Operator, This):
		best = c.assignable(source.Args[0], whole)
	case source.Op == Operator || source.Op == External && !c.builtIn(source):
		best = maybe
	case source.Op == Void:
		source = Named(Primitive, strings.Replace(source.Name, "void", "undefined", 1))
	}
	for i := 0; i < len(targets) && best != yes; i++ {
		if targets[i].is(Void) {
			best = max(best, answerOf(source.named(Primitive, "undefined") || source.named(Primitive, "None")))
		} else {
			best = max(best, c.assignable(source, targets[i]))
		}
	}
	return best
}

func (c *comparer) assignableArguments(from, to *Type) answer {
	all := yes
	a, b := arguments(from), arguments(to)
	for i := range min(len(a), len(b)) {
		variance := c.variance(from.Decl, i)
		if variance&out != 0 {
			all = min(all, c.assignable(a[i], b[i]))
		}
		if variance&in != 0 {
			all = min(all, c.assignable(b[i], a[i]))
		}
	}
	return all
}

func (c *comparer) builtIn(t *Type) bool {
	_, known := c.language.Supertypes[t.Name]
	return known
}

// assignableAtoms takes types that are neither aliases nor unions.
func (c *comparer) assignableAtoms(from, to *Type) answer {
	switch {
	case from.is(Untyped) || to.is(Untyped) || from.Op == Any || to.Op == Any || to.Op == Unknown || to.Op == Void || c.identical(from, to):
		return yes
	case to.Op == Intersection:
		all := yes
		for _, part := range to.Args {
			all = min(all, c.assignable(from, part))
		}
		return all
	case from.Op == Intersection:
		best := min(maybe, answerOf(c.flatten(from) == nil))
		for _, part := range from.Args {
			best = max(best, c.assignable(part, to))
		}
		if best == yes || c.flatten(to) == nil {
			return best
		}
		return max(best, c.assignableShapes(from, to))
	case from.Op == Operator || to.Op == Operator:
		return c.assignableOperators(from, to)
	case from.Op == Ref && to.Op == Ref && c.corresponds(from.Decl, to.Decl):
		return c.assignableArguments(from, to)
	case from.Op == Ref && (from.Decl.Kind == TypeParameter || from.Decl.Kind == EnumMember):
		if from.Decl.Type == nil {
			return no
		}
		return c.assignable(from.Decl.Type, to)
	case to.Op == Ref && to.Decl.Kind == EnumMember:
		return answerOf(from.Op == Literal && from.Args[0].Name == "number" && c.identical(from, to.Decl.Type))
	case to.Op == Ref && to.Decl.Kind == TypeParameter:
		// A variable with a bound is often only a way to say that bound.
		return min(maybe, answerOf(c.language.Nominal && to.Decl.Type != nil && c.assignable(from, to.Decl.Type) != no))
	case from.Op == Unknown || from.Op == Void || to.Op == Never:
		return answerOf(from.Name == "None" && to.Name == "None")
	case from.Op == Literal:
		// Going through assignable would split a boolean into its literals again.
		return min(answerOf(to.Op != Literal), c.assignableAtoms(from.Args[0], to))
	case from.Op == Tuple:
		return c.assignableTuple(from, to)
	case to.Op == Primitive || to.Op == External:
		return c.assignableToNamed(from, to)
	case from.Op == External && !c.builtIn(from):
		return maybe
	}
	return c.assignableShapes(from, to)
}

func (c *comparer) assignableOperators(from, to *Type) answer {
	switch {
	case from.named(Operator, This):
		return c.assignable(from.Args[0], to)
	case to.named(Operator, This) && from.is(Ref):
		return no
	case from.named(Operator, Template):
		return max(maybe, c.assignable(Named(Primitive, "string"), to))
	case to.named(Operator, Template) && from.is(Primitive):
		return no
	case from.named(Operator, Predicate) && to.named(Operator, Predicate):
		return c.assignable(from.Args[len(from.Args)-1], to.Args[len(to.Args)-1])
	case from.named(Operator, Predicate):
		return c.assignable(Named(Primitive, "boolean"), to)
	case to.named(Operator, Predicate):
		return no
	case from.named(Operator, Conditional):
		return max(maybe, min(c.assignable(from.Args[2], to), c.assignable(from.Args[3], to)))
	}
	return maybe
}

// item unwraps a tuple's item.
func item(t *Type) (value *Type, optional bool) {
	if t.named(Operator, OptionalItem) || t.named(Operator, RestItems) {
		return t.Args[0], true
	}
	return t, false
}

func (c *comparer) assignableTuple(from, to *Type) answer {
	variadic := func(t *Type) bool {
		return slices.ContainsFunc(t.Args, func(arg *Type) bool { return arg.named(Operator, RestItems) })
	}
	switch {
	case variadic(from) || to.Op == Tuple && variadic(to):
		return maybe
	case to.Op != Tuple:
		items, _ := mapAll(from.Args, func(t *Type) *Type { t, _ = item(t); return t })
		list := map[string]string{"": "Array", "readonly": "ReadonlyArray", "tuple": "tuple"}[from.Name]
		return c.assignable(Named(External, list, UnionOf(items...)), to)
	case len(from.Args) > len(to.Args) || from.Name != to.Name && to.Name == "":
		return no
	}
	all := yes
	for i, wanted := range to.Args {
		wanted, mayLack := item(wanted)
		if i >= len(from.Args) {
			return min(all, answerOf(mayLack))
		}
		given, lacks := item(from.Args[i])
		all = min(all, answerOf(mayLack || !lacks), c.assignable(given, wanted))
	}
	return all
}

// extends follows the built-in hierarchy.
func (l *Language) extends(name, ancestor string) bool {
	return name == ancestor || slices.ContainsFunc(l.Supertypes[name], func(parent string) bool { return l.extends(parent, ancestor) })
}

func isNothing(t *Type) bool {
	return t.is(Primitive) && (t.Name == "null" || t.Name == "undefined" || t.Name == "None")
}

func (c *comparer) assignableToNamed(from, to *Type) answer {
	known := to.Op == Primitive || c.builtIn(to)
	switch {
	case to.named(Primitive, "object") && from.Op != Primitive && (from.Op != External || c.builtIn(from)),
		to.named(External, "Object") && !isNothing(from):
		return yes
	case from.Op != Primitive && from.Op != External:
		return c.objectAssignableToNamed(from, to, known)
	case c.language.extends(from.Name, to.Name):
		all := yes
		for i := range min(len(from.Args), len(to.Args)) {
			all = min(all, c.assignable(from.Args[i], to.Args[i]))
		}
		return all
	case known && (from.Op == Primitive || c.builtIn(from)):
		return no
	}
	return maybe
}

func (c *comparer) objectAssignableToNamed(from, to *Type, known bool) answer {
	f := c.flatten(from)
	if f == nil {
		return maybe
	}
	if to.Name == "Function" {
		return answerOf(len(f.calls)+len(f.constructs) > 0)
	}
	best := min(maybe, answerOf(!known || to.Op == External && (strings.HasSuffix(to.Name, "able") || strings.HasSuffix(to.Name, "Like") || !f.class)))
	for _, base := range f.opaque {
		best = max(best, c.assignable(base, to))
	}
	return best
}

func (c *comparer) assignableShapes(from, to *Type) answer {
	source, target := c.flatten(from), c.flatten(to)
	switch {
	case target == nil:
		return min(maybe, answerOf(to.Op == Ref || to.Op == Query))
	case len(target.members)+len(target.calls)+len(target.constructs)+len(target.opaque) == 0 && (!target.class || !c.language.Nominal):
		return answerOf(!isNothing(from))
	case source == nil:
		return min(maybe, answerOf(from.Op != Primitive && !target.class))
	}
	for _, ancestor := range source.ancestors {
		if ancestor.Op == Ref && to.Op == Ref && c.corresponds(ancestor.Decl, to.Decl) {
			return c.assignableArguments(ancestor, to)
		}
	}
	if target.class && c.language.Nominal {
		return answerOf(head(from) == head(to))
	}
	all := min(c.assignableMembers(source, target), c.assignableCalls(source.calls, target.calls), c.assignableCalls(source.constructs, target.constructs))
	for _, base := range target.opaque {
		if c.fuel < 0 || !slices.ContainsFunc(source.opaque, func(own *Type) bool { return c.assignable(own, base) == yes }) {
			all = min(all, maybe)
		}
	}
	return all
}

func (c *comparer) assignableMembers(source, target *flat) answer {
	all := yes
	for i := 0; i < len(target.members) && all != no; i++ {
		wanted := target.members[i]
		given := source.byName[wanted.Name]
		switch _, isIndex := indexKey(wanted); {
		case isIndex && given == nil:
			for _, member := range source.members {
				all = min(all, c.assignable(member.Value, wanted.Value))
			}
		case given == nil && !wanted.Has(Optional):
			all = min(maybe, answerOf(len(source.opaque) > 0))
		case given != nil:
			all = min(all, answerOf(wanted.Has(Optional) || !given.Has(Optional)), c.assignable(c.present(given), c.present(wanted)))
		}
	}
	return all
}

// present is the type of a member or a parameter when it is there.
func (c *comparer) present(s *Symbol) *Type {
	if !s.Has(Optional) {
		return s.Value
	}
	t, _ := c.without(s.Value, "undefined")
	return t
}

func (c *comparer) assignableCalls(given, wanted []*Signature) answer {
	all := yes
	for _, want := range wanted {
		if c.fuel < 0 {
			return min(all, maybe)
		}
		best := no
		for i := 0; i < len(given) && best != yes; i++ {
			best = max(best, c.assignableSignature(given[i], want))
		}
		all = min(all, best)
	}
	return all
}

func (c *comparer) assignableSignature(given, wanted *Signature) answer {
	if given.tooLong() || wanted.tooLong() {
		return maybe
	}
	wanted, given = c.alignTypeParameters(wanted, given)
	all := c.assignable(given.Result, wanted.Result)
	if given.Loose || wanted.Loose {
		return all
	}
	for i, parameter := range given.Parameters {
		switch passed := positional(wanted, i); {
		case passed != nil:
			all = min(all, c.assignable(c.present(passed), c.present(parameter)))
		case !parameter.Has(Optional | Rest):
			return no
		}
	}
	return all
}

// positional is the parameter that takes the argument at a position, or nil.
func positional(s *Signature, position int) *Symbol {
	for i, parameter := range s.Parameters {
		if parameter.Has(ByPosition) && (i == position || parameter.Has(Rest)) {
			return parameter
		}
	}
	return nil
}
