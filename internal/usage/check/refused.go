package check

import (
	"slices"

	"pkgdiff/internal/surface/code"
)

// fitsNoOverload reports whether a call that was just followed has several overloads, and was refused by the best of them.
// Nothing then says what it gives, and a guess would be blamed on every line that uses the result.
func (c *checker) fitsNoOverload(call *callSite, result value) bool {
	if c.program.Dialect.ClassOf == "" || result.origin == nil || c.trying > 0 || call.node.Has(code.Decorates) {
		return false
	}
	// The call's own sites are the last that were noted.
	const sitesPerArgument = 4
	latest := c.notes.Sites[max(len(c.notes.Sites)-sitesPerArgument*(len(call.arguments)+1), 0):]
	isRefusal := func(s Site) bool {
		return s.Grade == Fails && (s.Given == result.origin || s.Wanted != nil && s.Wanted.From == result.origin)
	}
	if !slices.ContainsFunc(latest, isRefusal) {
		return false
	}
	count := 0
	c.try(func() outcome {
		count = len(c.overloads(call))
		return outcome{}
	})
	return count > 1
}
