// Package surface is the model of a public API, as plain data that knows no language.
// The folders typescript, python and pulumi extract it, and relate, match, reach and judge compare two of them.
package surface

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

// Surface is all that a user can import from one release.
type Surface struct {
	Language *Language
	Version  string
	Modules  []*Module
	// Problems are the files that could not be read or inspected.
	Problems []report.Finding
	// Dependencies says of each module of another package that was asked for why it could not be read, or nil if it was.
	Dependencies map[string]error
	// Unchecked is true where no type checker reads the package's annotations.
	Unchecked bool
	// Outlined is true where some shapes may be only outlines.
	Outlined bool
	// Runs, if set, reports whether a deep module's code is there, with or without declarations.
	Runs func(module string) bool
	// VariantFor, if set, says which variant of a module serves the users of a variant that the module does not have.
	VariantFor func(module, variant string) string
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
	// Internal marks a module whose path or documentation says that it is not for users.
	Internal bool
	// Unoffered marks a module that is public only by its spelling: nothing offers it or any name in it.
	Unoffered bool
	// Augments marks what a package only adds to a module of another package.
	Augments bool
	// Synchronous marks a module that require can load.
	Synchronous bool
	// Loads marks a module whose code is in the package, and not only its declarations.
	Loads bool
	// TypesMapped marks a module whose declarations a map also gives to checkers that do not read the list of exports.
	// TypesNeedExports marks one whose declarations those checkers cannot find.
	TypesMapped, TypesNeedExports bool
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
	// Key is a member of a record that is a built-in mapping when the program runs.
	Key Kind = "key"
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
	// Internal marks a declaration, a member or a signature that a tag or its documentation says is not for users.
	Internal
	// FrameworkCalled marks a signature whose arguments a decorator supplies.
	FrameworkCalled
	// Constant marks a value whose literal type only follows what it was given, and a type parameter that keeps literals.
	// Covariant and Contravariant are what a type parameter declares. With both, it is invariant.
	Covariant
	Contravariant
	// Constant marks a value whose literal type only follows what it was given.
	Constant
	// Unread marks a name that is re-exported from a dependency which could not be read.
	Unread
	// Inlined marks an enum that has no object when the program runs.
	Inlined
	// Unset marks an attribute that is declared, and that nothing is seen to give a value.
	Unset
	// Undeclared marks what the code has and the declarations beside it leave out.
	Undeclared
	// Unoffered marks a member that is public only by its spelling: its class uses it, and documents only others.
	Unoffered
	// Computed marks a module that makes some of its names as it runs.
	Computed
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
	// An index signature has its key in Type, unless that is written as a primitive.
	Value, Type *Type
	Exports     []Export
	// Accepts is what may be assigned to a property that has a setter.
	Accepts *Type
	// Default is the text of a default or of a constant.
	Default string
	// Aliases are former names that the symbol still answers to.
	Aliases []string
	// Spellings are the names that generated code gives the symbol in place of the usual one, by the setting that says so.
	Spellings map[string]string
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
	// Unoffered marks a name that is public only by its spelling: no list, re-export or documentation offers it.
	Unoffered bool
}

// Empty reports whether the surface has nothing to compare.
func (s *Surface) Empty() bool {
	for _, module := range s.Modules {
		if module.Root.Value != nil || module.Root.Type != nil {
			return false
		}
		for _, export := range module.Root.Exports {
			// A star that leads out of the package stands for names that were not read.
			isUnread := strings.HasPrefix(export.Name, "* from ") || export.Symbol.Has(Unread)
			if export.Visibility != Hidden && !isUnread {
				return false
			}
		}
	}
	return true
}

// IsDeclared reports whether some module has declarations beside its code.
func (s *Surface) IsDeclared() bool {
	return slices.ContainsFunc(s.Modules, func(m *Module) bool { return m.Untyped != nil })
}

// Pair is two symbols that are compared, usually the old one and then the new.
type Pair [2]*Symbol
