package typescript

import (
	"strconv"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// block is the statements of a file or between one pair of braces.
type block struct {
	declared []string
	// explicit is true once an export list or assignment says what is exported.
	explicit bool
}

// finish exports all of an ambient block that has no export list, as the compiler does.
func (p *parser) finish(b *block) {
	if p.ambient && !b.explicit {
		for _, name := range b.declared {
			p.scope.export(name, link{path: name})
		}
	}
}

// declarationAt tells a declaration's keyword from a variable of the same spelling.
func (p *parser) declarationAt(n int) bool {
	switch after := p.ahead(n + 1); p.ahead(n).Text {
	case "function", "class", "enum", "const", "var", "@":
		return true
	case "let":
		return after.Kind == js.Name || after.Text == "{" || after.Text == "["
	case "interface", "type", "namespace":
		return after.Kind == js.Name
	case "module":
		return after.Kind == js.Name || after.Kind == js.String
	case "global":
		return after.Text == "{"
	case "declare", "abstract", "async":
		return after.Kind == js.Name && n < 4 && p.declarationAt(n+1)
	}
	return false
}

func (p *parser) statement(b *block) {
	p.enter()
	defer func() { p.depth-- }()
	if p.code == nil {
		p.tokens.Drop(p.at)
	}
	symbol := surface.Symbol{Place: p.place(), Flags: p.tagged()}
	p.decorators()
	exported := p.accept("export")
	if exported {
		p.markModule()
	}
	p.exporting = exported
	switch {
	case exported && p.exportList(b), p.accept(";"):
		return
	case p.is("import") && p.ahead(1).Text != "(" && p.ahead(1).Text != ".":
		p.importDeclaration(exported)
		return
	}
	isDefault := exported && p.accept("default")
	if !p.declarationAt(0) {
		p.otherStatement(exported)
		return
	}
	p.decorators()
	ambient := p.ambient
	p.ambient = p.accept("declare") || ambient
	names := p.declaration(symbol)
	p.ambient = ambient
	for _, name := range names {
		switch {
		case isDefault:
			p.scope.export("default", link{path: name})
		case exported:
			p.scope.export(name, link{path: name})
		default:
			b.declared = append(b.declared, name)
		}
	}
}

// otherStatement passes the code of a source file. A declaration file has none.
func (p *parser) otherStatement(exported bool) {
	if p.code != nil && !p.ambient {
		p.codeStatement()
		return
	}
	start := p.at
	if p.peek().Kind == js.String || !p.ambient && !exported {
		p.skipExpression()
	}
	if p.at == start && (p.ambient || !p.accept(",")) {
		p.unexpected("a declaration")
	}
}

func (p *parser) declaration(symbol surface.Symbol) []string {
	if p.accept("abstract") {
		symbol.Flags |= surface.Abstract
	}
	isAsync := p.accept("async")
	switch keyword := p.next().Text; {
	case keyword == "function":
		p.function(&symbol, isAsync)
	case keyword == "class":
		p.class(&symbol)
	case keyword == "interface":
		p.interfaceDeclaration(&symbol)
	case keyword == "type":
		p.alias(&symbol)
	case keyword == "enum" || keyword == "const" && p.accept("enum"):
		if keyword == "const" {
			symbol.Flags |= surface.Inlined
		}
		p.enum(&symbol, keyword == "const" || !p.ambient)
	case keyword == "global":
		p.ambientModule("", symbol)
		return nil
	case keyword == "module" && p.peek().Kind == js.String:
		p.ambientModule(p.next().Value(), symbol)
		return nil
	case keyword == "namespace" || keyword == "module":
		p.namespace(&symbol)
	case p.code != nil:
		names := p.codeVariables(keyword, nil)
		p.end()
		return names
	default:
		return p.variables(symbol, keyword == "const")
	}
	return []string{symbol.Name}
}

func (p *parser) optionalName() string {
	if p.peek().Kind != js.Name || p.is("extends") || p.is("implements") {
		return "default"
	}
	return p.name()
}

func (p *parser) function(s *surface.Symbol, isAsync bool) {
	way := functionFlags(isAsync, p.accept("*"))
	s.Name, s.Kind = p.optionalName(), surface.Function
	signature, implemented := p.implementation(s.Flags, way, receiver{})
	s.Value = surface.Callable(signature)
	// The implementation behind overloads is not one of them.
	if first := p.scope.locals[s.Name]; !implemented || first == nil || first.Kind != surface.Function {
		if s.Value.Shape.Calls[0].Result == nil {
			p.noteInferred(p.at - 1)
		}
		p.scope.declare(s)
	}
}

// implementation reads one signature of a function or a method, and reports whether a body follows it.
func (p *parser) implementation(flags surface.Flags, way code.Flags, on receiver) (_ *surface.Signature, implemented bool) {
	if p.code == nil {
		return p.overload(flags), p.body()
	}
	function, implemented := p.functionRest(way, &on)
	if implemented {
		p.emit(function)
	} else {
		p.body()
	}
	return function.Signature, implemented
}

// body skips an implementation, and reports whether there was one.
func (p *parser) body() bool {
	if p.is("{") {
		p.skipGroup()
		return true
	}
	if !p.accept(",") {
		p.end()
	}
	return false
}

func (p *parser) variables(template surface.Symbol, constant bool) (names []string) {
	for more := true; more; more = p.accept(",") {
		var declared []string
		isPattern := p.is("{") || p.is("[")
		if isPattern {
			declared = p.patternNames(p.at)
			p.skipGroup()
		} else {
			template.Place, declared = p.place(), []string{p.name()}
		}
		p.accept("!")
		template.Kind, template.Value = surface.Variable, p.annotationAndInitializer(constant)
		if isPattern {
			// The type is that of the whole, and not of each name.
			template.Value = &surface.Type{}
		}
		for _, name := range declared {
			symbol := template
			symbol.Name = name
			p.scope.declare(&symbol)
		}
		names = append(names, declared...)
	}
	p.end()
	return names
}

func (p *parser) patternNames(open int) []string {
	return patternNames(p.tokens.Between(open, p.tokens.Close(open)+1), 0)
}

// patternNames lists the names that the destructuring pattern at an index binds.
func patternNames(tokens js.Tokens, open int) (names []string) {
	for i, end := open+1, tokens.Close(open); i < end; i++ {
		after := tokens.At(i + 1)
		endsItem := after.Text == "," || after.Text == "=" || after.Nesting() < 0
		isDefaultValue := tokens[i-1].Text == "="
		if tokens[i].Kind == js.Name && endsItem && !isDefaultValue {
			names = append(names, tokens[i].Text)
		}
	}
	return names
}

func (p *parser) alias(s *surface.Symbol) {
	mark := len(p.file.unresolved)
	s.Name, s.Kind = p.name(), surface.Alias
	s.TypeParameters = p.typeParameters()
	p.expect("=")
	s.Type = p.typeExpression()
	p.bindParameters(mark, s.TypeParameters)
	p.end()
	p.scope.declare(s)
}

func (p *parser) interfaceDeclaration(s *surface.Symbol) {
	mark := len(p.file.unresolved)
	s.Name, s.Kind = p.name(), surface.Interface
	s.TypeParameters = p.typeParameters()
	var bases []*surface.Type
	for more := p.accept("extends"); more; more = p.accept(",") {
		start := p.peek()
		bases = append(bases, p.primaryType())
		p.noteBase(start, bases[len(bases)-1])
	}
	s.Type = &surface.Type{Op: surface.Object, Shape: &surface.Shape{Bases: bases}}
	p.declarationBody(s, s.Type.Shape, nil)
	p.bindThis(mark, s)
	p.bindParameters(mark, s.TypeParameters)
	p.scope.declare(s)
}

func (p *parser) class(s *surface.Symbol) {
	mark := len(p.file.unresolved)
	s.Name, s.Kind = p.optionalName(), surface.Class
	s.TypeParameters = p.typeParameters()
	instance, static := &surface.Shape{Class: true}, &surface.Shape{Class: true}
	if p.code != nil {
		defer p.openClass(s, static)()
	}
	if p.code != nil && p.accept("extends") {
		p.extendedExpression(instance, static)
	} else if p.accept("extends") {
		name := p.dottedName()
		base, constructor := p.referToInstance(name), p.refer(name, "", true)
		base.Args = p.typeArguments()
		constructor.Args = base.Args
		if p.is("(") {
			p.skipGroup()
		}
		instance.Bases, static.Bases = []*surface.Type{base}, []*surface.Type{constructor}
	}
	for more := p.accept("implements"); more; more = p.accept(",") {
		if promised := p.primaryType(); p.code != nil {
			p.emit(&code.Node{Kind: code.Promise, Line: s.Line, Offset: p.ahead(-1).Offset, Type: promised})
		}
	}
	p.declarationBody(s, instance, static)
	s.Type, s.Value = &surface.Type{Op: surface.Object, Shape: instance}, &surface.Type{Op: surface.Object, Shape: static}
	p.bindThis(mark, s)
	p.bindParameters(mark, s.TypeParameters)
	p.scope.declare(s)
}

// bindThis gives each `this` since a mark the declaration that it stands in.
func (p *parser) bindThis(mark int, s *surface.Symbol) {
	for i := mark; i < len(p.file.unresolved); i++ {
		if r := &p.file.unresolved[i]; r.target.Name == "this" && !r.query {
			own := &surface.Type{Op: surface.External, Name: s.Name}
			for _, parameter := range s.TypeParameters {
				own.Args = append(own.Args, &surface.Type{Op: surface.Ref, Decl: parameter})
			}
			*r.target = *operator(surface.This, own)
			r.target = own
		}
	}
}

// enum numbers its members only where the compiler does: an ambient enum's values are unknown.
func (p *parser) enum(s *surface.Symbol, numbered bool) {
	s.Name, s.Kind, s.Type = p.name(), surface.Enum, &surface.Type{Op: surface.Union}
	s = p.scope.declare(s)
	inner, number := p.scope.namespace(s), 0
	for p.expect("{"); !p.accept("}"); number++ {
		member := &surface.Symbol{Kind: surface.EnumMember, Flags: p.tagged(), Place: p.place(), Type: primitive("number")}
		if member.Name = p.next().Value(); p.accept("=") {
			start := p.at
			literal := p.literal()
			end := p.at
			p.at = start
			if member.Default = p.skipExpression(); literal != nil && end == p.at {
				member.Type, member.Default = literal, literal.Name
			}
			var err error
			number, err = strconv.Atoi(member.Default)
			numbered = numbered && err == nil
		} else if numbered {
			member.Default = strconv.Itoa(number)
			member.Type = surface.LiteralOf("number", member.Default)
		}
		member.Value = &surface.Type{Op: surface.Ref, Decl: member}
		inner.declare(member)
		inner.export(member.Name, link{path: member.Name})
		if s.Type != nil && s.Type.Op == surface.Union {
			s.Type.Args = append(s.Type.Args, member.Value)
		}
		if !p.is("}") {
			p.expect(",")
		}
	}
}

func (p *parser) namespace(s *surface.Symbol) {
	outer := p.scope
	for i, name := range strings.Split(p.dottedName(), ".") {
		if i == 0 {
			s.Name = name
		} else {
			p.scope.export(name, link{path: name})
		}
		p.scope = p.scope.namespace(p.scope.declare(&surface.Symbol{Name: name, Kind: surface.Namespace, Place: s.Place, Flags: s.Flags}))
	}
	p.block()
	p.scope = outer
}

func (p *parser) ambientModule(specifier string, s surface.Symbol) {
	s.Name, s.Kind = specifier, surface.Namespace
	outer := p.scope
	p.scope = newScope(outer, p.file, &s)
	p.file.ambient = append(p.file.ambient, ambientBlock{specifier, p.scope})
	if strings.HasPrefix(specifier, ".") {
		p.file.imports = append(p.file.imports, specifier)
	}
	if p.is("{") {
		p.block()
	} else {
		s.Flags |= surface.Open
	}
	p.scope = outer
}

func (p *parser) block() {
	var b block
	for p.expect("{"); !p.accept("}"); {
		p.statement(&b)
	}
	p.finish(&b)
}
