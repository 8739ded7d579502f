package typescript

import (
	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

type modifiers struct {
	flags           surface.Flags
	static, private bool
	// declaresProperty is true for a constructor's parameter that is also a member.
	declaresProperty bool
}

// startsName reports whether the token after a modifier begins a member, so that the modifier is not the name itself.
func startsName(token js.Token) bool {
	return token.Kind == js.Name || token.Kind == js.String || token.Kind == js.Number || token.Text == "[" || token.Text == "*" || token.Text == "{" || token.Text == "..."
}

func (p *parser) modifiers() (m modifiers) {
	if p.peek().Deprecated {
		m.flags = surface.Deprecated
	}
	for p.skipDecorators(); startsName(p.ahead(1)) && !p.ahead(1).OnNewLine; p.at++ {
		switch p.peek().Text {
		case "readonly":
			m.flags, m.declaresProperty = m.flags|surface.Readonly, true
		case "protected":
			m.flags, m.declaresProperty = m.flags|surface.Protected, true
		case "public":
			m.declaresProperty = true
		case "private":
			m.private = true
		case "static":
			m.static = true
		case "abstract":
			m.flags |= surface.Abstract
		case "override":
			m.flags |= surface.Overrides
		case "declare", "async", "accessor":
		default:
			return m
		}
	}
	return m
}

func (p *parser) objectType() *surface.Type {
	shape := &surface.Shape{}
	p.members(shape, nil)
	return &surface.Type{Op: surface.Object, Shape: shape}
}

// members reads the body of an interface, or with a static side that of a class.
func (p *parser) members(instance, static *surface.Shape) {
	lists := [2]memberList{{shape: instance}, {shape: static}}
	for p.expect("{"); !p.accept("}"); {
		if p.accept(";") {
			continue
		}
		m := p.modifiers()
		opensCall := func(n int) bool { return p.ahead(n).Text == "(" || p.ahead(n).Text == "<" }
		switch {
		case m.static && p.is("{"):
			p.skipGroup()
		case opensCall(0):
			instance.Calls = append(instance.Calls, p.signature(":"))
			p.body()
		case static == nil && p.is("new") && opensCall(1):
			p.at++
			instance.Constructs = append(instance.Constructs, p.signature(":"))
			p.body()
		case static != nil && p.is("constructor") && opensCall(1):
			p.constructor(m, &lists[0], static)
		case m.static && static != nil:
			p.member(m, &lists[1])
		default:
			p.member(m, &lists[0])
		}
	}
}

func (p *parser) constructor(m modifiers, instance *memberList, static *surface.Shape) {
	p.at++
	p.properties = nil
	signature := p.signature(":")
	for _, property := range p.properties {
		instance.add(property)
	}
	if m.private || m.flags&surface.Protected != 0 {
		signature.Flags = surface.Protected
	}
	if !p.body() || len(static.Constructs) == 0 {
		static.Constructs = append(static.Constructs, signature)
	}
}

func (p *parser) member(m modifiers, list *memberList) {
	accessor := ""
	if (p.is("get") || p.is("set")) && startsName(p.ahead(1)) && !p.ahead(1).OnNewLine {
		accessor = p.next().Text
	}
	p.accept("*")
	member := &surface.Symbol{Kind: surface.Property, Flags: m.flags, Place: p.place()}
	hidden := m.private || p.peek().Kind == js.Name && p.peek().Text[0] == '#'
	member.Name = p.memberName()
	if p.accept("?") {
		member.Flags |= surface.Optional
	}
	p.accept("!")
	if !p.is("(") && !p.is("<") {
		if member.Value = p.annotationAndInitializer(); !p.accept(",") {
			p.end()
		}
	} else {
		signature := p.signature(":")
		switch implemented := p.body(); {
		case accessor == "get":
			member.Value, member.Flags = signature.Result, member.Flags|surface.Readonly
		case accessor == "set" && len(signature.Parameters) > 0:
			member.Value = signature.Parameters[0].Value
		default:
			member.Kind, member.Value = surface.Method, surface.Callable(signature)
			hidden = hidden || implemented && list.find(member.Name) != nil
		}
	}
	if !hidden {
		list.add(member)
	}
}

// memberName writes an index signature as "[string]", and a computed name as "[Symbol.iterator]".
func (p *parser) memberName() string {
	switch token := p.peek(); {
	case token.Kind == js.Name || token.Kind == js.String || token.Kind == js.Number:
		return p.next().Value()
	case token.Text != "[":
		p.unexpected("a member")
	}
	end := p.tokens.Close(p.at)
	if p.at++; p.ahead(1).Text == ":" {
		p.at += 2
	} else if p.peek().Kind == js.String && end == p.at+1 {
		p.at += 2
		return p.ahead(-2).Value()
	}
	name := "["
	for p.at < end {
		name += p.next().Text
	}
	p.expect("]")
	return name + "]"
}

// signature reads `<T>(a: A): R`, where mark is what comes before the result.
func (p *parser) signature(mark string) *surface.Signature {
	start := len(p.file.unresolved)
	s := &surface.Signature{Place: p.place()}
	s.TypeParameters = p.typeParameters()
	for p.expect("("); !p.accept(")"); {
		if p.tokens.Match(p.at, "this", ":") {
			p.at += 2
			s.Receiver = p.typeExpression()
		} else {
			s.Parameters = append(s.Parameters, p.parameter()...)
		}
		if !p.is(")") {
			p.expect(",")
		}
	}
	if mark == "=>" {
		p.expect(mark)
		s.Result = p.resultType(s)
	} else if p.accept(mark) {
		s.Result = p.resultType(s)
	}
	p.bindParameters(start, s.TypeParameters)
	return s
}

// parameter gives several for a spread tuple.
func (p *parser) parameter() []*surface.Symbol {
	m := p.modifiers()
	parameter := &surface.Symbol{Kind: surface.Parameter, Flags: surface.ByPosition, Place: p.place(), Name: "options"}
	spread := p.accept("...")
	if p.is("{") || p.is("[") {
		p.skipGroup()
	} else {
		parameter.Name = p.name()
	}
	if p.accept("?") {
		parameter.Flags |= surface.Optional
	}
	if p.accept(":") {
		parameter.Value = p.typeExpression()
	}
	if p.accept("=") {
		parameter.Flags, parameter.Default = parameter.Flags|surface.Optional, p.skipExpression()
	}
	if m.declaresProperty && !m.private {
		p.properties = append(p.properties, &surface.Symbol{Name: parameter.Name, Kind: surface.Property, Flags: m.flags, Place: parameter.Place, Value: parameter.Value})
	}
	if spread {
		return spreadParameters(*parameter, parameter.Value)
	}
	return []*surface.Symbol{parameter}
}

func spreadParameters(template surface.Symbol, list *surface.Type) (all []*surface.Symbol) {
	if list == nil || list.Op != surface.Tuple {
		template.Flags |= surface.Rest
		switch {
		case list == nil || list.Op == surface.Any || list.Op == surface.Never:
		case len(list.Args) == 1 && (list.Name == "Array" || list.Name == "ReadonlyArray"):
			list = list.Args[0]
		default:
			list = surface.Named(surface.Operator, surface.Index, list, primitive("number"))
		}
		template.Value = list
		return []*surface.Symbol{&template}
	}
	for _, item := range list.Args {
		parameter := template
		switch parameter.Value = item; {
		case item.Op == surface.Operator && item.Name == surface.RestItems:
			return append(all, spreadParameters(template, item.Args[0])...)
		case item.Op == surface.Operator && item.Name == surface.OptionalItem:
			parameter.Value, parameter.Flags = item.Args[0], parameter.Flags|surface.Optional
		}
		all = append(all, &parameter)
	}
	return all
}

func (p *parser) typeParameters() (all []*surface.Symbol) {
	if !p.accept("<") {
		return nil
	}
	for !p.accept(">") {
		for (p.is("const") || p.is("in") || p.is("out")) && p.ahead(1).Kind == js.Name && p.ahead(1).Text != "extends" {
			p.at++
		}
		parameter := &surface.Symbol{Kind: surface.TypeParameter, Place: p.place(), Name: p.name()}
		if p.accept("extends") {
			parameter.Type = p.typeExpression()
		}
		if p.accept("=") {
			parameter.Value = p.typeExpression()
		}
		if all = append(all, parameter); !p.is(">") {
			p.expect(",")
		}
	}
	return all
}
