package typescript

import (
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

type modifiers struct {
	flags                  surface.Flags
	static, private, async bool
	// declaresProperty is true for a constructor's parameter that is also a member.
	declaresProperty bool
}

// startsName reports whether the token after a modifier begins a member, so that the modifier is not the name itself.
func startsName(token *js.Token) bool {
	switch token.Text {
	case "[", "*", "{", "...":
		return true
	}
	return token.Kind == js.Name || token.Kind == js.String || token.Kind == js.Number
}

func (p *parser) modifiers() (m modifiers) {
	m.flags = p.tagged()
	for p.decorators(); startsName(p.ahead(1)) && !p.ahead(1).OnNewLine; p.at++ {
		switch p.peek().Text {
		case "readonly":
			m.flags, m.declaresProperty = m.flags|surface.Readonly, true
		case "protected":
			m.flags, m.declaresProperty = m.flags|surface.Protected, true
		case "public":
			m.declaresProperty = true
		case "private":
			// The user's own code reads its private members.
			m.private, m.declaresProperty = p.code == nil, true
		case "static":
			m.static = true
		case "abstract":
			m.flags |= surface.Abstract
		case "override":
			m.flags |= surface.Overrides
		case "async":
			m.async = true
		case "declare", "accessor":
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
		case m.static && p.is("{") && p.code != nil:
			p.codeStatement()
		case m.static && p.is("{"):
			p.skipGroup()
		case opensCall(0):
			instance.Calls = append(instance.Calls, p.overload(m.flags))
			p.body()
		case static == nil && p.is("new") && opensCall(1):
			p.at++
			instance.Constructs = append(instance.Constructs, p.overload(m.flags))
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
	signature, implemented := p.implementation(m.flags, 0, p.receiverOf(m))
	for _, property := range p.properties {
		instance.add(property)
	}
	if m.private || m.flags&surface.Protected != 0 {
		signature.Flags |= surface.Protected
	}
	if !implemented || len(static.Constructs) == 0 {
		static.Constructs = append(static.Constructs, signature)
	}
}

func (p *parser) member(m modifiers, list *memberList) {
	accessor := ""
	if (p.is("get") || p.is("set")) && startsName(p.ahead(1)) && !p.ahead(1).OnNewLine {
		accessor = p.next().Text
	}
	way := functionFlags(m.async, p.accept("*"))
	member := p.symbols.hold(surface.Symbol{Kind: surface.Property, Flags: m.flags, Place: p.place()})
	hidden := m.private || p.peek().Kind == js.Name && p.peek().Text[0] == '#' && p.code == nil
	member.Name, member.Type = p.memberName()
	if p.accept("?") {
		member.Flags |= surface.Optional
	}
	p.accept("!")
	if !p.is("(") && !p.is("<") {
		if p.code != nil {
			member.Value = p.codeProperty(member, m)
		} else {
			member.Value = p.annotationAndInitializer(member.Has(surface.Readonly))
		}
		if !p.accept(",") {
			p.end()
		}
	} else {
		signature, implemented := p.implementation(m.flags, way, p.receiverOf(m))
		if signature.Result == nil && accessor != "set" && !hidden {
			p.noteInferred(p.at - 1)
		}
		switch {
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
// It also gives the key of an index signature, unless that is written as a primitive.
func (p *parser) memberName() (_ string, key *surface.Type) {
	switch token := p.peek(); {
	case token.Kind == js.Name || token.Kind == js.String || token.Kind == js.Number:
		return p.next().Value(), nil
	case token.Text != "[":
		p.unexpected("a member")
	}
	end := p.tokens.Close(p.at)
	if p.at++; p.ahead(1).Text == ":" {
		p.at += 2
		if start := p.at; end > start+1 || primitive(p.peek().Text) == nil {
			key = p.typeExpression()
			p.at = start
		}
	} else if p.peek().Kind == js.String && end == p.at+1 {
		p.at += 2
		return p.ahead(-2).Value(), nil
	}
	var name strings.Builder
	for p.at < end {
		name.WriteString(p.next().Text)
	}
	p.expect("]")
	return "[" + name.String() + "]", key
}
