package check

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// A type with more arguments than maxTwinArguments, or deeper ones than maxTwinDepth, is alike only in what it shares.
const maxTwinArguments, maxTwinDepth = 4, 3

// twins finds the first of the types that are written alike, under which all of them are remembered.
// Each file has its own copy of a type that it names, and would else ask every hard question anew (bench, section "used").
type twins map[typeKey]*surface.Type

type typeKey struct {
	op    surface.Op
	count int
	name  string
	decl  *surface.Symbol
	args  [maxTwinArguments]*surface.Type
}

func (all twins) first(t *surface.Type) *surface.Type { return all.within(t, maxTwinDepth) }

func (all twins) within(t *surface.Type, depth int) *surface.Type {
	if t == nil || t.Shape != nil || len(t.Args) > maxTwinArguments || depth == 0 && len(t.Args) > 0 || code.IsPlaceholder(t) {
		return t
	}
	key := typeKey{op: t.Op, count: len(t.Args), name: t.Name, decl: t.Decl}
	for i, arg := range t.Args {
		key.args[i] = all.within(arg, depth-1)
	}
	if known := all[key]; known != nil {
		return known
	}
	all[key] = t
	return t
}
