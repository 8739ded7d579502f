package surface

import (
	"cmp"
	"maps"
	"slices"
)

// Bindings gives type parameters their arguments.
type Bindings map[*Symbol]*Type

// Bind fills what is missing from the defaults.
func Bind(parameters []*Symbol, args []*Type) Bindings {
	if len(parameters) == 0 {
		return nil
	}
	b := make(Bindings, len(parameters))
	for i, parameter := range parameters {
		if i < len(args) {
			b[parameter] = args[i]
		} else {
			b[parameter] = b.Apply(parameter.Value)
		}
	}
	return b
}

// Arguments lists a reference's arguments, with the defaults of those that it leaves out.
func Arguments(t *Type) []*Type {
	if t.Decl == nil || len(t.Args) >= len(t.Decl.TypeParameters) || t.Op == Query {
		return t.Args
	}
	b := Bind(t.Decl.TypeParameters, t.Args)
	args := make([]*Type, len(t.Decl.TypeParameters))
	for i, parameter := range t.Decl.TypeParameters {
		args[i] = b[parameter]
	}
	return args
}

// MapAll returns the same slice if no item changes, so that most of a type is shared.
func MapAll[T comparable](items []T, change func(T) T) (result []T, changed bool) {
	result = items
	for i, item := range items {
		if replaced := change(item); replaced != item {
			if !changed {
				result, changed = append([]T(nil), items...), true
			}
			result[i] = replaced
		}
	}
	return result, changed
}

// Apply replaces the bound parameters in a type, and shares what does not change.
func (b Bindings) Apply(t *Type) *Type {
	if t == nil || len(b) == 0 {
		return t
	}
	if replacement, bound := b[t.Decl]; bound && (t.Op == Ref || t.Name == Infer) {
		return replacement
	}
	if each := b.distributed(t); each != nil {
		return each
	}
	args, changed := MapAll(t.Args, b.Apply)
	shape := b.shape(t.Shape)
	if !changed && shape == t.Shape {
		return t
	}
	return &Type{Op: t.Op, Name: t.Name, Decl: t.Decl, Args: args, Shape: shape}
}

func (b Bindings) shape(s *Shape) *Shape {
	if s == nil {
		return nil
	}
	members, inMembers := MapAll(s.Members, b.symbol)
	calls, inCalls := MapAll(s.Calls, b.Signature)
	constructs, inConstructs := MapAll(s.Constructs, b.Signature)
	bases, inBases := MapAll(s.Bases, b.Apply)
	if !inMembers && !inCalls && !inConstructs && !inBases {
		return s
	}
	return &Shape{Members: members, Calls: calls, Constructs: constructs, Bases: bases, Class: s.Class}
}

func (b Bindings) symbol(s *Symbol) *Symbol {
	value, accepts := b.Apply(s.Value), b.Apply(s.Accepts)
	if value == s.Value && accepts == s.Accepts {
		return s
	}
	copied := *s
	copied.Value, copied.Accepts = value, accepts
	return &copied
}

// Signature replaces the bound parameters in a signature.
func (b Bindings) Signature(s *Signature) *Signature {
	own := s.TypeParameters
	if slices.ContainsFunc(own, func(p *Symbol) bool { return b.Apply(p.Type) != p.Type || b.Apply(p.Value) != p.Value }) {
		b, own = b.renewed(own)
	}
	parameters, changed := MapAll(s.Parameters, b.symbol)
	receiver, result := b.Apply(s.Receiver), b.Apply(s.Result)
	if !changed && receiver == s.Receiver && result == s.Result {
		return s
	}
	copied := *s
	copied.TypeParameters, copied.Parameters, copied.Receiver, copied.Result = own, parameters, receiver, result
	return &copied
}

// renewed copies a signature's own type parameters, whose constraints mention what is being replaced.
func (b Bindings) renewed(parameters []*Symbol) (Bindings, []*Symbol) {
	b = maps.Clone(b)
	copies := make([]*Symbol, len(parameters))
	for i, parameter := range parameters {
		copied := *parameter
		copies[i] = &copied
		if _, replaced := b[parameter]; !replaced {
			b[parameter] = &Type{Op: Ref, Decl: &copied}
		}
	}
	for _, copied := range copies {
		copied.Type, copied.Value = b.Apply(copied.Type), b.Apply(copied.Value)
	}
	return b, copies
}

// Erased replaces the type parameters of a signature with their constraints.
func Erased(s *Signature) *Signature {
	b := Bindings{}
	for _, parameter := range s.TypeParameters {
		b[parameter] = cmp.Or(b.Apply(parameter.Type), Named(Unknown, "unknown"))
	}
	plain := *s
	plain.TypeParameters = nil
	return b.Signature(&plain)
}
