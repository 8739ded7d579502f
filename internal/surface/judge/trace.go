package judge

import (
	"cmp"

	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
)

// trace adds a site's declarations to those that a change is about.
func (c *Change) trace(at site) {
	if c.traced == nil {
		c.traced = &report.Trace{}
	}
	t := c.traced
	for side, s := range []*surface.Symbol{at.old, at.new} {
		t.Declarations[side] = withSpot(t.Declarations[side], placeOf(s))
		if s == nil || s.Kind != surface.Parameter {
			t.Declarations[side] = withSpot(t.Declarations[side], placeOfSignature(at.signatures[side]))
		}
	}
	if len(t.Declarations[0])+len(t.Declarations[1]) == 0 {
		// What a type computes has no place of its own, so it is known by the declaration that holds it.
		t.Declarations[0] = withSpot(nil, placeOf(at.owner))
	}
	t.Owners = withSpot(t.Owners, placeOf(at.owner))
	word := at.member
	if at.old != nil && at.old.Kind != surface.Parameter && at.old != at.owner {
		word = at.old.Name
	}
	t.Word = cmp.Or(t.Word, word)
}

// withSpot leaves out a place that was just added, as each heir of a base adds it again.
func withSpot(spots []report.Spot, place surface.Place) []report.Spot {
	if place.File == "" || len(spots) > 0 && spots[len(spots)-1] == report.Spot(place) {
		return spots
	}
	return append(spots, report.Spot(place))
}
