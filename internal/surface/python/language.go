package python

import (
	"strings"

	"pkgdiff/internal/surface"
)

func language() *surface.Language {
	l := &surface.Language{
		Supertypes: map[string][]string{}, BuiltIns: map[string]*surface.Symbol{},
		Inherited: map[string][]string{
			"": strings.Fields(`__repr__ __str__ __eq__ __ne__ __hash__ __format__ __dir__ __del__ __reduce__ __reduce_ex__ __getstate__ __setstate__
				__setattr__ __delattr__ __getattribute__ __init_subclass__ __class_getitem__ __post_init__ __sizeof__ __copy__ __deepcopy__ __getnewargs__
				__unicode__ __nonzero__`),
			"Collection":      {"__len__", "__iter__", "__contains__"},
			"Mapping":         {"__getitem__", "get", "keys", "values", "items"},
			"MutableMapping":  {"__setitem__", "__delitem__", "pop", "popitem", "clear", "update", "setdefault"},
			"dict":            {"copy", "fromkeys", "__or__", "__ior__"},
			"Sequence":        {"__getitem__", "__reversed__", "index", "count"},
			"MutableSequence": {"__setitem__", "__delitem__", "append", "extend", "insert", "pop", "remove", "reverse", "clear"},
			"str": strings.Fields(`capitalize casefold center encode endswith expandtabs find format format_map join ljust lower lstrip partition removeprefix
				removesuffix replace rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill __add__ __mul__ __mod__`),
			"BaseException": {"args", "with_traceback"},
			"enum.Enum":     {"name", "value"},
		},
		Variances: map[string][]surface.Direction{
			"Generator": {surface.Out, surface.In}, "AsyncGenerator": {surface.Out, surface.In}, "Coroutine": {surface.Out, surface.In},
		},
		Relate: relate, Cases: cases, Deferred: coroutine, CallMethod: "__call__", ChecksArguments: true, ChecksWrites: true,
		Record:  surface.Named(surface.External, "Mapping", surface.Named(surface.Primitive, "str"), surface.Named(surface.Unknown, "object")),
		Nothing: []string{"None"}, Void: "None", AnyObject: "object", TupleLists: map[string]string{"tuple": "tuple"},
		Collection: "Iterable", Text: "str", Error: "BaseException", Nominal: true, CatchAll: "__getattr__", Stars: true, Annotations: true, Brackets: "[]", Arrow: " -> ",
	}
	declareLibrary(l)
	return l
}

func coroutine(result *surface.Type) *surface.Type {
	anything := surface.Named(surface.Any, "Any")
	return surface.Named(surface.External, "Coroutine", anything, anything, result)
}

// cases lists the values of a bool or of an enum.
func cases(t *surface.Type) (all []*surface.Type) {
	if t.IsNamed(surface.Primitive, "bool") {
		return []*surface.Type{surface.LiteralOf("bool", "True"), surface.LiteralOf("bool", "False")}
	}
	if t.Op != surface.Ref {
		return nil
	}
	for _, export := range t.Decl.Exports {
		if export.Symbol.Kind == surface.EnumMember {
			all = append(all, surface.Named(surface.Literal, t.Decl.Name+"."+export.Name, t))
		}
	}
	return all
}

// relate knows what can be hashed, and that a class can be called.
func relate(r surface.Relation, from, to *surface.Type) (answer surface.Answer, decided bool) {
	switch {
	case to.IsNamed(surface.External, "Hashable") && from.Op != surface.Operator:
		return hashable(r, from), true
	case from.IsNamed(surface.External, "type") && to.Op == surface.Object && to.Shape.IsFunction():
		call := to.Shape.Calls[0]
		made := surface.Yes
		if len(from.Args) > 0 {
			made = r.Fits(from.Args[0], call.Result)
		}
		// What the constructor takes is not looked at.
		return min(made, max(surface.Maybe, surface.AnswerOf(call.Loose))), true
	}
	return surface.No, false
}

// hashable cannot tell for a protocol, which says nothing of the class that fills it.
func hashable(r surface.Relation, t *surface.Type) surface.Answer {
	for _, mutable := range []string{"MutableSequence", "MutableMapping", "MutableSet"} {
		if r.As(t, mutable) != nil {
			return surface.No
		}
	}
	if t.Op == surface.External || t.Op == surface.Ref && t.Decl.Kind != surface.Class {
		return surface.Maybe
	}
	return surface.Yes
}
