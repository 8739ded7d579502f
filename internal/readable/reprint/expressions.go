package reprint

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

const (
	// An object with more than fewMembers gives each a line, and an array with more than fewItems takes several.
	fewMembers = 3
	fewItems   = 8
)

func (p *printer) expression(expression js.IExpr) {
	switch e := expression.(type) {
	case *js.Var:
		p.name(e.Data, nil)
	case *js.LiteralExpr:
		p.literalText(e.Data)
	case js.LiteralExpr:
		p.literal(e.Data)
	case *js.DotExpr:
		p.dot(e)
	case *js.CallExpr:
		p.expression(e.X)
		p.optional(e.Optional)
		p.arguments(e.Args.List)
	case *js.BinaryExpr:
		p.binary(e)
	case *js.UnaryExpr:
		p.unary(e)
	case *js.IndexExpr:
		p.expression(e.X)
		p.optional(e.Optional)
		p.token("[")
		p.expression(e.Y)
		p.token("]")
	case *js.GroupExpr:
		p.group(e)
	case *js.CondExpr:
		p.expression(e.Cond)
		p.branch("?", e.X)
		p.branch(":", e.Y)
	case *js.CommaExpr:
		for i, item := range e.List {
			if i > 0 {
				p.token(",")
				p.spaceOrWrap()
			}
			p.expression(item)
		}
	case *js.ObjectExpr:
		p.object(e)
	case *js.ArrayExpr:
		p.array(e)
	case *js.ArrowFunc:
		p.arrow(e)
	case *js.FuncDecl:
		p.functionExpression(e)
	case *js.ClassDecl:
		p.class(e, nil)
	case *js.TemplateExpr:
		p.template(e)
	case *js.NewExpr:
		p.construction(e)
	case *js.YieldExpr:
		p.yield(e)
	case *js.NewTargetExpr:
		p.metaProperty("new", "target")
	case *js.ImportMetaExpr:
		p.metaProperty("import", "meta")
	default:
		p.failed = true
	}
}

func (p *printer) optional(isOptional bool) {
	if isOptional {
		p.token("?.")
	}
}

func (p *printer) metaProperty(keyword, property string) {
	p.token(keyword)
	p.token(".")
	p.token(property)
}

func (p *printer) dot(e *js.DotExpr) {
	p.expression(e.X)
	if _, isChain := e.X.(*js.CallExpr); isChain && len(p.current()) > wrapWidth {
		p.spaceOrWrap()
	}
	// After digits, the dot must not read as part of the number.
	if literal, isLiteral := e.X.(*js.LiteralExpr); isLiteral && js.IsNumeric(literal.TokenType) {
		p.space()
	}
	if e.Optional {
		p.token("?.")
	} else {
		p.token(".")
	}
	p.expression(e.Y)
}

func (p *printer) binary(e *js.BinaryExpr) {
	p.expression(e.X)
	switch e.Op {
	case js.AndToken, js.OrToken, js.NullishToken, js.AndEqToken, js.OrEqToken, js.NullishEqToken:
		p.branch(e.Op.String(), e.Y)
		return
	case js.AddToken:
		p.spaceOrWrap()
	}
	p.infix(e.Op.String())
	p.expression(e.Y)
}

// branch writes an operator and what may not run after it.
func (p *printer) branch(operator string, value js.IExpr) {
	p.spaceOrWrap()
	p.word(operator)
	p.guards++
	p.expression(value)
	p.guards--
}

func (p *printer) unary(e *js.UnaryExpr) {
	operator := e.Op.String()
	if e.Op == js.PostIncrToken || e.Op == js.PostDecrToken {
		p.expression(e.X)
		p.token(operator)
		return
	}
	p.token(operator)
	// Two signs in a row must not read as one operator.
	if isWord := len(operator) > 2; isWord || p.sees('+') || p.sees('-') {
		p.space()
	}
	// Asking for a name's type does not need it to exist.
	p.guards++
	p.expression(e.X)
	p.guards--
}

func (p *printer) group(e *js.GroupExpr) {
	p.token("(")
	if joined, isJoined := e.X.(*js.CommaExpr); isJoined && len(joined.List) > 2 {
		outer := p.enter(false)
		p.sequence(joined)
		p.leave(outer)
	} else {
		p.expression(e.X)
	}
	p.token(")")
}

func (p *printer) arguments(list []js.Arg) {
	p.token("(")
	for i, argument := range list {
		if i > 0 {
			p.spaceInList()
		}
		if argument.Rest {
			p.token("...")
		}
		p.expression(argument.Value)
		p.comma(i == len(list)-1)
	}
	p.token(")")
}

func (p *printer) construction(e *js.NewExpr) {
	p.word("new")
	p.expression(e.X)
	if e.Args != nil {
		p.arguments(e.Args.List)
	} else if p.sees('(') {
		p.arguments(nil)
	}
}

func (p *printer) yield(e *js.YieldExpr) {
	if p.token("yield"); e.Generator {
		p.token("*")
	}
	if e.X != nil {
		p.space()
		p.expression(e.X)
	}
}

func (p *printer) template(e *js.TemplateExpr) {
	if e.Tag != nil {
		p.expression(e.Tag)
		p.optional(e.Optional)
	}
	for _, part := range e.List {
		p.literal(part.Value)
		p.expression(part.Expr)
	}
	p.literal(e.Tail)
}

func (p *printer) array(e *js.ArrayExpr) {
	p.token("[")
	isLong := len(e.List) > fewItems
	var outer int32
	if isLong {
		outer = p.enter(false)
	}
	for i, element := range e.List {
		start, isLast := len(p.code.Data), i == len(e.List)-1
		if element.Spread {
			p.token("...")
		}
		if element.Value != nil {
			p.expression(element.Value)
		}
		// A last hole needs its comma.
		p.comma(isLast && element.Value != nil)
		switch {
		case isLast:
		case isLong:
			p.spaceOrCut(start)
		default:
			p.spaceInList()
		}
	}
	if isLong {
		p.leave(outer)
	}
	p.token("]")
}

// members writes the n items of a list in braces, each on a line or all on one.
func (p *printer) members(n int, onLines bool, write func(i int)) {
	p.token("{")
	var outer int32
	if onLines {
		outer = p.enter(false)
	}
	for i := range n {
		if p.space(); onLines {
			p.newline()
		}
		write(i)
		p.comma(i == n-1)
	}
	if p.spaced = n > 0; onLines {
		p.leave(outer)
	}
	p.token("}")
}

func (p *printer) object(e *js.ObjectExpr) {
	onLines := len(e.List) > fewMembers || slices.ContainsFunc(e.List, func(property js.Property) bool {
		switch property.Value.(type) {
		case *js.MethodDecl, *js.FuncDecl, *js.ObjectExpr:
			return true
		}
		return false
	})
	p.members(len(e.List), onLines, func(i int) {
		property := &e.List[i]
		switch method, isMethod := property.Value.(*js.MethodDecl); {
		case isMethod:
			p.method(method)
		case property.Spread:
			p.token("...")
			p.expression(property.Value)
		case p.keyAndColon(property.Name, nil):
			p.expression(property.Value)
		}
		p.value(property.Init)
	})
}

// keyAndColon writes a key, and reports whether a value follows it.
// It spells { a } as { a: a }, since only the second word is a local name.
func (p *printer) keyAndColon(key *js.PropertyName, how *manner) bool {
	if key == nil {
		p.failed = true
		return false
	}
	start := p.next
	if p.key(key); p.sees(':') {
		p.word(":")
		return true
	}
	// With a colon, this one key would set the prototype.
	if string(key.Literal.Data) == "__proto__" {
		p.supply(" (shorthand)")
	}
	p.supply(": ")
	p.use(start, key.Literal.Data, how)
	return false
}

func (p *printer) key(key *js.PropertyName) {
	switch {
	case key.Computed != nil:
		p.token("[")
		p.expression(key.Computed)
		p.token("]")
	case key.Literal.TokenType != js.StringToken && (p.sees('"') || p.sees('\'')):
		// The tree drops the quotes of a key that needs none.
		quote := p.source[p.next : p.next+1]
		p.literalText(slices.Concat(quote, key.Literal.Data, quote))
	default:
		p.literalText(key.Literal.Data)
	}
}
