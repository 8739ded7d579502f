package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// The levels of the operators, from the one that binds least.
const (
	noLevel = iota
	choosing
	joining
	negating
	comparing
	bitwiseOr
	bitwiseXor
	bitwiseAnd
	shifting
	adding
	multiplying
	signing
	raising
)

// binaryOperator gives the method that an operator calls, if it calls one that is checked.
func binaryOperator(operator string) (method string, level int) {
	switch operator {
	case "or":
		return "", choosing
	case "and":
		return "", joining
	case "==", "!=", "is", "in", "not":
		return "", comparing
	case "<":
		return "__lt__", comparing
	case "<=":
		return "__le__", comparing
	case ">":
		return "__gt__", comparing
	case ">=":
		return "__ge__", comparing
	case "|":
		return "__or__", bitwiseOr
	case "^":
		return "__xor__", bitwiseXor
	case "&":
		return "__and__", bitwiseAnd
	case "<<":
		return "__lshift__", shifting
	case ">>":
		return "__rshift__", shifting
	case "+":
		return "__add__", adding
	case "-":
		return "__sub__", adding
	case "*":
		return "__mul__", multiplying
	case "/":
		return "__truediv__", multiplying
	case "//":
		return "__floordiv__", multiplying
	case "%":
		return "__mod__", multiplying
	case "@":
		return "__matmul__", multiplying
	case "**":
		return "__pow__", raising
	}
	return "", noLevel
}

// maxChain is how many operators, members and calls may follow each other.
const maxChain = 2_000

// parser reads one expression from some tokens.
type parser struct {
	*reader
	tokens py.Tokens
	// last is where a fault at the end is placed, and links counts towards maxChain.
	last  py.Token
	links int
}

// expression reads all of some tokens. Commas make a tuple of them.
func (r *reader) expression(t py.Tokens) *code.Node {
	if len(t) == 0 {
		return &code.Node{}
	}
	if comma := t.Find(","); comma >= 0 && t[0].Text != "yield" {
		n := r.collection(t[comma], t, "tuple")
		n.Line = t[0].Line
		return n
	}
	p := &parser{reader: r, tokens: t, last: t[len(t)-1]}
	n := p.conditional()
	if len(p.tokens) > 0 {
		p.giveUp("unexpected " + p.tokens[0].Text[:min(len(p.tokens[0].Text), 20)])
	}
	return n
}

func (p *parser) giveUp(message string) *code.Node {
	if len(p.tokens) > 0 {
		p.last = p.tokens[0]
	}
	p.fail(p.last, message)
	p.tokens = nil
	return &code.Node{}
}

func (p *parser) take() py.Token {
	token := p.tokens.At(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

func (p *parser) accept(text string) bool {
	found := p.tokens.Match(0, text)
	if found {
		p.take()
	}
	return found
}

// enclosed takes a pair of brackets, and gives what they hold.
func (p *parser) enclosed() (open py.Token, inner py.Tokens) {
	end := p.tokens.Close(0)
	open, inner, p.tokens = p.tokens[0], p.tokens[1:max(end, 1)], p.tokens[end+1:]
	return open, inner
}

// nested reads something a level deeper, if that is allowed.
func (p *parser) nested(read func() *code.Node) *code.Node {
	if p.depth > surface.MaxNesting || p.links > maxChain {
		return p.giveUp("this expression is too long or too deep")
	}
	p.depth++
	defer func() { p.depth-- }()
	return read()
}

func (p *parser) conditional() *code.Node { return p.nested(p.anyForm) }

func (p *parser) anyForm() *code.Node {
	at := p.tokens.At(0)
	switch {
	case p.accept("lambda"):
		parameters, body := split(p.tokens, ":")
		p.tokens = body
		return p.lambda(at, parameters, p.conditional)
	case p.accept("yield"):
		p.accept("from")
		rest := p.tokens
		p.frame.yields, p.tokens = true, nil
		return p.node(code.Opaque, at, p.expression(rest))
	case p.accept("*"):
		return p.node(code.Spread, at, p.conditional())
	case at.Kind == py.Name && p.tokens.Match(1, ":="):
		p.tokens = p.tokens[2:]
		value := p.conditional()
		assignment := p.gather(func() { p.assignName(at, value) })
		return p.node(code.Both, at, assignment, p.reference(at, p.frame.names[at.Text].symbol))
	}
	n := p.binary(choosing)
	if keyword := p.tokens.At(0); p.accept("if") {
		test := p.binary(choosing)
		if !p.accept("else") {
			return p.giveUp(`expected "else"`)
		}
		n = p.node(code.Branch, keyword, test, n, p.conditional())
		n.Line = at.Line
	}
	return n
}

// binary reads operators of some level, and those that bind more.
func (p *parser) binary(lowest int) *code.Node {
	// An expression is at its first line, which may hold only a bracket.
	line := p.tokens.At(0).Line
	left := p.nested(p.unary)
	for {
		at := p.tokens.At(0)
		method, level := binaryOperator(at.Text)
		if level < lowest {
			return left
		}
		if p.take(); at.Text == "is" {
			p.accept("not")
		} else if at.Text == "not" {
			p.accept("in")
		}
		p.links++
		right := p.binary(level + 1)
		switch {
		case level == choosing:
			left = p.node(code.Fallback, at, left, right)
		case level == joining:
			left = p.node(code.Both, at, left, right)
		case method == "":
			left = p.comparison(at, left, right)
		default:
			left = p.operation(at, method, left, right)
		}
		left.Line = line
	}
}

// comparison reads ==, is, in and their opposites.
func (r *reader) comparison(at py.Token, left, right *code.Node) *code.Node {
	n := r.node(code.Test, at, left, right)
	switch {
	case at.Text == "in" || at.Text == "not":
		at.Text = "__contains__"
		n.Parts[1] = r.node(code.Opaque, at, r.member(right, at))
		if !mayBeConstant(right) {
			n.Name = presenceTest
		}
	case at.Text == "is" && right.Type == none:
		n.Name = presenceTest
	case at.Text != "is":
		n.Name = equalityTest
	}
	return n
}

func (r *reader) operation(at py.Token, method string, left, right *code.Node) *code.Node {
	n := r.node(code.Operation, at, left, right)
	n.Name, n.Line = method, left.Line
	return n
}

func (p *parser) unary() *code.Node {
	switch at := p.tokens.At(0); {
	case p.accept("not"):
		return p.node(code.Not, at, p.binary(negating))
	case p.accept("await"):
		return p.node(code.Await, at, p.nested(p.unary))
	case at.Text == "-" && p.tokens.At(1).Kind == py.Number:
		p.take()
		return p.number(at, "-"+p.take().Text)
	case p.accept("-") || p.accept("+") || p.accept("~"):
		return p.node(code.Opaque, at, p.binary(signing))
	}
	line := p.tokens.At(0).Line
	n := p.atom()
	for ; p.links <= maxChain; p.links++ {
		switch {
		case p.tokens.Match(0, ".") && p.tokens.At(1).Kind == py.Name:
			p.take()
			n = p.member(n, p.take())
		case p.tokens.Match(0, "("):
			open, arguments := p.enclosed()
			n = p.call(n, open, arguments)
		case p.tokens.Match(0, "["):
			open, key := p.enclosed()
			n = p.node(code.Index, open, n, p.key(open, key))
		default:
			return n
		}
		n.Line = line
	}
	return p.giveUp("this expression is too long or too deep")
}

// key reads what stands in the brackets of an index.
func (r *reader) key(open py.Token, t py.Tokens) *code.Node {
	if t.Find(":") < 0 {
		return r.expression(t)
	}
	n := r.typed(surface.Named(surface.External, "slice"), t[t.Find(":")])
	if n.Line = open.Line; t.Find(",") >= 0 {
		n.Type = nil
	}
	for _, item := range t.Split(",") {
		for _, bound := range item.Split(":") {
			n.Parts = append(n.Parts, r.expression(bound))
		}
	}
	return n
}

func (p *parser) atom() *code.Node {
	switch at := p.tokens.At(0); {
	case at.Kind == py.String:
		return p.strings()
	case at.Kind == py.Number:
		return p.number(at, p.take().Text)
	case at.Nesting() > 0:
		return p.bracketed(p.enclosed())
	case p.accept("..."):
		return p.node(code.Opaque, at)
	case p.accept("None"):
		return p.typed(none, at)
	case p.accept("True") || p.accept("False"):
		return p.typed(surface.LiteralOf("bool", at.Text), at)
	case at.Kind == py.Name:
		return p.name()
	}
	return p.giveUp("expected a value")
}

func (p *parser) name() *code.Node {
	at := p.tokens[0]
	n, length, found := p.dotted(p.tokens)
	p.tokens = p.tokens[length:]
	if m := p.moduleOf[found.symbol]; m != nil {
		// The module itself is the value.
		p.hold(m)
	}
	if !n.Has(code.Standard) || !p.tokens.Match(0, "(") {
		return n
	}
	name, before := canonical(found.external), p.tokens
	_, arguments := p.enclosed()
	if special := p.standardCall(name, at, arguments); special != nil {
		return special
	}
	if p.tokens = before; p.functions[name] != nil {
		n.Type = p.functions[name]
	}
	return n
}

func (p *parser) number(at py.Token, digits string) *code.Node {
	switch lower := strings.ToLower(digits); {
	case strings.HasSuffix(lower, "j"):
		return p.typed(surface.Named(surface.Primitive, "complex"), at)
	case strings.ContainsAny(lower, ".e") && !strings.Contains(lower, "x"):
		return p.typed(surface.Named(surface.Primitive, "float"), at)
	}
	return p.typed(surface.LiteralOf("int", digits), at)
}

// maxLiteral is the length from which a text is only a str.
const maxLiteral = 200

// strings reads some that stand side by side.
func (p *parser) strings() *code.Node {
	first := p.tokens[0]
	n := p.typed(text(), first)
	switch prefix := strings.ToLower(first.Prefix()); {
	case strings.Contains(prefix, "b"):
		n.Type = surface.Named(surface.Primitive, "bytes")
	case strings.Contains(prefix, "t"):
		n.Type = nil
	case !strings.Contains(prefix, "f") && p.tokens.At(1).Kind != py.String && len(first.Text) < maxLiteral:
		n.Type = surface.LiteralOf("str", py.Spell(p.tokens[:1]))
		n.Parts = p.namedInText(first)
	}
	for p.tokens.At(0).Kind == py.String {
		for _, field := range p.take().Fields() {
			n.Parts = append(n.Parts, p.expression(field))
		}
	}
	return n
}

func (r *reader) bracketed(open py.Token, t py.Tokens) *code.Node {
	isDictionary := open.Text == "{" && (len(t) == 0 || t.Find(":") >= 0 || t[0].Text == "**")
	name := "set"
	switch {
	case isDictionary:
		name = "dict"
	case open.Text == "[":
		name = "list"
	case open.Text == "(":
		name = "Generator"
	}
	switch {
	case t.Find("for") >= 0:
		return r.comprehension(open, t, name)
	case isDictionary:
		return r.dictionary(open, t)
	case open.Text != "(":
		return r.collection(open, t, name)
	case len(t) == 0:
		return r.collection(open, t, "tuple")
	}
	return r.expression(t)
}

func (r *reader) collection(at py.Token, t py.Tokens, name string) *code.Node {
	n := r.node(code.List, at)
	n.Name = name
	for _, item := range t.Split(",") {
		n.Parts = append(n.Parts, r.expression(item))
	}
	return n
}

func (r *reader) dictionary(open py.Token, t py.Tokens) *code.Node {
	n := r.node(code.Object, open)
	for _, item := range t.Split(",") {
		field := r.node(code.Field, item[0])
		switch key, value := split(item, ":"); {
		case item[0].Text == "**":
			field.Parts = []*code.Node{r.node(code.Opaque, item[0], r.expression(item[1:]))}
		case len(key) == 1 && key[0].Kind == py.String && key[0].Prefix() == "":
			field.Name, field.Parts = key[0].Value(), []*code.Node{r.expression(value)}
		default:
			field.Parts = []*code.Node{after(r.node(code.Opaque, item[0], r.expression(key)), r.expression(value))}
		}
		n.Parts = append(n.Parts, field)
	}
	return n
}
