package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

var none = surface.Named(surface.Primitive, "None")

// context is where an annotation stands.
type context struct {
	*extractor
	scope *scope
	// parameters are the type parameters in brackets that are in force.
	parameters []*surface.Symbol
	// variables, if set, collects the type variables that are met.
	variables *[]*surface.Symbol
	depth     int
}

// canonical spells a standard type in one way: typing.List, builtins.list and list are all "list".
func canonical(name string) string {
	for _, prefix := range []string{"typing.", "typing_extensions.", "builtins.", "collections.abc.", "collections.", "contextlib.Abstract", "re."} {
		if bare, found := strings.CutPrefix(name, prefix); found {
			name = bare
			break
		}
	}
	switch name {
	case "List", "Dict", "Set", "FrozenSet", "Tuple", "Type", "Deque", "DefaultDict":
		return strings.ToLower(name)
	case "Text", "LiteralString":
		return "str"
	}
	return name
}

// standardName is the canonical name of something from outside the package, or "". A
// package's own compatibility module often defines the typing names as fallbacks.
func (c context) standardName(name string) string {
	return standardNameOf(name, c.resolve(c.scope, name))
}

func standardNameOf(name string, t target) string {
	if special := []string{"Protocol", "TypedDict", "Literal", "NotRequired", "Required", "Annotated", "Final", "TypeAlias", "Self"}; slices.Contains(special, lastPart(name)) && !isOtherProtocol(t) {
		return lastPart(name)
	}
	return canonical(t.external)
}

func (c context) typesOf(all []py.Tokens) []*surface.Type {
	types := make([]*surface.Type, len(all))
	for i, t := range all {
		types[i] = c.typeOf(t)
	}
	return types
}

func (c context) typeOf(t py.Tokens) *surface.Type {
	if c.depth++; len(t) == 0 || c.depth > surface.MaxNesting {
		return &surface.Type{}
	}
	if t.Find("|") >= 0 {
		if parts := t.Split("|"); len(parts) > 1 {
			return surface.UnionOf(c.typesOf(parts)...)
		}
	}
	switch enclosed := len(t) > 1 && t.Close(0) == len(t)-1; {
	case t[0].Kind == py.String:
		var text strings.Builder
		for _, part := range t {
			text.WriteString(part.Value())
		}
		if quoted, fault := py.Lex("(" + text.String() + ")"); fault == nil && len(quoted.Lines) == 1 {
			return c.typeOf(quoted.Lines[0].Tokens)
		}
	case t[0].Text == "(" && enclosed:
		return c.typeOf(t[1 : len(t)-1])
	case t[0].Text == "[" && enclosed:
		return surface.Named(surface.Tuple, "", c.typesOf(t[1:len(t)-1].Split(","))...)
	case t[0].Text == "*":
		return surface.Named(surface.Operator, surface.RestItems, c.typeOf(t[1:]))
	case t[0].Text == "...":
		return surface.Named(surface.Any, "...")
	}
	if name, bracket, args := py.Call(t); name != "" && bracket != "(" {
		return c.namedType(name, args)
	}
	return surface.Named(surface.External, py.Spell(t))
}

func (c context) namedType(name string, args []py.Tokens) *surface.Type {
	if c.variables != nil && !c.budget.Spend(len(*c.variables)/16) || !c.budget.Spend(len(c.parameters)/16) {
		return &surface.Type{}
	}
	for _, parameter := range slices.Backward(c.parameters) {
		if parameter.Name == name {
			return &surface.Type{Op: surface.Ref, Decl: parameter}
		}
	}
	meant := c.resolve(c.scope, name)
	if standard := standardNameOf(name, meant); standard != "" {
		return c.standardType(standard, args)
	}
	d := meant.definition
	if d == nil || d.kind == function || d.kind == variable && !c.definesType(d) {
		return surface.Named(surface.External, lastPart(name), c.typesOf(args)...)
	}
	symbol := c.symbolOf(d)
	if symbol.Kind == surface.TypeParameter {
		c.particulars++
	}
	if symbol.Kind == surface.TypeParameter && c.variables != nil && !slices.Contains(*c.variables, symbol) {
		*c.variables = append(*c.variables, symbol)
	}
	return &surface.Type{Op: surface.Ref, Decl: symbol, Args: c.typesOf(args)}
}

func isPrimitive(name string) bool {
	return slices.Contains([]string{"str", "int", "float", "complex", "bool", "bytes", "None"}, name)
}

func (c context) standardType(name string, args []py.Tokens) *surface.Type {
	if isPrimitive(name) {
		return surface.Named(surface.Primitive, name)
	}
	switch name {
	case "Any":
		return surface.Named(surface.Any, name)
	case "object":
		return surface.Named(surface.Unknown, name)
	case "NoReturn", "Never":
		return surface.Named(surface.Never, name)
	case "Optional":
		return surface.UnionOf(append(c.typesOf(args), none)...)
	case "Union":
		return surface.UnionOf(c.typesOf(args)...)
	case "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "dataclasses.InitVar":
		return c.typeOf(slices.Concat(args[:min(len(args), 1)]...))
	case "TypeGuard", "TypeIs":
		return surface.Named(surface.Primitive, "bool")
	case "Literal":
		return c.literals(args)
	case "Callable":
		c.particulars++
		return c.callable(args)
	case "Self":
		c.particulars++
		if c.scope.class != nil && c.project != nil {
			return c.receiver()
		}
		if c.scope.class != nil {
			return &surface.Type{Op: surface.Ref, Decl: c.symbolOf(c.scope.class)}
		}
	case "tuple":
		return c.tuple(args)
	case "Unpack":
		if len(args) == 1 {
			return surface.Named(surface.Operator, surface.RestItems, c.typeOf(args[0]))
		}
	}
	return surface.Named(surface.External, name, c.typesOf(args)...)
}

// tuple keeps the dots of `tuple[X, ...]` as a second argument, so that it is shown as it was written.
func (c context) tuple(args []py.Tokens) *surface.Type {
	switch {
	case len(args) == 0 || len(args) == 2 && args[1].Match(0, "..."):
		return surface.Named(surface.External, "tuple", c.typesOf(args)...)
	case len(args) == 1 && len(args[0]) == 2 && args[0].Match(0, "(", ")"):
		return surface.Named(surface.Tuple, "tuple")
	}
	return surface.Named(surface.Tuple, "tuple", c.typesOf(args)...)
}

func (c context) literals(args []py.Tokens) *surface.Type {
	var members []*surface.Type
	for _, arg := range args {
		switch text := py.Spell(arg); {
		case text == "None":
			members = append(members, none)
		case text == "True" || text == "False":
			members = append(members, surface.LiteralOf("bool", text))
		case arg[0].Kind == py.String:
			members = append(members, surface.LiteralOf("str", text))
		case arg[len(arg)-1].Kind == py.Number:
			members = append(members, surface.LiteralOf("int", text))
		default:
			members = append(members, c.namedLiteral(arg))
		}
	}
	return surface.UnionOf(members...)
}

// namedLiteral reads a member of an enum, or other literals under their own name.
func (c context) namedLiteral(arg py.Tokens) *surface.Type {
	if len(arg) > 2 && arg.Match(len(arg)-2, ".") {
		if owner := c.typeOf(arg[:len(arg)-2]); owner.Op == surface.Ref {
			return surface.Named(surface.Literal, owner.Decl.Name+"."+arg[len(arg)-1].Text, owner)
		}
	}
	if t := c.typeOf(arg); t.Op != surface.External {
		return t
	}
	return surface.LiteralOf("enum", py.Spell(arg))
}

// declaredVariance reads the keywords of a TypeVar. One that says nothing is invariant.
func declaredVariance(args []py.Tokens) surface.Flags {
	says := func(keyword string) bool { return py.Spell(keywordArgument(args, keyword)) == "True" }
	switch {
	case says("infer_variance"):
		return 0
	case says("covariant"):
		return surface.Covariant
	case says("contravariant"):
		return surface.Contravariant
	}
	return surface.Covariant | surface.Contravariant
}

func (c context) callable(args []py.Tokens) *surface.Type {
	if len(args) != 2 {
		return &surface.Type{}
	}
	signature := &surface.Signature{Result: c.result(args[1])}
	if list := c.typeOf(args[0]); list.Op == surface.Tuple {
		for _, t := range list.Args {
			signature.Parameters = append(signature.Parameters, &surface.Symbol{Name: "arg", Kind: surface.Parameter, Flags: surface.ByPosition, Value: t})
		}
		signature.Exact = true
	} else {
		signature.Loose = true
		signature.Parameters = []*surface.Symbol{{Name: "args", Kind: surface.Parameter, Flags: surface.ByPosition | surface.Rest}}
	}
	return surface.Callable(signature)
}

// result takes a lone None for a result that callers do not use.
func (c context) result(t py.Tokens) *surface.Type {
	if len(t) == 1 && t[0].Text == "None" {
		return surface.Named(surface.Void, "None")
	}
	return c.annotated(t)
}

func isTypeVariable(callee string) bool {
	return slices.Contains([]string{"TypeVar", "ParamSpec", "TypeVarTuple"}, lastPart(callee))
}

// definesType tells `Json = dict[str, int]` from `limit = table["limit"]`.
func (c context) definesType(d *definition) bool {
	if d.annotation != nil {
		return lastPart(py.Spell(d.annotation)) == "TypeAlias"
	}
	value := d.value
	if len(value) > 2 && value[0].Text == "(" && value.Close(0) == len(value)-1 && value[1:len(value)-1].Find(",") < 0 {
		// Formatters wrap a long union in brackets.
		value = value[1 : len(value)-1]
	}
	parts := value.Split("|")
	if len(parts) == 0 {
		return false
	}
	name, bracket, _ := py.Call(parts[0])
	if bracket == "(" {
		return isTypeVariable(name) || slices.Contains([]string{"NewType", "TypeAliasType", "TypedDict"}, lastPart(name))
	}
	if name == "" || bracket == "" && len(parts) == 1 || c.depth > 20 {
		return false
	}
	t := c.resolve(d.owner, name)
	if c.depth++; t.definition != nil {
		return t.definition.kind == class || t.definition.kind == typeAlias || t.definition != d && c.definesType(t.definition)
	}
	last := lastPart(t.external)
	_, builtIn := c.language.Supertypes[canonical(t.external)]
	return builtIn || last != strings.ToUpper(last) && last[:1] != strings.ToLower(last[:1])
}

// bracketed makes the type parameters of `[T: Bound = Default]`, and puts them in force.
func (c *context) bracketed(all []py.Tokens) (parameters []*surface.Symbol) {
	for _, t := range all {
		t, fallback := cut(t, "=")
		t, bound := cut(t, ":")
		parameter := &surface.Symbol{Name: t.At(len(t) - 1).Text, Kind: surface.TypeParameter}
		c.parameters, parameters = append(slices.Clip(c.parameters), parameter), append(parameters, parameter)
		if len(bound) > 1 && bound[0].Text == "(" {
			parameter.Type = surface.UnionOf(c.typesOf(bound[1 : len(bound)-1].Split(","))...)
		} else if bound != nil {
			parameter.Type = c.typeOf(bound)
		}
		if fallback != nil {
			parameter.Value = c.typeOf(fallback)
		}
	}
	return parameters
}
