package relate

import "pkgdiff/internal/surface"

// Walker visits every declaration that a type mentions, with the direction in which it is reached.
type Walker struct {
	Relation *Relation
	Visit    func(t *surface.Type, d surface.Direction)
	// Unsure is true during a visit that goes both ways only because the variance of a generic is not known.
	// The same type is visited first as if that generic held its argument, with Unsure false.
	Unsure bool

	// unknown counts the generics of unknown variance around the type being walked.
	unknown int
}

// Walk goes through a type, and not into the declarations that it names.
func (w *Walker) Walk(t *surface.Type, d surface.Direction) {
	if t == nil {
		return
	}
	if t.Op == surface.Ref || t.Op == surface.Query {
		w.visit(t, d)
	}
	for i, arg := range t.Args {
		switch {
		case t.Op == surface.Ref || t.Op == surface.External:
			w.argument(t, i, d)
		case t.IsNamed(surface.Operator, surface.Conditional) && i == 1:
			// A test carries no values.
		default:
			w.Walk(arg, d)
		}
	}
	if t.Shape != nil {
		w.shape(t.Shape, d)
	}
}

func (w *Walker) visit(t *surface.Type, d surface.Direction) {
	w.Visit(t, d)
	if w.unknown > 0 && d != surface.Both {
		w.Unsure = true
		w.Visit(t, surface.Both)
		w.Unsure = false
	}
}

func (w *Walker) argument(t *surface.Type, i int, d surface.Direction) {
	if variance, known := w.Relation.ArgumentVariance(t, i); known {
		w.Walk(t.Args[i], d.Through(variance))
		return
	}
	w.unknown++
	w.Walk(t.Args[i], d)
	w.unknown--
}

func (w *Walker) shape(shape *surface.Shape, d surface.Direction) {
	if shape.Class {
		d = surface.Out
	}
	for _, base := range shape.Bases {
		w.Walk(base, d)
	}
	for _, member := range shape.Members {
		w.Walk(member.Value, d.Of(member, false))
	}
	w.signatures(shape.Calls, d)
	w.signatures(shape.Constructs, d)
}

func (w *Walker) signatures(signatures []*surface.Signature, d surface.Direction) {
	for _, signature := range signatures {
		for _, parameter := range signature.Parameters {
			w.Walk(parameter.Value, d.Flipped())
		}
		w.Walk(signature.Unpacked, d.Flipped())
		w.Walk(signature.Result, d)
	}
}
