package surface

import (
	"maps"
	"slices"
)

// bindings gives type parameters their arguments.
type bindings map[*Symbol]*Type

// bind fills what is missing from the defaults.
func bind(parameters []*Symbol, args []*Type) bindings {
	if len(parameters) == 0 {
		return nil
	}
	b := make(bindings, len(parameters))
	for i, parameter := range parameters {
		if i < len(args) {
			b[parameter] = args[i]
		} else {
			b[parameter] = b.apply(parameter.Value)
		}
	}
	return b
}

// arguments lists a reference's arguments, with the defaults of those that it leaves out.
func arguments(t *Type) []*Type {
	if t.Decl == nil || len(t.Args) >= len(t.Decl.TypeParameters) || t.Op == Query {
		return t.Args
	}
	b := bind(t.Decl.TypeParameters, t.Args)
	args := make([]*Type, len(t.Decl.TypeParameters))
	for i, parameter := range t.Decl.TypeParameters {
		args[i] = b[parameter]
	}
	return args
}

// mapAll returns the same slice if no item changes, so that most of a type is shared.
func mapAll[T comparable](items []T, change func(T) T) (result []T, changed bool) {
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

func (b bindings) apply(t *Type) *Type {
	if t == nil || len(b) == 0 {
		return t
	}
	if replacement, bound := b[t.Decl]; bound && t.Op == Ref {
		return replacement
	}
	args, changed := mapAll(t.Args, b.apply)
	shape := b.shape(t.Shape)
	if !changed && shape == t.Shape {
		return t
	}
	return &Type{Op: t.Op, Name: t.Name, Decl: t.Decl, Args: args, Shape: shape}
}

func (b bindings) shape(s *Shape) *Shape {
	if s == nil {
		return nil
	}
	members, inMembers := mapAll(s.Members, b.symbol)
	calls, inCalls := mapAll(s.Calls, b.signature)
	constructs, inConstructs := mapAll(s.Constructs, b.signature)
	bases, inBases := mapAll(s.Bases, b.apply)
	if !inMembers && !inCalls && !inConstructs && !inBases {
		return s
	}
	return &Shape{members, calls, constructs, bases, s.Class}
}

func (b bindings) symbol(s *Symbol) *Symbol {
	value := b.apply(s.Value)
	if value == s.Value {
		return s
	}
	copied := *s
	copied.Value = value
	return &copied
}

func (b bindings) signature(s *Signature) *Signature {
	own := s.TypeParameters
	if slices.ContainsFunc(own, func(p *Symbol) bool { return b.apply(p.Type) != p.Type || b.apply(p.Value) != p.Value }) {
		b, own = b.renewed(own)
	}
	parameters, changed := mapAll(s.Parameters, b.symbol)
	receiver, result := b.apply(s.Receiver), b.apply(s.Result)
	if !changed && receiver == s.Receiver && result == s.Result {
		return s
	}
	copied := *s
	copied.TypeParameters, copied.Parameters, copied.Receiver, copied.Result = own, parameters, receiver, result
	return &copied
}

// renewed copies a signature's own type parameters, whose constraints mention what is being replaced.
func (b bindings) renewed(parameters []*Symbol) (bindings, []*Symbol) {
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
		copied.Type, copied.Value = b.apply(copied.Type), b.apply(copied.Value)
	}
	return b, copies
}

// infer binds the free parameters in a pattern to what stands in their place in a type.
func (b bindings) infer(free map[*Symbol]bool, pattern, actual *Type) {
	switch {
	case pattern == nil || actual == nil:
	case pattern.Op == Ref && free[pattern.Decl]:
		if b[pattern.Decl] == nil {
			b[pattern.Decl] = actual
		}
	case pattern.Op == Object && actual.Op == Object && pattern.Shape.isFunction() && actual.Shape.isFunction():
		b.inferCall(free, pattern.Shape.Calls[0], actual.Shape.Calls[0])
		b.infer(free, pattern.Shape.Calls[0].Result, actual.Shape.Calls[0].Result)
	case pattern.Op == Union && len(pattern.Args) == 2 && isNothing(pattern.Args[1]) && actual.Op != Union:
		b.infer(free, pattern.Args[0], actual)
	case head(pattern) == head(actual):
		for i := range min(len(pattern.Args), len(actual.Args)) {
			b.infer(free, pattern.Args[i], actual.Args[i])
		}
	}
}

func (b bindings) inferCall(free map[*Symbol]bool, pattern, actual *Signature) {
	for i := range min(len(pattern.Parameters), len(actual.Parameters)) {
		b.infer(free, pattern.Parameters[i].Value, actual.Parameters[i].Value)
	}
}

// Rebind rewrites a shape to use other type parameters, as the parts of a merged declaration must.
func Rebind(shape *Shape, from, to []*Symbol) *Shape {
	b := bindings{}
	for i := range min(len(from), len(to)) {
		if from[i] != to[i] {
			b[from[i]] = &Type{Op: Ref, Decl: to[i]}
		}
	}
	return b.shape(shape)
}
