package typescript

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// baseConstructor is the name that `super(…)` calls. No program can write it.
const baseConstructor = "super()"

// receiver is what `this` and `super` are in a function. Either may be unknown.
type receiver struct{ this, super, constructor *surface.Type }

// openClass is a class of the user's whose members are being read.
type openClass struct {
	symbol           *surface.Symbol
	instance, static receiver
	// assigned holds the properties that its code assigns to without declaring them.
	assigned []*surface.Symbol
}

func functionFlags(isAsync, isGenerator bool) (flags code.Flags) {
	if isAsync {
		flags |= code.Async
	}
	if isGenerator {
		flags |= code.Generator
	}
	return flags
}

func (p *parser) receiverOf(m modifiers) receiver {
	switch {
	case p.code == nil || p.code.class == nil:
		return receiver{}
	case m.static:
		return p.code.class.static
	}
	return p.code.class.instance
}

func (p *parser) declareReceiver(on receiver) {
	declare := func(name string, t *surface.Type) {
		p.scope.declare(&surface.Symbol{Name: name, Kind: surface.Variable, Value: t})
	}
	if on.this == nil {
		on.this = &surface.Type{}
	}
	if declare("this", on.this); on.super != nil {
		declare("super", on.super)
		declare(baseConstructor, on.constructor)
	}
}

// arrowFunction gives nil, and reads nothing, unless one is next.
func (p *parser) arrowFunction() (function *code.Node) {
	first := 0
	if after := p.ahead(1); p.is("async") && !after.OnNewLine && (after.Kind == js.Name || after.Text == "(" || after.Text == "<") {
		first = 1
	}
	if p.opensArrow(first) {
		p.at += first
		function, _ = p.functionRest(functionFlags(first == 1, false), nil)
	}
	return function
}

// opensArrow looks only at the types before the arrow, so that no body is read twice.
func (p *parser) opensArrow(first int) (opens bool) {
	switch token := p.ahead(first); {
	case token.Kind == js.Name:
		return p.ahead(first+1).Text == "=>"
	case token.Text == "(":
		if after := p.tokens.Peek(p.tokens.Close(p.at+first) + 1).Text; after != ":" {
			return after == "=>"
		}
	case token.Text != "<" || token.Kind != js.Punct:
		return false
	}
	p.try(func() bool {
		p.at += first
		if p.typeParameters(); !p.is("(") {
			return false
		}
		p.skipGroup()
		hasResult := p.accept(":")
		if hasResult {
			p.resultType(&surface.Signature{})
		}
		opens = p.accept("=>")
		// In `a ? (b) : c => d`, the colon is the conditional's own unless another follows.
		if opens && hasResult && p.code.inConditional {
			opens = p.colonFollows()
		}
		return false
	})
	return opens
}

func (p *parser) colonFollows() bool {
	for at := p.at; at < p.at+maxTypeArgumentTokens; at = p.tokens.Close(at) + 1 {
		if token := p.tokens.Peek(at); token.Text == ":" || token.Text == ";" || token.Text == "," || token.Nesting() < 0 {
			return token.Text == ":"
		}
	}
	return true
}

// functionRest reads from a function's parameters on, and reports whether it has a body. An arrow has no receiver.
func (p *parser) functionRest(way code.Flags, on *receiver) (n *code.Node, implemented bool) {
	defer p.openBlock()()
	outer, mark := *p.code, len(p.file.unresolved)
	n = nodeAt(code.Function, p.peek())
	n.Flags = way
	p.code.function, p.code.signatures, p.code.patterns = n, 0, nil
	if token := p.peek(); token.Kind == js.Name {
		parameter := &surface.Symbol{Kind: surface.Parameter, Flags: surface.ByPosition, Place: p.place(), Name: p.name()}
		n.Signature = &surface.Signature{Place: parameter.Place, Parameters: []*surface.Symbol{parameter}}
		n.Parts = append(n.Parts, p.declareLocal(parameter.Name, token, nil, code.Variable, nil))
	} else {
		n.Signature = p.signature(":")
	}
	p.code.function = nil
	body := nodeAt(code.Opaque, p.peek(), p.code.patterns...)
	if implemented = on == nil || p.is("{"); implemented {
		if on == nil && p.ahead(1).Text != "{" {
			n.Flags |= code.Concise
		}
		properties := p.properties
		body.Parts = append(body.Parts, p.functionBody(n.Signature, on)...)
		p.properties = properties
		p.inferResult(n)
	}
	n.Parts = append(n.Parts, body)
	p.bindParameters(mark, n.Signature.TypeParameters)
	*p.code = outer
	return n, implemented
}

func (p *parser) functionBody(signature *surface.Signature, on *receiver) []*code.Node {
	switch {
	case on == nil:
		p.expect("=>")
	case signature.Receiver != nil:
		p.declareReceiver(receiver{this: signature.Receiver})
	default:
		p.declareReceiver(*on)
	}
	return p.collect(func() {
		if token := p.peek(); p.is("{") {
			p.code.noIn, p.code.inConditional = false, false
			p.statements()
		} else {
			p.emit(nodeAt(code.Return, token, p.assignment()))
		}
	})
}

// inferResult leaves a result that is not annotated to the function's code.
func (p *parser) inferResult(function *code.Node) {
	if function.Signature.Result == nil {
		function.Type = code.Placeholder(function.Signature.Place)
		function.Signature.Result = function.Type
		p.file.source.Inferred = append(p.file.source.Inferred, function)
	}
}

// codeParameter reads a parameter's default, declares its variables, and gives the type that they hold.
// Its name or its pattern is at start.
func (p *parser) codeParameter(parameter *surface.Symbol, start int, spread bool) *surface.Type {
	token, annotation := p.tokens.Peek(start), parameter.Value
	if annotation != nil && parameter.Has(surface.Optional) {
		annotation = surface.UnionOf(annotation, primitive("undefined"))
	}
	function, patterns := p.code.function, p.code.patterns
	p.code.function, p.code.signatures = nil, 0
	var fallback *code.Node
	if p.accept("=") {
		fallback, parameter.Flags = p.enclosed((*parser).assignment), parameter.Flags|surface.Optional
	}
	name := ""
	if token.Kind == js.Name {
		name = token.Text
	}
	if spread && annotation == nil {
		annotation = &surface.Type{}
	}
	declared := p.declareLocal(name, token, annotation, code.Variable, fallback)
	if name == "" {
		patterns = append(patterns, p.collect(func() { p.patternAt(start, useOf(declared), code.Variable) })...)
	}
	function.Parts = append(function.Parts, declared)
	p.code.function, p.code.signatures, p.code.patterns = function, 1, patterns
	return declared.Type
}

// codeProperty reads a property's annotation and initializer, and gives its type.
func (p *parser) codeProperty(property *surface.Symbol, m modifiers) *surface.Type {
	token := p.ahead(-1)
	var annotation *surface.Type
	if p.accept(":") {
		annotation = p.typeExpression()
	}
	if !p.accept("=") {
		return annotation
	}
	defer p.openBlock()()
	p.declareReceiver(p.receiverOf(m))
	declared := p.declareNode(token, annotation, p.assignment())
	if !property.Has(surface.Readonly) {
		declared.Flags = code.Variable
	}
	p.emit(declared)
	return declared.Type
}

// openClass gathers the code of a class in one node, until the function that it returns is called.
func (p *parser) openClass(s *surface.Symbol, static *surface.Shape) (finish func()) {
	outer := *p.code
	n := &code.Node{Kind: code.Class, Line: s.Line, Offset: s.Offset, Symbol: s}
	class := &openClass{symbol: s}
	class.instance.this = &surface.Type{Op: surface.Ref, Decl: s}
	for _, parameter := range s.TypeParameters {
		class.instance.this.Args = append(class.instance.this.Args, &surface.Type{Op: surface.Ref, Decl: parameter})
	}
	class.static.this = &surface.Type{Op: surface.Object, Shape: static}
	n.Type = class.instance.this
	p.emit(n)
	p.code.out, p.code.class = &n.Parts, class
	return func() {
		p.code.out, p.code.class = outer.out, outer.class
		if s.Type == nil {
			return
		}
		members := memberList{shape: s.Type.Shape}
		for _, property := range class.assigned {
			if members.find(property.Name) == nil {
				members.add(property)
			}
		}
	}
}

// extendedExpression reads the base of a class, which may be any value.
func (p *parser) extendedExpression(instance, static *surface.Shape) {
	token, start := p.peek(), p.at
	var base, constructor *surface.Type
	if p.peek().Kind == js.Name {
		p.dottedName()
	}
	isName := p.at > start && !p.is("(") && !p.is("[")
	if p.at = start; isName {
		name := p.dottedName()
		base, constructor = p.referToInstance(name), p.refer(name, "", true)
		base.Args = p.typeArguments()
		constructor.Args = base.Args
	} else {
		made := p.declareLocal("", token, nil, 0, p.chain(p.primary(), true))
		p.emit(made)
		base, constructor = operator(surface.InstanceOf, made.Type), made.Type
	}
	instance.Bases, static.Bases = []*surface.Type{base}, []*surface.Type{constructor}
	class := p.code.class
	class.instance.super, class.instance.constructor = base, constructor
	class.static.super, class.static.constructor = constructor, constructor
	p.emit(&code.Node{Kind: code.Promise, Flags: code.Extends, Line: class.symbol.Line, Offset: token.Offset, Type: base})
}

func (p *parser) classValue(word *js.Token) *code.Node {
	defer p.openBlock()()
	class := &surface.Symbol{Place: p.placeOf(word)}
	p.class(class)
	return typedAt(word, &surface.Type{Op: surface.Query, Decl: class})
}

// assigned notes what an assignment declares: in JavaScript a property of a class, or an export.
func (p *parser) assigned(n *code.Node) *code.Node {
	target, value := n.Parts[0], n.Parts[1]
	token := &js.Token{Line: n.Line, Offset: n.Offset}
	switch path := dottedPath(target); {
	case target.Kind == code.Object || target.Kind == code.List:
		return nodeAt(code.Opaque, token, value)
	case !p.file.source.isScript || len(path) < 2:
	case slices.Equal(path, []string{"module", "exports"}):
		defer p.atTop()()
		p.scope.assigned, p.file.isModule = &link{path: "module.exports", scope: p.scope}, true
		return p.declareLocal("module.exports", token, nil, 0, value)
	case strings.TrimPrefix(strings.Join(path[:len(path)-1], "."), "module.") == "exports":
		defer p.atTop()()
		p.file.isModule = true
		p.scope.export(target.Name, link{path: "exports " + target.Name})
		return p.declareLocal("exports "+target.Name, token, nil, 0, value)
	case len(path) == 2 && path[0] == "this" && p.code.class != nil:
		declared := p.declareNode(token, nil, value)
		declared.Flags = code.Variable
		property := &surface.Symbol{Name: target.Name, Kind: surface.Property, Place: p.placeOf(token), Value: declared.Type}
		p.code.class.assigned = append(p.code.class.assigned, property)
		return declared
	}
	return n
}

func (p *parser) atTop() (leave func()) {
	inner := p.scope
	p.scope = p.file.scope
	return func() { p.scope = inner }
}

// dottedPath gives the names of `a.b` or `a.b.c`, and nil for anything else.
func dottedPath(n *code.Node) (path []string) {
	for ; n.Kind == code.Member && len(path) < 2; n = n.Parts[0] {
		path = append(path, n.Name)
	}
	if n.Kind != code.Name {
		return nil
	}
	path = append(path, n.Name)
	slices.Reverse(path)
	return path
}
