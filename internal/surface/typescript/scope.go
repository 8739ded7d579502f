package typescript

import (
	"slices"

	"pkgdiff/internal/surface"
)

// file is one parsed file.
type file struct {
	path  string
	scope *scope
	// isModule is false for a script, whose declarations are global.
	isModule bool
	// imports lists every specifier, and references the paths of triple-slash directives.
	imports, references []string
	// ambient holds the blocks of `declare module "x"`, and under "" those of `declare global`.
	ambient    []ambientBlock
	unresolved []reference
	namespaces []*scope
	faults     []fault
	// resolved gives the file that a specifier names within the package.
	resolved map[string]*file
}

type ambientBlock struct {
	specifier string
	scope     *scope
}

type fault struct {
	line    int32
	message string
}

// reference is a type's name, which is looked up once all files are read.
type reference struct {
	target *surface.Type
	scope  *scope
	// specifier is set for import("x").Name.
	specifier string
	query     bool
}

// link is a name that stands for another: a local one, or with a specifier one of another module.
type link struct {
	specifier string
	// path is dotted. It is empty for a module itself.
	path     string
	typeOnly bool
	scope    *scope
	line     int32
}

// scope is a file, a namespace or an ambient module.
type scope struct {
	parent *scope
	file   *file
	symbol *surface.Symbol
	locals map[string]*surface.Symbol
	inner  map[*surface.Symbol]*scope
	links  map[string]link
	// exports is in the order of names.
	exports map[string]link
	names   []string
	stars   []link
	// assigned is the target of `export =`.
	assigned *link
	// mergedInto is the scope that this one adds its declarations to.
	mergedInto *scope
}

func newScope(parent *scope, f *file, symbol *surface.Symbol) *scope {
	s := &scope{parent: parent, file: f, symbol: symbol, locals: map[string]*surface.Symbol{}, exports: map[string]link{}}
	f.namespaces = append(f.namespaces, s)
	return s
}

func (s *scope) export(name string, target link) {
	if target.scope == nil {
		target.scope = s
	}
	if _, known := s.exports[name]; !known {
		s.names = append(s.names, name)
	}
	s.exports[name] = target
}

func (s *scope) link(name string, target link) {
	if s.links == nil {
		s.links = map[string]link{}
	}
	target.scope = s
	s.links[name] = target
}

// namespace returns the scope within a symbol, and opens it on first use.
func (s *scope) namespace(symbol *surface.Symbol) *scope {
	if s.inner[symbol] == nil {
		if s.inner == nil {
			s.inner = map[*surface.Symbol]*scope{}
		}
		s.inner[symbol] = newScope(s, s.file, symbol)
	}
	return s.inner[symbol]
}

// declare adds a declaration, or merges it into an earlier one of its name.
func (s *scope) declare(declared *surface.Symbol) *surface.Symbol {
	first := s.locals[declared.Name]
	if first == nil {
		s.locals[declared.Name] = declared
		return declared
	}
	merge(first, declared)
	return first
}

func merge(into, from *surface.Symbol) {
	if into.Kind == surface.Namespace || from.Kind == surface.Class {
		into.Kind, into.Place, into.Flags = from.Kind, from.Place, from.Flags
	} else if from.Kind == surface.Function && !from.Has(surface.Deprecated) {
		// One deprecated overload does not deprecate a function.
		into.Flags &^= surface.Deprecated
	}
	if into.Type == nil {
		into.TypeParameters = from.TypeParameters
	}
	for _, facet := range [][2]**surface.Type{{&into.Type, &from.Type}, {&into.Value, &from.Value}} {
		switch own, added := *facet[0], *facet[1]; {
		case own == nil:
			if *facet[0] = added; added != nil && from.Kind == surface.Class {
				added.Shape = surface.Rebind(added.Shape, from.TypeParameters, into.TypeParameters)
			}
		case added == nil:
		case own.Op == surface.Object && added.Op == surface.Object:
			mergeShapes(own.Shape, surface.Rebind(added.Shape, from.TypeParameters, into.TypeParameters))
		case into.Kind == surface.Enum:
			own.Args = append(own.Args, added.Args...)
		}
	}
}

func mergeShapes(into, from *surface.Shape) {
	members := memberList{shape: into}
	for _, member := range from.Members {
		members.add(member)
	}
	into.Calls, into.Constructs = append(into.Calls, from.Calls...), append(into.Constructs, from.Constructs...)
	into.Bases, into.Class = append(into.Bases, from.Bases...), into.Class || from.Class
}

// memberList joins the overloads and accessors of one name.
type memberList struct {
	shape  *surface.Shape
	byName map[string]*surface.Symbol
}

func (l *memberList) find(name string) *surface.Symbol {
	members := l.shape.Members
	if len(members) < 64 {
		if at := slices.IndexFunc(members, func(m *surface.Symbol) bool { return m.Name == name }); at >= 0 {
			return members[at]
		}
		return nil
	}
	if l.byName == nil {
		l.byName = map[string]*surface.Symbol{}
	}
	for _, member := range members[len(l.byName):] {
		l.byName[member.Name] = member
	}
	return l.byName[name]
}

func (l *memberList) add(member *surface.Symbol) {
	switch first := l.find(member.Name); {
	case first == nil:
		l.shape.Members = append(l.shape.Members, member)
	case first.Kind == surface.Method && member.Kind == surface.Method:
		first.Value.Shape.Calls = append(first.Value.Shape.Calls, member.Value.Shape.Calls...)
		first.Flags &= member.Flags | ^surface.Deprecated
	case first.Has(surface.Readonly) != member.Has(surface.Readonly):
		// A getter and a setter: the getter's type is what programs read.
		if member.Has(surface.Readonly) {
			first.Value = member.Value
		}
		first.Flags &^= surface.Readonly
	}
}
