package python

import (
	"slices"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// readOf is the operator for what an instance gets from an attribute of its class, which is of the operator's argument.
// For a decorated method, a second argument is the method as it is written.
const readOf = "read"

// holdsDescriptor reports whether a class's attribute, of some type, gives another value when it is read.
func (c context) holdsDescriptor(d *definition, t *surface.Type) bool {
	if d.annotation != nil {
		return c.isDescriptor(t)
	}
	name, length := py.Dotted(d.value)
	if name == "" || !d.value.Match(length, "(") && !d.value.Match(length, "[") {
		return c.isDescriptor(t)
	}
	switch maker := c.resolve(c.scope, name).definition; {
	case maker == nil:
		return false
	case maker.kind == function:
		signatures := context{extractor: c.extractor, scope: maker.owner}.signatures(maker, false)
		return slices.ContainsFunc(signatures, func(s *surface.Signature) bool { return c.isDescriptor(s.Result) })
	default:
		return c.hasGetter(maker)
	}
}

func (c context) isDescriptor(t *surface.Type) bool {
	return t.Is(surface.Ref) && c.hasGetter(c.project.definitions[t.Decl])
}

func (c context) hasGetter(d *definition) bool {
	return d != nil && d.kind == class && (d.body.byName["__get__"] != nil || c.inherits(d, "__get__"))
}

// evaluateInProgram gives the result of the first signature of __get__ that takes an instance.
func evaluateInProgram(r surface.Relation, t *surface.Type) *surface.Type {
	if !t.IsNamed(surface.Operator, readOf) {
		return nil
	}
	held := r.Resolve(t.Args[0])
	if len(t.Args) > 1 && (!held.Is(surface.Ref) || held.Decl.Kind != surface.Class) {
		return t.Args[1]
	}
	flat := r.Flatten(held)
	if flat != nil && flat.ByName["__get__"] == nil {
		// A decorator's type arguments mostly come from a list of parameters, which is not followed.
		return &surface.Type{Op: held.Op, Name: held.Name, Decl: held.Decl, Shape: held.Shape}
	}
	if flat == nil || !flat.ByName["__get__"].Value.Is(surface.Object) {
		return &surface.Type{}
	}
	takesOnlyNone := func(p *surface.Symbol) bool { return p.Value.IsNamed(surface.Primitive, "None") }
	for _, s := range flat.ByName["__get__"].Value.Shape.Calls {
		// A result that may also be the descriptor itself says too little.
		if !slices.ContainsFunc(s.Parameters, takesOnlyNone) && !s.Result.Is(surface.Union) && !isVariableOf(s, s.Result) {
			return orUntyped(s.Result)
		}
	}
	return &surface.Type{}
}

func isVariableOf(s *surface.Signature, t *surface.Type) bool {
	return t.IsNamed(surface.Operator, surface.This) || t.Is(surface.Ref) && slices.Contains(s.TypeParameters, t.Decl)
}
