package check

import (
	"testing"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

func TestTwinsJoinOnlyTypesThatAreWrittenAlike(t *testing.T) {
	named := func(name string, args ...*surface.Type) *surface.Type {
		return surface.Named(surface.External, name, args...)
	}
	one, other := &surface.Symbol{Name: "T"}, &surface.Symbol{Name: "T"}
	written := func() []*surface.Type {
		return []*surface.Type{
			named("List"), named("List", nil), named("List", named("a")), named("List", named("b")), named("List", named("a"), named("b")),
			named("List", named("List", named("a"))), surface.Named(surface.Primitive, "List"), {Op: surface.Ref, Decl: one}, {Op: surface.Ref, Decl: other},
		}
	}
	all, first := twins{}, written()
	for _, copies := range [][]*surface.Type{first, written()} {
		for i, copied := range copies {
			if all.first(copied) != first[i] {
				t.Errorf("type %d is not known by its first copy", i)
			}
		}
	}
	for range 2 {
		for _, alone := range []*surface.Type{{Op: surface.Object, Shape: &surface.Shape{}}, code.Placeholder(surface.Place{File: "a"})} {
			if holder := named("List", alone); all.first(alone) != alone || all.first(holder) != holder {
				t.Errorf("%v is taken for another", alone)
			}
		}
	}
}
