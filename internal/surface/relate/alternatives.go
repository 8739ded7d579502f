package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Alternatives lists the members of a union, through nested ones. Aliases are opened as far as open allows.
func (r *Relation) Alternatives(t *surface.Type, open func(*surface.Type) bool) []*surface.Type {
	var all []*surface.Type
	seen := map[*surface.Symbol]bool{}
	var add func(t *surface.Type, depth int)
	add = func(t *surface.Type, depth int) {
		switch {
		case t.Is(surface.Never):
		case t.Is(surface.Union):
			r.Count(len(t.Args) / 8)
			for _, member := range t.Args {
				add(member, depth)
			}
		case t.IsNamed(surface.Primitive, r.Language.Boolean):
			all = append(all, surface.LiteralOf(r.Language.Boolean, "true"), surface.LiteralOf(r.Language.Boolean, "false"))
		case t.Is(surface.Ref) && len(t.Args) == 0 && seen[t.Decl]:
		default:
			if depth < MaxExpansion && open(t) {
				if opened := r.Unfold(t); opened != t {
					if t.Op == surface.Ref && len(t.Args) == 0 {
						seen[t.Decl] = true
					}
					add(opened, depth+1)
					return
				}
			}
			all = append(all, t)
		}
	}
	add(t, 0)
	return all
}

// Without drops the primitives of some names from a union, and says whether there were any.
func (r *Relation) Without(t *surface.Type, names ...string) (*surface.Type, bool) {
	if !t.Is(surface.Union) && !t.Is(surface.Primitive) {
		return t, false
	}
	all := r.Alternatives(t, func(*surface.Type) bool { return false })
	size := len(all)
	all = slices.DeleteFunc(all, func(member *surface.Type) bool {
		return member.Is(surface.Primitive) && slices.Contains(names, member.Name)
	})
	if len(all) == size {
		return t, false
	}
	return surface.UnionOf(all...), true
}
