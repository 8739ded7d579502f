package judge

import (
	"cmp"
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

// judgeTypeParameters takes the old signature if the parameters are a function's.
func (j *judge) judgeTypeParameters(at site, old, current []*surface.Symbol, of *surface.Signature) {
	declared := current
	if of != nil {
		current = relate.InOrderOf(old, current)
	}
	j.PairTypeParameters(old, current)
	at = j.aboutTypes(at)
	counted := at.withIf(of != nil && !slices.ContainsFunc(old, func(p *surface.Symbol) bool { return mustBeGiven(of, p, 0) }), rule.Inferred)
	switch {
	case slices.ContainsFunc(current, func(p *surface.Symbol) bool { return p.Has(surface.Rest) }):
		// It takes any number of them.
	case len(current) < len(old):
		j.report(counted, rule.TypeParametersChanged, "takes fewer type arguments")
	case withoutDefault(current) > withoutDefault(old) && j.Language.ExplicitTypeArguments:
		j.report(counted, rule.TypeParametersChanged, "needs more type arguments")
	case j.Language.ExplicitTypeArguments && !slices.Equal(declared[:len(old)], current[:len(old)]):
		j.report(counted, rule.TypeParametersChanged, "takes its type arguments in another order")
	case len(current) > len(old):
		j.report(at, rule.Added, "new type parameter")
	}
	for i := range min(len(old), len(current)) {
		if current[i].Type != nil {
			constraint := at
			constraint.constraint = true
			j.judgeType(constraint, cmp.Or(old[i].Type, surface.Named(surface.Unknown, "unknown")), current[i].Type, input)
		}
		if old[i].Has(surface.Constant) && !current[i].Has(surface.Constant) {
			j.report(at, rule.TypeParametersChanged, "the type parameter "+current[i].Name+" no longer keeps the literals that it is given")
		}
		j.judgeDefaultType(at, old[i], current[i], of)
	}
}

func withoutDefault(parameters []*surface.Symbol) (count int) {
	for _, parameter := range parameters {
		if parameter.Value == nil {
			count++
		}
	}
	return count
}

func (j *judge) judgeDefaultType(at site, old, current *surface.Symbol, of *surface.Signature) {
	if old.Value == nil || current.Value == nil || j.Identical(old.Value, current.Value) {
		return
	}
	message := "the default of the type parameter " + current.Name + " changed"
	becameUnknown := old.Value.Is(surface.Any) && current.Value.Is(surface.Unknown)
	switch {
	case becameUnknown && (of == nil || mustBeGiven(of, old, surface.Optional)):
		j.report(at, rule.TypeParametersChanged, message+" to one that cannot be used unchecked")
	case becameUnknown || min(j.Fits(old.Value, current.Value), j.Fits(current.Value, old.Value)) != surface.Yes:
		j.report(at, rule.DefaultChanged, message)
	}
}

// mustBeGiven reports whether a result depends on a type parameter that no argument settles, in a call that leaves out those with some flags.
func mustBeGiven(s *surface.Signature, parameter *surface.Symbol, leftOut surface.Flags) bool {
	mentions := func(t *surface.Type) (found bool) {
		t.Each(func(t *surface.Type) { found = found || t.Decl == parameter })
		return found
	}
	return mentions(s.Result) && !slices.ContainsFunc(s.Parameters, func(p *surface.Symbol) bool {
		return !p.Has(leftOut) && mentions(p.Value)
	})
}

// judgeArguments judges two uses of one generic.
func (j *judge) judgeArguments(at site, old, current *surface.Type, f flow) {
	a, b := surface.Arguments(old), surface.Arguments(current)
	at.local = local{writable: at.writable}
	for i := range min(len(a), len(b)) {
		if j.Identical(a[i], b[i]) {
			continue
		}
		variance, known := j.graph.Variance(old, i)
		switch {
		case (!known || mixesArguments(old)) && j.judgeExpansions(at, old, b, f):
			return
		case known:
			j.judgeType(at, a[i], b[i], f.through(variance))
		case old.Op == surface.Ref:
			j.judgeType(at.with(rule.Computed), a[i], b[i], f.through(variance))
		default:
			// Beside other arguments, this one may not even show in the result.
			j.judgeType(at.withIf(len(a) > 1, rule.NotRead), a[i], b[i], flow{surface.Both, f.either() | rule.NotRead, f.either() | rule.NotRead})
		}
	}
}

// judgeExpansions judges what an alias gives for the old arguments and for the new, unless it is already doing that.
// Both come from the old alias, whose own changes are reported where it is declared.
func (j *judge) judgeExpansions(at site, old *surface.Type, arguments []*surface.Type, f flow) bool {
	if old.Op != surface.Ref || old.Decl.Kind != surface.Alias || j.expanding[old.Decl] {
		return false
	}
	j.expanding[old.Decl] = true
	defer delete(j.expanding, old.Decl)
	j.judgeType(at, j.Unfold(old), j.Unfold(&surface.Type{Op: surface.Ref, Decl: old.Decl, Args: arguments}), f)
	return true
}

// mixesArguments reports whether one argument of an alias may make up for what another loses.
func mixesArguments(t *surface.Type) bool {
	return t.Op == surface.Ref && len(t.Args) > 1 && !t.Decl.Type.Is(surface.Object) && !t.Decl.Type.Is(surface.Union)
}

// machinery gives the caveat of a generic alias that only serves the package's signatures, so that programs give it no arguments.
func (j *judge) machinery(decl *surface.Symbol) rule.Caveats {
	switch {
	case len(decl.TypeParameters) == 0 || !j.graph.Reaches(decl):
		return 0
	case decl.Type.IsNamed(surface.Operator, surface.Conditional):
		return rule.Computed
	case decl.Type.Is(surface.Ref) && slices.ContainsFunc(decl.Type.Args, isObject) && j.graph.Flow(decl).Direction == surface.Out:
		// It only fills in the arguments of a function's result.
		return rule.Inferred
	}
	return 0
}

func isObject(t *surface.Type) bool { return t.Is(surface.Object) }
