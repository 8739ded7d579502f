package typescript

import (
	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

func (p *parser) specifier() string {
	token, before := p.peek(), p.ahead(-2).Text
	specifier := p.expectKind(js.String, "a module's name")
	p.file.imports = append(p.file.imports, specifier)
	if p.code != nil {
		flags := code.Unheld
		if before == "require" || p.file.source.requires && before != "import" && !p.code.onlyTypes {
			flags |= code.Synchronous
		}
		p.emit(p.importNode(token, flags))
	}
	if (p.is("with") || p.is("assert")) && p.ahead(1).Text == "{" {
		p.at++
		p.skipGroup()
	}
	return specifier
}

// binding is `a as b` in braces.
type binding struct {
	from, to string
	typeOnly bool
	token    *js.Token
}

func (p *parser) bindings(typeOnly bool) (all []binding) {
	for p.expect("{"); !p.accept("}"); {
		b := binding{typeOnly: typeOnly, token: p.peek()}
		if after := p.ahead(1).Text; p.is("type") && after != "," && after != "}" && (after != "as" || p.ahead(2).Text == "as") {
			b.typeOnly = true
			p.at++
		}
		b.from = p.next().Value()
		if b.to = b.from; p.accept("as") {
			b.to = p.next().Value()
		}
		if all = append(all, b); !p.is("}") {
			p.expect(",")
		}
	}
	return all
}

func (p *parser) importDeclaration(exported bool) {
	line := p.next().Line
	after := p.ahead(1).Text
	typeOnly := after != "," && after != "=" && (after != "from" || p.ahead(2).Text == "from") && p.accept("type")
	defer p.takingTypes(typeOnly)()
	if p.ahead(1).Text == "=" {
		p.importEquals(exported, link{typeOnly: typeOnly, line: line})
		return
	}
	p.markModule()
	var all []binding
	if p.peek().Kind != js.String {
		if p.peek().Kind == js.Name {
			all = append(all, binding{"default", p.name(), typeOnly, p.ahead(-1)})
			p.accept(",")
		}
		if p.accept("*") {
			p.expect("as")
			all = append(all, binding{"", p.name(), typeOnly, p.ahead(-1)})
		} else if p.is("{") {
			all = append(all, p.bindings(typeOnly)...)
		}
		p.expect("from")
	}
	specifier := p.specifier()
	for _, b := range all {
		p.scope.link(b.to, link{specifier: specifier, path: b.from, typeOnly: b.typeOnly, line: line})
	}
	p.noteBindings(all, specifier)
	p.end()
}

func (p *parser) importEquals(exported bool, target link) {
	name := p.name()
	p.expect("=")
	if p.tokens.Match(p.at, "require", "(") {
		p.at += 2
		target.specifier = p.specifier()
		p.expect(")")
		p.markModule()
	} else {
		target.path = p.dottedName()
	}
	if p.scope.link(name, target); exported {
		p.scope.export(name, link{path: name, line: target.line})
	}
	p.end()
}

func (p *parser) markModule() { p.file.isModule = p.file.isModule || p.scope == p.file.scope }

// exportList reads what follows `export`, unless that is a declaration.
func (p *parser) exportList(b *block) bool {
	line := p.peek().Line
	typeOnly := (p.ahead(1).Text == "{" || p.ahead(1).Text == "*") && p.accept("type")
	defer p.takingTypes(typeOnly)()
	switch {
	case p.accept("*"):
		name := ""
		if p.accept("as") {
			name = p.next().Value()
		}
		p.expect("from")
		target := link{specifier: p.specifier(), typeOnly: typeOnly, scope: p.scope, line: line}
		if name == "" {
			p.scope.stars = append(p.scope.stars, target)
		} else {
			p.scope.export(name, target)
		}
	case p.is("{"):
		all, specifier := p.bindings(typeOnly), ""
		if p.accept("from") {
			specifier = p.specifier()
		}
		for _, one := range all {
			p.scope.export(one.to, link{specifier: specifier, path: one.from, typeOnly: one.typeOnly, line: line})
		}
		p.noteBindings(all, specifier)
	case p.accept("="):
		target := p.exportedExpression()
		p.scope.assigned = &target
	case p.tokens.Match(p.at, "as", "namespace"):
		p.at += 2
		p.name()
		p.end()
		return true
	case p.is("default") && !p.declarationAt(1):
		p.at++
		p.scope.export("default", p.exportedExpression())
	default:
		return false
	}
	b.explicit = true
	p.end()
	return true
}

// exportedExpression is a name, or in a source file any expression.
func (p *parser) exportedExpression() link {
	start, place := p.at, p.place()
	if p.peek().Kind == js.Name {
		name := p.dottedName()
		if p.is(";") || p.is("}") || p.peek().OnNewLine || p.peek().Kind == js.End {
			return link{path: name, scope: p.scope, line: place.Line}
		}
	}
	p.at = start
	if p.code != nil {
		p.emit(p.declareLocal("default", p.peek(), nil, 0, p.assignment()))
		return link{path: "default", scope: p.scope, line: place.Line}
	}
	p.scope.declare(&surface.Symbol{Name: "default", Kind: surface.Variable, Place: place, Value: p.initializer(false)})
	return link{path: "default", scope: p.scope, line: place.Line}
}
