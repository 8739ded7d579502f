package check

import (
	"fmt"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// This file has a compiler's rules for functions and objects that a lenient comparison of their types lets pass.

// mismatch says why no variant of a slot takes a value, or gives nil.
func (c *checker) mismatch(v value, to *surface.Type) func() string {
	isFunction := v.t.Is(surface.Object) && v.t.Shape.IsFunction()
	if !c.notes.file.IsChecked || v.loose || !isFunction && !v.is(code.Object) {
		return nil
	}
	takers := slices.DeleteFunc(slices.Clone(c.variants(to)), c.isNothing)
	every := func(refuses func(*surface.Type) bool) bool {
		return len(takers) > 0 && !slices.ContainsFunc(takers, func(t *surface.Type) bool { return !refuses(t) })
	}
	if v.is(code.Object) && every(c.isFunction) {
		return func() string { return fmt.Sprintf("an object is given where %s is wanted", c.show(to)) }
	}
	if !isFunction {
		return nil
	}
	if every(c.isAllOptional) {
		return func() string { return fmt.Sprintf("a function is given where %s is wanted", c.show(to)) }
	}
	own := v.t.Shape.Calls[0]
	if v.isPending() {
		return nil
	}
	at := slices.IndexFunc(takers, func(t *surface.Type) bool { return c.refusesResult(t, own) })
	if at >= 0 && every(func(t *surface.Type) bool { return c.refusesResult(t, own) || c.serves(v.t, t) == surface.No }) {
		return func() string { return "the function's result does not fit " + c.show(c.called(takers[at]).Result) }
	}
	return nil
}

func (c *checker) isFunction(t *surface.Type) bool {
	v := c.callable(t)
	return v.Flat != nil && len(v.Calls) > 0
}

// isAllOptional reports whether a type takes only objects that have one of its members.
func (c *checker) isAllOptional(t *surface.Type) bool {
	v := c.callable(t)
	if v.Flat == nil || len(v.Members) == 0 || len(v.Opaque)+len(v.Calls) > 0 || v.ByName["name"] != nil || v.ByName["length"] != nil {
		return false
	}
	return !slices.ContainsFunc(v.Members, func(m *surface.Symbol) bool { return !m.Has(surface.Optional) })
}

// refusesResult judges a result that is Void among other variants. Only Void alone takes anything.
func (c *checker) refusesResult(taker *surface.Type, own *surface.Signature) bool {
	if !c.isFunction(taker) || len(own.TypeParameters) > 0 {
		return false
	}
	wanted := c.called(taker).Result
	results := c.variants(wanted)
	if len(results) < 2 || !slices.ContainsFunc(results, func(t *surface.Type) bool { return t.Is(surface.Void) }) {
		return false
	}
	return c.ask().Fits(c.ask().Returned(own), wanted) == surface.No
}
