package typescript

import (
	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

// annotationAndInitializer gives the declared type, or else what the initializer shows of it.
// A constant keeps the type of a literal, and anything else widens it.
func (p *parser) annotationAndInitializer(constant bool) *surface.Type {
	if p.accept(":") {
		t := p.typeExpression()
		if p.accept("=") {
			p.skipExpression()
		}
		return t
	}
	if p.accept("=") {
		return p.initializer(constant || p.ambient)
	}
	return &surface.Type{}
}

// initializer reads an expression for its type. That is Untyped where only a compiler could infer it.
func (p *parser) initializer(keepsLiteral bool) *surface.Type {
	start := p.at
	p.skipExpression()
	end := p.at
	p.at = start
	t := p.attempt(func() *surface.Type { return p.expressionType(end, keepsLiteral) })
	p.at = max(p.at, end)
	if t == nil {
		p.noteInferred(start)
		return &surface.Type{}
	}
	return t
}

// attempt undoes a reading that fails or gives nil, since an expression may only look like what can be read.
func (p *parser) attempt(read func() *surface.Type) (t *surface.Type) {
	before, references := *p, len(p.file.unresolved)
	defer func() {
		if problem := recover(); problem != nil {
			if _, isFault := problem.(fault); !isFault {
				panic(problem)
			}
		}
		if t == nil {
			*p, p.file.unresolved = before, p.file.unresolved[:references]
		}
	}()
	return read()
}

// noteInferred remembers the first place where an exported declaration leaves a type to the compiler.
func (p *parser) noteInferred(at int) {
	if p.exporting && !p.ambient && p.file.inferredAt == 0 {
		p.file.inferredAt = p.tokens.Peek(at).Line
	}
}

// expressionType reads the expression that ends before a token.
func (p *parser) expressionType(end int, keepsLiteral bool) *surface.Type {
	p.enter()
	defer func() { p.depth-- }()
	if function := p.attempt(p.functionExpression); function != nil {
		return function
	}
	operandEnd := p.assertionAt(end)
	asConst := p.tokens.Match(operandEnd, "as", "const")
	if operandEnd < end && p.tokens.Match(operandEnd, "as") && !asConst {
		p.at = operandEnd + 1
		return p.typeExpression()
	}
	outer := p.asConst
	p.asConst = outer || asConst
	t := p.operandType(keepsLiteral || p.asConst)
	p.asConst = outer
	if p.at != operandEnd {
		return nil
	}
	return t
}

// assertionAt finds the last `as` before a token, or else the first `satisfies`, or else gives that token.
func (p *parser) assertionAt(end int) int {
	found := end
	for i := p.at; i < end; i++ {
		switch token := p.tokens.Peek(i); {
		case token.Nesting() > 0:
			i = p.tokens.Close(i)
		case i == p.at || p.tokens.Peek(i-1).Text == ".":
		case token.Text == "as", token.Text == "satisfies" && found == end:
			found = i
		}
	}
	return found
}

// functionExpression reads an arrow function or a function expression, with its body.
func (p *parser) functionExpression() *surface.Type {
	p.accept("async")
	var signature *surface.Signature
	switch {
	case p.accept("function"):
		p.accept("*")
		p.optionalName()
		signature = p.signature(":")
	case p.peek().Kind == js.Name && p.ahead(1).Text == "=>":
		parameter := &surface.Symbol{Kind: surface.Parameter, Flags: surface.ByPosition, Place: p.place(), Name: p.name()}
		signature = &surface.Signature{Place: parameter.Place, Parameters: []*surface.Symbol{parameter}}
		p.expect("=>")
	case p.is("(") || p.is("<"):
		signature = p.signature(":")
		p.expect("=>")
	default:
		return nil
	}
	if signature.Result == nil {
		p.noteInferred(p.at)
	}
	p.skipExpression()
	return surface.Callable(signature)
}

func (p *parser) operandType(keepsLiteral bool) *surface.Type {
	if literal := p.literal(); literal != nil {
		if keepsLiteral {
			return literal
		}
		return literal.Args[0]
	}
	switch {
	case p.is("{"):
		return p.objectLiteral()
	case p.is("[") && p.asConst:
		return p.tupleLiteral()
	case p.accept("class"):
		return p.classExpression()
	case p.accept("new"):
		t := p.referToInstance(p.dottedName())
		if t.Args = p.typeArguments(); p.is("(") {
			p.skipGroup()
		}
		return t
	case p.is("null") || p.is("undefined") || p.is("this"):
	case p.peek().Kind == js.Name:
		return p.refer(p.dottedName(), "", true)
	}
	return nil
}

// classExpression gives the type of a class that has no name in its scope.
func (p *parser) classExpression() *surface.Type {
	class, outer := &surface.Symbol{Place: p.place()}, p.scope
	p.scope = newScope(outer, p.file, &surface.Symbol{Kind: surface.Namespace})
	p.class(class)
	p.scope = outer
	return &surface.Type{Op: surface.Query, Decl: class}
}

func (p *parser) tupleLiteral() *surface.Type {
	tuple := surface.Named(surface.Tuple, "readonly")
	for p.expect("["); !p.accept("]"); {
		if p.is("...") {
			return nil
		}
		if tuple.Args = append(tuple.Args, p.initializer(true)); !p.is("]") {
			p.expect(",")
		}
	}
	return tuple
}

// objectLiteral takes what is spread into an object for its base.
func (p *parser) objectLiteral() *surface.Type {
	list := memberList{shape: &surface.Shape{}}
	for p.expect("{"); !p.accept("}"); p.accept(",") {
		switch after := p.ahead(1).Text; {
		case p.accept("..."):
			base := p.initializer(false)
			if base.Is(surface.Untyped) {
				return nil
			}
			list.shape.Bases = append(list.shape.Bases, base)
		case after == ":" || after == "," || after == "}":
			list.add(p.literalProperty())
		case p.is("[") && p.tokens.Match(p.tokens.Close(p.at)+1, ":"):
			list.add(p.literalProperty())
		default:
			p.member(p.modifiers(), &list)
		}
	}
	return &surface.Type{Op: surface.Object, Shape: list.shape}
}

func (p *parser) literalProperty() *surface.Symbol {
	property := &surface.Symbol{Kind: surface.Property, Flags: p.tagged(), Place: p.place()}
	if p.asConst {
		property.Flags |= surface.Readonly
	}
	if property.Name, _ = p.memberName(); p.accept(":") {
		property.Value = p.initializer(false)
	} else {
		property.Value = p.refer(property.Name, "", true)
	}
	return property
}
