package python

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// fill completes the symbol of a module's or a class's definition.
func (x *extractor) fill(d *definition) {
	if d.filled {
		return
	}
	d.filled = true
	c, s := context{extractor: x, scope: d.owner}, d.symbol
	s.Flags |= d.flags()
	if d.owner.module.behindStub {
		s.Flags |= surface.Undeclared
	}
	switch d.kind {
	case function:
		s.Kind, s.Value = surface.Function, surface.Callable(c.signatures(d, false)...)
	case class:
		c.fillClass(d)
	case typeAlias:
		generics, _, _ := py.SplitHeader(d.header)
		s.Kind, s.TypeParameters = surface.Alias, c.bracketed(generics)
		s.Type = c.typeOf(d.value)
	default:
		c.fillVariable(d)
	}
	if x.project != nil {
		c.refine(d)
	}
}

func (c context) fillVariable(d *definition) {
	s := d.symbol
	callee, _, args := py.Call(d.value)
	switch {
	case s.Kind == surface.TypeParameter && lastPart(callee) == "TypeVarTuple":
		s.Flags |= surface.Rest
	case s.Kind == surface.TypeParameter:
		s.Flags |= declaredVariance(args)
		if fallback := keywordArgument(args, "default"); fallback != nil {
			s.Value = c.typeOf(fallback)
		}
		if bound := keywordArgument(args, "bound"); bound != nil {
			s.Type = c.typeOf(bound)
		} else if choices := slices.DeleteFunc(slices.Clone(args), func(arg py.Tokens) bool { return arg.Match(1, "=") }); len(choices) > 1 {
			s.Type = surface.UnionOf(c.typesOf(choices[1:])...)
		}
	case !c.definesType(d):
		s.Kind, s.Value = surface.Variable, c.typeOf(d.annotation)
		if len(d.value) == 1 && d.value[0].Kind != py.Name && d.value[0].Kind != py.Operator {
			s.Default = py.Spell(d.value)
		}
	case listsKeys(d):
		s.Kind, s.Type = surface.Interface, &surface.Type{Op: surface.Object, Shape: &surface.Shape{Members: c.listedKeys(d)}}
	case lastPart(callee) == "TypeAliasType" && len(args) > 1:
		c.variables = &s.TypeParameters
		s.Kind, s.Type = surface.Alias, c.typeOf(args[1])
	case lastPart(callee) == "NewType" && len(args) > 1:
		s.Kind, s.Type = surface.Alias, c.typeOf(args[1])
	default:
		c.variables = &s.TypeParameters
		s.Kind, s.Type = surface.Alias, c.typeOf(d.value)
	}
}

// signatures gives a function's overloads if it has any. A bound function loses its first parameter.
func (c context) signatures(d *definition, bound bool) (all []*surface.Signature) {
	overloads := slices.DeleteFunc(append(slices.Clone(d.earlier), d), func(one *definition) bool { return !one.decorated("overload") })
	if len(overloads) == 0 {
		overloads = []*definition{d}
	}
	for _, one := range overloads {
		all = append(all, c.signature(one, bound))
	}
	return all
}

func (c context) signature(d *definition, bound bool) *surface.Signature {
	generics, parameters, rest := py.SplitHeader(d.header)
	s := &surface.Signature{Place: d.place, Async: d.async && !d.yields, TypeParameters: c.bracketed(generics)}
	if c.calledByFramework(d) {
		s.Flags |= surface.FrameworkCalled
	}
	c.variables = &s.TypeParameters
	if bound && len(parameters) > 0 && parameters[0][0].Text != "*" {
		if c.project != nil {
			defer c.bindReceiver(d, s, parameters[0])
		}
		parameters = parameters[1:]
	}
	passing := surface.ByPosition | surface.ByName
	if isDunder(d.name) && !slices.Contains([]string{"__init__", "__new__", "__call__"}, d.name) {
		passing = surface.ByPosition
	}
	for _, t := range parameters {
		switch t[0].Text {
		case "/":
			for _, parameter := range s.Parameters {
				parameter.Flags &^= surface.ByName
			}
		case "*":
			if passing = surface.ByName; len(t) > 1 {
				s.Parameters = append(s.Parameters, c.parameter(t[1:], surface.ByPosition|surface.Rest))
			}
		case "**":
			s.Parameters = append(s.Parameters, c.keywords(s, t[1:])...)
		default:
			s.Parameters = append(s.Parameters, c.parameter(t, passing))
		}
	}
	// A keyword with a private name is no promise.
	s.Parameters = slices.DeleteFunc(s.Parameters, func(p *surface.Symbol) bool {
		return c.project == nil && isPrivate(p.Name) && p.Flags&(surface.ByPosition|surface.Rest|surface.Optional) == surface.Optional
	})
	if len(rest) > 1 {
		s.Result = c.result(rest[1:])
	}
	if c.wrapResult(d, s); s.Result == nil {
		s.Result = d.inferred
	}
	if c.scope.class != nil {
		own := c.symbolOf(c.scope.class).TypeParameters
		s.TypeParameters = slices.DeleteFunc(s.TypeParameters, func(p *surface.Symbol) bool { return slices.Contains(own, p) })
	}
	return s
}

// wrapResult allows for the forms in which a call gives something other than what the function returns.
func (c context) wrapResult(d *definition, s *surface.Signature) {
	named := func(names ...string) bool {
		return s.Result != nil && s.Result.Op == surface.External && slices.Contains(names, s.Result.Name)
	}
	switch {
	case d.decorated("contextmanager", "asynccontextmanager"):
		name := "ContextManager"
		if d.async {
			name = "AsyncContextManager"
		}
		if named("Iterator", "Generator", "AsyncIterator", "AsyncGenerator") {
			s.Result = surface.Named(surface.External, name, s.Result.Args[:min(len(s.Result.Args), 1)]...)
		}
		s.Async = false
	case s.Async && named("AsyncIterator", "AsyncGenerator", "AsyncIterable"):
		s.Async = false
	case !s.Async && named("Awaitable", "Coroutine") && len(s.Result.Args) > 0:
		s.Async, s.Result = true, s.Result.Args[len(s.Result.Args)-1]
	}
}

func (c context) parameter(t py.Tokens, passing surface.Flags) *surface.Symbol {
	p := &surface.Symbol{Name: t.At(0).Text, Kind: surface.Parameter, Flags: passing, Place: c.scope.module.place(t.At(0))}
	t, fallback := cut(t, "=")
	_, annotation := cut(t, ":")
	if strings.HasPrefix(p.Name, "__") && !isDunder(p.Name) && p.Has(surface.ByPosition) {
		p.Flags &^= surface.ByName
	}
	p.Value = c.annotated(annotation)
	c.setDefault(p, fallback)
	return p
}

// setDefault writes a named constant as its value, so that naming a default changes nothing and editing the constant does.
func (c context) setDefault(p *surface.Symbol, fallback py.Tokens) {
	if fallback == nil {
		return
	}
	p.Flags, p.Default = p.Flags|surface.Optional, py.Spell(fallback)
	if name, bracket, _ := py.Call(fallback); name != "" && bracket == "" {
		switch t := c.resolve(c.scope, name); {
		case t.definition == nil && t.external != "":
			p.Default = t.external
		case t.definition == nil:
		case t.definition.owner.class != nil:
			p.Default = t.definition.owner.class.name + "." + t.definition.name
		case len(t.definition.value) == 1 && t.definition.value[0].Text != "..." && c.budget.Spend(len(t.definition.value[0].Text)/16):
			if p.Default = py.Spell(t.definition.value); len(p.Default) > 80 {
				p.Default = fmt.Sprintf("%s (checksum %08x)", t.definition.name, crc32.ChecksumIEEE([]byte(p.Default)))
			}
		default:
			p.Default = t.definition.name
		}
	}
	if p.Default == "None" && p.Value.Op != surface.Untyped && p.Value.Op != surface.Any && !mentionsNone(p.Value) {
		p.Value = surface.UnionOf(p.Value, none)
	}
}

func mentionsNone(t *surface.Type) bool {
	return t.Name == "None" || t.Op == surface.Union && slices.ContainsFunc(t.Args, mentionsNone)
}
