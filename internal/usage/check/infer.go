package check

import (
	"cmp"
	"maps"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// inference finds the type arguments of one call. Its methods work on nil, which has none.
type inference struct {
	c         *checker
	variables []*surface.Symbol
	found     surface.Bindings
	// blind holds the variables that an argument of unknown type would have told.
	blind  map[*surface.Symbol]bool
	callee *Origin
}

func (in *inference) from() *Origin {
	if in == nil {
		return nil
	}
	return in.callee
}

func (in *inference) known() surface.Bindings {
	if in == nil {
		return nil
	}
	return in.found
}

// learn binds the variables in a pattern that are still free.
func (in *inference) learn(pattern, actual *surface.Type) {
	if in == nil || len(in.found) == len(in.variables) || pattern == nil {
		return
	}
	isWhole := false
	if actual != nil {
		var found surface.Bindings
		found, isWhole = in.c.ask().Infer(in.variables, pattern, actual)
		for variable, t := range found {
			if code.IsPlaceholder(t) {
				t = in.c.behind(t).solid()
			}
			if t == nil {
				in.blind[variable] = true
			} else if in.found[variable] == nil {
				in.found[variable] = t
			}
		}
	}
	if !isWhole {
		surface.EachPart(pattern, maxParts, func(t *surface.Type) {
			if isVariable(t) {
				in.blind[t.Decl] = true
			}
		})
	}
}

// complete gives every variable a type: what was learned if that is within its bound, or else its default.
func (in *inference) complete() surface.Bindings {
	if in == nil || len(in.variables) == 0 {
		return nil
	}
	all := make(surface.Bindings, len(in.variables))
	for _, variable := range in.variables {
		all[variable] = orUntyped(in.found[variable])
	}
	for _, variable := range in.variables {
		learned, limit := in.found[variable], all.Apply(variable.Type)
		switch {
		case learned == nil && in.blind[variable]:
		case learned == nil:
			all[variable] = orUntyped(cmp.Or(all.Apply(variable.Value), limit))
		case limit == nil && !variable.Has(surface.Constant):
			all[variable] = orUntyped(in.c.widened(learned))
		case limit != nil && in.c.serves(learned, limit) == surface.No:
			all[variable] = limit
		}
	}
	return all
}

// leavesFree reports whether nothing told a variable that a result has, or with no result any variable.
func (in *inference) leavesFree(result *surface.Type) (isFree bool) {
	if result == nil {
		return len(in.found) < len(in.variables)
	}
	surface.EachPart(result, maxParts, func(t *surface.Type) {
		isFree = isFree || isVariable(t) && in.mayAdapt(t.Decl) && slices.Contains(in.variables, t.Decl)
	})
	return isFree
}

// mayAdapt is also true of a variable that an object told, whose literals its place may keep.
func (in *inference) mayAdapt(variable *surface.Symbol) bool {
	learned := in.found[variable]
	return learned == nil || variable.Type == nil && in.c.fresh[learned]
}

// relearn starts again, now that more is known of the arguments, and keeps what that leaves free.
func (in *inference) relearn(learnAll func()) {
	earlier := in.found
	in.found = surface.Bindings{}
	learnAll()
	maps.Copy(earlier, in.found)
	in.found = earlier
}

// learnable is a value's type without the functions that are still to be told their parameters.
func (c *checker) learnable(v value) *surface.Type {
	switch {
	case !v.isPending() || v.stored || v.text.content:
		return v.solid()
	case v.text.kind == code.Object || v.text.kind == code.List:
		return c.typeOfText(v.text, c.learnable)
	}
	return nil
}
