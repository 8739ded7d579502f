package relate

import "pkgdiff/internal/surface"

// Walker visits every declaration that a type mentions, with the direction in which it is reached.
type Walker struct {
	Relation *Relation
	Visit    func(t *surface.Type, d surface.Direction)
	// bivariant leaves out the parameters of methods, as a type checker does for variance.
	bivariant bool
}

// Walk goes through a type, and not into the declarations that it names.
func (w *Walker) Walk(t *surface.Type, d surface.Direction) {
	if t == nil {
		return
	}
	if t.Op == surface.Ref || t.Op == surface.Query {
		w.Visit(t, d)
	}
	for i, arg := range t.Args {
		switch {
		case t.Op == surface.Ref:
			w.Walk(arg, d.Through(w.Relation.Variance(t.Decl, i)))
		case t.IsNamed(surface.Operator, surface.Conditional) && i == 1:
			// A test carries no values.
		default:
			w.Walk(arg, d)
		}
	}
	if t.Shape == nil {
		return
	}
	if t.Shape.Class {
		d = surface.Out
	}
	for _, base := range t.Shape.Bases {
		w.Walk(base, d)
	}
	for _, member := range t.Shape.Members {
		if member.Kind == surface.Method && member.Value.Is(surface.Object) && w.bivariant {
			for _, call := range member.Value.Shape.Calls {
				w.Walk(call.Result, d)
			}
		} else {
			w.Walk(member.Value, d.Of(member, false))
		}
	}
	w.signatures(t.Shape.Calls, d)
	w.signatures(t.Shape.Constructs, d)
}

func (w *Walker) signatures(signatures []*surface.Signature, d surface.Direction) {
	for _, signature := range signatures {
		for _, parameter := range signature.Parameters {
			w.Walk(parameter.Value, d.Flipped())
		}
		w.Walk(signature.Result, d)
	}
}

// Variance is Out if a declaration grows with a type argument, In if it shrinks, and Both if it does neither.
func (r *Relation) Variance(decl *surface.Symbol, index int) surface.Direction {
	if index >= len(decl.TypeParameters) || r.chain > maxChain {
		return surface.Out
	}
	parameter := decl.TypeParameters[index]
	if found, known := r.variances[parameter]; known {
		return found
	}
	r.variances[parameter] = surface.Out
	r.chain++
	defer func() { r.chain-- }()
	var found surface.Direction
	w := Walker{Relation: r, bivariant: true, Visit: func(t *surface.Type, d surface.Direction) {
		if t.Decl == parameter {
			found |= d
		}
	}}
	w.Walk(decl.Type, surface.Out)
	if found == 0 {
		w.bivariant = false
		w.Walk(decl.Type, surface.Out)
	}
	if found != 0 {
		r.variances[parameter] = found
	}
	return r.variances[parameter]
}
