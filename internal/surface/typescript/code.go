package typescript

import (
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// source is what the parser keeps of a user's own file, beyond its declarations.
type source struct {
	*code.File
	hasMarkup bool
	// isScript is true for JavaScript, where a class declares a property by assigning to it.
	isScript bool
	// requires is true if a compiler turns its imports into calls of require.
	requires bool
	// require is the name that the file gives a function of its own making which loads modules.
	require string
	// types lists the packages of declarations that its directives ask for.
	types []string
	// names holds the nodes that are bound once all files are read.
	names []codeName
}

// codeName is a name in an expression, in an import or in a type.
type codeName struct {
	node  *code.Node
	scope *scope
	// written is a type's own reference, as it was before binding.
	written reference
}

// codeState is the parser's place in a user's own file.
type codeState struct {
	// out is the list that statements are added to.
	out *[]*code.Node
	// function is the one whose signature is being read, and signatures counts those that are open within it.
	function   *code.Node
	signatures int
	// patterns holds the statements that take its parameters apart.
	patterns []*code.Node
	class    *openClass
	// noIn is true in the head of a for statement, and inConditional between a conditional's two marks.
	noIn, inConditional bool
	// onlyTypes is true in an import that a compiler drops.
	onlyTypes bool
}

func (c *codeState) enterSignature() (leave func()) {
	c.signatures++
	return func() { c.signatures-- }
}

func nodeAt(kind code.Kind, token *js.Token, parts ...*code.Node) *code.Node {
	return &code.Node{Kind: kind, Line: token.Line, Offset: token.Offset, Parts: parts}
}

func typedAt(token *js.Token, t *surface.Type, parts ...*code.Node) *code.Node {
	n := nodeAt(code.Typed, token, parts...)
	n.Type = t
	return n
}

func namedAt(kind code.Kind, token *js.Token, name string, parts ...*code.Node) *code.Node {
	n := nodeAt(kind, token, parts...)
	n.Name = name
	return n
}

func (p *parser) placeOf(token *js.Token) surface.Place {
	return surface.Place{File: p.file.path, Line: token.Line, Offset: token.Offset}
}

func (p *parser) emit(n *code.Node) { *p.code.out = append(*p.code.out, n) }

// collect gathers the statements that a reading adds.
func (p *parser) collect(read func()) (nodes []*code.Node) {
	outer := p.code.out
	p.code.out = &nodes
	read()
	p.code.out = outer
	return nodes
}

// openBlock starts a scope that nothing exports from.
func (p *parser) openBlock() (leave func()) {
	outer := p.scope
	p.scope = &scope{parent: outer, file: p.file, symbol: outer.symbol}
	return func() { p.scope = outer }
}

// later leaves a node for the binder.
func (p *parser) later(n *code.Node) *code.Node {
	p.file.source.names = append(p.file.source.names, codeName{node: n, scope: p.scope})
	return n
}

// importNode takes the token of a module's name.
func (p *parser) importNode(token *js.Token, flags code.Flags) *code.Node {
	n := nodeAt(code.Import, token)
	if n.Module, n.Flags = token.Value(), flags; p.ahead(-2).Text == "import" && n.Has(code.Unheld) {
		n.Flags |= code.Nameless
	}
	return p.later(n)
}

func (p *parser) takingTypes(only bool) (leave func()) {
	if p.code == nil {
		return func() {}
	}
	p.code.onlyTypes = only
	return func() { p.code.onlyTypes = false }
}

// noteBindings adds a node for each name that an import or a re-export takes.
func (p *parser) noteBindings(all []binding, specifier string) {
	for _, b := range all {
		if p.code != nil && specifier != "" && b.from != "" {
			n := namedAt(code.Name, b.token, b.from)
			n.Module = specifier
			p.emit(p.later(n))
		}
	}
}

// noteTypeName adds a node for the name that was just read.
func (p *parser) noteTypeName(r reference) {
	n := namedAt(code.TypeName, p.ahead(-1), r.target.Name)
	n.Type = r.target
	p.file.source.names = append(p.file.source.names, codeName{n, p.scope, r})
	p.emit(n)
}

// noteIndexType adds a node for a member that a type takes of another, as in Options["port"].
func (p *parser) noteIndexType(index *surface.Type) {
	if token := p.ahead(-1); p.code != nil && index.Args[1].Is(surface.Literal) {
		p.emit(nodeAt(code.Index, token, typedAt(token, index.Args[0]), typedAt(token, index.Args[1])))
	}
}

// notePicked adds a node for each member that Pick takes of a type.
func (p *parser) notePicked(t *surface.Type) {
	if p.code == nil || t.Name != "Pick" || len(t.Args) != 2 {
		return
	}
	keys := t.Args[1:]
	if keys[0].Is(surface.Union) {
		keys = keys[0].Args
	}
	for i, key := range keys {
		if key.Is(surface.Literal) {
			// Each needs an offset of its own, and the text of the keys has room for that.
			place := *p.ahead(-1)
			place.Offset -= int32(i)
			p.emit(nodeAt(code.Index, &place, typedAt(&place, t.Args[0]), typedAt(&place, key)))
		}
	}
}

// noteBase adds a node for a type that an interface extends.
func (p *parser) noteBase(token *js.Token, base *surface.Type) {
	if p.code != nil {
		n := nodeAt(code.Base, token)
		n.Type = base
		p.emit(n)
	}
}

// declareLocal adds a variable to the current scope. With no annotation, its type is left to its value.
func (p *parser) declareLocal(name string, token *js.Token, annotation *surface.Type, flags code.Flags, value *code.Node) *code.Node {
	n := p.declareNode(token, annotation, value)
	n.Flags |= flags
	n.Symbol = &surface.Symbol{Name: name, Kind: surface.Variable, Place: p.placeOf(token), Value: n.Type}
	if name != "" {
		n.Symbol = p.scope.declare(n.Symbol)
	}
	return n
}

func (p *parser) declareNode(token *js.Token, annotation *surface.Type, value *code.Node) *code.Node {
	n := nodeAt(code.Declare, token)
	if value != nil {
		n.Parts = []*code.Node{value}
	}
	if n.Type = annotation; annotation == nil {
		n.Type = code.Placeholder(p.placeOf(token))
		p.file.source.Inferred = append(p.file.source.Inferred, n)
	}
	return n
}

// useOf names the variable of a declaration.
func useOf(declared *code.Node) *code.Node {
	return &code.Node{Kind: code.Name, Line: declared.Line, Offset: declared.Offset, Symbol: declared.Symbol}
}

// try undoes a reading that meets a fault or gives false, since code may only look like what is tried.
func (p *parser) try(read func() bool) {
	s, succeeded := p.file.source, false
	before, state := *p, *p.code
	references, names, inferred, statements := len(p.file.unresolved), len(s.names), len(s.Inferred), len(*state.out)
	defer func() {
		if problem := recover(); problem != nil {
			if _, isFault := problem.(fault); !isFault {
				panic(problem)
			}
		}
		if !succeeded {
			*p, *p.code = before, state
			p.file.unresolved, s.names, s.Inferred = p.file.unresolved[:references], s.names[:names], s.Inferred[:inferred]
			*state.out = (*state.out)[:statements]
		}
	}()
	succeeded = read()
}

// operatorAhead joins the marks that stand together, since the lexer gives most of them one by one.
func (p *parser) operatorAhead() (text string, length int) {
	const joiningMarks = "=<>&|?*+-."
	first := p.peek()
	if first.Kind != js.Punct {
		return first.Text, 1
	}
	text, length = first.Text, 1
	for joined, n := text, 1; n < 4; n++ {
		next := p.ahead(n)
		if next.Kind != js.Punct || next.Offset != first.Offset+int32(len(joined)) || !strings.Contains(joiningMarks, next.Text) {
			break
		}
		if joined += next.Text; longOperators[joined] {
			text, length = joined, n+1
		}
	}
	return text, length
}

var longOperators = func() map[string]bool {
	all := map[string]bool{}
	for text := range strings.FieldsSeq("?. ?? && || ** << >> >>> <= >= ++ -- += -= *= /= %= &= |= ^= **= <<= >>= >>>= &&= ||= ??=") {
		all[text] = true
	}
	return all
}()
