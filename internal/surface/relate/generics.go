package relate

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
)

// AlignTypeParameters pairs two signatures' type parameters, and replaces those that have no partner as a call would.
func (r *Relation) AlignTypeParameters(a, b *surface.Signature) (*surface.Signature, *surface.Signature) {
	if len(a.TypeParameters) == len(b.TypeParameters) {
		r.PairTypeParameters(a.TypeParameters, InOrderOf(a.TypeParameters, b.TypeParameters))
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
	var unpaired []*surface.Symbol
	for _, parameter := range b.TypeParameters {
		if free[parameter] {
			unpaired = append(unpaired, parameter)
		}
	}
	bound := r.bindAsCalled(unpaired, b, a).Signature(b)
	// Binding may have copied the parameters that do have partners.
	for i, parameter := range b.TypeParameters {
		if !free[parameter] {
			r.PairTypeParameters([]*surface.Symbol{r.typeParameters[parameter]}, bound.TypeParameters[i:])
		}
	}
	return a, bound
}

// InOrderOf lists the current type parameters in the order of their old namesakes, if each old one has one.
// Otherwise it leaves them as they are.
func InOrderOf(old, current []*surface.Symbol) []*surface.Symbol {
	if len(current) > surface.MaxList {
		return current
	}
	ordered := make([]*surface.Symbol, 0, len(current))
	for _, parameter := range old {
		at := slices.IndexFunc(current, func(p *surface.Symbol) bool { return p.Name == parameter.Name })
		if at < 0 {
			return current
		}
		ordered = append(ordered, current[at])
	}
	for _, parameter := range current {
		if !slices.Contains(ordered, parameter) {
			ordered = append(ordered, parameter)
		}
	}
	return ordered
}

// bindAsCalled binds some type parameters of a signature to what a call passes, or else to their defaults or constraints.
func (r *Relation) bindAsCalled(parameters []*surface.Symbol, generic, call *surface.Signature) surface.Bindings {
	in := r.newInference(parameters)
	if !generic.TooLong() && !call.TooLong() {
		in.parameters(generic, call, surface.Out)
	}
	b := surface.Bindings{}
	for _, parameter := range parameters {
		constraint := b.Apply(parameter.Type)
		found := slices.Concat(in.lower[parameter], in.upper[parameter])
		if len(found) == 0 {
			b[parameter] = cmp.Or(b.Apply(parameter.Value), constraint)
			continue
		}
		b[parameter] = found[0]
		if lower := in.lower[parameter]; len(lower) > 1 {
			b[parameter] = r.widest(lower)
		}
		if r.Fits(b[parameter], b.Apply(parameter.Type)) == no {
			b[parameter] = constraint
		}
	}
	return b
}
