package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// maxInference caps how deeply a pattern is followed into a type.
const maxInference = 12

// inference collects what stands in a type where a pattern has some variables.
type inference struct {
	*Relation
	variables []*surface.Symbol
	// lower holds the types that each variable must hold, and upper those that must hold it.
	lower, upper map[*surface.Symbol][]*surface.Type
	// incomplete is set when a variable stands where it cannot be followed.
	incomplete bool
	depth      int
}

func (r *Relation) newInference(variables []*surface.Symbol) *inference {
	return &inference{Relation: r, variables: variables, lower: map[*surface.Symbol][]*surface.Type{}, upper: map[*surface.Symbol][]*surface.Type{}}
}

// Infer binds the variables of a pattern so that a type may fit it. Those that nothing stands for are left out.
// It reports whether each place of a variable could be followed.
func (r *Relation) Infer(variables []*surface.Symbol, pattern, actual *surface.Type) (b surface.Bindings, complete bool) {
	in := r.newInference(variables)
	in.match(pattern, actual, surface.Out)
	b = surface.Bindings{}
	for _, variable := range variables {
		switch lower, upper := in.lower[variable], in.upper[variable]; {
		case len(lower) > 0:
			b[variable] = surface.UnionOf(lower...)
		case len(upper) == 1:
			b[variable] = upper[0]
		case len(upper) > 1:
			b[variable] = &surface.Type{Op: surface.Intersection, Args: upper}
		}
	}
	return b, !in.incomplete
}

// inferCall binds a signature's type parameters for the arguments that another one passes, or else for its result.
func (r *Relation) inferCall(generic, call *surface.Signature) (b surface.Bindings, complete bool) {
	byArguments, byResult := r.newInference(generic.TypeParameters), r.newInference(generic.TypeParameters)
	byArguments.parameters(generic, call, surface.Out)
	byResult.match(generic.Result, call.Result, surface.In)
	b = surface.Bindings{}
	for _, p := range generic.TypeParameters {
		candidates := slices.Concat(byArguments.lower[p], byArguments.upper[p], byResult.upper[p], byResult.lower[p])
		bound := b.Apply(p.Type)
		switch lower := byArguments.lower[p]; {
		case len(lower) > 1 && (r.Language.Nominal || r.lenient()):
			b[p] = surface.UnionOf(lower...)
		case len(lower) > 1:
			b[p] = r.widest(lower)
		case len(candidates) > 0:
			b[p] = candidates[0]
		case bound == nil && !r.Language.Nominal:
			b[p] = surface.Named(surface.Unknown, p.Name)
		default:
			b[p] = bound
		}
		if r.Fits(b[p], b.Apply(p.Type)) == no {
			b[p] = bound
		}
	}
	return b, !byArguments.incomplete
}

// widest picks the leftmost type that no later one holds.
func (r *Relation) widest(types []*surface.Type) *surface.Type {
	widest := types[0]
	for _, t := range types[1:] {
		if r.Fits(widest, t) == yes {
			widest = t
		}
	}
	return widest
}

func (in *inference) isVariable(t *surface.Type) bool {
	return (t.Is(surface.Ref) || t.IsNamed(surface.Operator, surface.Infer)) && slices.Contains(in.variables, t.Decl)
}

func (in *inference) mentionsVariable(t *surface.Type) (found bool) {
	in.Count(surface.EachPart(t, maxSize, func(part *surface.Type) { found = found || in.isVariable(part) }) / 8)
	return found
}

// match is given Out where the actual type must fit the pattern, and In where the pattern must fit it.
func (in *inference) match(pattern, actual *surface.Type, d surface.Direction) {
	switch {
	case actual == nil || !in.mentionsVariable(pattern):
		return
	case in.isVariable(pattern) && d == surface.In:
		in.upper[pattern.Decl] = append(in.upper[pattern.Decl], actual)
		return
	case in.isVariable(pattern):
		in.lower[pattern.Decl] = append(in.lower[pattern.Decl], actual)
		return
	case in.depth > maxInference || in.Spend():
		in.incomplete = true
		return
	}
	in.depth++
	defer func() { in.depth-- }()
	if in.sameGeneric(pattern, actual) {
		in.arguments(pattern, actual, d)
	} else if opened := in.Unfold(pattern); opened != pattern {
		in.match(opened, actual, d)
	} else if pattern.Op == surface.Union {
		in.union(pattern, actual, d)
	} else {
		for _, variant := range in.Variants(actual) {
			in.atoms(pattern, variant, d)
		}
	}
}

func (in *inference) arguments(pattern, actual *surface.Type, d surface.Direction) {
	a, b := surface.Arguments(pattern), surface.Arguments(actual)
	for i := range min(len(a), len(b)) {
		variance, _ := in.ArgumentVariance(pattern, i)
		in.match(a[i], b[i], d.Through(variance))
	}
}

// union gives a bare variable the variants that no other member of the pattern accounts for.
func (in *inference) union(pattern, actual *surface.Type, d surface.Direction) {
	left := in.Variants(actual)
	for _, member := range pattern.Args {
		if in.isVariable(member) {
			continue
		}
		generic := in.mentionsVariable(member)
		left = slices.DeleteFunc(left, func(variant *surface.Type) bool {
			if !generic {
				return in.Fits(variant, member) == yes
			}
			in.match(member, variant, d)
			return variant != nil && in.sameGeneric(member, variant)
		})
	}
	if i := slices.IndexFunc(pattern.Args, in.isVariable); i >= 0 && len(left) > 0 {
		in.match(pattern.Args[i], surface.UnionOf(left...), d)
	}
}

func (in *inference) atoms(pattern, actual *surface.Type, d surface.Direction) {
	switch {
	case actual.Is(surface.Untyped) || actual.Op == surface.Any:
		surface.EachPart(pattern, maxSize, func(part *surface.Type) {
			if in.isVariable(part) {
				in.match(part, actual, d)
			}
		})
	case in.sameGeneric(pattern, actual):
		in.arguments(pattern, actual, d)
	case pattern.Op == surface.Intersection:
		for _, part := range pattern.Args {
			in.match(part, actual, d)
		}
	case isKind(actual, surface.TypeParameter):
		in.match(pattern, actual.Decl.Type, d)
	case pattern.Op == surface.Operator || in.isUnread(pattern) || in.isUnread(actual):
		in.incomplete = true
	case pattern.Op == surface.Tuple:
		in.tuple(pattern, actual, d)
	case pattern.Op == surface.External && in.As(actual, pattern.Name) != nil:
		in.arguments(pattern, in.As(actual, pattern.Name), d)
	case actual.Op == surface.External && in.As(pattern, actual.Name) != nil:
		in.arguments(in.As(pattern, actual.Name), actual, d)
	default:
		in.objects(pattern, actual, d)
	}
}

// tuple matches the items from both ends, and gives a spread those between.
func (in *inference) tuple(pattern, actual *surface.Type, d surface.Direction) {
	s := in.sequenceOf(actual)
	if s == nil {
		in.incomplete = in.incomplete || actual.Op == surface.Tuple
		// An `infer` that is spread must still be a list, for the test to fail on.
		for _, item := range pattern.Args {
			if item.IsNamed(surface.Operator, surface.RestItems) && item.Args[0].IsNamed(surface.Operator, surface.Infer) {
				in.match(item.Args[0], &surface.Type{Op: surface.Tuple}, d)
			}
		}
		return
	}
	for i, item := range pattern.Args {
		if item.IsNamed(surface.Operator, surface.RestItems) {
			after := pattern.Args[i+1:]
			in.match(item.Args[0], s.without(i, len(after)), d)
			last := s.tail
			if !s.open {
				last = s.head
			}
			for j := 1; j <= min(len(after), len(last)); j++ {
				in.match(after[len(after)-j], last[len(last)-j], d)
			}
			return
		}
		if item.IsNamed(surface.Operator, surface.OptionalItem) {
			item = item.Args[0]
		}
		if i < len(s.head) {
			in.match(item, s.head[i], d)
		} else if s.open {
			in.match(item, s.rest, d)
		}
	}
}

func (in *inference) objects(pattern, actual *surface.Type, d surface.Direction) {
	wanted, given := in.Flatten(pattern), in.Structure(actual)
	if pattern.Op == surface.External {
		wanted = in.Structure(pattern)
	}
	if wanted == nil || given == nil {
		return
	}
	for _, ancestor := range given.Ancestors {
		if in.sameGeneric(pattern, ancestor) {
			in.arguments(pattern, ancestor, d)
			return
		}
	}
	in.incomplete = in.incomplete || in.hasUnreadBase(given)
	if in.Language.Nominal && isKind(pattern, surface.Class) && isKind(actual, surface.Class) && wanted.Class && given.Class {
		// Two classes are related by descent or not at all, and their members lead to much of a library.
		if at := slices.IndexFunc(wanted.Ancestors, func(ancestor *surface.Type) bool { return in.sameGeneric(ancestor, actual) }); at >= 0 {
			in.arguments(wanted.Ancestors[at], actual, d)
		}
		return
	}
	for _, member := range wanted.Members {
		switch own := given.ByName[member.Name]; {
		case own != nil && member.Has(surface.Optional):
			in.match(member.Value, in.Present(own), d)
		case own != nil:
			in.match(member.Value, in.held(own), d)
		case isIndex(member):
			in.match(member.Value, in.covered(given, member), d)
		}
	}
	in.signatures(wanted.Calls, given.Calls, d)
	in.signatures(wanted.Constructs, given.Constructs, d)
}

// covered is the union of the members that an index signature applies to.
func (in *inference) covered(f *surface.Flat, index *surface.Symbol) *surface.Type {
	var values []*surface.Type
	for _, member := range f.Members {
		if in.covers(index, member) {
			values = append(values, in.Present(member))
		}
	}
	return surface.UnionOf(values...)
}

// signatures matches the last overloads, which are the most general.
func (in *inference) signatures(patterns, actuals []*surface.Signature, d surface.Direction) {
	if len(patterns) == 0 || len(actuals) == 0 {
		return
	}
	pattern, actual := patterns[len(patterns)-1], surface.Erased(actuals[len(actuals)-1])
	// The constructor of a class does not name its result.
	in.incomplete = in.incomplete || actual.Result == nil && in.mentionsVariable(pattern.Result)
	in.parameters(pattern, actual, d.Flipped())
	in.match(pattern.Result, in.Returned(actual), d)
}

func (in *inference) parameters(pattern, actual *surface.Signature, d surface.Direction) {
	actual = in.SpreadRest(actual)
	for i, parameter := range pattern.Parameters {
		switch passed := surface.Positional(actual, i); {
		case parameter.Has(surface.Rest) && in.isVariable(spreadOf(pattern)):
			in.match(spreadOf(pattern), in.Parameters(actual, i), d)
		case parameter.Has(surface.Rest):
			for _, later := range actual.Parameters[min(i, len(actual.Parameters)):] {
				in.match(parameter.Value, later.Value, d)
			}
		case passed != nil && parameter.Has(surface.Optional):
			in.match(parameter.Value, in.Present(passed), d)
		case passed != nil:
			in.match(parameter.Value, in.held(passed), d)
		}
	}
}

// Parameters makes a tuple of a signature's parameters, from some position on.
func (r *Relation) Parameters(s *surface.Signature, first int) *surface.Type {
	tuple := &surface.Type{Op: surface.Tuple}
	for i, p := range s.Parameters {
		switch {
		case p.Has(surface.Rest) && spreadOf(s) != nil:
			tuple.Args = append(tuple.Args, surface.Named(surface.Operator, surface.RestItems, spreadOf(s)))
		case p.Has(surface.Rest):
			list := surface.Named(surface.External, r.Language.TupleLists[""], p.Value)
			tuple.Args = append(tuple.Args, surface.Named(surface.Operator, surface.RestItems, list))
		case i < first:
		case p.Has(surface.Optional):
			tuple.Args = append(tuple.Args, surface.Named(surface.Operator, surface.OptionalItem, p.Value))
		default:
			tuple.Args = append(tuple.Args, p.Value)
		}
	}
	return tuple
}
