package python

import (
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

type definitionKind uint8

const (
	variable definitionKind = iota
	function
	class
	typeAlias
	imported
)

// definition is what one statement binds a name to.
type definition struct {
	kind  definitionKind
	name  string
	place surface.Place
	owner *scope
	// header is what follows a function's or a class's name, or a type alias's parameters.
	header, annotation, value py.Tokens
	decorators                []decorator
	async                     bool
	// earlier holds the overloads that came before, or the getter of a setter.
	earlier []*definition
	body    *scope
	// from and original say what an import imports. original is "" for a module.
	from, original string
	// path is the whole dotted name that an import asks for.
	path string
	// repeated marks `import x as x`, which declares a re-export.
	repeated bool
	// checkOnly marks what exists only under TYPE_CHECKING.
	checkOnly bool
	// conditional marks what stands under an if or a try.
	conditional bool
	// used marks a name that its module mentions on some other line.
	used          bool
	documentation documentation
	docstring     string
	// stubOnly marks what a stub declares and the source beside it lacks.
	stubOnly bool
	// extended marks a class that its module gives members under computed names.
	extended bool
	// assigned marks an attribute that some method gives a value.
	assigned bool
	// statements is the body of a function that may be a hook.
	statements []py.Statement
	// yields marks a generator.
	yields bool
	// callsSuper marks a method that calls its namesake in a base.
	callsSuper bool
	// onInstance marks an attribute that a method assigns, and incidental one that the constructor does not.
	onInstance, incidental bool
	// returnsSelf marks a method whose last statement returns its object.
	returnsSelf bool
	// first is what the constructor first assigns to an attribute. It is kept only for a program.
	first *firstValue
	// inferred stands for the value of a user's variable or the result of a user's function, where no annotation says it.
	// replaced stands for what the decorators of a user's function make of it.
	inferred, replaced *surface.Type

	heritage *heritage
	symbol   *surface.Symbol
	filled   bool
}

// scope is the names that a module or a class binds.
type scope struct {
	module *module
	parent *scope
	// class is the definition whose body this is.
	class  *definition
	byName map[string]*definition
	order  []string
	// selfReads holds the members that a class's own methods use.
	selfReads map[string]bool
	// branching counts the conditions around the statement being read.
	branching int
	// namesTypes is the answer of hidesTypes, once it is known.
	searchedForTypes, namesTypes bool
}

func (s *scope) bind(d *definition) {
	previous := s.byName[d.name]
	if d.owner = s; s.module.own != nil && d.kind != variable {
		s.module.own.defined[d.place.Offset] = d
	}
	switch {
	case previous == nil:
		s.order = append(s.order, d.name)
	case d.kind == function && previous.kind == function && (previous.decorated("overload") || d.decorated("setter", "deleter")):
		d.earlier = previous.earlier
		d.earlier = append(d.earlier, previous)
	case d.kind == variable && (previous.kind == class || previous.kind == function) && s.branching > 0 && (!d.checkOnly || !s.module.inProgram):
		// A stand-in for when something is missing. A program is checked against what a checker is shown.
		return
	case d.kind == variable && previous.kind != variable && py.Mentions(d.value, d.name):
		// `f = wrap(f)` is a decorator written out.
		return
	case d.kind == variable && previous.kind == variable && d.annotation == nil:
		d.annotation = previous.annotation
	}
	d.checkOnly = d.checkOnly && (previous == nil || previous.checkOnly)
	d.conditional = s.branching > 0
	s.byName[d.name] = d
}
