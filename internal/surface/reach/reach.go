// Package reach works out how programs get at each declaration of a release, and which way its values travel.
package reach

import (
	"cmp"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/relate"
)

// Directions holds the ways in which the values of each declared type travel.
type Directions map[*surface.Symbol]surface.Direction

// Of treats a type that no signature reaches as going both ways.
func (d Directions) Of(decl *surface.Symbol) surface.Direction { return cmp.Or(d[decl], surface.Both) }

// Trace follows every signature of some declarations, until no direction changes.
func (d Directions) Trace(relation *relate.Relation, declarations []match.Declaration) {
	type step struct {
		t         *surface.Type
		direction surface.Direction
	}
	var pending []step
	queried := Directions{}
	w := relate.Walker{Relation: relation, Visit: func(t *surface.Type, direction surface.Direction) {
		seen, next := d, t.Decl.Type
		if t.Op == surface.Query {
			seen, next = queried, t.Decl.Value
		}
		if fresh := direction &^ seen[t.Decl]; fresh != 0 {
			seen[t.Decl] |= direction
			pending = append(pending, step{next, fresh})
		}
	}}
	for _, declaration := range declarations {
		// Programs were written against the old release.
		old := declaration.Old
		w.Walk(old.Value, surface.Out)
		if old.Type.Is(surface.Object) && old.Type.Shape.Class {
			w.Walk(&surface.Type{Op: surface.Ref, Decl: old}, surface.Out)
		}
		for len(pending) > 0 {
			last := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			w.Walk(last.t, last.direction)
		}
	}
}
