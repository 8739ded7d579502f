package surface

// direction says which way values of a type travel.
type direction uint8

const (
	// in is from the user's program to the package. Such a type may widen.
	in direction = 1 << iota
	// out is from the package to the user's program. Such a type may narrow.
	out
	both = in | out
)

func (d direction) flipped() direction { return d&in<<1 | d&out>>1 }

// through is the direction of a type argument that has a variance.
func (d direction) through(variance direction) (result direction) {
	if variance&out != 0 {
		result |= d
	}
	if variance&in != 0 {
		result |= d.flipped()
	}
	return result
}

// of is the direction of a member of an object.
func (d direction) of(member *Symbol, class bool) direction {
	switch {
	case member.Has(Input):
		return in
	case member.Has(Output) || class:
		return out
	}
	return d
}

// walker visits every declaration that a type mentions, with the direction in which it is reached.
type walker struct {
	*comparer
	visit func(t *Type, d direction)
	// bivariant leaves out the parameters of methods, as a type checker does for variance.
	bivariant bool
}

func (w *walker) walk(t *Type, d direction) {
	if t == nil {
		return
	}
	if t.Op == Ref || t.Op == Query {
		w.visit(t, d)
	}
	for i, arg := range t.Args {
		switch {
		case t.Op == Ref:
			w.walk(arg, d.through(w.variance(t.Decl, i)))
		case t.named(Operator, Conditional) && i == 1:
			// A test carries no values.
		default:
			w.walk(arg, d)
		}
	}
	if t.Shape == nil {
		return
	}
	if t.Shape.Class {
		d = out
	}
	for _, base := range t.Shape.Bases {
		w.walk(base, d)
	}
	for _, member := range t.Shape.Members {
		if member.Kind == Method && member.Value.is(Object) && w.bivariant {
			for _, call := range member.Value.Shape.Calls {
				w.walk(call.Result, d)
			}
		} else {
			w.walk(member.Value, d.of(member, false))
		}
	}
	w.signatures(t.Shape.Calls, d)
	w.signatures(t.Shape.Constructs, d)
}

func (w *walker) signatures(signatures []*Signature, d direction) {
	for _, signature := range signatures {
		for _, parameter := range signature.Parameters {
			w.walk(parameter.Value, d.flipped())
		}
		w.walk(signature.Result, d)
	}
}

// variance is out if a declaration grows with a type argument, in if it shrinks, and both if it does neither.
func (c *comparer) variance(decl *Symbol, index int) direction {
	if index >= len(decl.TypeParameters) || c.chain > maxChain {
		return out
	}
	parameter := decl.TypeParameters[index]
	if found, known := c.variances[parameter]; known {
		return found
	}
	c.variances[parameter] = out
	c.chain++
	defer func() { c.chain-- }()
	var found direction
	w := walker{comparer: c, bivariant: true, visit: func(t *Type, d direction) {
		if t.Decl == parameter {
			found |= d
		}
	}}
	if w.walk(decl.Type, out); found == 0 {
		w.bivariant = false
		w.walk(decl.Type, out)
	}
	if found != 0 {
		c.variances[parameter] = found
	}
	return c.variances[parameter]
}

// traceDirections follows every signature of the old release, since programs were written against that one.
func (c *comparer) traceDirections(matches []match) {
	type step struct {
		t *Type
		d direction
	}
	var pending []step
	queried := map[*Symbol]direction{}
	w := walker{comparer: c, visit: func(t *Type, d direction) {
		seen, next := c.directions, t.Decl.Type
		if t.Op == Query {
			seen, next = queried, t.Decl.Value
		}
		if fresh := d &^ seen[t.Decl]; fresh != 0 {
			seen[t.Decl] |= d
			pending = append(pending, step{next, fresh})
		}
	}}
	for _, m := range matches {
		if w.walk(m.old.Value, out); m.old.Type.is(Object) && m.old.Type.Shape.Class {
			w.walk(&Type{Op: Ref, Decl: m.old}, out)
		}
		for len(pending) > 0 {
			last := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			w.walk(last.t, last.d)
		}
	}
}

// directionOf treats a type that no signature reaches as going both ways.
func (c *comparer) directionOf(decl *Symbol) direction {
	if d := c.directions[decl]; d != 0 {
		return d
	}
	return both
}
