package surface

import "strings"

// Op is the form of a type.
type Op uint8

// The forms.
const (
	// Untyped is a missing annotation, which promises nothing.
	Untyped Op = iota
	Any
	Unknown
	// Void is a result that callers do not use.
	Void
	Never
	Primitive
	// Literal has its text in Name, and its primitive as its one argument.
	Literal
	// External is declared outside the package.
	External
	// Ref means Decl as a type, and Query means the type of Decl's value.
	Ref
	Query
	Union
	Intersection
	Tuple
	Object
	// Operator computes a type. Name says how, and Decl is the variable that it binds, if any.
	Operator
)

// The operators that the comparer can evaluate.
const (
	KeyOf       = "keyof"
	Index       = "index"
	Conditional = "conditional"
	// Mapped has the arguments keys, value and modifiers, and then the renaming if there is one.
	Mapped = "mapped"
	Infer  = "infer"
	// This is the type of the receiver, which is at least its argument.
	This = "this"
	// InstanceOf is what constructing its argument gives.
	InstanceOf = "instance of"
	Template   = "template"
	Predicate  = "is"
	// OptionalItem and RestItems wrap the items of a tuple.
	OptionalItem = "?"
	RestItems    = "..."
)

// PlainItem is the built-in type around an item of a list or a map that takes only a plain value.
const PlainItem = "plain"

// Type is a type expression. nil counts as Untyped.
type Type struct {
	Op    Op
	Name  string
	Decl  *Symbol
	Args  []*Type
	Shape *Shape
}

// Shape is the structure of an object. An index signature is a member named like "[string]".
type Shape struct {
	Members           []*Symbol
	Calls, Constructs []*Signature
	Bases             []*Type
	// Class marks what only the package's own code makes, so that it is never an input.
	Class bool
	// Outline, if set, stands for all but the bases. Only the type and the value of a declaration have one.
	Outline *Outline
}

// Signature is one way to call something.
type Signature struct {
	Place
	TypeParameters []*Symbol
	Parameters     []*Symbol
	// Receiver is what the function must be called on, if it says.
	Receiver, Result *Type
	// Unpacked is the type whose keys were spelled out as parameters, if there is one.
	Unpacked *Type
	Async    bool
	// Exact is true where an implementation must take every argument, and Loose where nothing is said of them.
	Exact, Loose bool
	// Flags may hold Protected, Deprecated, Internal and FrameworkCalled.
	Flags Flags
}

// Named makes a type that is just a name and its arguments.
func Named(op Op, name string, args ...*Type) *Type { return &Type{Op: op, Name: name, Args: args} }

// LiteralOf makes a literal of a primitive.
func LiteralOf(primitive, text string) *Type {
	return Named(Literal, text, Named(Primitive, primitive))
}

// Callable makes the type of a function.
func Callable(signatures ...*Signature) *Type {
	return &Type{Op: Object, Shape: &Shape{Calls: signatures}}
}

// UnionOf makes a union, or returns its only member.
func UnionOf(members ...*Type) *Type {
	switch len(members) {
	case 0:
		return Named(Never, "never")
	case 1:
		return members[0]
	}
	return &Type{Op: Union, Args: members}
}

// Is reports whether a type has a form. It may be called on nil.
func (t *Type) Is(op Op) bool {
	if t == nil {
		return op == Untyped
	}
	return t.Op == op
}

// IsNamed reports whether a type has a form and a name. It may be called on nil.
func (t *Type) IsNamed(op Op, name string) bool { return t != nil && t.Op == op && t.Name == name }

// IsFunction reports whether a shape is one call signature and nothing else.
func (s *Shape) IsFunction() bool {
	return len(s.Calls) == 1 && len(s.Members)+len(s.Constructs)+len(s.Bases) == 0
}

// MaxList is the most parameters, overloads or bases that are matched with each other.
const MaxList = 2_000

// TooLong reports whether a signature is past MaxList.
func (s *Signature) TooLong() bool { return len(s.Parameters)+len(s.TypeParameters) > MaxList }

// Positional is the parameter that takes the argument at a position, or nil.
func Positional(s *Signature, position int) *Symbol {
	for i, parameter := range s.Parameters {
		if parameter.Has(ByPosition) && (i == position || parameter.Has(Rest)) {
			return parameter
		}
	}
	return nil
}

// Keyword is the parameter that takes the argument of a name, or nil.
func Keyword(s *Signature, name string) *Symbol {
	for _, p := range s.Parameters {
		if p.Has(ByName) && (p.Name == name || p.Has(Rest)) {
			return p
		}
	}
	return nil
}

// IndexKey gives the key type of an index signature, and reports whether the member is one.
func IndexKey(member *Symbol) (string, bool) {
	key := strings.Trim(member.Name, "[]")
	return key, key != member.Name && (key == "string" || key == "number" || key == "symbol")
}

// Head is a cheap key that is equal for types of one form, and tells most members of a union apart.
func Head(t *Type) string {
	switch {
	case t == nil:
		return ""
	case t.Op == Object:
		for _, member := range t.Shape.Members {
			if member.Value.Is(Literal) {
				return "{" + member.Name + member.Value.Name
			}
		}
		if len(t.Shape.Calls) > 0 {
			return "("
		}
		return "{"
	case t.Decl != nil && t.Op != Operator:
		return t.Decl.Name
	case t.Name == "":
		return string(rune(t.Op))
	}
	return t.Name
}
