package python

import (
	"slices"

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
	decorators                []py.Tokens
	async                     bool
	// earlier holds the overloads that came before, or the getter of a setter.
	earlier []*definition
	body    *scope
	// from and original say what an import imports. original is "" for a module.
	from, original string
	// repeated marks `import x as x`, which declares a re-export.
	repeated bool
	// checkOnly marks what exists only under TYPE_CHECKING.
	checkOnly bool
	// callsSuper marks a method that calls its namesake in a base.
	callsSuper bool
	// onInstance marks an attribute that a method assigns, and incidental one that the constructor does not.
	onInstance, incidental bool

	symbol *surface.Symbol
}

// scope is the names that a module or a class binds.
type scope struct {
	module *module
	parent *scope
	// class is the definition whose body this is.
	class  *definition
	byName map[string]*definition
	order  []string
	// branching counts the conditions around the statement being read.
	branching int
}

func (s *scope) bind(d *definition) {
	previous := s.byName[d.name]
	switch {
	case previous == nil:
		s.order = append(s.order, d.name)
	case d.kind == function && previous.kind == function && (previous.decorated("overload") || d.decorated("setter") || d.decorated("deleter")):
		d.earlier = previous.earlier
		d.earlier = append(d.earlier, previous)
	case d.kind == variable && (previous.kind == class || previous.kind == function) && s.branching > 0:
		// A stand-in for when something is missing.
		return
	case d.kind == variable && previous.kind != variable && slices.ContainsFunc(d.value, func(t py.Token) bool { return t.Text == d.name }):
		// `f = wrap(f)` is a decorator written out.
		return
	case d.kind == variable && previous.kind == variable && d.annotation == nil:
		d.annotation = previous.annotation
	}
	d.owner, d.checkOnly = s, d.checkOnly && (previous == nil || previous.checkOnly)
	s.byName[d.name] = d
}

// decorator finds a decorator by the last part of its name.
func (d *definition) decorator(matches func(name string) bool) (args []py.Tokens, found bool) {
	for _, tokens := range d.decorators {
		if name, _, args := call(tokens); matches(lastPart(name)) {
			return args, true
		}
	}
	return nil, false
}

func (d *definition) decorated(name string) bool {
	_, found := d.decorator(func(own string) bool { return own == name })
	return found
}
