package typescript

import (
	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// statements reads a block into the current scope.
func (p *parser) statements() {
	var b block
	for p.expect("{"); !p.accept("}"); {
		p.statement(&b)
	}
}

// inner reads the statement that another one holds.
func (p *parser) inner() *code.Node {
	return nodeAt(code.Opaque, p.peek(), p.collect(func() { p.statement(&block{}) })...)
}

func (p *parser) condition() *code.Node {
	p.expect("(")
	n := p.expression()
	p.expect(")")
	return n
}

// codeStatement reads a statement that is no declaration.
func (p *parser) codeStatement() {
	token := p.peek()
	switch {
	case token.Text == "{":
		defer p.openBlock()()
		p.statements()
	case token.Kind == js.Name && p.ahead(1).Text == ":":
		p.at += 2
		p.emit(p.inner())
	case p.opensUsing():
		p.accept("await")
		p.codeVariables(p.next().Text, nil)
		p.end()
	case p.accept("if"):
		p.emit(p.ifStatement(token))
	case p.accept("while") || p.accept("with"):
		p.emit(nodeAt(code.Branch, token, p.condition(), p.inner()))
	case p.accept("do"):
		p.emit(p.inner())
		p.expect("while")
		p.emit(nodeAt(code.Test, token, p.condition()))
	case p.accept("for"):
		p.forStatement()
	case p.accept("switch"):
		p.switchStatement()
	case p.accept("try"):
		p.tryStatement()
	case p.accept("return"):
		p.emit(nodeAt(code.Return, token, p.optionalValue()...))
	case p.accept("throw") || p.accept("break") || p.accept("continue") || p.accept("debugger"):
		p.emit(nodeAt(code.Opaque, token, p.optionalValue()...))
	default:
		p.emit(p.expression())
		p.end()
	}
}

func (p *parser) opensUsing() bool {
	first := 0
	if p.is("await") {
		first = 1
	}
	name := p.ahead(first + 1)
	return p.ahead(first).Text == "using" && name.Kind == js.Name && !name.OnNewLine && precedence(name.Text) == 0
}

func (p *parser) optionalValue() (value []*code.Node) {
	if token := p.peek(); !token.OnNewLine && token.Kind != js.End && !p.is(";") && !p.is("}") {
		value = []*code.Node{p.expression()}
	}
	p.end()
	return value
}

// ifStatement reads a chain of `else if` as a list, so that a long one does not nest.
func (p *parser) ifStatement(word *js.Token) *code.Node {
	all := nodeAt(code.Opaque, word)
	for {
		all.Parts = append(all.Parts, nodeAt(code.Branch, p.peek(), p.condition(), p.inner()))
		if !p.accept("else") {
			return all
		}
		if !p.accept("if") {
			all.Parts = append(all.Parts, p.inner())
			return all
		}
	}
}

func (p *parser) forStatement() {
	defer p.openBlock()()
	item := nodeAt(code.Item, p.peek())
	if p.accept("await") {
		item.Flags = code.Async
	}
	p.expect("(")
	p.code.noIn = true
	if p.declarationAt(0) || p.opensUsing() {
		p.accept("await")
		p.codeVariables(p.next().Text, item)
	} else if !p.is(";") {
		p.emit(p.expression())
	}
	p.code.noIn = false
	// What is left is a test and a step, or the collection of a variable that was declared before.
	for !p.accept(")") {
		if token := p.peek(); !p.accept(";") && !p.accept("of") && !p.accept("in") {
			p.emit(nodeAt(code.Test, token, p.expression()))
		}
	}
	p.emit(p.inner())
}

// switchStatement reads each run of cases as a branch on whether the value equals one of them.
func (p *parser) switchStatement() {
	subject := p.condition()
	if !isPath(subject) {
		// What may do work is evaluated once.
		held := p.declareLocal("", p.peek(), nil, 0, subject)
		p.emit(held)
		subject = useOf(held)
	}
	p.emit(nodeAt(code.Test, p.peek(), subject))
	defer p.openBlock()()
	for p.expect("{"); !p.accept("}"); {
		token := p.peek()
		test := nodeAt(code.Equal, token, subject)
		for p.is("case") || p.is("default") {
			if p.next().Text == "case" {
				p.code.inConditional = true
				test.Parts = append(test.Parts, p.expression())
				p.code.inConditional = false
			} else {
				test.Parts = append(test.Parts, nodeAt(code.Opaque, token))
			}
			p.expect(":")
		}
		body := p.collect(func() {
			for !p.is("case") && !p.is("default") && !p.is("}") {
				p.statement(&block{})
			}
		})
		p.emit(nodeAt(code.Branch, token, test, nodeAt(code.Opaque, token, body...)))
	}
}

// isPath reports whether a value may be evaluated once more, since it does no work.
func isPath(n *code.Node) bool {
	for n.Kind == code.Member {
		n = n.Parts[0]
	}
	return n.Kind == code.Name
}

func (p *parser) tryStatement() {
	p.codeStatement()
	if p.accept("catch") {
		leave := p.openBlock()
		if p.accept("(") {
			p.codeVariables("let", nil)
			p.expect(")")
		}
		p.statements()
		leave()
	}
	if p.accept("finally") {
		p.codeStatement()
	}
}

// codeVariables reads declarations after their keyword, and gives their names. In the head of a loop it is given the loop's item.
func (p *parser) codeVariables(keyword string, item *code.Node) (names []string) {
	flags := code.Variable
	if keyword == "const" || keyword == "using" {
		flags = 0
	}
	for more := true; more; more = p.accept(",") {
		start, token, name := p.at, p.peek(), ""
		if p.is("{") || p.is("[") {
			names = append(names, p.patternNames(start)...)
			p.skipGroup()
		} else {
			name = p.name()
			names = append(names, name)
		}
		p.accept("!")
		var annotation *surface.Type
		if p.accept(":") {
			annotation = p.typeExpression()
		}
		declared := p.declareLocal(name, token, annotation, flags, p.firstValue(item))
		if p.emit(declared); name == "" {
			p.patternAt(start, useOf(declared), flags)
		} else if len(declared.Parts) > 0 && makesRequire(declared.Parts[0]) {
			p.file.source.require = name
		}
	}
	return names
}

func makesRequire(n *code.Node) bool {
	return n.Kind == code.Call && n.Parts[0].Name == "createRequire"
}

func (p *parser) firstValue(item *code.Node) *code.Node {
	switch token := p.peek(); {
	case p.accept("="):
		return p.assignment()
	case item != nil && p.accept("of"):
		item.Parts = []*code.Node{p.enclosed((*parser).assignment)}
		return item
	case item != nil && p.accept("in"):
		return nodeAt(code.Opaque, token, p.enclosed((*parser).expression))
	}
	return nil
}

// patternAt declares the names of a pattern that was passed over, each as a part of a value.
func (p *parser) patternAt(start int, whole *code.Node, flags code.Flags) {
	defer func(at, depth int) { p.at, p.depth = at, depth }(p.at, p.depth)
	p.enter()
	p.at = start
	isObject, end := p.next().Text == "{", p.tokens.Close(start)
	taken := []*code.Node{whole}
	for position := 0; p.at < end; position++ {
		switch token := p.peek(); {
		case token.Text == ",":
		case isObject && p.accept("..."):
			p.patternPart(nodeAt(code.Remainder, token, taken...), flags)
		case p.accept("..."):
			p.patternPart(nodeAt(code.Opaque, token), flags)
		case !isObject:
			p.patternPart(nodeAt(code.Index, token, whole, typedAt(token, number(position))), flags)
		default:
			at := p.at
			part := namedAt(code.Member, token, p.key(), whole)
			if taken = append(taken, part); part.Name == "" {
				part.Kind = code.Opaque
			}
			if !p.accept(":") {
				p.at = at
			}
			p.patternPart(part, flags)
		}
		if p.at < end {
			p.expect(",")
		}
	}
}

func (p *parser) patternPart(value *code.Node, flags code.Flags) {
	start, token, name := p.at, p.peek(), ""
	if p.is("{") || p.is("[") {
		p.skipGroup()
	} else {
		name = p.name()
	}
	if mark := p.peek(); p.accept("=") {
		value = nodeAt(code.Fallback, mark, value, p.enclosed((*parser).assignment))
	}
	declared := p.declareLocal(name, token, nil, flags, value)
	if p.emit(declared); name == "" {
		p.patternAt(start, useOf(declared), flags)
	}
}
