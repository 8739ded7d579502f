package typescript

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
)

func (e evaluator) conditional(t *surface.Type) *surface.Type {
	if t.Decl == nil {
		return e.branch(t.Args[0], t.Args[1], t.Args[2], t.Args[3])
	}
	return e.each(t.Args[0], func(member *surface.Type) *surface.Type {
		args, _ := surface.MapAll(t.Args[1:], surface.Bindings{t.Decl: member}.Apply)
		return e.branch(member, args[0], args[1], args[2])
	})
}

func (e evaluator) branch(checked, test, whenTrue, whenFalse *surface.Type) *surface.Type {
	b, complete := e.inferred(checked, test)
	if !complete {
		return nil
	}
	if e.Resolve(checked).Is(surface.Any) && !test.Is(surface.Any) && !test.Is(surface.Unknown) {
		return surface.UnionOf(b.Apply(whenTrue), whenFalse)
	}
	switch e.passes(checked, b.Apply(test)) {
	case surface.Yes:
		return b.Apply(whenTrue)
	case surface.No:
		return whenFalse
	default:
		return nil
	}
}

// passes decides a test. It fails only if it would for any type arguments that are still to come.
func (e evaluator) passes(checked, test *surface.Type) surface.Answer {
	if slices.ContainsFunc(e.Variants(surface.UnionOf(checked, test)), func(t *surface.Type) bool { return t == nil || isVariable(t) }) {
		return surface.Maybe
	}
	answer := e.Fits(checked, test)
	if answer != surface.No {
		return answer
	}
	anything := surface.Bindings{}
	e.Count(surface.EachPart(surface.UnionOf(checked, test), maxParts, func(part *surface.Type) {
		if isVariable(part) {
			anything[part.Decl] = primitive("any")
		}
	}) / 8)
	if len(anything) == 0 {
		return surface.No
	}
	return min(surface.Maybe, e.Fits(anything.Apply(checked), anything.Apply(test)))
}

// inferred binds each `infer` of a test, and reports whether it could.
func (e evaluator) inferred(checked, test *surface.Type) (b surface.Bindings, complete bool) {
	var holes []*surface.Type
	var variables []*surface.Symbol
	nested := map[*surface.Type]bool{}
	complete = true
	surface.EachPart(test, maxParts, func(part *surface.Type) {
		if part.IsNamed(surface.Operator, surface.Conditional) {
			surface.EachPart(part.Args[1], maxParts, func(inner *surface.Type) { nested[inner] = true })
		}
		if part.IsNamed(surface.Operator, surface.Infer) && !nested[part] {
			// Two places of one name would have to be joined.
			complete = complete && !slices.ContainsFunc(variables, func(v *surface.Symbol) bool { return v.Name == part.Decl.Name })
			holes, variables = append(holes, part), append(variables, part.Decl)
		}
	})
	switch {
	case len(holes) == 0 || !complete:
		return nil, complete
	case isTemplate(test):
		b, complete = e.inferText(checked, test)
	default:
		b, complete = e.Infer(variables, test, checked)
	}
	for _, hole := range holes {
		constraint := primitive("unknown")
		if len(hole.Args) > 0 {
			constraint = hole.Args[0]
		}
		b[hole.Decl] = cmp.Or(b[hole.Decl], constraint)
		switch e.Fits(b[hole.Decl], constraint) {
		case surface.No:
			// The test then fails on the constraint.
			b[hole.Decl] = constraint
		case surface.Maybe:
			complete = false
		default:
		}
	}
	return b, complete
}
