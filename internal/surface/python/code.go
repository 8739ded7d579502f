package python

import (
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// reader turns the statements of one of the user's files into nodes, and binds their names as it goes.
type reader struct {
	*project
	module *module
	frame  *frame
	guards
	// out holds the statements of the block that is being read.
	out   []*code.Node
	depth int
}

// guards says what the code around a statement is prepared for.
type guards struct {
	// missingImports and missingMembers are true where such an error is caught or avoided.
	missingImports, missingMembers bool
	// someVersions is true under a test of a package's version, and checking under TYPE_CHECKING.
	someVersions, checking bool
}

func (p *project) readCode(m *module) {
	r := &reader{project: p, module: m}
	f := m.own
	top := &frame{scope: m.scope}
	if f.hasAnnotations() {
		top.first = map[string]*surface.Symbol{}
	}
	f.Body = r.within(top, f.statements).Parts
	r.markPresence(f.Body)
	if f.statements = nil; m.fault != nil {
		f.Fault, f.FaultLine = m.fault.Message, m.fault.Line
		r.escapeImports()
	}
}

// escapeImports has a file that could not be parsed use all that it imports, also after the fault.
func (r *reader) escapeImports() {
	f, seen := r.module.own, map[*module]bool{nil: true}
	r.module.noteImportsInText()
	r.noteImports(r.module)
	for _, name := range r.module.importedPaths {
		if m, _ := r.nearest(r.locate(r.module, name)); !seen[m] {
			seen[m] = true
			r.hold(m)
			held := &code.Node{Kind: code.Import, Flags: code.Unheld, Line: f.FaultLine, Offset: -int32(len(seen)), Module: m.name, Symbol: m.root}
			f.Body = append(f.Body, &code.Node{Kind: code.Escape, Line: f.FaultLine, Parts: []*code.Node{held}})
		}
	}
}

func (r *reader) fail(at py.Token, message string) {
	r.module.fail(&py.SyntaxError{Line: at.Line, Message: message})
}

func (r *reader) node(kind code.Kind, at py.Token, parts ...*code.Node) *code.Node {
	n := &code.Node{Kind: kind, Line: at.Line, Offset: at.Offset, Parts: parts}
	if r.someVersions {
		n.Flags = code.Doubted
	}
	return n
}

func (r *reader) typed(t *surface.Type, at py.Token, parts ...*code.Node) *code.Node {
	n := r.node(code.Typed, at, parts...)
	n.Type = t
	return n
}

func (r *reader) emit(nodes ...*code.Node) { r.out = append(r.out, nodes...) }

// gather makes one node of the statements that some reading emits.
func (r *reader) gather(read func()) *code.Node {
	outer := r.out
	r.out = nil
	read()
	block := &code.Node{Kind: code.Opaque, Parts: r.out}
	r.out = outer
	return block
}

// after is a value that follows some statement or test.
func after(first, value *code.Node) *code.Node {
	return &code.Node{Kind: code.Branch, Line: value.Line, Offset: value.Offset, Parts: []*code.Node{first, value}}
}

// context is where the reader's annotations stand.
func (r *reader) context() context { return context{extractor: r.extractor, scope: r.frame.scope} }

// inferred gives a declaration or a function a placeholder for its type.
func (r *reader) inferred(n *code.Node) *surface.Type {
	n.Type = code.Placeholder(surface.Place{File: r.module.own.Path, Line: n.Line, Offset: n.Offset})
	r.module.own.Inferred = append(r.module.own.Inferred, n)
	return n.Type
}

func (r *reader) symbol(at py.Token, t *surface.Type) *surface.Symbol {
	return &surface.Symbol{Name: at.Text, Kind: surface.Variable, Place: r.module.place(at), Value: t}
}

// variable declares one that holds a value, with no annotation.
func (r *reader) variable(at py.Token, value ...*code.Node) *code.Node {
	n := r.node(code.Declare, at, value...)
	n.Symbol = r.symbol(at, r.inferred(n))
	return n
}

// shared evaluates a value once, and gives a way to read it any number of times.
func (r *reader) shared(at py.Token, value *code.Node) func(py.Token) *code.Node {
	held := r.variable(at, value)
	r.emit(held)
	return func(at py.Token) *code.Node { return r.reference(at, held.Symbol) }
}

func (r *reader) reference(at py.Token, s *surface.Symbol) *code.Node {
	n := r.node(code.Name, at)
	n.Name, n.Symbol = at.Text, s
	return n
}
