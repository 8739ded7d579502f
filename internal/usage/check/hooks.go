package check

import "pkgdiff/internal/surface"

// served is what a type's catch-all method gives for a name that is not declared.
// The answer stays in doubt, since the method may refuse the name.
func (c *checker) served(v view) member {
	hook := v.ByName[c.language.CatchAll]
	if !hook.Value.Is(surface.Object) || len(hook.Value.Shape.Calls) != 1 {
		return member{answer: surface.Maybe}
	}
	t := v.bindings.Apply(hook.Value.Shape.Calls[0].Result)
	if (value{t: t}).isUnknown() || t.Is(surface.Never) {
		return member{answer: surface.Maybe}
	}
	return member{hook, v.holder, t, surface.Maybe}
}
