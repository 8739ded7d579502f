package surface

import "strings"

const (
	// maxPrinted is where a printed type is cut.
	maxPrinted = 32 << 10
	// maxShown is how much of that a finding keeps, around the first difference.
	maxShown = 2000
)

// printer writes types and declarations much as their language does.
type printer struct {
	strings.Builder
	language *Language
}

func (l *Language) describeType(t *Type) string {
	p := &printer{language: l}
	p.expression(t)
	return p.String()
}

// describe gives a symbol's one-line declaration.
func (l *Language) describe(s *Symbol) string {
	if s == nil {
		return ""
	}
	p := &printer{language: l}
	p.declaration(s)
	return p.String()
}

func (l *Language) describeSignature(name string, s *Signature) string {
	p := &printer{language: l}
	p.put(name)
	p.signature(s, l.Arrow)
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

func (p *printer) declaration(s *Symbol) {
	switch {
	case s.Kind == Foreign && s.Default != "":
		p.put(s.Name, " from ", s.Default)
	case s.Kind == Alias && s.Type != nil:
		p.put("type ", s.Name)
		p.typeParameters(s.TypeParameters)
		p.put(" = ")
		p.expression(s.Type)
	case s.Kind == EnumMember:
		p.put(strings.TrimSuffix(s.Name+" = "+s.Default, " = "))
	case s.Type != nil || len(s.Exports) > 0 && s.Value == nil || s.Kind == Namespace:
		p.put(string(s.Kind), " ", s.Name)
		p.typeParameters(s.TypeParameters)
		if s.Type.is(Object) && len(s.Type.Shape.Bases) > 0 {
			p.put(" extends ")
			each(p, s.Type.Shape.Bases, ", ", p.expression)
		}
	default:
		p.member(s)
	}
}

func (p *printer) member(s *Symbol) {
	for i, flag := range []Flags{Protected, Abstract, Static, Readonly, Secret, Plain} {
		if s.Has(flag) {
			p.put([]string{"protected", "abstract", "static", "readonly", "secret", "plain"}[i], " ")
		}
	}
	if s.Has(Rest) {
		switch {
		case !p.language.Stars:
			p.put("...")
		case s.Has(ByName):
			p.put("**")
		default:
			p.put("*")
		}
	}
	p.put(s.Name)
	if s.Has(Optional) && s.Default == "" && !s.Has(Rest) {
		p.put("?")
	}
	switch {
	case (s.Kind == Function || s.Kind == Method) && s.Value.is(Object) && len(s.Value.Shape.Calls) > 0:
		each(p, s.Value.Shape.Calls, "; "+s.Name, func(call *Signature) { p.signature(call, p.language.Arrow) })
	case !s.Value.is(Untyped):
		p.put(": ")
		if s.Has(Rest) && !p.language.Stars {
			p.expression(Named(External, "Array", s.Value))
		} else {
			p.expression(s.Value)
		}
	}
	if s.Default != "" {
		p.put(" = ", s.Default)
	}
}

func (p *printer) typeParameters(parameters []*Symbol) {
	if len(parameters) == 0 {
		return
	}
	p.put(p.language.Brackets[:1])
	each(p, parameters, ", ", func(parameter *Symbol) {
		p.put(parameter.Name)
		for i, t := range []*Type{parameter.Type, parameter.Value} {
			if t != nil {
				p.put([]string{" extends ", " = "}[i])
				p.expression(t)
			}
		}
	})
	p.put(p.language.Brackets[1:])
}

func (p *printer) signature(s *Signature, arrow string) {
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
	each(p, s.Parameters, ", ", func(parameter *Symbol) {
		if !parameter.Has(ByPosition|Rest) && !starred {
			p.put("*, ")
		}
		starred = starred || !parameter.Has(ByPosition) || parameter.Has(Rest)
		p.member(parameter)
	})
	p.put(")")
	if !s.Result.is(Untyped) {
		p.put(arrow)
		p.expression(s.Result)
	}
}

func (p *printer) expression(t *Type) {
	if t.is(Untyped) || p.Len() >= maxPrinted {
		p.put("any")
		return
	}
	switch t.Op {
	case Union:
		each(p, t.Args, " | ", p.operand)
	case Intersection:
		each(p, t.Args, " & ", p.operand)
	case Tuple:
		p.put(strings.Replace(t.Name, "readonly", "readonly ", 1), "[")
		each(p, t.Args, ", ", p.expression)
		p.put("]")
	case Object:
		p.shape(t.Shape)
	case Operator:
		p.operator(t)
	case Literal:
		p.put(t.Name)
	default:
		p.reference(t)
	}
}

// operand brackets what would otherwise run into its neighbours.
func (p *printer) operand(t *Type) {
	if t.is(Union) || t.is(Intersection) || t.named(Operator, Conditional) || t.is(Object) && t.Shape.isFunction() {
		p.put("(")
		defer p.put(")")
	}
	p.expression(t)
}

func (p *printer) reference(t *Type) {
	if t.named(External, "Array") && len(t.Args) == 1 {
		p.operand(t.Args[0])
		p.put("[]")
		return
	}
	if t.Op == Query {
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

func (s *Shape) isFunction() bool {
	return len(s.Calls) == 1 && len(s.Members)+len(s.Constructs)+len(s.Bases) == 0
}

func (p *printer) shape(s *Shape) {
	if s.isFunction() {
		p.signature(s.Calls[0], " => ")
		return
	}
	p.put("{ ")
	each(p, s.Calls, "", func(call *Signature) { p.signature(call, ": "); p.put("; ") })
	each(p, s.Constructs, "", func(call *Signature) { p.put("new "); p.signature(call, ": "); p.put("; ") })
	each(p, s.Members, "; ", p.member)
	p.put(" }")
}

func (p *printer) operator(t *Type) {
	// Each text comes before the argument of its index, and the last one after them all.
	var texts []string
	switch t.Name {
	case Index:
		texts = []string{"", "[", "]"}
	case Conditional:
		texts = []string{"", " extends ", " ? ", " : ", ""}
	case Mapped:
		texts = []string{"{ [" + t.Decl.Name + " in ", "]" + strings.Trim(t.Args[2].Name, "+readonly") + ": ", " }"}
	case Infer:
		texts = []string{"infer " + t.Decl.Name}
	case This:
		texts = []string{This}
	case OptionalItem:
		texts = []string{"", "?"}
	case Template:
		p.put("`")
		each(p, t.Args, "", func(part *Type) {
			if part.is(Literal) && strings.HasPrefix(part.Name, `"`) {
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
