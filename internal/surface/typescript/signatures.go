package typescript

import (
	"fmt"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

// signature reads `<T>(a: A): R`, where mark is what comes before the result.
func (p *parser) signature(mark string) *surface.Signature {
	if p.code != nil && p.code.function != nil {
		defer p.code.enterSignature()()
	}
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

// overload reads one signature of a function or a method, which has the given flags.
func (p *parser) overload(flags surface.Flags) *surface.Signature {
	s := p.signature(":")
	s.Flags = flags & surface.Internal
	return s
}

// parameter gives several for a spread tuple.
func (p *parser) parameter() []*surface.Symbol {
	m := p.modifiers()
	parameter := &surface.Symbol{Kind: surface.Parameter, Flags: surface.ByPosition, Place: p.place(), Name: "options"}
	spread := p.accept("...")
	start := p.at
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
	held := parameter.Value
	if p.code != nil && p.code.signatures == 1 {
		held = p.codeParameter(parameter, start, spread)
	} else if p.accept("=") {
		start := p.at
		literal := p.literal()
		if isWhole := p.is(",") || p.is(")"); parameter.Value == nil && literal != nil && isWhole {
			parameter.Value, held = literal.Args[0], literal.Args[0]
		}
		p.at = start
		parameter.Flags, parameter.Default = parameter.Flags|surface.Optional, p.skipExpression()
	}
	if m.declaresProperty && !m.private {
		p.properties = append(p.properties, &surface.Symbol{Name: parameter.Name, Kind: surface.Property, Flags: m.flags, Place: parameter.Place, Value: held})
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
		var flags surface.Flags
		for (p.is("const") || p.is("in") || p.is("out")) && p.ahead(1).Kind == js.Name && p.ahead(1).Text != "extends" {
			if p.next().Text == "const" {
				flags |= surface.Constant
			}
		}
		if len(all) == surface.MaxNesting {
			p.unexpected(fmt.Sprintf("at most %d type parameters", surface.MaxNesting))
		}
		parameter := &surface.Symbol{Kind: surface.TypeParameter, Flags: flags, Place: p.place(), Name: p.name()}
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
