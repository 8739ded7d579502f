package surface

import (
	"slices"
)

// maxExpansion caps how many aliases and operators are opened within each other.
const maxExpansion = 40

// unfold opens an alias, a query or an operator by one step. It returns t itself when it cannot.
func (c *comparer) unfold(t *Type) *Type {
	if t == nil || c.expansion > maxExpansion || c.spend() {
		return t
	}
	c.expansion++
	defer func() { c.expansion-- }()
	var opened *Type
	switch t.Op {
	case Ref:
		if kind := t.Decl.Kind; kind == Alias || kind != TypeParameter && kind != EnumMember && !t.Decl.Type.is(Object) {
			opened = bind(t.Decl.TypeParameters, t.Args).apply(t.Decl.Type)
		}
	case Query:
		opened = valueOf(t)
	case Operator:
		opened = c.operate(t)
	case External:
		opened = c.utility(t)
	default:
	}
	if opened == nil {
		return t
	}
	return opened
}

// valueOf makes a namespace's values members of its own.
func valueOf(query *Type) *Type {
	value := query.Decl.Value
	if len(query.Args) > 0 {
		value = bind(query.Decl.TypeParameters, query.Args).apply(value)
	}
	if value != nil || len(query.Decl.Exports) == 0 {
		return value
	}
	shape := &Shape{Class: true}
	for _, export := range query.Decl.Exports {
		if s := export.Symbol; export.Visibility == Public && !export.TypeOnly && (s.Value != nil || s.Type == nil) {
			shape.Members = append(shape.Members, &Symbol{Name: export.Name, Kind: Property, Place: s.Place, Value: &Type{Op: Query, Decl: s}})
		}
	}
	return &Type{Op: Object, Shape: shape}
}

// resolve opens a type as far as it goes.
func (c *comparer) resolve(t *Type) *Type {
	for range maxExpansion {
		opened := c.unfold(t)
		if opened == t {
			break
		}
		t = opened
	}
	return t
}

// alternatives lists the members of a union, through nested ones. Aliases are opened as far as open allows.
func (c *comparer) alternatives(t *Type, open func(*Type) bool) []*Type {
	var all []*Type
	seen := map[*Symbol]bool{}
	var add func(t *Type, depth int)
	add = func(t *Type, depth int) {
		switch {
		case t.is(Never):
		case t.is(Union):
			for _, member := range t.Args {
				add(member, depth)
			}
		case t.named(Primitive, "boolean"):
			all = append(all, LiteralOf("boolean", "true"), LiteralOf("boolean", "false"))
		case t.is(Ref) && len(t.Args) == 0 && seen[t.Decl]:
		default:
			if depth < maxExpansion && open(t) {
				if opened := c.unfold(t); opened != t {
					seen[t.Decl] = true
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

func always(*Type) bool { return true }

// without drops the primitives of some names from a union, and says whether there were any.
func (c *comparer) without(t *Type, names ...string) (*Type, bool) {
	if !t.is(Union) && !t.is(Primitive) {
		return t, false
	}
	all := c.alternatives(t, func(*Type) bool { return false })
	size := len(all)
	all = slices.DeleteFunc(all, func(member *Type) bool { return member.is(Primitive) && slices.Contains(names, member.Name) })
	if len(all) == size {
		return t, false
	}
	return UnionOf(all...), true
}
