package reach

import (
	"strings"

	"pkgdiff/internal/surface"
)

// selection walks the members that some keys pick from an object. The object itself is only read.
func (w *walker) selection(object, keys *surface.Type, d surface.Direction, m mention) {
	w.walk(object, d, m.inside().weakened(OnlyRead))
	w.relation.Begin()
	for _, member := range w.pick(object, keys) {
		if w.picked[member.Place] == nil {
			w.picked[member.Place] = member
		}
		w.reference(w.picked[member.Place], true, d, m.inside())
	}
}

// pick lists the members that some keys may name. A key that is not known may name any.
func (w *walker) pick(object, keys *surface.Type) (picked []*surface.Symbol) {
	if object.IsNamed(surface.Operator, surface.Index) {
		for _, outer := range w.pick(object.Args[0], object.Args[1]) {
			if !w.relation.Spend() {
				picked = append(picked, w.pickFrom(outer.Value, keys)...)
			}
		}
		return picked
	}
	return w.pickFrom(object, keys)
}

func (w *walker) pickFrom(object, keys *surface.Type) (picked []*surface.Symbol) {
	if object.Is(surface.Ref) && len(object.Args) > 0 {
		// The arguments are walked with the object.
		object = &surface.Type{Op: surface.Ref, Decl: object.Decl}
	}
	flat := w.relation.Flatten(object)
	if flat == nil {
		return nil
	}
	for _, key := range w.relation.Alternatives(keys, surface.OpenAll) {
		members := flat.Members
		if key.Is(surface.Literal) {
			members = []*surface.Symbol{flat.ByName[strings.Trim(key.Name, `"`)]}
		}
		for _, member := range members {
			if member != nil && member.File != "" && !w.relation.Spend() {
				picked = append(picked, member)
			}
		}
	}
	return picked
}
