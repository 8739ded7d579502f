package check

import (
	"pkgdiff/internal/surface"
)

// This file gives like calls the same types. What is worked out of a type is remembered by its address, and a component's props cost much.

type boundKey struct {
	of    *surface.Type
	first *surface.Signature
}

// signaturesOf gives some signatures of a type with its arguments put in.
func (c *checker) signaturesOf(t *surface.Type, v view, all []*surface.Signature) []*surface.Signature {
	if len(all) == 0 || len(v.bindings) == 0 {
		return all
	}
	key := boundKey{t, all[0]}
	if c.bound[key] == nil {
		c.bound[key] = v.signatures(all)
	}
	return c.bound[key]
}

// filledKey knows a type with one variable put in. A literal is known by its text.
type filledKey struct {
	pattern, argument *surface.Type
	literal           string
}

// fill puts a call's type arguments in the type of a parameter.
func (c *checker) fill(pattern *surface.Type, bound surface.Bindings) *surface.Type {
	if len(bound) != 1 {
		return bound.Apply(pattern)
	}
	key := filledKey{pattern: pattern}
	for _, argument := range bound {
		if key.argument = argument; argument.Is(surface.Literal) {
			key.argument, key.literal = nil, argument.Name
		} else if argument.Is(surface.Untyped) {
			key.argument = nil
		}
	}
	if c.applied[key] == nil {
		c.applied[key] = bound.Apply(pattern)
	}
	return c.applied[key]
}
