package typescript

import (
	"strings"

	"pkgdiff/internal/surface"
)

// file is one parsed file.
type file struct {
	owner *extractor
	// name is its path in its package, and path the one that a report shows.
	name, path string
	scope      *scope
	// isModule is false for a script, whose declarations are global.
	isModule bool
	// imports lists every specifier, and references the paths of triple-slash directives.
	imports, references []string
	// ambient holds the blocks of `declare module "x"`, and under "" those of `declare global`.
	ambient    []ambientBlock
	unresolved []reference
	namespaces []*scope
	faults     []fault
	// inferredAt is the first line on which a source file leaves an exported type to the compiler.
	inferredAt int32
	// resolved gives the file that a specifier names within the package.
	resolved map[string]*file
	// source is set for a file of the user's own, whose bodies are read too.
	source *source
	// outliner is set where bodies are not kept.
	outliner *outliner
}

// variant says how the file's own imports are resolved.
func (f *file) variant() string {
	if strings.HasSuffix(f.name, ".cts") {
		return nodeRequire
	}
	return nodeImport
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
	// constructed is set after `extends` in a class and after `new`, where the name may be a constant's.
	constructed bool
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
	// exports is in the order of names. It holds nil for a declaration under its own name, as nearly all are.
	exports map[string]*link
	names   []string
	stars   []link
	// members finds the members of declarations that merge.
	members map[*surface.Shape]*memberList
	// assigned is the target of `export =`.
	assigned *link
	// mergedInto is the scope that this one adds its declarations to.
	mergedInto *scope
	// gained holds the declarations that other scopes added to this one.
	gained map[string]*surface.Symbol
}

func newScope(parent *scope, f *file, symbol *surface.Symbol) *scope {
	s := &scope{parent: parent, file: f, symbol: symbol, locals: map[string]*surface.Symbol{}}
	f.namespaces = append(f.namespaces, s)
	return s
}

func (s *scope) export(name string, target link) {
	if target.scope == nil {
		target.scope = s
	}
	if s.exports == nil {
		s.exports = map[string]*link{}
	}
	if _, known := s.exports[name]; !known {
		s.names = append(s.names, name)
	}
	if target == (link{path: name, scope: s}) {
		s.exports[name] = nil
	} else {
		s.exports[name] = new(target)
	}
}

// exportOf gives what one of the scope's own exports stands for.
func (s *scope) exportOf(name string) (link, bool) {
	l, found := s.exports[name]
	if l == nil {
		return link{path: name, scope: s}, found
	}
	return *l, true
}

func (s *scope) link(name string, target link) {
	if s.links == nil {
		s.links = map[string]link{}
	}
	target.scope = s
	s.links[name] = target
}

func (s *scope) gain(name string, added *surface.Symbol) {
	if s.gained == nil {
		s.gained = map[string]*surface.Symbol{}
	}
	s.gained[name] = added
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
		if s.locals == nil {
			s.locals = map[string]*surface.Symbol{}
		}
		s.locals[declared.Name] = declared
		return declared
	}
	s.merge(first, declared)
	return first
}
