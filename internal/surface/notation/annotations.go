package notation

import (
	"slices"

	"pkgdiff/internal/surface"
)

// either chooses a word by whether the language writes its types as annotations.
func (p *printer) either(usual, inAnnotations string) string {
	if p.language.Annotations {
		return inAnnotations
	}
	return usual
}

func isAsync(s *surface.Symbol) bool {
	isFunction := s.Kind == surface.Function || s.Kind == surface.Method
	return isFunction && s.Value.Is(surface.Object) && len(s.Value.Shape.Calls) > 0 && s.Value.Shape.Calls[0].Async
}

// class prints a class's first line. An alias is how a caller asks for the members too.
func (p *printer) class(s *surface.Symbol) {
	shape := s.Type.Shape
	p.put("class ", s.Name)
	p.typeParameters(s.TypeParameters)
	if len(shape.Bases) > 0 {
		p.put("(")
		each(p, shape.Bases, ", ", p.expression)
		p.put(")")
	} else if len(shape.Members) > 0 && shape.Members[0].Kind == surface.Key {
		p.put("(TypedDict)")
	}
	if s.Kind == surface.Alias && len(shape.Members) > 0 {
		p.put(": ")
		each(p, shape.Members, "; ", p.member)
	}
}

// annotation prints the forms that an annotation writes in its own way, and reports whether the type is one.
func (p *printer) annotation(t *surface.Type) bool {
	isOther := func(member *surface.Type) bool { return !member.Is(surface.Literal) }
	switch {
	case t.Op == surface.Literal:
		p.put("Literal[", t.Name, "]")
	case t.Op == surface.Union && slices.ContainsFunc(t.Args, func(member *surface.Type) bool { return !isOther(member) }):
		p.put("Literal[")
		each(p, slices.DeleteFunc(slices.Clone(t.Args), isOther), ", ", func(member *surface.Type) { p.put(member.Name) })
		p.put("]")
		for _, member := range t.Args {
			if isOther(member) {
				p.put(" | ")
				p.expression(member)
			}
		}
	case t.Op == surface.Union:
		each(p, t.Args, " | ", p.expression)
	case t.Op == surface.Tuple && t.Name != "" && len(t.Args) == 0:
		p.put(t.Name, "[()]")
	case t.Op == surface.Object && t.Shape.IsFunction():
		return p.callable(t.Shape.Calls[0])
	default:
		return false
	}
	return true
}

// callable prints a signature that says only the types of its arguments, and reports whether it is one.
func (p *printer) callable(s *surface.Signature) bool {
	switch {
	case s.Loose:
		p.put("Callable[..., ")
	case s.Exact:
		p.put("Callable[[")
		each(p, s.Parameters, ", ", func(parameter *surface.Symbol) { p.expression(parameter.Value) })
		p.put("], ")
	default:
		return false
	}
	p.expression(s.Result)
	p.put("]")
	return true
}
