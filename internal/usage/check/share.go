package check

import (
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// share notes that another of the user's files gets a package's value, through a parameter that does not say so.
func (c *checker) share(v value, taker *surface.Symbol) {
	receiver, isOwn := c.files[taker.File]
	isUntyped := (value{t: taker.Value}).isUnknown() || code.IsPlaceholder(taker.Value)
	if !isOwn || !isUntyped || c.trying > 0 || slices.Contains(c.notes.Receivers, receiver) {
		return
	}
	holdsOne := v.text != nil && slices.ContainsFunc(v.text.parts, func(p part) bool { return c.isOfPackage(p.value) })
	if holdsOne || c.isOfPackage(v) {
		c.notes.Receivers = append(c.notes.Receivers, receiver)
	}
}

// isOfPackage is also true of an unknown value that may be a package's.
func (c *checker) isOfPackage(v value) bool {
	switch {
	case v.isUnknown():
		return !v.foreign
	case v.t.Op == surface.Primitive || v.t.Op == surface.Literal:
		return false
	case v.t.Decl != nil && c.program.PackageOf(v.t.Decl.File) != "":
		return true
	}
	return v.origin != nil && c.program.PackageOf(v.origin.Symbol.File) != ""
}
