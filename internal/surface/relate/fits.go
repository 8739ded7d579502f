package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Fits says whether every value of one type is also a value of another.
func (r *Relation) Fits(from, to *surface.Type) surface.Answer {
	switch {
	case from.Is(surface.Untyped) || to.Is(surface.Untyped) || from.Op == surface.Any || from.Op == surface.Never || to.Op == surface.Any || to.Op == surface.Unknown || to.Op == surface.Void:
		return surface.Yes
	case r.Identical(from, to):
		return surface.Yes
	case r.nesting > MaxExpansion || r.Spend():
		return surface.Maybe
	}
	r.nesting++
	defer func() { r.nesting-- }()
	if from.Op == surface.Ref && to.Op == surface.Ref {
		if r.Corresponds(from.Decl, to.Decl) {
			return r.fitsArguments(from, to)
		}
		key := surface.Pair{from.Decl, to.Decl}
		if r.fitting[key] && from.Decl.Kind != surface.TypeParameter {
			return surface.Yes
		}
		r.fitting[key] = true
		defer delete(r.fitting, key)
	}
	if to.Op == surface.Union && slices.ContainsFunc(to.Args, func(member *surface.Type) bool {
		return surface.Head(member) == surface.Head(from) && r.Identical(from, member)
	}) {
		return surface.Yes
	}
	sources, targets := r.Alternatives(from, surface.OpenAll), r.Alternatives(to, surface.OpenAll)
	if len(sources) == 1 && len(targets) == 1 {
		return r.fitsAtoms(sources[0], targets[0])
	}
	sources, _ = r.Difference(sources, targets)
	// A literal can take nothing but itself, which was just tried.
	targets = slices.DeleteFunc(targets, func(t *surface.Type) bool { return t.Is(surface.Literal) })
	all := surface.Yes
	for i := 0; i < len(sources) && all != surface.No; i++ {
		if r.Exhausted() {
			return surface.Maybe
		}
		all = min(all, r.fitsToOne(sources[i], targets, to))
	}
	return all
}

func (r *Relation) fitsToOne(source *surface.Type, targets []*surface.Type, whole *surface.Type) surface.Answer {
	best := surface.No
	switch {
	case source.Is(surface.Untyped) || source.Op == surface.Any:
		return surface.Yes
	case source.Op == surface.Ref && (source.Decl.Kind == surface.TypeParameter || source.Decl.Kind == surface.EnumMember) && source.Decl.Type != nil:
		best = r.Fits(source.Decl.Type, whole)
	case source.IsNamed(surface.Operator, surface.This):
		best = r.Fits(source.Args[0], whole)
	case source.Op == surface.Operator || source.Op == surface.External && !r.BuiltIn(source):
		best = surface.Maybe
	case source.Op == surface.Void:
		source = surface.Named(surface.Primitive, r.Language.Void)
	}
	for i := 0; i < len(targets) && best != surface.Yes; i++ {
		if targets[i].Is(surface.Void) {
			best = max(best, surface.AnswerOf(source.IsNamed(surface.Primitive, r.Language.Void)))
		} else {
			best = max(best, r.Fits(source, targets[i]))
		}
	}
	return best
}

func (r *Relation) fitsArguments(from, to *surface.Type) surface.Answer {
	all := surface.Yes
	a, b := surface.Arguments(from), surface.Arguments(to)
	for i := range min(len(a), len(b)) {
		variance := r.Variance(from.Decl, i)
		if variance&surface.Out != 0 {
			all = min(all, r.Fits(a[i], b[i]))
		}
		if variance&surface.In != 0 {
			all = min(all, r.Fits(b[i], a[i]))
		}
	}
	return all
}

// BuiltIn reports whether the language describes an external type.
func (r *Relation) BuiltIn(t *surface.Type) bool {
	_, known := r.Language.Supertypes[t.Name]
	return known
}

// fitsAtoms takes types that are neither aliases nor unions.
func (r *Relation) fitsAtoms(from, to *surface.Type) surface.Answer {
	switch {
	case from.Is(surface.Untyped) || to.Is(surface.Untyped) || from.Op == surface.Any || to.Op == surface.Any || to.Op == surface.Unknown || to.Op == surface.Void || r.Identical(from, to):
		return surface.Yes
	case to.Op == surface.Intersection:
		all := surface.Yes
		for _, part := range to.Args {
			all = min(all, r.Fits(from, part))
		}
		return all
	case from.Op == surface.Intersection:
		best := min(surface.Maybe, surface.AnswerOf(r.Flatten(from) == nil))
		for _, part := range from.Args {
			best = max(best, r.Fits(part, to))
		}
		if best == surface.Yes || r.Flatten(to) == nil {
			return best
		}
		return max(best, r.fitsShapes(from, to))
	case from.Op == surface.Operator || to.Op == surface.Operator:
		return r.fitsOperators(from, to)
	case from.Op == surface.Ref && to.Op == surface.Ref && r.Corresponds(from.Decl, to.Decl):
		return r.fitsArguments(from, to)
	case from.Op == surface.Ref && (from.Decl.Kind == surface.TypeParameter || from.Decl.Kind == surface.EnumMember):
		if from.Decl.Type == nil {
			return surface.No
		}
		return r.Fits(from.Decl.Type, to)
	case to.Op == surface.Ref && to.Decl.Kind == surface.EnumMember:
		return surface.AnswerOf(from.Op == surface.Literal && from.Args[0].Name == "number" && r.Identical(from, to.Decl.Type))
	case to.Op == surface.Ref && to.Decl.Kind == surface.TypeParameter:
		// A variable with a bound is often only a way to say that bound.
		return min(surface.Maybe, surface.AnswerOf(r.Language.Nominal && to.Decl.Type != nil && r.Fits(from, to.Decl.Type) != surface.No))
	case from.Op == surface.Unknown || from.Op == surface.Void || to.Op == surface.Never:
		return surface.AnswerOf(from.Name == r.Language.Void && to.Name == r.Language.Void)
	case from.Op == surface.Literal:
		// Going through Fits would split a boolean into its literals again.
		return min(surface.AnswerOf(to.Op != surface.Literal), r.fitsAtoms(from.Args[0], to))
	case from.Op == surface.Tuple:
		return r.fitsTuple(from, to)
	case to.Op == surface.Primitive || to.Op == surface.External:
		return r.fitsToNamed(from, to)
	case from.Op == surface.External && !r.BuiltIn(from):
		return surface.Maybe
	}
	return r.fitsShapes(from, to)
}

func (r *Relation) fitsOperators(from, to *surface.Type) surface.Answer {
	switch {
	case from.IsNamed(surface.Operator, surface.This):
		return r.Fits(from.Args[0], to)
	case to.IsNamed(surface.Operator, surface.This) && from.Is(surface.Ref):
		return surface.No
	case from.IsNamed(surface.Operator, surface.Template):
		return max(surface.Maybe, r.Fits(surface.Named(surface.Primitive, "string"), to))
	case to.IsNamed(surface.Operator, surface.Template) && from.Is(surface.Primitive):
		return surface.No
	case from.IsNamed(surface.Operator, surface.Predicate) && to.IsNamed(surface.Operator, surface.Predicate):
		return r.Fits(from.Args[len(from.Args)-1], to.Args[len(to.Args)-1])
	case from.IsNamed(surface.Operator, surface.Predicate):
		return r.Fits(surface.Named(surface.Primitive, r.Language.Boolean), to)
	case to.IsNamed(surface.Operator, surface.Predicate):
		return surface.No
	case from.IsNamed(surface.Operator, surface.Conditional):
		return max(surface.Maybe, min(r.Fits(from.Args[2], to), r.Fits(from.Args[3], to)))
	}
	return surface.Maybe
}

// item unwraps a tuple's item.
func item(t *surface.Type) (value *surface.Type, optional bool) {
	if t.IsNamed(surface.Operator, surface.OptionalItem) || t.IsNamed(surface.Operator, surface.RestItems) {
		return t.Args[0], true
	}
	return t, false
}

func (r *Relation) fitsTuple(from, to *surface.Type) surface.Answer {
	variadic := func(t *surface.Type) bool {
		return slices.ContainsFunc(t.Args, func(arg *surface.Type) bool { return arg.IsNamed(surface.Operator, surface.RestItems) })
	}
	switch {
	case variadic(from) || to.Op == surface.Tuple && variadic(to):
		return surface.Maybe
	case to.Op != surface.Tuple:
		items, _ := surface.MapAll(from.Args, func(t *surface.Type) *surface.Type { t, _ = item(t); return t })
		list := r.Language.TupleLists[from.Name]
		return r.Fits(surface.Named(surface.External, list, surface.UnionOf(items...)), to)
	case len(from.Args) > len(to.Args) || from.Name != to.Name && to.Name == "":
		return surface.No
	}
	all := surface.Yes
	for i, wanted := range to.Args {
		wanted, mayLack := item(wanted)
		if i >= len(from.Args) {
			return min(all, surface.AnswerOf(mayLack))
		}
		given, lacks := item(from.Args[i])
		all = min(all, surface.AnswerOf(mayLack || !lacks), r.Fits(given, wanted))
	}
	return all
}

func (r *Relation) fitsToNamed(from, to *surface.Type) surface.Answer {
	known := to.Op == surface.Primitive || r.BuiltIn(to)
	switch {
	case to.IsNamed(surface.Primitive, r.Language.AnyObject) && from.Op != surface.Primitive && (from.Op != surface.External || r.BuiltIn(from)),
		to.IsNamed(surface.External, r.Language.AnyValue) && !r.Language.IsNothing(from):
		return surface.Yes
	case from.Op != surface.Primitive && from.Op != surface.External:
		return r.objectAssignableToNamed(from, to, known)
	case r.Language.Extends(from.Name, to.Name):
		all := surface.Yes
		for i := range min(len(from.Args), len(to.Args)) {
			all = min(all, r.Fits(from.Args[i], to.Args[i]))
		}
		return all
	case known && (from.Op == surface.Primitive || r.BuiltIn(from)):
		return surface.No
	}
	return surface.Maybe
}

func (r *Relation) objectAssignableToNamed(from, to *surface.Type, known bool) surface.Answer {
	f := r.Flatten(from)
	if f == nil {
		return surface.Maybe
	}
	if to.Name == r.Language.AnyFunction {
		return surface.AnswerOf(len(f.Calls)+len(f.Constructs) > 0)
	}
	best := min(surface.Maybe, surface.AnswerOf(!known || to.Op == surface.External && (slices.Contains(r.Language.Protocols, to.Name) || !f.Class)))
	for _, base := range f.Opaque {
		best = max(best, r.Fits(base, to))
	}
	return best
}

func (r *Relation) fitsShapes(from, to *surface.Type) surface.Answer {
	source, target := r.Flatten(from), r.Flatten(to)
	switch {
	case target == nil:
		return min(surface.Maybe, surface.AnswerOf(to.Op == surface.Ref || to.Op == surface.Query))
	case len(target.Members)+len(target.Calls)+len(target.Constructs)+len(target.Opaque) == 0 && (!target.Class || !r.Language.Nominal):
		return surface.AnswerOf(!r.Language.IsNothing(from))
	case source == nil:
		return min(surface.Maybe, surface.AnswerOf(from.Op != surface.Primitive && !target.Class))
	}
	for _, ancestor := range source.Ancestors {
		if ancestor.Op == surface.Ref && to.Op == surface.Ref && r.Corresponds(ancestor.Decl, to.Decl) {
			return r.fitsArguments(ancestor, to)
		}
	}
	if target.Class && r.Language.Nominal {
		return surface.AnswerOf(surface.Head(from) == surface.Head(to))
	}
	all := min(r.fitsMembers(source, target), r.fitsCalls(source.Calls, target.Calls), r.fitsCalls(source.Constructs, target.Constructs))
	for _, base := range target.Opaque {
		if r.Exhausted() || !slices.ContainsFunc(source.Opaque, func(own *surface.Type) bool { return r.Fits(own, base) == surface.Yes }) {
			all = min(all, surface.Maybe)
		}
	}
	return all
}

func (r *Relation) fitsMembers(source, target *surface.Flat) surface.Answer {
	all := surface.Yes
	for i := 0; i < len(target.Members) && all != surface.No; i++ {
		wanted := target.Members[i]
		given := source.ByName[wanted.Name]
		switch _, isIndex := surface.IndexKey(wanted); {
		case isIndex && given == nil:
			for _, member := range source.Members {
				all = min(all, r.Fits(member.Value, wanted.Value))
			}
		case given == nil && !wanted.Has(surface.Optional):
			all = min(surface.Maybe, surface.AnswerOf(len(source.Opaque) > 0))
		case given != nil:
			all = min(all, surface.AnswerOf(wanted.Has(surface.Optional) || !given.Has(surface.Optional)), r.Fits(r.Present(given), r.Present(wanted)))
		}
	}
	return all
}

// Present is the type of a member or a parameter when it is there.
func (r *Relation) Present(s *surface.Symbol) *surface.Type {
	if !s.Has(surface.Optional) {
		return s.Value
	}
	t, _ := r.Without(s.Value, r.Language.Absent)
	return t
}

func (r *Relation) fitsCalls(given, wanted []*surface.Signature) surface.Answer {
	all := surface.Yes
	for _, want := range wanted {
		if r.Exhausted() {
			return min(all, surface.Maybe)
		}
		best := surface.No
		for i := 0; i < len(given) && best != surface.Yes; i++ {
			best = max(best, r.fitsSignature(given[i], want))
		}
		all = min(all, best)
	}
	return all
}

func (r *Relation) fitsSignature(given, wanted *surface.Signature) surface.Answer {
	if given.TooLong() || wanted.TooLong() {
		return surface.Maybe
	}
	wanted, given = r.AlignTypeParameters(wanted, given)
	all := r.Fits(given.Result, wanted.Result)
	if given.Loose || wanted.Loose {
		return all
	}
	for i, parameter := range given.Parameters {
		switch passed := surface.Positional(wanted, i); {
		case passed != nil:
			all = min(all, r.Fits(r.Present(passed), r.Present(parameter)))
		case !parameter.Has(surface.Optional | surface.Rest):
			return surface.No
		}
	}
	return all
}
