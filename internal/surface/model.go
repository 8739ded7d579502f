// Package surface is the model of a public API, and the one comparer of two such models.
// Its subfolders extract each language into it.
//
// Matching (which old thing is which new thing) is in modules.go, correspond.go and rename.go.
// Judging (is that change safe) is in the judge files, which ask identical.go and assignable.go.
package surface

import "pkgdiff/internal/report"

// Surface is all that a user can import from one release.
type Surface struct {
	Language *Language
	Version  string
	Modules  []*Module
	// Problems are the files that could not be read or inspected.
	Problems []report.Finding
	// Ceiling caps the findings about types, where no checker would see them. Empty means no cap.
	Ceiling report.Level
	// Runs, if set, reports whether a deep module's code is there, with or without declarations.
	Runs func(module string) bool
}

// Language is what the comparer must know of a language's own types and spelling.
type Language struct {
	// Supertypes lists each built-in type with those that it may stand in for.
	Supertypes map[string][]string
	// Inherited lists the members that a class gets from a built-in base. The key "" is for every class.
	Inherited map[string][]string
	// Nominal is true where a class fits only its own bases, whatever its members.
	Nominal bool
	// ExplicitTypeArguments is true where a call may give them.
	ExplicitTypeArguments bool
	// TypeFunctions is true where Partial, Pick and the like compute a type.
	TypeFunctions bool
	// Root is the name under which a module's own value can be imported, if there is one.
	Root string
	// CatchAll is the method that answers for any missing member, if there is one.
	CatchAll string
	// Unofficial, if set, reports whether a member's spelling says that it is the package's own, though nothing hides it.
	Unofficial func(name string, ofClass bool) bool
	// Brackets enclose type arguments, and Arrow comes before a result.
	Brackets, Arrow string
	// Stars is true where further arguments are taken as *args, and not as ...args.
	Stars bool
}

// Module is one thing that a user can import.
type Module struct {
	Name string
	// Variant tells apart modules of one name, such as those for import and for require.
	Variant string
	Root    *Symbol
	// Untyped gives the names alone, from the code itself. It is set if Root comes from declarations.
	Untyped func() *Symbol
	// Deep marks a module that can be imported and is not advertised.
	Deep bool
	// Synchronous marks a module that require can load.
	Synchronous bool
	// Loads marks a module whose code is in the package, and not only its declarations.
	Loads bool
	// Main marks a module whose names need no prefix.
	Main bool
}

// Place is a position in a release's files.
type Place struct {
	File         string
	Line, Offset int32
}

// Kind says what sort of thing a symbol is, in the word that a message uses.
type Kind string

// The kinds that the comparer treats specially. An extractor may use any other word too.
const (
	Namespace     Kind = "namespace"
	Class         Kind = "class"
	Interface     Kind = "interface"
	Alias         Kind = "type"
	Enum          Kind = "enum"
	EnumMember    Kind = "enum member"
	Function      Kind = "function"
	Variable      Kind = "variable"
	Method        Kind = "method"
	Property      Kind = "property"
	Parameter     Kind = "parameter"
	TypeParameter Kind = "type parameter"
	// Bare is a name that code exports with no declaration, so it may be used in any way.
	Bare Kind = "export"
	// Foreign is a name whose declaration cannot be seen. Its Default says where it comes from.
	Foreign Kind = "name"
)

// Flags are a symbol's modifiers.
type Flags uint32

// The flags.
const (
	Optional Flags = 1 << iota
	Readonly
	Protected
	Abstract
	Final
	// Static marks a member that is also reached through its class.
	Static
	Deprecated
	// Overrides marks a method that a base outside the package has too.
	Overrides
	// ByPosition and ByName say how an argument can be passed. With Rest, it takes any number.
	ByPosition
	ByName
	Rest
	// Input and Output fix a member's direction, whatever its owner's.
	Input
	Output
	Secret
	Replaces
	Plain
	// Incidental marks a member that exists without being promised.
	Incidental
	// Decorated marks a member that may be of another kind than it looks.
	Decorated
	// Open marks a module that may have names that cannot be seen.
	Open
)

// Symbol is a declaration, a member or a parameter. One name can mean a value, a type and a namespace at once.
type Symbol struct {
	Name  string
	Kind  Kind
	Flags Flags
	Place
	TypeParameters []*Symbol
	// Value is the type of the value, and Type is what the name means as a type.
	// A type parameter has its constraint in Type and its default in Value.
	Value, Type *Type
	Exports     []Export
	// Default is the text of a default or of a constant.
	Default string
	// Aliases are former names that the symbol still answers to.
	Aliases []string
}

// Has reports whether any of the flags is set.
func (s *Symbol) Has(flags Flags) bool { return s.Flags&flags != 0 }

// Visibility says how public a name is.
type Visibility uint8

// The visibilities. A Hidden name is no part of the surface, but a program that imports it still works.
const (
	Public Visibility = iota
	Unlisted
	Hidden
)

// Export is a name in a module or a namespace.
type Export struct {
	Name       string
	Symbol     *Symbol
	Visibility Visibility
	// TypeOnly marks a name that cannot be used as a value.
	TypeOnly bool
	// Listed marks a name that is public because a list says so, and not by default.
	Listed bool
}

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
}

// Signature is one way to call something.
type Signature struct {
	Place
	TypeParameters []*Symbol
	Parameters     []*Symbol
	// Receiver is what the function must be called on, if it says.
	Receiver, Result *Type
	Async            bool
	// Exact is true where an implementation must take every argument, and Loose where nothing is said of them.
	Exact, Loose bool
	// Flags may hold Protected and Deprecated.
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

func (t *Type) is(op Op) bool {
	if t == nil {
		return op == Untyped
	}
	return t.Op == op
}

func (t *Type) named(op Op, name string) bool { return t != nil && t.Op == op && t.Name == name }

// Empty reports whether the surface has nothing to compare.
func (s *Surface) Empty() bool {
	for _, module := range s.Modules {
		if module.Root.Value != nil || module.Root.Type != nil {
			return false
		}
		for _, export := range module.Root.Exports {
			if export.Visibility != Hidden {
				return false
			}
		}
	}
	return true
}
