package surface

import "maps"

// An operator on a bare type parameter applies to each member of a union that is given for it. To keep
// that through substitution, a Conditional then binds a variable of its own in Decl, which stands for
// one member of its first argument at a time.

// distributed applies bindings to an operator that distributes over what they give it. It returns nil for any other type.
func (b Bindings) distributed(t *Type) *Type {
	var subject *Type
	switch {
	case t.IsNamed(Operator, Conditional) && t.Decl == nil:
		subject = t.Args[0]
	case t.IsNamed(Operator, Mapped) && t.Args[0].IsNamed(Operator, KeyOf):
		subject = t.Args[0].Args[0]
	}
	if !subject.Is(Ref) || !mayBeUnion(b[subject.Decl], t.Name == Conditional) {
		return nil
	}
	variable := *subject.Decl
	inner := maps.Clone(b)
	inner[subject.Decl] = &Type{Op: Ref, Decl: &variable}
	each := inner.Apply(t)
	args := []*Type{b[subject.Decl], Named(Unknown, "unknown"), each, UnionOf()}
	if t.Name == Conditional {
		args = append(args[:1], each.Args[1:]...)
	}
	return &Type{Op: Operator, Name: Conditional, Decl: &variable, Args: args}
}

// mayBeUnion looks only at how a type is written. A test also splits a primitive, such as a boolean, and a function on types.
func mayBeUnion(t *Type, tested bool) bool {
	switch {
	case t == nil:
		return false
	case t.Op == Ref:
		return t.Decl.Kind == Alias || t.Decl.Kind == Enum
	case t.Op == Union || t.Op == Never || t.IsNamed(Operator, Index):
		return true
	}
	return tested && t.Op != Object && t.Op != Tuple && t.Op != Literal
}

// Undistributed writes a Conditional with its whole first argument in the place of its own variable.
func Undistributed(t *Type) *Type {
	if t.Decl == nil {
		return t
	}
	args, _ := MapAll(t.Args, Bindings{t.Decl: t.Args[0]}.Apply)
	return &Type{Op: Operator, Name: Conditional, Args: args}
}
