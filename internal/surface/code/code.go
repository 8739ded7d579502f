// Package code is the model of a user's own program, as plain data that knows no language.
// A language reads the program once for each side of an upgrade, with its names bound to that side's declarations.
package code

import (
	"strconv"
	"strings"

	"pkgdiff/internal/surface"
)

// Program is a user's code, bound to one set of installed packages.
type Program struct {
	Language *surface.Language
	Dialect  Dialect
	Files    []*File
	// Folder starts the path of every file of an installed package. The package's name follows it.
	Folder string
	// Unread says why a package that the code imports could not be read, by its name.
	Unread map[string]error
	// Needs gives, for each package that was read, the others that its declarations asked for.
	// If it is nil, any package may lead to any other.
	Needs map[string][]string
	// Undeclared gives the first import of each module, and of each name in it, that a checker has no types for.
	// Missing gives the first use of each External type that is not there, by its name.
	Undeclared map[*surface.Symbol]surface.Place
	Missing    map[string]surface.Place
}

// Dialect holds what a language says of expressions, where surface.Language speaks of types.
type Dialect struct {
	// Methods declares the members of built-in types more fully than the language's outlines do.
	Methods map[string]*surface.Symbol
	// Awaited, Item and AsyncItem are the built-in types whose first argument await, for and for await give.
	Awaited, Item, AsyncItem string
	// Promised wraps what an async function returns, where the language does not leave that to its signature.
	Promised string
	// List is the built-in type of a list that is written out, and Number the primitive that arithmetic takes.
	List, Number string
	// Attributes is the member in which a class says what its elements take.
	Attributes string
	// Supplied lists the attributes of an element that no component receives.
	Supplied []string
	// Described names the package that a package of declarations is for. It gives any other name as it is.
	Described func(name string) string
	// ClassOf is the built-in type of a class that is a value, in a language where calling a class constructs it.
	ClassOf string
	// Dictionary is the built-in type of an object that is written out, in a language where its keys are no members.
	Dictionary string
	// GetItem, SetItem and AwaitMethod are the methods that an index and an await call, in a language that has such.
	GetItem, SetItem, AwaitMethod string
	// Keywords gives the keyword that calls a method which the code does not name.
	Keywords map[string]string
	// Mirror names the method that an operator tries on its right operand, given that for its left.
	Mirror func(method string) string
	// IsStandard, if set, reports whether a dotted name of a type is the platform's own.
	IsStandard func(name string) bool
	// RefusesAtCall is true where an argument that has no parameter is a fault of the call's first line.
	RefusesAtCall bool
}

// PackageOf names the installed package that holds a file, or gives "" for any other file.
func (p *Program) PackageOf(file string) string {
	rest, isInstalled := strings.CutPrefix(file, p.Folder)
	if !isInstalled {
		return ""
	}
	name, rest, _ := strings.Cut(rest, "/")
	if strings.HasPrefix(name, "@") {
		inScope, _, _ := strings.Cut(rest, "/")
		return name + "/" + inScope
	}
	return name
}

// Installed is the path that a program knows a file by, given the path that its package's own comparison shows.
func (p *Program) Installed(name, file string) string {
	if strings.HasPrefix(file, p.Folder) {
		return file
	}
	return p.Folder + name + "/" + file
}

// File is one file of the user's.
type File struct {
	Path string
	// Outside marks a file beyond the named folders, which is read only for what it gives the others.
	Outside bool
	// Ambient marks a file whose declarations the others see without importing it.
	Ambient bool
	// Computes marks a file that has a ComputedImport.
	Computes bool
	// Settings names the file that says how it is checked, if there is one.
	Settings string
	// NeedsTypes marks a file whose checker refuses a parameter of no known type.
	NeedsTypes bool
	// IsChecked marks a file that a compiler holds to its types, also where the program would run.
	IsChecked bool
	// IgnoresNothing marks a file whose checker lets any value be missing.
	IgnoresNothing bool
	Body           []*Node
	// Inferred lists the declarations and functions whose type is a placeholder.
	Inferred []*Node
	// Imports are the user's other files that it imports.
	Imports []*File
	// Packages names the installed packages that it imports or takes a global name from.
	Packages []string
	// Fault says what could not be parsed, and FaultLine where.
	Fault     string
	FaultLine int32
}

// Kind is the form of a node.
type Kind uint8

// The forms of expressions. Each comment says what the node's Parts are, where it has any that matter.
const (
	// Opaque is a value that cannot be followed, or a run of statements. Its parts are evaluated.
	Opaque Kind = iota
	// Typed is a value of Type, such as a literal or a comparison.
	Typed
	// Name means Symbol. One that is imported has its Module, and one that is not there has Missing.
	Name
	// Import loads Module, and means its root, Symbol.
	Import
	// ComputedImport loads any module whose name starts with Module.
	ComputedImport
	// Member is the member Name of an object. Index has an object and a key, and with SetItem the value that is stored.
	Member
	Index
	// Call has a callee, and then its arguments. An argument that is a Field is passed by name.
	Call
	// Object has Fields and Spreads, and List has items and Spreads. A List of another built-in type has that as its Name.
	Object
	List
	// Field gives its one part the key Name. With no name the key is computed.
	Field
	Spread
	// Function has Signature. Its parts are a Declare for each parameter, and then the body.
	Function
	Await
	// Item is one item of a collection that is looped over.
	Item
	// Cast says that a value is of Type, and Conform asks that it be.
	Cast
	Conform
	// Present says that a value is there. Fallback has a value and its stand-in.
	Present
	Fallback
	// Branch has a test, what follows if it holds, and perhaps what follows if not.
	Branch
	// Both and Not are tests on tests. Equal has two values, and Instance a value and a class.
	Both
	Not
	Equal
	Instance
	// Test is any other question about its parts, which tells the program what they are.
	Test
	// Arithmetic takes numbers, and Sum takes numbers or text.
	Arithmetic
	Sum
	// Operation calls the method Name of its first part, or else its mirror in the second.
	Operation
	// Remainder is its first part, an object, without the Members that follow. Those are not evaluated.
	Remainder
	// Tag is the function that makes an element of the page's own. It takes the member Name of its part.
	Tag
	// Escape hands its part to code that cannot be seen.
	Escape
	// Mention writes Name where it may be a member or a key, as markup does.
	Mention
)

// The forms of statements.
const (
	// Declare gives a variable, a parameter or a property its first value, if it has one. Type is its annotation or a placeholder.
	Declare Kind = iota + Mention + 1
	// Assign has a target and a value.
	Assign
	Return
	// Class declares Symbol. Its parts are the Promises that it makes, and the code within it.
	Class
	// Promise says that the class around it extends or implements Type.
	Promise
	// Base says that an interface extends Type.
	Base
	// TypeName writes the name of Type.
	TypeName
)

// Flags refine a node's form.
type Flags uint32

// The flags.
const (
	// Missing marks a name or a module that is certainly not there.
	Missing Flags = 1 << iota
	// Guarded marks a member, an index or a call that is skipped where there is no value.
	Guarded
	// New marks a call of a constructor, and Element one that markup makes.
	New
	Element
	// Async marks a function or a loop, and Generator a function.
	Async
	Generator
	// Variable marks a declaration that may be assigned again.
	Variable
	// Extends marks the promise of a base class.
	Extends
	// Synchronous marks an import that cannot wait for its module.
	Synchronous
	// Unheld marks an import whose module is not itself taken as a value.
	Unheld
	// Undeclared marks an import that a checker has no types for.
	Undeclared
	// Standard marks a name that the platform gives.
	Standard
	// Tolerated marks a use of something that the program is prepared to find missing.
	Tolerated
	// Doubted marks code that runs only with some versions of a package.
	Doubted
	// Decorates marks a call whose result takes the place of its one argument, and Discarded one whose result is dropped.
	Decorates
	Discarded
	// Unpacks marks an index that takes one item of a value which is shared out. A third part says among how many.
	Unpacks
	// Partial marks a call that fixes some arguments, and leaves the rest for later.
	Partial
	// Unresolved marks an Undeclared import whose types are there, but not where the checker's settings look.
	Unresolved
	// Concise marks a function whose body is one expression.
	Concise
	// Nameless marks an import that takes nothing from its module.
	Nameless
	// Fixed marks a literal, an object or a list whose type stays as it is written.
	Fixed
	// Content marks the list of what an element holds between its tags.
	Content
)

// Node is an expression or a statement.
type Node struct {
	Kind  Kind
	Flags Flags
	// Line and Offset place it in its file. With its kind, the offset knows a node on both sides of an upgrade.
	Line, Offset int32
	Name, Module string
	Parts        []*Node
	Symbol       *surface.Symbol
	// Via is the import by which a package has the symbol of a name, if it takes that from elsewhere.
	Via       *surface.Symbol
	Type      *surface.Type
	Signature *surface.Signature
}

// Has reports whether any of the flags is set.
func (n *Node) Has(flags Flags) bool { return n.Flags&flags != 0 }

// placeholder is the operator that stands for a type which only the code can tell.
const placeholder = "inferred"

// Placeholder makes a type that stands for whatever the node at a place turns out to have.
func Placeholder(at surface.Place) *surface.Type {
	// Its argument keeps two placeholders from looking alike.
	own := surface.Named(surface.External, at.File+":"+strconv.Itoa(int(at.Offset)))
	return surface.Named(surface.Operator, placeholder, own)
}

// IsPlaceholder reports whether Placeholder made a type.
func IsPlaceholder(t *surface.Type) bool { return t.IsNamed(surface.Operator, placeholder) }
