package typescript

import (
	"slices"
	"strconv"

	"pkgdiff/internal/surface"
)

// relate applies TypeScript's own rules: for templates, numeric enums, and operators that wait for a type argument.
func relate(r surface.Relation, from, to *surface.Type) (answer surface.Answer, decided bool) {
	e := evaluator{r}
	switch {
	case isTemplate(to) && isText(from):
		return e.fitsTemplate(from, to), true
	case isTemplate(to):
		return surface.No, !e.isPending(from) && from.Op != surface.Intersection
	case to.Op == surface.Ref && to.Decl.Kind == surface.EnumMember && !e.isPending(from) && from.Op != surface.Intersection:
		return surface.AnswerOf(fitsNumericMember(from, to.Decl.Type)), true
	}
	// These rules can only prove a fit.
	return surface.Yes, e.fitsPending(from, to) == surface.Yes
}

// fitsNumericMember lets any number be a member of a numeric enum, unless both values are known to differ.
func fitsNumericMember(from, value *surface.Type) bool {
	isNumber := func(t *surface.Type) bool {
		return t.IsNamed(surface.Primitive, "number") || t.Is(surface.Literal) && t.Args[0].Name == "number"
	}
	return isNumber(from) && isNumber(value) && (from.Op != surface.Literal || value.Op != surface.Literal || from.Name == value.Name)
}

func isKeyOf(t *surface.Type) bool { return t.IsNamed(surface.Operator, surface.KeyOf) }

func (e evaluator) fitsPending(from, to *surface.Type) surface.Answer {
	both := func(name string) bool {
		return from.IsNamed(surface.Operator, name) && to.IsNamed(surface.Operator, name)
	}
	switch {
	case both(surface.KeyOf):
		return e.Fits(to.Args[0], from.Args[0])
	case both(surface.Index):
		return min(e.Fits(from.Args[0], to.Args[0]), e.Fits(from.Args[1], to.Args[1]))
	case both(surface.RestItems), both(surface.OptionalItem):
		return e.Fits(from.Args[0], to.Args[0])
	case both(surface.Mapped) && len(from.Args)+len(to.Args) == 6:
		value := surface.Bindings{from.Decl: {Op: surface.Ref, Decl: to.Decl}}.Apply(from.Args[1])
		return min(surface.AnswerOf(optionality(from) <= optionality(to)), e.Fits(to.Args[0], from.Args[0]), e.Fits(value, to.Args[1]))
	case isKeyOf(to) && isVariable(to.Args[0]) && to.Args[0].Decl.Type != nil:
		return e.Fits(from, operator(surface.KeyOf, to.Args[0].Decl.Type))
	case isUtility(to, "Partial") && from.Op == surface.Object && e.Identical(from, object(&surface.Shape{})):
		return surface.Yes
	case isUtility(to, "Partial", "Readonly", "Pick", "Omit"):
		// Each of these only leaves something out.
		return e.Fits(from, to.Args[0])
	}
	return surface.No
}

// optionality is 1 for a mapped type that makes members optional, and -1 for one that makes them required.
func optionality(mapped *surface.Type) int {
	c := changeOf(mapped)
	return int(c.adds&surface.Optional) - int(c.removes&surface.Optional)
}

func isUtility(t *surface.Type, names ...string) bool {
	return t.Op == surface.External && len(t.Args) > 0 && slices.Contains(names, t.Name)
}

// bound gives a type that holds every value of one that waits for a type argument.
func bound(_ surface.Relation, t *surface.Type) (_ *surface.Type, tight bool) {
	switch {
	case isTemplate(t) || isUtility(t, "Uppercase", "Lowercase", "Capitalize", "Uncapitalize"):
		return primitive("string"), true
	case isKeyOf(t):
		return anyKey(), isVariable(t.Args[0])
	case isUtility(t, "Exclude", "Required", "Readonly"):
		return t.Args[0], false
	case isUtility(t, "Extract"):
		return &surface.Type{Op: surface.Intersection, Args: t.Args}, false
	case !t.IsNamed(surface.Operator, surface.Index) && !isUtility(t, "Partial", "Pick", "Omit", "Awaited"):
		return nil, false
	}
	// These grow with their first argument, and an index with its key.
	for i, arg := range t.Args {
		if isVariable(arg) && arg.Decl.Type != nil && (i == 0 || t.Op == surface.Operator) {
			args := slices.Clone(t.Args)
			args[i] = arg.Decl.Type
			return surface.Named(t.Op, t.Name, args...), false
		}
	}
	return nil, false
}

// cases splits unknown, which is any value or none.
func cases(t *surface.Type) []*surface.Type {
	if t.Op != surface.Unknown {
		return nil
	}
	return []*surface.Type{object(&surface.Shape{}), primitive("null"), primitive("undefined")}
}

// covers reports whether an index signature applies to a member. One for strings takes numbers too.
func covers(r surface.Relation, index, member *surface.Symbol) bool {
	keys, key := keyType(index), keyType(member)
	if key == nil {
		return keys.IsNamed(surface.Primitive, "symbol")
	}
	if keys.IsNamed(surface.Primitive, "string") {
		return !key.IsNamed(surface.Primitive, "symbol")
	}
	return r.Fits(key, keys) == surface.Yes
}

func number(n int) *surface.Type { return surface.LiteralOf("number", strconv.Itoa(n)) }

func length(shortest, longest int) *surface.Symbol {
	var lengths []*surface.Type
	for n := shortest; n <= longest; n++ {
		lengths = append(lengths, number(n))
	}
	return &surface.Symbol{Name: "length", Kind: surface.Property, Value: surface.UnionOf(lengths...)}
}
