package surface

import "slices"

// flat is an object's structure with all that it inherits.
type flat struct {
	members           []*Symbol
	byName            map[string]*Symbol
	inherited         map[string]bool
	calls, constructs []*Signature
	// ancestors are the declared bases at any depth, and opaque the bases whose members cannot be seen.
	ancestors, opaque []*Type
	class             bool
}

// flatten returns nil for a type that is no object.
func (c *comparer) flatten(t *Type) *flat {
	if t.is(Primitive) || t.is(Literal) {
		return nil
	}
	f := &flat{}
	if !c.gather(f, t, 0, false) {
		return nil
	}
	return f
}

// gather adds a type's members. In an intersection, a member that two parts have gets both types.
func (c *comparer) gather(f *flat, t *Type, depth int, intersect bool) bool {
	if t = c.resolve(t); t.is(Ref) && t.Decl.Kind != TypeParameter && t.Decl.Type.is(Object) {
		t = bind(t.Decl.TypeParameters, t.Args).apply(t.Decl.Type)
	}
	if depth > maxExpansion || c.spend() {
		return false
	}
	if t.is(Intersection) {
		return c.gatherParts(f, t, depth)
	}
	if !t.is(Object) {
		return false
	}
	c.count(4 * len(t.Shape.Members))
	f.class = f.class || t.Shape.Class && depth == 0
	if f.byName == nil && len(t.Shape.Members) > 0 {
		f.byName, f.inherited = make(map[string]*Symbol, len(t.Shape.Members)), map[string]bool{}
	}
	for _, member := range t.Shape.Members {
		f.add(member, depth > 0, intersect)
	}
	if len(f.calls) == 0 || !f.class {
		f.calls = append(f.calls, t.Shape.Calls...)
	}
	if len(f.constructs) == 0 || !f.class {
		f.constructs = append(f.constructs, t.Shape.Constructs...)
	}
	for _, base := range t.Shape.Bases {
		if len(f.ancestors) > maxList {
			f.opaque = append(f.opaque, base)
			continue
		}
		if base.Decl != nil && slices.ContainsFunc(f.ancestors, func(seen *Type) bool { return seen.Decl == base.Decl }) {
			continue
		}
		if f.ancestors = append(f.ancestors, base); !c.gather(f, base, depth+1, false) {
			f.opaque = append(f.opaque, base)
		}
	}
	return true
}

func (c *comparer) gatherParts(f *flat, t *Type, depth int) bool {
	if len(t.Args) > maxList {
		return false
	}
	objects := 0
	for _, part := range t.Args {
		if c.gather(f, part, depth+1, true) {
			objects++
		} else if resolved := c.resolve(part); resolved.is(Primitive) || resolved.is(Literal) || resolved.is(Union) {
			return false
		} else {
			f.opaque = append(f.opaque, part)
		}
	}
	return objects > 0
}

func (f *flat) add(member *Symbol, inherited, intersect bool) {
	switch first := f.byName[member.Name]; {
	case first == nil:
		if f.members, f.byName[member.Name] = append(f.members, member), member; inherited {
			f.inherited[member.Name] = true
		}
	case intersect && first.Value != member.Value:
		merged := *first
		merged.Flags &= member.Flags | ^Optional
		merged.Value = &Type{Op: Intersection, Args: []*Type{first.Value, member.Value}}
		f.members[slices.Index(f.members, first)], f.byName[member.Name] = &merged, &merged
	}
}
