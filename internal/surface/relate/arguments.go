package relate

import "pkgdiff/internal/surface"

// sameGeneric reports whether two types differ in their arguments at most.
func (r *Relation) sameGeneric(a, b *surface.Type) bool {
	if a.Op == surface.External {
		return b.IsNamed(surface.External, a.Name)
	}
	return a.Op == surface.Ref && b.Op == surface.Ref && r.sameDeclaration(a.Decl, b.Decl)
}

// sameDeclaration takes the name of a class for its identity, where its members do not decide.
func (r *Relation) sameDeclaration(a, b *surface.Symbol) bool {
	return r.Corresponds(a, b) || r.Language.Nominal && a.Kind == surface.Class && b.Kind == surface.Class && a.Name == b.Name
}

// fitsArguments compares two instances of one generic: by variance where that decides, and otherwise by opening both.
func (r *Relation) fitsArguments(from, to *surface.Type) surface.Answer {
	a, b := surface.Arguments(from), surface.Arguments(to)
	all := yes
	for i := 0; i < min(len(a), len(b)) && all != no; i++ {
		all = min(all, r.fitsArgument(to, i, a[i], b[i]))
	}
	if all == yes || to.Op != surface.Ref {
		return all
	}
	// Both are opened by one declaration, since its own changes are reported where it is declared.
	open := func(args []*surface.Type) *surface.Type {
		return surface.Bind(to.Decl.TypeParameters, args).Apply(to.Decl.Type)
	}
	switch {
	case r.size(from)+r.size(to) > maxSize:
		return maybe
	case to.Decl.Kind == surface.Alias:
		return r.Fits(open(a), open(b))
	case all == no || r.Language.Nominal:
		return all
	}
	source, target := r.Structure(open(a)), r.Flatten(open(b))
	if source == nil || target == nil {
		return maybe
	}
	return r.fitsStructure(source, target)
}

// fitsArgument says unknown where the argument alone does not decide.
func (r *Relation) fitsArgument(generic *surface.Type, i int, from, to *surface.Type) surface.Answer {
	if r.Identical(from, to) {
		return yes
	}
	if r.Language.Nominal && !r.lenient() {
		if isKind(generic, surface.Alias) {
			return maybe
		}
		if declared := r.declaredVariance(generic, i); declared != 0 {
			return r.fitsAlong(declared, from, to)
		}
	}
	u := r.usageOf(generic, i, r.solve)
	switch {
	case u.tested:
		return min(maybe, r.fitsAlong(u.plain, from, to))
	case u.unread || u.computed:
		needed := u.anywhere
		if u.unread {
			needed = surface.Both
		}
		if r.fitsAlong(needed, from, to) == yes {
			return yes
		}
		return min(maybe, r.fitsAlong(u.plain, from, to))
	case u.anywhere == 0 && r.Language.Nominal:
		// What holds the argument is private.
		return r.Fits(from, to)
	case r.Language.Nominal:
		return r.fitsAlong(u.anywhere, from, to)
	case u.firm != 0 || u.anywhere == 0:
		return r.fitsAlong(u.firm, from, to)
	}
	// Only the parameters of methods mention it.
	return max(r.Fits(from, to), r.Fits(to, from))
}

// declaredVariance is what a type parameter says of itself, or zero.
func (r *Relation) declaredVariance(generic *surface.Type, i int) (variance surface.Direction) {
	decl := generic.Decl
	if generic.Op == surface.External {
		decl = r.Language.BuiltIns[generic.Name]
	}
	if decl == nil || i >= len(decl.TypeParameters) {
		return 0
	}
	if decl.TypeParameters[i].Has(surface.Covariant) {
		variance |= surface.Out
	}
	if decl.TypeParameters[i].Has(surface.Contravariant) {
		variance |= surface.In
	}
	return variance
}

func (r *Relation) fitsAlong(variance surface.Direction, from, to *surface.Type) surface.Answer {
	switch variance {
	case surface.Out:
		return r.Fits(from, to)
	case surface.In:
		return r.Fits(to, from)
	case surface.Both:
		return r.equivalent(from, to)
	}
	return yes
}
