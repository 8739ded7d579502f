package surface

import "slices"

// Language holds one language's own answers, so that the packages which compare name none.
type Language struct {
	// Supertypes lists each built-in type with those that it may stand in for.
	Supertypes map[string][]string
	// Variances lists the functions on types, and the built-in types that do not grow with every argument.
	Variances map[string][]Direction
	// BuiltIns declares their type parameters, bases and members. An Interface is fitted by
	// members alone, and one that is Open has more members than it lists.
	BuiltIns map[string]*Symbol
	// Inherited lists the members that a class gets from a built-in base. The key "" is for every class.
	Inherited map[string][]string
	// Nothing lists the primitives that stand for no value.
	Nothing []string
	// Absent is the primitive that an optional member holds when it is left out, if there is one.
	Absent string
	// Void is the primitive that a function with no result really returns.
	Void string
	// Text is the primitive of strings.
	Text string
	// Boolean is the primitive that means the union of true and false, if there is one.
	Boolean string
	// AnyObject is the primitive that all objects fit. AnyValue and AnyFunction are the
	// built-in types that all values but Nothing, and all functions, fit.
	AnyObject, AnyValue, AnyFunction string
	// TupleLists gives, for each name of a tuple, the built-in list that it is a case of.
	TupleLists map[string]string
	// Evaluate, if set, computes an operator or a built-in function on types. It returns nil when it cannot.
	Evaluate func(Relation, *Type) *Type
	// Relate, if set, applies the language's own rules to two types that are neither aliases nor unions.
	Relate func(r Relation, from, to *Type) (answer Answer, decided bool)
	// Bound, if set, gives a type that holds every value of one that Evaluate cannot compute, or nil.
	// It is tight if the two fit the same types.
	Bound func(Relation, *Type) (bound *Type, tight bool)
	// Cases, if set, lists the types that one is the union of, though it is not written so.
	Cases func(*Type) []*Type
	// Covers, if set, reports whether an index signature applies to a member.
	Covers func(r Relation, index, member *Symbol) bool
	// Length, if set, gives the member that counts the items of a tuple.
	Length func(shortest, longest int) *Symbol
	// Deferred, if set, gives what calling an Async signature with some result returns.
	Deferred func(result *Type) *Type
	// Record is the built-in type that an object of Key members is a case of.
	Record *Type
	// Opaque, if set, reports whether a built-in generic type neither grows nor shrinks with its arguments.
	Opaque func(*Type) bool

	// Selectors says what some built-in functions on types take of their first argument.
	Selectors map[string]Selector
	// Collection is the built-in type that every list extends.
	Collection string
	// Error is the built-in type that every error extends.
	Error string
	// FixedRoles is true where code is generated for each direction, so that a type which travels both ways counts in full in both.
	FixedRoles bool

	// Nominal is true where a class fits only its own bases, whatever its members.
	Nominal bool
	// SpansPackages is true where types come from a whole program, so a base that was not read may descend from any class.
	SpansPackages bool
	// ChecksArguments is true where a function must take every argument, and a result is never ignored.
	ChecksArguments bool
	// ChecksWrites is true where a member that can be assigned to must keep its exact type.
	ChecksWrites bool
	// CallMethod is the method that makes an instance callable, if there is one.
	CallMethod string
	// ExplicitTypeArguments is true where a call may give them.
	ExplicitTypeArguments bool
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
	// Annotations is true where types are written as values: Literal[1], tuple[A, B], Callable[[A], B], class A(B).
	Annotations bool
}

// Selector says what a function on types takes of an object.
type Selector uint8

// The selectors.
const (
	KeepsWhole Selector = iota + 1
	MakesOptional
	DropsMembers
	// TakesMembers has the members' names as its second argument.
	TakesMembers
)

// Extends follows the hierarchy of built-in types.
func (l *Language) Extends(name, ancestor string) bool {
	return name == ancestor || slices.ContainsFunc(l.Supertypes[name], func(parent string) bool { return l.Extends(parent, ancestor) })
}

// IsUnofficial asks Unofficial, if the language has such a spelling.
func (l *Language) IsUnofficial(name string, ofClass bool) bool {
	return l.Unofficial != nil && l.Unofficial(name, ofClass)
}

// IsNothing reports whether a type stands for no value.
func (l *Language) IsNothing(t *Type) bool {
	return t.Is(Primitive) && slices.Contains(l.Nothing, t.Name)
}

// Relation is what a language may ask while it evaluates a type. Package relate answers.
type Relation interface {
	// Unfold opens an alias, a query or an operator by one step, and Resolve as far as it goes.
	Unfold(*Type) *Type
	Resolve(*Type) *Type
	// Alternatives lists the members of a union, opening the aliases that open allows.
	Alternatives(t *Type, open func(*Type) bool) []*Type
	// Without drops the primitives of some names from a union, and says whether there were any.
	Without(t *Type, names ...string) (*Type, bool)
	// Flatten gives an object's members with those that it inherits, or nil for a type that is no object.
	Flatten(*Type) *Flat
	// Fits says whether every value of one type is also a value of another.
	Fits(from, to *Type) Answer
	// Identical reports whether two types are written alike.
	Identical(a, b *Type) bool
	// Variants opens a type into the members of its union, with intersections of unions multiplied out.
	Variants(*Type) []*Type
	// As views a type as the built-in type of some name that it descends from, or returns nil.
	As(t *Type, name string) *Type
	// Structure is Flatten with the members that the language gives, so it also takes primitives and built-in types.
	Structure(*Type) *Flat
	// Infer binds the variables of a pattern so that a type may fit it, and says whether each could be followed.
	Infer(variables []*Symbol, pattern, actual *Type) (b Bindings, complete bool)
	// Parameters makes a tuple of a signature's parameters, from some position on.
	Parameters(s *Signature, first int) *Type
	// Returned is the value that a signature returns, without what that says of an argument.
	Returned(*Signature) *Type
	// BuiltIn reports whether the language describes an external type.
	BuiltIn(*Type) bool
	// Count charges some steps of work.
	Count(steps int)
	// Exhausted reports whether the work allowed is used up.
	Exhausted() bool
}

// OpenAll lets Alternatives open every alias.
func OpenAll(*Type) bool { return true }

// Answer is no, unknown or yes. It is ordered, so that min is "and" and max is "or".
type Answer uint8

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// AnswerOf turns a certainty into an answer.
func AnswerOf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// Flat is an object's structure with all that it inherits.
type Flat struct {
	Members           []*Symbol
	ByName            map[string]*Symbol
	Inherited         map[string]bool
	Calls, Constructs []*Signature
	// Ancestors are the declared bases at any depth, and Opaque the bases whose members cannot be seen.
	Ancestors, Opaque []*Type
	Class             bool
}

// Declare adds a built-in type.
func (l *Language) Declare(decl *Symbol) {
	var bases []string
	for _, base := range decl.Type.Shape.Bases {
		bases = append(bases, base.Name)
	}
	l.BuiltIns[decl.Name], l.Supertypes[decl.Name] = decl, bases
}
