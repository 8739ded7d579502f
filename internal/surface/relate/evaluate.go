package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// MaxExpansion caps how many aliases and operators are opened within each other.
const MaxExpansion = 40

// maxSize caps the parts of a type that is opened. An alias that doubles its argument would soon pass any memory.
const maxSize = 20_000

// size counts the parts of a type, as far as maxSize.
func (r *Relation) size(t *surface.Type) int {
	size := surface.EachPart(t, maxSize, func(*surface.Type) {})
	r.Count(size / 16)
	return size
}

// Unfold opens an alias, a query or an operator by one step. It returns t itself when it cannot.
func (r *Relation) Unfold(t *surface.Type) *surface.Type {
	if t == nil || r.expansion > MaxExpansion || r.Spend() {
		return t
	}
	if len(t.Args) > 0 && (t.Op == surface.Ref || t.Op == surface.Operator) && r.size(t) >= maxSize {
		return t
	}
	r.expansion++
	defer func() { r.expansion-- }()
	var opened *surface.Type
	switch t.Op {
	case surface.Ref:
		if standsForAnother(t.Decl) {
			opened = surface.Bind(t.Decl.TypeParameters, t.Args).Apply(t.Decl.Type)
		}
	case surface.Query:
		opened = ValueOf(t)
	case surface.Operator, surface.External:
		if r.Language.Evaluate != nil {
			opened = r.Language.Evaluate(r, t)
		}
	default:
	}
	if opened == nil {
		return t
	}
	return opened
}

// standsForAnother reports whether a declaration is only a name for its type.
func standsForAnother(decl *surface.Symbol) bool {
	if decl.Kind == surface.TypeParameter || decl.Kind == surface.EnumMember {
		return false
	}
	return decl.Kind == surface.Alias || !decl.Type.Is(surface.Object)
}

// ValueOf makes a namespace's values members of its own.
func ValueOf(query *surface.Type) *surface.Type {
	value := query.Decl.Value
	if len(query.Args) > 0 {
		value = surface.Bind(query.Decl.TypeParameters, query.Args).Apply(value)
	}
	if value != nil || len(query.Decl.Exports) == 0 {
		return value
	}
	shape := &surface.Shape{Class: true}
	for _, export := range query.Decl.Exports {
		if s := export.Symbol; export.Visibility == surface.Public && !export.TypeOnly && (s.Value != nil || s.Type == nil) {
			shape.Members = append(shape.Members, &surface.Symbol{Name: export.Name, Kind: surface.Property, Place: s.Place, Value: &surface.Type{Op: surface.Query, Decl: s}})
		}
	}
	return &surface.Type{Op: surface.Object, Shape: shape}
}

// Resolve opens a type as far as it goes.
func (r *Relation) Resolve(t *surface.Type) *surface.Type {
	for range MaxExpansion {
		opened := r.Unfold(t)
		if opened == t {
			break
		}
		t = opened
	}
	return t
}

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
