package relate

import (
	"slices"
	"sync"

	"pkgdiff/internal/surface"
)

// maxCases caps how many types one is split into: an intersection of unions, or an object by its discriminants.
const maxCases = 64

// stepsPerVariant is earned by each variant of a long union, or of the one that a question is about.
const stepsPerVariant = 50

// maxEarningDepth is how deep in an evaluation a short union still earns.
// Each round of a recursive type tests another one, and would otherwise pay for the next without end.
const maxEarningDepth = 4

// fitsUnions opens both types, and wants each variant of the source to fit the target.
func (r *Relation) fitsUnions(from, to *surface.Type) surface.Answer {
	if r.sameGeneric(from, to) && (from.Op == surface.Ref || r.BuiltIn(from)) {
		return r.fitsArguments(from, to)
	}
	if to.Op == surface.Union && r.isMember(from, to.Args) {
		return yes
	}
	target := union{whole: to, literals: map[string]bool{}, byHead: map[string][]*surface.Type{}}
	for _, member := range r.Variants(to) {
		if r.takesAll(member) && !member.Is(surface.Void) {
			return yes
		}
		target.add(member)
	}
	sources := r.Variants(from)
	if i := slices.IndexFunc(sources, func(t *surface.Type) bool { return t.Is(surface.Any) }); i >= 0 && !r.Language.Nominal {
		// A union with any is any.
		sources = sources[i : i+1]
	}
	if len(sources) > maxCases || r.nesting == 1 && r.expansion <= maxEarningDepth {
		r.earn(stepsPerVariant * len(sources))
	}
	return every(sources, func(source *surface.Type) surface.Answer { return r.fitsToUnion(source, &target) })
}

func (r *Relation) isMember(t *surface.Type, members []*surface.Type) bool {
	head := surface.Head(t)
	r.Count(len(members) / 16)
	return slices.ContainsFunc(members, func(member *surface.Type) bool {
		return surface.Head(member) == head && r.Identical(t, member)
	})
}

// union is a target's members, sorted so that a long list of them is quick to search.
type union struct {
	whole    *surface.Type
	members  []*surface.Type
	literals map[string]bool
	// others are the members that are no literals, and byHead holds the same by their heads.
	others []*surface.Type
	byHead map[string][]*surface.Type
}

func (u *union) add(member *surface.Type) {
	u.members = append(u.members, member)
	if member.Op == surface.Literal {
		u.literals[member.Name] = true
		return
	}
	head := surface.Head(member)
	u.others, u.byHead[head] = append(u.others, member), append(u.byHead[head], member)
}

func (r *Relation) fitsToUnion(source *surface.Type, target *union) surface.Answer {
	switch {
	case source.Is(surface.Untyped):
		return yes
	case source.Op == surface.Any:
		return surface.AnswerOf(len(target.members) > 0 || r.Language.Nominal)
	case source.Op == surface.Literal && target.literals[source.Name]:
		return yes
	case r.Spend():
		return maybe
	case len(target.others) > 1 && r.isMember(source, target.byHead[surface.Head(source)]):
		return yes
	}
	best := r.boundFits(source, target.whole)
	if best == yes {
		return yes
	}
	best = max(best, some(target.others, func(member *surface.Type) surface.Answer {
		if len(target.members) == 1 {
			return r.fitsAtoms(source, member)
		}
		return r.Fits(source, member)
	}))
	if best == yes || len(target.members) < 2 {
		return best
	}
	if cases := r.cases(source, target.others); len(cases) > 1 {
		best = max(best, every(cases, func(one *surface.Type) surface.Answer { return r.Fits(one, target.whole) }))
	}
	return best
}

// boundFits asks about what a type is known to lie within, since that may be a union.
func (r *Relation) boundFits(source, to *surface.Type) surface.Answer {
	switch {
	case isKind(source, surface.TypeParameter) || isKind(source, surface.EnumMember):
		if source.Decl.Type == nil {
			return no
		}
		return r.Fits(source.Decl.Type, to)
	case source.Op == surface.Intersection:
		return some(source.Args, func(part *surface.Type) surface.Answer {
			if r.Flatten(part) != nil {
				return no
			}
			return r.Fits(part, to)
		})
	case source.Op != surface.Operator && !r.isUnread(source):
		return no
	}
	bound, tight := r.upperBound(source)
	switch {
	case bound == nil:
		return unless(!tight)
	case tight:
		return r.Fits(bound, to)
	case r.sameTest(source, r.Resolve(to)):
		return no
	}
	return max(maybe, r.Fits(bound, to))
}

// cases splits a type that may fit a union only piece by piece, as {kind: "a" | "b"} fits {kind: "a"} | {kind: "b"}.
func (r *Relation) cases(source *surface.Type, targets []*surface.Type) []*surface.Type {
	if r.Language.Cases != nil {
		if cases := r.Language.Cases(source); cases != nil {
			return cases
		}
	}
	if source.Op == surface.Tuple {
		return r.tupleCases(source, targets)
	}
	f := r.Flatten(source)
	if f == nil || r.Language.Nominal || len(targets) > maxCases {
		return nil
	}
	objects := sync.OnceValue(func() []*surface.Flat { return r.objectsAmong(targets) })
	for i, member := range f.Members {
		values := r.Alternatives(r.held(member), surface.OpenAll)
		if len(values) < 2 || len(values) > maxCases || !r.discriminates(member.Name, objects()) {
			continue
		}
		cases := make([]*surface.Type, len(values))
		for j, value := range values {
			narrowed := *member
			narrowed.Value = value
			if !value.IsNamed(surface.Primitive, r.Language.Absent) {
				narrowed.Flags &^= surface.Optional
			}
			shape := &surface.Shape{Members: slices.Clone(f.Members), Calls: f.Calls, Constructs: f.Constructs, Bases: f.Opaque}
			shape.Members[i] = &narrowed
			cases[j] = &surface.Type{Op: surface.Object, Shape: shape}
		}
		return cases
	}
	return nil
}

func (r *Relation) objectsAmong(types []*surface.Type) (objects []*surface.Flat) {
	for _, t := range types {
		if f := r.Flatten(t); f != nil {
			objects = append(objects, f)
		}
	}
	return objects
}

// discriminates reports whether a member tells some objects apart by a literal.
func (r *Relation) discriminates(name string, objects []*surface.Flat) bool {
	var values []*surface.Type
	r.Count(len(objects))
	for _, f := range objects {
		if f.ByName[name] != nil {
			values = append(values, r.held(f.ByName[name]))
		}
	}
	return r.tellApart(values)
}

func (r *Relation) tellApart(values []*surface.Type) bool {
	differ := slices.ContainsFunc(values, func(value *surface.Type) bool { return !r.Identical(value, values[0]) })
	return differ && slices.ContainsFunc(r.Alternatives(surface.UnionOf(values...), surface.OpenAll), r.isUnit)
}

// isUnit reports whether a type has one value.
func (r *Relation) isUnit(t *surface.Type) bool {
	return t.Is(surface.Literal) || isKind(t, surface.EnumMember) || r.Language.IsNothing(t)
}
