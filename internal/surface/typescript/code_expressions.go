package typescript

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// expression reads a list with commas, whose value is its last.
func (p *parser) expression() *code.Node {
	n := p.assignment()
	for p.accept(",") {
		p.emit(n)
		n = p.assignment()
	}
	return n
}

// enclosed reads what stands between brackets, where the marks outside them mean nothing.
func (p *parser) enclosed(read func(*parser) *code.Node) *code.Node {
	noIn, inConditional := p.code.noIn, p.code.inConditional
	p.code.noIn, p.code.inConditional = false, false
	n := read(p)
	p.code.noIn, p.code.inConditional = noIn, inConditional
	return n
}

func (p *parser) assignment() *code.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.enter()
	if arrow := p.arrowFunction(); arrow != nil {
		return arrow
	}
	start := p.peek()
	if p.is("yield") && p.ahead(1).Text != "." {
		return p.yield()
	}
	left := p.binary(0)
	switch mark, length := p.operatorAhead(); {
	case mark == "?":
		return p.conditional(left)
	case mark == "=" || mark == "??=" || mark == "||=" || mark == "&&=":
		p.at += length
		return p.assigned(nodeAt(code.Assign, start, left, p.assignment()))
	case length > 1 && strings.HasSuffix(mark, "="):
		operator := p.peek()
		p.at += length
		return operation(strings.TrimSuffix(mark, "="), operator, left, p.assignment())
	}
	return left
}

func (p *parser) yield() *code.Node {
	n := nodeAt(code.Opaque, p.next())
	p.accept("*")
	if next := p.peek(); !next.OnNewLine && next.Nesting() >= 0 && next.Text != ";" && next.Text != "," {
		n.Parts = []*code.Node{p.assignment()}
	}
	return n
}

func (p *parser) conditional(test *code.Node) *code.Node {
	mark, outer := p.next(), p.code.inConditional
	p.code.inConditional = true
	whenTrue := p.assignment()
	p.code.inConditional = outer
	p.expect(":")
	return nodeAt(code.Branch, mark, test, whenTrue, p.assignment())
}

const relational = 7

// precedence is 0 for what is no binary operator.
func precedence(mark string) int {
	switch mark {
	case "??", "||":
		return 1
	case "&&":
		return 2
	case "|", "^", "&":
		return 3
	case "==", "!=", "===", "!==":
		return 6
	case "<", ">", "<=", ">=", "instanceof", "in", "as", "satisfies":
		return relational
	case "<<", ">>", ">>>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%", "**":
		return 10
	}
	return 0
}

// binary reads the operators that bind more tightly than some precedence.
func (p *parser) binary(above int) *code.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	left := p.unary()
	for chained := 1; ; chained++ {
		token := p.peek()
		mark, length := p.operatorAhead()
		isAssertion := mark == "as" || mark == "satisfies"
		if precedence(mark) <= above || mark == "in" && p.code.noIn || isAssertion && token.OnNewLine {
			return left
		}
		p.deepen(chained)
		if p.at += length; isAssertion {
			left = p.assertion(token, left)
		} else {
			left = operation(mark, token, left, p.binary(precedence(mark)))
		}
	}
}

// linksPerLevel is how many links of a chain count as one level of nesting. Generated code adds up thousands of strings.
const linksPerLevel = 20

func (p *parser) deepen(links int) {
	if links%linksPerLevel == 0 {
		p.enter()
	}
}

func (p *parser) assertion(word *js.Token, value *code.Node) *code.Node {
	if p.accept("const") {
		fix(value)
		return value
	}
	n := nodeAt(code.Cast, word, value)
	if n.Type = p.typeExpression(); word.Text == "satisfies" {
		n.Kind = code.Conform
	}
	return n
}

// fix marks what is written out under `as const`.
func fix(n *code.Node) {
	if n.Kind == code.Typed || n.Kind == code.Object || n.Kind == code.List || n.Kind == code.Field {
		n.Flags |= code.Fixed
		for _, inner := range n.Parts {
			fix(inner)
		}
	}
}

func operation(mark string, token *js.Token, left, right *code.Node) *code.Node {
	kind := code.Arithmetic
	switch mark {
	case "??", "||":
		kind = code.Fallback
	case "&&":
		kind = code.Both
	case "==", "===":
		kind = code.Equal
	case "!=", "!==":
		return nodeAt(code.Not, token, nodeAt(code.Equal, token, left, right))
	case "instanceof":
		kind = code.Instance
	case "in":
		kind = code.Test
	case "<", ">", "<=", ">=":
		return typedAt(token, primitive("boolean"), nodeAt(code.Sum, token, left, right))
	case "+":
		kind = code.Sum
	}
	return nodeAt(kind, token, left, right)
}

func (p *parser) unary() *code.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.enter()
	token := p.peek()
	mark, length := p.operatorAhead()
	operand := func() *code.Node {
		p.at += length
		return p.unary()
	}
	switch mark {
	case "!":
		return nodeAt(code.Not, token, operand())
	case "-", "+", "~", "++", "--":
		if mark != "-" || p.ahead(1).Kind != js.Number {
			return typedAt(token, primitive("number"), operand())
		}
	case "typeof":
		return typedAt(token, primitive("string"), nodeAt(code.Test, token, operand()))
	case "void", "delete":
		return nodeAt(code.Opaque, token, operand())
	case "await":
		return nodeAt(code.Await, token, operand())
	case "<":
		if token.Kind == js.Punct {
			return p.angleCast()
		}
	}
	n := p.chain(p.primary(), true)
	if mark, _ := p.operatorAhead(); (mark == "++" || mark == "--") && !p.peek().OnNewLine {
		p.at += 2
		return nodeAt(code.Arithmetic, token, n)
	}
	return n
}

func (p *parser) angleCast() *code.Node {
	n := nodeAt(code.Cast, p.next())
	n.Type = p.typeExpression()
	p.expect(">")
	n.Parts = []*code.Node{p.unary()}
	return n
}

// chain reads the members, indexes and calls that follow a value. What `new` constructs has no calls.
func (p *parser) chain(n *code.Node, calls bool) *code.Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	var guarded code.Flags
	for links := 1; ; links++ {
		p.deepen(links)
		mark, _ := p.operatorAhead()
		isGuard := mark == "?."
		if isGuard {
			p.at, guarded = p.at+2, code.Guarded
		}
		switch token := p.peek(); {
		case isGuard && token.Kind == js.Name || p.accept("."):
			name := p.peek()
			n = namedAt(code.Member, name, p.name(), n)
		case p.accept("["):
			n = nodeAt(code.Index, token, n, p.enclosed((*parser).expression))
			p.expect("]")
		case token.Text == "!" && !token.OnNewLine:
			n = nodeAt(code.Present, p.next(), n)
		case token.Kind == js.TemplateHead || token.Kind == js.String && token.Text[0] == '`':
			n = nodeAt(code.Opaque, token, n, p.primary())
		case !calls:
			return n
		default:
			typeArguments := p.callTypeArguments()
			if !p.is("(") && typeArguments == nil {
				return n
			}
			if p.is("(") {
				n = p.call(n, typeArguments)
			}
		}
		n.Flags |= guarded
	}
}

// maxTypeArgumentTokens is how far a `<` is searched for its `>`.
const maxTypeArgumentTokens = 400

// callTypeArguments reads `<A, B>` as a tuple, unless those are comparisons.
func (p *parser) callTypeArguments() (arguments *surface.Type) {
	if p.peek().Kind != js.Punct || !p.is("<") || !p.closesAngle() {
		return nil
	}
	p.try(func() bool {
		list := p.typeArguments()
		next := p.peek()
		isTag := next.Kind == js.TemplateHead || next.Kind == js.String && next.Text[0] == '`'
		if list != nil && (isTag || next.OnNewLine || next.Nesting() < 0 || slices.Contains([]string{"(", ";", ",", ""}, next.Text)) {
			arguments = &surface.Type{Op: surface.Tuple, Args: list}
		}
		return arguments != nil
	})
	return arguments
}

func (p *parser) closesAngle() bool {
	for at, steps := p.at, 0; steps < maxTypeArgumentTokens; at, steps = p.tokens.Close(at)+1, steps+1 {
		if token := p.tokens.Peek(at); token.Text == ">" || token.Text == ";" || token.Nesting() < 0 || token.Kind == js.End {
			return token.Text == ">"
		}
	}
	return false
}

// call reads the arguments of a callee.
func (p *parser) call(callee *code.Node, typeArguments *surface.Type) *code.Node {
	n := &code.Node{Kind: code.Call, Line: callee.Line, Offset: p.peek().Offset, Parts: []*code.Node{callee}, Type: typeArguments}
	if p.accept("(") {
		n.Parts = append(n.Parts, p.items(")")...)
	}
	if callee.Kind == code.Name && callee.Name == "super" {
		callee.Name, n.Flags = baseConstructor, code.New
	}
	return n
}

// items reads arguments, or the items of a list, and the bracket after them.
func (p *parser) items(closing string) (all []*code.Node) {
	for !p.accept(closing) {
		switch token := p.peek(); {
		case token.Text == ",":
			all = append(all, nodeAt(code.Opaque, token))
		case p.accept("..."):
			all = append(all, nodeAt(code.Spread, token, p.enclosed((*parser).assignment)))
		default:
			all = append(all, p.enclosed((*parser).assignment))
		}
		if !p.is(closing) {
			p.expect(",")
		}
	}
	return all
}

func (p *parser) decorator() *code.Node {
	n := p.primary()
	for p.accept(".") {
		name := p.peek()
		n = namedAt(code.Member, name, p.name(), n)
	}
	if typeArguments := p.callTypeArguments(); p.is("(") {
		return p.call(n, typeArguments)
	}
	return n
}
