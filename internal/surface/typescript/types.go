package typescript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

// keywords are shared by all their uses, which saves most of a generated SDK's allocations.
var keywords = []*surface.Type{
	{Op: surface.Primitive, Name: "string"}, {Op: surface.Primitive, Name: "number"}, {Op: surface.Primitive, Name: "boolean"},
	{Op: surface.Primitive, Name: "undefined"}, {Op: surface.Primitive, Name: "null"}, {Op: surface.Primitive, Name: "object"},
	{Op: surface.Primitive, Name: "symbol"}, {Op: surface.Primitive, Name: "bigint"},
	{Op: surface.Any, Name: "any"}, {Op: surface.Unknown, Name: "unknown"}, {Op: surface.Void, Name: "void"}, {Op: surface.Never, Name: "never"},
}

func primitive(name string) *surface.Type {
	for _, t := range keywords {
		if t.Name == name {
			return t
		}
	}
	return nil
}

func operator(name string, args ...*surface.Type) *surface.Type {
	return surface.Named(surface.Operator, name, args...)
}

func (p *parser) typeExpression() *surface.Type {
	p.enter()
	t := p.conditionalType()
	p.depth--
	return t
}

func (p *parser) conditionalType() *surface.Type {
	checked := p.unionType(true)
	if !p.is("extends") || p.peek().OnNewLine {
		return checked
	}
	p.at++
	outer := p.inferred
	p.inferred = nil
	test := p.unionType(false)
	inferred := p.inferred
	p.inferred = outer
	p.expect("?")
	mark := len(p.file.unresolved)
	whenTrue := p.typeExpression()
	p.bindParameters(mark, inferred)
	p.expect(":")
	return operator(surface.Conditional, checked, test, whenTrue, p.typeExpression())
}

// unionType is told whether a conditional may follow, or it is itself the test of one.
func (p *parser) unionType(conditionals bool) *surface.Type {
	outer := p.inTest
	p.inTest = !conditionals
	t := p.joined("|", surface.Union, (*parser).intersectionType)
	p.inTest = outer
	return t
}

func (p *parser) intersectionType() *surface.Type {
	return p.joined("&", surface.Intersection, (*parser).prefixedType)
}

func (p *parser) joined(separator string, op surface.Op, operand func(*parser) *surface.Type) *surface.Type {
	p.accept(separator)
	first := operand(p)
	if !p.is(separator) {
		return first
	}
	members := []*surface.Type{first}
	for p.accept(separator) {
		members = append(members, operand(p))
	}
	return &surface.Type{Op: op, Args: members}
}

func (p *parser) prefixedType() *surface.Type {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.enter()
	switch p.peek().Text {
	case "keyof":
		p.at++
		return operator(surface.KeyOf, p.prefixedType())
	case "unique":
		p.at++
		return p.prefixedType()
	case "readonly":
		p.at++
		t := p.prefixedType()
		if t.Op == surface.Tuple {
			t.Name = "readonly"
		} else if t.Op == surface.External && t.Name == "Array" {
			t.Name = "ReadonlyArray"
		}
		return t
	case "infer":
		if p.ahead(1).Kind == js.Name {
			return p.inferType()
		}
	}
	t := p.primaryType()
	for p.is("[") && !p.peek().OnNewLine {
		p.enter()
		if p.at++; p.accept("]") {
			t = surface.Named(surface.External, "Array", t)
		} else {
			t = operator(surface.Index, t, p.typeExpression())
			p.noteIndexType(t)
			p.expect("]")
		}
	}
	return t
}

func (p *parser) inferType() *surface.Type {
	p.at++
	t := operator(surface.Infer)
	t.Decl = &surface.Symbol{Kind: surface.TypeParameter, Place: p.place(), Name: p.name()}
	if p.inferred = append(p.inferred, t.Decl); len(p.inferred) > surface.MaxNesting {
		p.unexpected(fmt.Sprintf("at most %d type parameters", surface.MaxNesting))
	}
	if start, inTest := p.at, p.inTest; p.accept("extends") {
		// Outside a test, `infer U extends X ?` opens a conditional instead.
		if constraint := p.unionType(false); inTest || !p.is("?") {
			t.Args = []*surface.Type{constraint}
		} else {
			p.at = start
		}
	}
	return t
}

func (p *parser) literal() *surface.Type {
	sign := ""
	if p.is("-") && p.ahead(1).Kind == js.Number {
		sign = p.next().Text
	}
	switch token := p.peek(); {
	case token.Kind == js.String:
		return surface.LiteralOf("string", strconv.Quote(p.next().Value()))
	case token.Text == "true" || token.Text == "false":
		return surface.LiteralOf("boolean", p.next().Text)
	case token.Kind == js.Number && strings.HasSuffix(token.Text, "n"):
		return surface.LiteralOf("bigint", sign+p.next().Text)
	case token.Kind == js.Number:
		text := sign + p.next().Text
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			text = strconv.FormatInt(whole, 10)
		}
		return surface.LiteralOf("number", text)
	}
	return nil
}

func (p *parser) primaryType() *surface.Type {
	if literal := p.literal(); literal != nil {
		return literal
	}
	switch token := p.peek(); {
	case token.Text == "<" || token.Text == "(" && p.opensParameters():
		return surface.Callable(p.signature("=>"))
	case token.Text == "new" || token.Text == "abstract" && p.ahead(1).Text == "new":
		p.accept("abstract")
		p.at++
		return &surface.Type{Op: surface.Object, Shape: &surface.Shape{Constructs: []*surface.Signature{p.signature("=>")}}}
	case token.Kind == js.Name:
		return p.namedType()
	case token.Kind == js.TemplateHead:
		return p.templateType()
	case p.accept("("):
		t := p.typeExpression()
		p.expect(")")
		return t
	case token.Text == "[":
		return p.tupleType()
	case token.Text != "{":
		p.unexpected("a type")
	case p.opensMappedType():
		return p.mappedType()
	}
	return p.objectType()
}

// opensParameters tells `(a: A) => R` from `(A)`.
func (p *parser) opensParameters() bool {
	first, after := p.ahead(1), 2
	if first.Text == ")" || first.Text == "..." {
		return true
	}
	if first.Text == "{" || first.Text == "[" {
		after = p.tokens.Close(p.at+1) + 1 - p.at
	} else if first.Kind != js.Name {
		return false
	}
	text := p.ahead(after).Text
	return text == ":" || text == "," || text == "?" || text == "=" || text == ")" && p.ahead(after+1).Text == "=>"
}

func (p *parser) namedType() *surface.Type {
	if keyword := primitive(p.peek().Text); keyword != nil && p.ahead(1).Text != "." {
		p.at++
		return keyword
	}
	query := p.accept("typeof")
	var t *surface.Type
	if p.tokens.Match(p.at, "import", "(") {
		end := p.tokens.Close(p.at + 1)
		p.at += 2
		specifier, name := p.specifier(), ""
		if p.at = end + 1; p.accept(".") {
			name = p.dottedName()
		}
		t = p.refer(name, specifier, query)
	} else {
		t = p.refer(p.dottedName(), "", query)
	}
	t.Args = p.typeArguments()
	p.notePicked(t)
	return t
}

func (p *parser) typeArguments() (args []*surface.Type) {
	if p.peek().OnNewLine || !p.accept("<") {
		return nil
	}
	for !p.accept(">") {
		if args = append(args, p.typeExpression()); !p.is(">") {
			p.expect(",")
		}
	}
	return args
}

// resultType names the subject of a type guard by its position, since a parameter may be renamed.
func (p *parser) resultType(s *surface.Signature) *surface.Type {
	asserts := p.is("asserts") && p.ahead(1).Kind == js.Name && !p.ahead(1).OnNewLine && p.ahead(1).Text != "is" && p.accept("asserts")
	if !asserts && (p.peek().Kind != js.Name || p.ahead(1).Text != "is" || p.ahead(1).OnNewLine) {
		return p.typeExpression()
	}
	name := p.name()
	position := slices.IndexFunc(s.Parameters, func(parameter *surface.Symbol) bool { return parameter.Name == name })
	t := operator(surface.Predicate, surface.LiteralOf("number", "#"+strconv.Itoa(position+1)))
	if p.accept("is") {
		t.Args = append(t.Args, p.typeExpression())
	}
	if asserts {
		t.Name = "asserts"
	}
	return t
}

func (p *parser) tupleType() *surface.Type {
	t := &surface.Type{Op: surface.Tuple}
	for p.expect("["); !p.accept("]"); {
		spread, optional := p.accept("..."), false
		if p.peek().Kind == js.Name && (p.ahead(1).Text == ":" || p.tokens.Match(p.at+1, "?", ":")) {
			p.at++
			optional = p.accept("?")
			p.at++
		}
		spread = p.accept("...") || spread
		item := p.typeExpression()
		if spread {
			item = operator(surface.RestItems, item)
		} else if p.accept("?") || optional {
			item = operator(surface.OptionalItem, item)
		}
		if t.Args = append(t.Args, item); !p.is("]") {
			p.expect(",")
		}
	}
	return t
}

func (p *parser) templateType() *surface.Type {
	t := operator(surface.Template)
	for {
		token := p.next()
		if token.Kind != js.TemplateHead && token.Kind != js.TemplateMiddle && token.Kind != js.TemplateTail {
			p.at--
			p.unexpected(`"}"`)
		}
		text := strings.TrimSuffix(strings.TrimSuffix(token.Text[1:], "`"), "${")
		if t.Args = append(t.Args, surface.LiteralOf("string", strconv.Quote(text))); token.Kind == js.TemplateTail {
			return t
		}
		t.Args = append(t.Args, p.typeExpression())
	}
}

func (p *parser) opensMappedType() bool {
	n := 1
	for n < 3 && (p.ahead(n).Text == "+" || p.ahead(n).Text == "-" || p.ahead(n).Text == "readonly") {
		n++
	}
	return p.ahead(n).Text == "[" && p.ahead(n+2).Text == "in"
}

func (p *parser) mappedType() *surface.Type {
	modifiers := ""
	for p.at++; !p.accept("["); {
		modifiers += p.next().Text
	}
	key := &surface.Symbol{Kind: surface.TypeParameter, Place: p.place(), Name: p.name()}
	p.expect("in")
	t := operator(surface.Mapped, p.typeExpression(), primitive("any"), nil)
	t.Decl = key
	mark := len(p.file.unresolved)
	if p.accept("as") {
		t.Args = append(t.Args, p.typeExpression())
	}
	if p.expect("]"); p.is("+") || p.is("-") {
		modifiers += p.next().Text
	}
	if p.accept("?") {
		modifiers += "?"
	}
	if p.accept(":") {
		t.Args[1] = p.typeExpression()
	}
	t.Args[2] = surface.LiteralOf("string", strings.ReplaceAll(modifiers, "+", ""))
	p.bindParameters(mark, []*surface.Symbol{key})
	_ = p.accept(";") || p.accept(",")
	p.expect("}")
	return t
}
