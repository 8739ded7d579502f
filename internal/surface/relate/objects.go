package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// fitsToObject takes an object, a function or a declared type as its target.
func (r *Relation) fitsToObject(from, to *surface.Type) surface.Answer {
	source, target := r.Structure(from), r.Flatten(to)
	switch {
	case target == nil:
		return maybe
	case source == nil:
		return unless(!r.Language.IsNothing(from))
	}
	for _, ancestor := range source.Ancestors {
		if ancestor.Op == surface.Ref && r.sameGeneric(ancestor, to) && from.Op != surface.Intersection {
			return r.fitsArguments(ancestor, to)
		}
	}
	switch {
	case target.Class && r.Language.Nominal && to.Op == surface.Ref:
		// Within one package, no base from another descends from a class of this one.
		return unless(r.Language.SpansPackages && r.hasUnreadBase(source))
	case isNamed(from) && r.Language.BuiltIns == nil:
		// Where built-in types have no members, they are no objects.
		return no
	case isRecord(target) && !isRecord(source):
		return unless(r.lenient() && r.As(from, r.Language.Record.Name) != nil)
	case r.sharesNothing(source, target):
		return no
	case !r.fillsIndexes(from, source, target):
		return no
	}
	return r.fitsStructure(source, target)
}

// sharesNothing reports whether a target of only optional members has none of the source's, which a checker takes for a mistake.
func (r *Relation) sharesNothing(source, target *surface.Flat) bool {
	hasMore := len(target.Calls)+len(target.Constructs)+len(target.Opaque)+len(source.Opaque) > 0
	if r.Language.Nominal || hasMore || len(target.Members) == 0 {
		return false
	}
	named := slices.ContainsFunc(source.Members, func(member *surface.Symbol) bool { return !isIndex(member) })
	return named && !slices.ContainsFunc(target.Members, func(member *surface.Symbol) bool {
		return !member.Has(surface.Optional) || source.ByName[member.Name] != nil && !r.comesWithCalls(source, member.Name)
	})
}

// comesWithCalls reports whether an object has a member only because every function does.
func (r *Relation) comesWithCalls(f *surface.Flat, name string) bool {
	function := r.Language.BuiltIns[r.Language.AnyFunction]
	return function != nil && len(f.Calls)+len(f.Constructs) > 0 && slices.Contains(function.Type.Shape.Members, f.ByName[name])
}

// fitsStructure compares two objects by what they hold, whatever they are called.
func (r *Relation) fitsStructure(source, target *surface.Flat) surface.Answer {
	all := every(target.Members, func(wanted *surface.Symbol) surface.Answer { return r.fitsMember(source, wanted) })
	if all == no {
		return no
	}
	calls := source.Calls
	if method := source.ByName[r.Language.CallMethod]; method != nil && r.Language.CallMethod != "" {
		if !method.Value.Is(surface.Object) {
			return min(all, maybe)
		}
		calls = method.Value.Shape.Calls
	}
	callable := min(r.fitsCalls(calls, target.Calls, false), r.fitsCalls(source.Constructs, target.Constructs, false))
	if len(calls)+len(source.Constructs) == 0 && r.hasUnreadBase(source) {
		callable = max(callable, maybe)
	}
	return min(all, callable, every(target.Opaque, func(base *surface.Type) surface.Answer { return r.fitsBase(source, base) }))
}

// fitsBase asks whether an object is all that a base from outside the package stands for.
func (r *Relation) fitsBase(source *surface.Flat, base *surface.Type) surface.Answer {
	shape := &surface.Shape{Members: source.Members, Calls: source.Calls, Bases: source.Opaque}
	if base = r.Resolve(base); base.Is(surface.External) && r.BuiltIn(base) {
		for _, ancestor := range source.Ancestors {
			if ancestor.IsNamed(surface.External, base.Name) {
				return r.fitsArguments(ancestor, base)
			}
		}
		return r.fitsToBuiltIn(&surface.Type{Op: surface.Object, Shape: shape}, base)
	}
	return max(maybe, some(source.Opaque, func(own *surface.Type) surface.Answer { return r.Fits(own, base) }))
}

func (r *Relation) fitsMember(source *surface.Flat, wanted *surface.Symbol) surface.Answer {
	given := source.ByName[wanted.Name]
	switch {
	case r.Spend():
		return maybe
	case isIndex(wanted):
		return r.fitsIndex(source, wanted)
	case given == nil:
		return r.mayLack(source, wanted)
	case given.Has(surface.Optional) && !wanted.Has(surface.Optional):
		return no
	case r.isWritten(wanted) && given.Kind != surface.Method:
		if given.Has(surface.Readonly) || given.Has(surface.Optional) != wanted.Has(surface.Optional) {
			return no
		}
		return r.equivalent(given.Value, wanted.Value)
	case wanted.Kind == surface.Method && wanted.Value.Is(surface.Object) && !r.Language.Nominal:
		if f := r.Flatten(given.Value); f != nil && len(f.Calls) > 0 && !r.Identical(given.Value, wanted.Value) {
			return r.fitsCalls(f.Calls, wanted.Value.Shape.Calls, true)
		}
	}
	return r.Fits(r.Present(given), r.held(wanted))
}

// isWritten reports whether the checker allows for a write to a member, so that its type must be matched exactly.
func (r *Relation) isWritten(member *surface.Symbol) bool {
	return r.Language.ChecksWrites && !r.lenient() && member.Kind != surface.Method && !member.Has(surface.Readonly)
}

// mayLack says whether an object does without a member that it does not declare.
func (r *Relation) mayLack(source *surface.Flat, wanted *surface.Symbol) surface.Answer {
	switch {
	case wanted.Kind == surface.Key && !r.lenient():
		// A record may hold any value under a key that it does not declare.
		return surface.AnswerOf(wanted.Has(surface.Optional) && wanted.Has(surface.Readonly) && r.takesAll(wanted.Value))
	case wanted.Has(surface.Optional|surface.Incidental) || slices.Contains(r.Language.Inherited[""], wanted.Name):
		return yes
	}
	return unless(len(source.Opaque) > 0 || r.Language.CatchAll != "" && source.ByName[r.Language.CatchAll] != nil)
}

// Present is the type of a member or a parameter when it is there.
func (r *Relation) Present(s *surface.Symbol) *surface.Type {
	if !s.Has(surface.Optional) {
		return s.Value
	}
	t, _ := r.Without(s.Value, r.Language.Absent)
	return t
}

// held is the type of a member or a parameter, with what it is when left out.
func (r *Relation) held(s *surface.Symbol) *surface.Type {
	if !s.Has(surface.Optional) || r.Language.Absent == "" || s.Value == nil {
		return s.Value
	}
	return surface.UnionOf(s.Value, surface.Named(surface.Primitive, r.Language.Absent))
}
