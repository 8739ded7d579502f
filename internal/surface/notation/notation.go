// Package notation prints types and declarations much as their language does.
package notation

import (
	"strings"

	"pkgdiff/internal/surface"
)

const (
	// maxPrinted is where a printed type is cut.
	maxPrinted = 32 << 10
)

// printer writes types and declarations much as their language does.
type printer struct {
	strings.Builder
	language *surface.Language
}

// Type prints a type.
func Type(language *surface.Language, t *surface.Type) string {
	p := &printer{language: language}
	p.expression(t)
	return p.String()
}

// Declaration prints a symbol on one line, or nothing for nil.
func Declaration(language *surface.Language, s *surface.Symbol) string {
	if s == nil {
		return ""
	}
	p := &printer{language: language}
	p.declaration(s)
	return p.String()
}

// Signature prints a signature after a name.
func Signature(language *surface.Language, name string, s *surface.Signature) string {
	p := &printer{language: language}
	if language.Annotations && s.Async && name != "" {
		p.put("async ")
	}
	p.put(name)
	p.signature(s, language.Arrow)
	return p.String()
}

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		if room := maxPrinted - p.Len(); len(text) < room {
			p.WriteString(text)
		} else if room > 0 {
			p.WriteString(strings.ToValidUTF8(text[:room], "") + "…")
		}
	}
}

func each[T any](p *printer, items []T, separator string, write func(T)) {
	for i := 0; i < len(items) && p.Len() < maxPrinted; i++ {
		if i > 0 {
			p.put(separator)
		}
		write(items[i])
	}
}

func (p *printer) declaration(s *surface.Symbol) {
	switch {
	case s.Kind == surface.Foreign && s.Default != "":
		p.put(s.Name, " from ", s.Default)
	case p.language.Annotations && s.Type.Is(surface.Object) && !s.Type.Shape.IsFunction():
		p.class(s)
	case s.Kind == surface.Alias && s.Type != nil:
		p.put("type ", s.Name)
		p.typeParameters(s.TypeParameters)
		p.put(" = ")
		p.expression(s.Type)
	case s.Kind == surface.EnumMember:
		p.put(strings.TrimSuffix(s.Name+" = "+s.Default, " = "))
	case s.Type != nil || len(s.Exports) > 0 && s.Value == nil || s.Kind == surface.Namespace:
		if s.Has(surface.Inlined) {
			p.put("const ")
		}
		p.put(string(s.Kind), " ", s.Name)
		p.typeParameters(s.TypeParameters)
		if s.Type.Is(surface.Object) && len(s.Type.Shape.Bases) > 0 {
			p.put(" extends ")
			each(p, s.Type.Shape.Bases, ", ", p.expression)
		}
	default:
		p.member(s)
		if s.Accepts != nil {
			p.put("; set ", s.Name, "(")
			p.expression(s.Accepts)
			p.put(")")
		}
	}
}

func (p *printer) member(s *surface.Symbol) {
	for i, flag := range []surface.Flags{surface.Protected, surface.Abstract, surface.Static, surface.Readonly, surface.Secret, surface.Plain} {
		if s.Has(flag) {
			p.put([]string{"protected", "abstract", "static", p.either("readonly", "read-only"), "secret", "plain"}[i], " ")
		}
	}
	if s.Has(surface.Rest) {
		switch {
		case !p.language.Stars:
			p.put("...")
		case s.Has(surface.ByName):
			p.put("**")
		default:
			p.put("*")
		}
	}
	if p.language.Annotations && isAsync(s) {
		p.put("async ")
	}
	p.put(s.Name)
	mayBeLeftOut := s.Has(surface.Optional) && s.Default == "" && !s.Has(surface.Rest)
	if mayBeLeftOut && !p.language.Annotations {
		p.put("?")
	}
	switch {
	case p.language.Annotations && s.Kind == surface.Key && s.Has(surface.Optional):
		p.put(": NotRequired[")
		p.expression(s.Value)
		p.put("]")
		return
	case (s.Kind == surface.Function || s.Kind == surface.Method) && s.Value.Is(surface.Object) && len(s.Value.Shape.Calls) > 0:
		each(p, s.Value.Shape.Calls, "; "+s.Name, func(call *surface.Signature) { p.signature(call, p.language.Arrow) })
	case !s.Value.Is(surface.Untyped):
		p.put(": ")
		if s.Has(surface.Rest) && !p.language.Stars {
			p.expression(surface.Named(surface.External, "Array", s.Value))
		} else {
			p.expression(s.Value)
		}
	}
	if s.Default != "" {
		p.put(" = ", s.Default)
	} else if mayBeLeftOut && p.language.Annotations {
		p.put(" = ...")
	}
}

func (p *printer) typeParameters(parameters []*surface.Symbol) {
	if len(parameters) == 0 {
		return
	}
	p.put(p.language.Brackets[:1])
	each(p, parameters, ", ", func(parameter *surface.Symbol) {
		if parameter.Has(surface.Constant) {
			p.put("const ")
		}
		p.put(parameter.Name)
		for i, t := range []*surface.Type{parameter.Type, parameter.Value} {
			if t != nil {
				p.put([]string{p.either(" extends ", ": "), " = "}[i])
				p.expression(t)
			}
		}
	})
	p.put(p.language.Brackets[1:])
}

func (p *printer) signature(s *surface.Signature, arrow string) {
	if p.language.ExplicitTypeArguments {
		p.typeParameters(s.TypeParameters)
	}
	p.put("(")
	if s.Receiver != nil {
		p.put("this: ")
		p.expression(s.Receiver)
		p.put(strings.Repeat(", ", min(len(s.Parameters), 1)))
	}
	starred := false
	each(p, s.Parameters, ", ", func(parameter *surface.Symbol) {
		if !parameter.Has(surface.ByPosition|surface.Rest) && !starred {
			p.put("*, ")
		}
		starred = starred || !parameter.Has(surface.ByPosition) || parameter.Has(surface.Rest)
		p.member(parameter)
	})
	p.put(")")
	if !s.Result.Is(surface.Untyped) {
		p.put(arrow)
		p.expression(s.Result)
	}
}

func (p *printer) expression(t *surface.Type) {
	if t.Is(surface.Untyped) || p.Len() >= maxPrinted {
		p.put(p.either("any", "Any"))
		return
	}
	if p.language.Annotations && p.annotation(t) {
		return
	}
	switch t.Op {
	case surface.Union:
		each(p, t.Args, " | ", p.operand)
	case surface.Intersection:
		each(p, t.Args, " & ", p.operand)
	case surface.Tuple:
		p.put(strings.Replace(t.Name, "readonly", "readonly ", 1), "[")
		each(p, t.Args, ", ", p.expression)
		p.put("]")
	case surface.Object:
		p.shape(t.Shape)
	case surface.Operator:
		p.operator(t)
	case surface.Literal:
		p.put(t.Name)
	default:
		p.reference(t)
	}
}

// operand brackets what would otherwise run into its neighbours.
func (p *printer) operand(t *surface.Type) {
	isArrow := t.Is(surface.Object) && t.Shape.IsFunction() && !p.language.Annotations
	if t.Is(surface.Union) || t.Is(surface.Intersection) || t.IsNamed(surface.Operator, surface.Conditional) || isArrow {
		p.put("(")
		defer p.put(")")
	}
	p.expression(t)
}

func (p *printer) reference(t *surface.Type) {
	if t.IsNamed(surface.External, "Array") && len(t.Args) == 1 {
		p.operand(t.Args[0])
		p.put("[]")
		return
	}
	if t.Op == surface.Query {
		p.put("typeof ")
	}
	if t.Decl != nil {
		p.put(t.Decl.Name)
	} else {
		// An external name starts with its package, which a reader knows.
		p.put(t.Name[strings.LastIndexByte(t.Name, '/')+1:])
	}
	if len(t.Args) > 0 {
		p.put(p.language.Brackets[:1])
		each(p, t.Args, ", ", p.expression)
		p.put(p.language.Brackets[1:])
	}
}

func (p *printer) shape(s *surface.Shape) {
	if s.IsFunction() {
		p.signature(s.Calls[0], p.either(" => ", p.language.Arrow))
		return
	}
	if len(s.Calls)+len(s.Constructs)+len(s.Members) == 0 {
		p.put("{}")
		return
	}
	separator := "{ "
	next := func() {
		p.put(separator)
		separator = p.either("; ", ", ")
	}
	each(p, s.Calls, "", func(call *surface.Signature) { next(); p.signature(call, p.language.Arrow) })
	each(p, s.Constructs, "", func(call *surface.Signature) { next(); p.put("new "); p.signature(call, p.language.Arrow) })
	each(p, s.Members, "", func(member *surface.Symbol) { next(); p.member(member) })
	p.put(" }")
}

func (p *printer) operator(t *surface.Type) {
	// Each text comes before the argument of its index, and the last one after them all.
	var texts []string
	switch t.Name {
	case surface.Index:
		texts = []string{"", "[", "]"}
	case surface.Conditional:
		texts = []string{"", " extends ", " ? ", " : ", ""}
	case surface.Mapped:
		texts = []string{"{ [" + t.Decl.Name + " in ", "]" + strings.Trim(t.Args[2].Name, "+readonly") + ": ", " }"}
	case surface.Infer:
		texts = []string{"infer " + t.Decl.Name}
	case surface.Predicate:
		p.put("argument")
		each(p, t.Args, " is ", func(arg *surface.Type) {
			if arg == t.Args[0] {
				p.put(strings.Replace(arg.Name, "#", " ", 1))
			} else {
				p.expression(arg)
			}
		})
	case surface.This:
		texts = []string{p.either(surface.This, "Self")}
	case surface.RestItems:
		p.put(p.either("...", "*"))
		each(p, t.Args, " ", p.operand)
	case surface.OptionalItem:
		texts = []string{"", "?"}
	case surface.Template:
		p.put("`")
		each(p, t.Args, "", func(part *surface.Type) {
			if part.Is(surface.Literal) && strings.HasPrefix(part.Name, `"`) {
				p.put(part.Name[1 : len(part.Name)-1])
				return
			}
			p.put("${")
			p.expression(part)
			p.put("}")
		})
		p.put("`")
	default:
		p.put(t.Name, " ")
		each(p, t.Args, " ", p.operand)
	}
	for i, text := range texts {
		if p.put(text); i < len(texts)-1 {
			p.operand(t.Args[i])
		}
	}
}
