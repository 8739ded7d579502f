package reprint

import (
	"github.com/tdewolff/parse/v2/js"
)

func (p *printer) functionStart(f *js.FuncDecl) {
	if f.Async {
		p.word("async")
	}
	if p.token("function"); f.Generator {
		p.token("*")
	}
	p.space()
}

func (p *printer) functionDeclaration(f *js.FuncDecl, exported bool) {
	if p.functionStart(f); f.Name != nil {
		// Outside strict mode, a function in a block may also be seen by its name around the block.
		if !p.strict && !p.scope.isBody {
			p.note(namePinned, p.number(f.Name.Data))
		}
		p.name(f.Name.Data, &manner{named: true, pinned: exported})
	}
	p.function(f.Params, f.Body.List)
}

func (p *printer) functionExpression(f *js.FuncDecl) {
	if p.functionStart(f); f.Name != nil {
		p.openScope()
		defer p.closeScope()
		p.name(f.Name.Data, &manner{named: true})
	}
	p.function(f.Params, f.Body.List)
}

// function writes parameters and a body.
func (p *printer) function(parameters js.Params, body []js.IStmt) {
	p.guards++
	p.openScope()
	p.parameters(parameters)
	p.functionBody(body)
	p.closeScope()
	p.guards--
}

func (p *printer) functionBody(body []js.IStmt) {
	wasStrict := p.strict
	p.strict = p.strict || startsStrict(body)
	p.openScope().isBody = true
	p.braces(body, true)
	p.closeScope()
	p.strict = wasStrict
}

func (p *printer) parameters(parameters js.Params) {
	how := &manner{}
	p.token("(")
	for i, parameter := range parameters.List {
		p.element(parameter, how)
		isLast := i == len(parameters.List)-1 && parameters.Rest == nil
		if p.comma(isLast); !isLast {
			p.space()
		}
	}
	if parameters.Rest != nil {
		p.token("...")
		p.pattern(parameters.Rest, how)
	}
	p.token(")")
}

func (p *printer) arrow(f *js.ArrowFunc) {
	if f.Async {
		p.word("async")
	}
	p.guards++
	p.openScope()
	if p.sees('(') || len(f.Params.List) != 1 {
		p.parameters(f.Params)
	} else {
		p.comments()
		p.write(p.next, "(")
		p.element(f.Params.List[0], &manner{})
		p.supply(")")
	}
	p.infix("=>")
	if p.sees('{') || len(f.Body.List) != 1 {
		p.functionBody(f.Body.List)
	} else if result, returns := f.Body.List[0].(*js.ReturnStmt); returns {
		p.expression(result.Value)
	}
	p.closeScope()
	p.guards--
}

func (p *printer) method(m *js.MethodDecl) {
	for i, isSet := range [...]bool{m.Static, m.Async, m.Get, m.Set} {
		if isSet {
			p.word([...]string{"static", "async", "get", "set"}[i])
		}
	}
	if m.Generator {
		p.token("*")
	}
	p.memberName(m.Name)
	p.function(m.Params, m.Body.List)
}

func (p *printer) memberName(name js.ClassElementName) {
	if name.Private != nil {
		p.name(name.Private.Data, &manner{})
	} else {
		p.key(&name.PropertyName)
	}
}

// class writes a declaration, or with no how an expression, whose name only the class sees.
func (p *printer) class(c *js.ClassDecl, how *manner) {
	wasStrict := p.strict
	p.strict = true
	p.word("class")
	if how == nil {
		how = &manner{named: true}
		p.openScope()
		defer p.closeScope()
	}
	if c.Name != nil {
		p.name(c.Name.Data, how)
	}
	if c.Extends != nil {
		p.infix("extends")
		p.expression(c.Extends)
	}
	p.space()
	p.token("{")
	p.guards++
	p.openScope()
	outer := p.enter(true)
	for i := range c.List {
		p.emptyStatements()
		p.newline()
		p.classMember(&c.List[i])
	}
	p.emptyStatements()
	p.leave(outer)
	p.closeScope()
	p.guards--
	p.token("}")
	p.strict = wasStrict
}

func (p *printer) classMember(member *js.ClassElement) {
	switch {
	case member.StaticBlock != nil:
		p.token("static")
		// Like a function with no parameters, it keeps its var declarations.
		p.openScope()
		p.functionBody(member.StaticBlock.List)
		p.closeScope()
	case member.Method != nil:
		p.method(member.Method)
	default:
		if member.Static {
			p.word("static")
		}
		p.memberName(member.Name)
		p.value(member.Init)
		p.semicolon()
	}
}

// value writes a default or first value, if there is one.
func (p *printer) value(value js.IExpr) {
	if value != nil {
		p.infix("=")
		p.expression(value)
	}
}

func (p *printer) element(element js.BindingElement, how *manner) {
	p.pattern(element.Binding, how)
	p.value(element.Default)
}

func (p *printer) pattern(pattern js.IBinding, how *manner) {
	switch b := pattern.(type) {
	case *js.Var:
		p.name(b.Data, how)
	case *js.BindingArray:
		p.arrayPattern(b, how)
	case *js.BindingObject:
		p.objectPattern(b, how)
	default:
		p.failed = true
	}
}

// arrayPattern takes its commas from the source, since the tree drops the last holes.
func (p *printer) arrayPattern(pattern *js.BindingArray, how *manner) {
	commas := func() {
		for p.accept(",") {
			p.space()
		}
	}
	p.token("[")
	for _, element := range pattern.List {
		if commas(); element.Binding != nil {
			p.element(element, how)
		}
	}
	if commas(); pattern.Rest != nil {
		p.token("...")
		p.pattern(pattern.Rest, how)
	}
	p.token("]")
}

func (p *printer) objectPattern(pattern *js.BindingObject, how *manner) {
	size := len(pattern.List)
	if pattern.Rest != nil {
		size++
	}
	p.members(size, size > fewMembers, func(i int) {
		if i == len(pattern.List) {
			p.token("...")
			p.name(pattern.Rest.Data, how)
			return
		}
		item := pattern.List[i]
		if p.keyAndColon(item.Key, how) {
			p.pattern(item.Value.Binding, how)
		}
		p.value(item.Value.Default)
	})
}
