package relate

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
)

// AlignTypeParameters pairs two signatures' type parameters, and replaces those that have no partner as a call would.
func (r *Relation) AlignTypeParameters(a, b *surface.Signature) (*surface.Signature, *surface.Signature) {
	if len(a.TypeParameters) == len(b.TypeParameters) {
		r.PairTypeParameters(a.TypeParameters, b.TypeParameters)
		return a, b
	}
	if len(a.TypeParameters) > len(b.TypeParameters) {
		b, a = r.AlignTypeParameters(b, a)
		return a, b
	}
	free := map[*surface.Symbol]bool{}
	for _, parameter := range b.TypeParameters {
		free[parameter] = true
	}
	for i, parameter := range a.TypeParameters {
		if named := slices.IndexFunc(b.TypeParameters, func(p *surface.Symbol) bool { return p.Name == parameter.Name }); named >= 0 {
			i = named
		}
		r.PairTypeParameters([]*surface.Symbol{parameter}, b.TypeParameters[i:])
		delete(free, b.TypeParameters[i])
	}
	inferred := surface.Bindings{}
	r.inferCall(inferred, free, b, a)
	for _, parameter := range b.TypeParameters {
		if !free[parameter] {
			continue
		}
		constraint := inferred.Apply(parameter.Type)
		if found := inferred[parameter]; found == nil || r.Fits(found, constraint) == surface.No {
			inferred[parameter] = cmp.Or(inferred.Apply(parameter.Value), constraint)
			if found != nil {
				inferred[parameter] = constraint
			}
		}
	}
	return a, inferred.Signature(b)
}

// infer binds the free parameters in a pattern to what stands in their place in a type.
func (r *Relation) infer(b surface.Bindings, free map[*surface.Symbol]bool, pattern, actual *surface.Type) {
	switch {
	case pattern == nil || actual == nil:
	case pattern.Op == surface.Ref && free[pattern.Decl]:
		if b[pattern.Decl] == nil {
			b[pattern.Decl] = actual
		}
	case isFunction(pattern) && isFunction(actual):
		r.inferCall(b, free, pattern.Shape.Calls[0], actual.Shape.Calls[0])
		r.infer(b, free, pattern.Shape.Calls[0].Result, actual.Shape.Calls[0].Result)
	case pattern.Op == surface.Union && len(pattern.Args) == 2 && r.Language.IsNothing(pattern.Args[1]) && actual.Op != surface.Union:
		r.infer(b, free, pattern.Args[0], actual)
	case surface.Head(pattern) == surface.Head(actual):
		for i := range min(len(pattern.Args), len(actual.Args)) {
			r.infer(b, free, pattern.Args[i], actual.Args[i])
		}
	}
}

func (r *Relation) inferCall(b surface.Bindings, free map[*surface.Symbol]bool, pattern, actual *surface.Signature) {
	for i := range min(len(pattern.Parameters), len(actual.Parameters)) {
		r.infer(b, free, pattern.Parameters[i].Value, actual.Parameters[i].Value)
	}
}

func isFunction(t *surface.Type) bool { return t.Op == surface.Object && t.Shape.IsFunction() }
