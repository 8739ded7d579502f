package relate

import "pkgdiff/internal/surface"

const no, maybe, yes = surface.No, surface.Maybe, surface.Yes

// maxNesting caps how many questions of fit are asked within each other.
const maxNesting = 80

// Fits says whether every value of one type is also a value of another, as the language's checker would.
func (r *Relation) Fits(from, to *surface.Type) surface.Answer {
	switch {
	case from.Is(surface.Untyped) || r.takesAll(to) || from.Op == surface.Never:
		return yes
	case from.Op == surface.Any && !to.Is(surface.Never) || r.Identical(from, to):
		return yes
	case from.Op == surface.Literal && to.Op == surface.Literal:
		return surface.AnswerOf(from.Name == to.Name)
	case r.tooDeep(r.nesting, maxNesting) || r.Spend():
		return maybe
	}
	if r.ask() {
		defer func() { r.stopAt = 0 }()
	}
	r.nesting++
	answer := r.fitsOnce(from, to)
	r.nesting--
	if r.Exhausted() {
		// A type that could not be opened may have looked like one that does not fit.
		answer = max(answer, maybe)
	}
	if r.nesting == 0 {
		r.question.end()
	}
	return answer
}

// Serves is Fits for values that are written in place or only read, as most arguments and results are.
// It drops the rules by which a checker guards against a later write or an unseen member:
// collections and records grow with what they hold, an interface may fill an index signature, and Void takes anything.
func (r *Relation) Serves(from, to *surface.Type) surface.Answer {
	r.serving = true
	defer func() { r.serving = false }()
	return r.Fits(from, to)
}

// lenient reports whether the rules of Serves hold. An operator is always evaluated by the checker's.
func (r *Relation) lenient() bool { return r.serving && r.expansion == 0 }

func (r *Relation) takesAll(t *surface.Type) bool {
	if t.Is(surface.Void) {
		return r.lenient()
	}
	return t.Is(surface.Untyped) || t.Op == surface.Any || t.Op == surface.Unknown
}

// equivalent says whether two types fit each other.
func (r *Relation) equivalent(a, b *surface.Type) surface.Answer {
	forward := r.Fits(a, b)
	if forward == no {
		return no
	}
	return min(forward, r.Fits(b, a))
}

// every is "and" over a list. It stops at the first no.
func every[T any](items []T, ask func(T) surface.Answer) surface.Answer {
	all := yes
	for i := 0; i < len(items) && all != no; i++ {
		all = min(all, ask(items[i]))
	}
	return all
}

// some is "or" over a list. It stops at the first yes.
func some[T any](items []T, ask func(T) surface.Answer) surface.Answer {
	best := no
	for i := 0; i < len(items) && best != yes; i++ {
		best = max(best, ask(items[i]))
	}
	return best
}

// unless is no, or unknown if there is some doubt.
func unless(doubt bool) surface.Answer { return min(maybe, surface.AnswerOf(doubt)) }

// fitsAtoms takes types that are neither aliases nor unions. What the source's bound fits has already been tried.
func (r *Relation) fitsAtoms(from, to *surface.Type) surface.Answer {
	if r.takesAll(to) || r.Identical(from, to) {
		return yes
	}
	if r.Spend() {
		return maybe
	}
	from, to = r.valueOfVoid(from), r.valueOfVoid(to)
	if r.Language.Relate != nil {
		if answer, decided := r.Language.Relate(r, from, to); decided {
			return answer
		}
	}
	switch {
	case to.Op == surface.Intersection:
		return r.fitsToIntersection(from, to)
	case from.Op == surface.Intersection:
		return r.fitsFromIntersection(from, to)
	case r.sameGeneric(from, to):
		return r.fitsArguments(from, to)
	case from.Op == surface.Operator || to.Op == surface.Operator:
		return r.fitsOperators(from, to)
	case r.isUnread(from) || r.isUnread(to):
		return r.fitsUnread(from, to)
	case isKind(to, surface.TypeParameter):
		return r.fitsToVariable(from, to)
	case isKind(from, surface.TypeParameter) || isKind(from, surface.EnumMember) || isKind(to, surface.EnumMember):
		return no
	case from.Op == surface.Unknown || from.Op == surface.Void || to.Op == surface.Literal:
		return no
	case to.Op == surface.Void:
		return surface.AnswerOf(from.IsNamed(surface.Primitive, r.Language.Void))
	case from.Op == surface.Literal:
		return r.fitsAtoms(from.Args[0], to)
	case to.Op == surface.Tuple:
		return r.fitsToTuple(from, to)
	case to.Op == surface.Primitive || to.Op == surface.External:
		return r.fitsToBuiltIn(from, to)
	}
	return r.fitsToObject(from, to)
}

// valueOfVoid gives the primitive that Void is, in a language that writes the two alike.
func (r *Relation) valueOfVoid(t *surface.Type) *surface.Type {
	if t.IsNamed(surface.Void, r.Language.Void) {
		return surface.Named(surface.Primitive, t.Name)
	}
	return t
}

func isKind(t *surface.Type, kind surface.Kind) bool { return t.Is(surface.Ref) && t.Decl.Kind == kind }

// isUnread reports whether nothing is known of a type that is opened as far as it goes.
func (r *Relation) isUnread(t *surface.Type) bool {
	switch t.Op {
	case surface.External:
		return !r.BuiltIn(t)
	case surface.Ref:
		isOpened := t.Decl.Type.Is(surface.Object) && t.Decl.Kind != surface.Alias
		return !isOpened && t.Decl.Kind != surface.TypeParameter && t.Decl.Kind != surface.EnumMember
	default:
		return t.Op == surface.Query
	}
}

// fitsUnread can only find the target among the bases of the source.
func (r *Relation) fitsUnread(from, to *surface.Type) surface.Answer {
	f := r.Flatten(from)
	if f == nil {
		return maybe
	}
	return max(maybe, some(f.Opaque, func(base *surface.Type) surface.Answer { return r.Fits(base, to) }))
}

// fitsToVariable says no, since a variable may stand for anything within its bound.
// Where variables are shared among declarations, one with a bound is often only a way to say that bound.
func (r *Relation) fitsToVariable(from, to *surface.Type) surface.Answer {
	standsForBound := r.Language.Nominal && to.Decl.Type != nil && r.lenient()
	return unless(standsForBound && r.Fits(from, to.Decl.Type) != no)
}
