package surface

import (
	"slices"
	"strconv"
	"strings"
)

// keys lists the names that a union of literals stands for.
func (c *comparer) keys(t *Type) (names []string, known bool) {
	for _, member := range c.alternatives(t, always) {
		if !member.is(Literal) {
			return nil, false
		}
		name, err := strconv.Unquote(member.Name)
		if err != nil {
			name = member.Name
		}
		names = append(names, name)
	}
	return names, true
}

// wholeShape is a type's structure, if all of it can be seen.
func (c *comparer) wholeShape(t *Type) *flat {
	if f := c.flatten(t); f != nil && len(f.opaque) == 0 {
		return f
	}
	return nil
}

func (c *comparer) operate(t *Type) *Type {
	switch t.Name {
	case KeyOf:
		f := c.wholeShape(t.Args[0])
		if f == nil {
			return nil
		}
		var keys []*Type
		for _, member := range f.members {
			if primitive, isIndex := indexKey(member); isIndex {
				keys = append(keys, Named(Primitive, primitive))
			} else {
				keys = append(keys, LiteralOf("string", strconv.Quote(member.Name)))
			}
		}
		return UnionOf(keys...)
	case Index:
		return c.index(t.Args[0], t.Args[1])
	case Mapped:
		return c.mapped(t)
	case InstanceOf:
		return c.instanceOf(t.Args[0])
	}
	return nil
}

func (c *comparer) instanceOf(constructor *Type) *Type {
	if constructor.is(Query) && constructor.Decl.Kind == Class {
		return &Type{Op: Ref, Decl: constructor.Decl}
	}
	if opened := c.unfold(constructor); opened.is(Query) && opened != constructor && opened.Decl.Kind == Class {
		return &Type{Op: Ref, Decl: opened.Decl}
	}
	if f := c.flatten(constructor); f != nil && len(f.constructs) > 0 {
		return f.constructs[len(f.constructs)-1].Result
	}
	return nil
}

func indexKey(member *Symbol) (string, bool) {
	key := strings.Trim(member.Name, "[]")
	return key, key != member.Name && (key == "string" || key == "number" || key == "symbol")
}

func (c *comparer) index(object, key *Type) *Type {
	if list := c.resolve(object); key.named(Primitive, "number") {
		if list.is(Tuple) && !slices.ContainsFunc(list.Args, func(item *Type) bool { return item.is(Operator) }) {
			return UnionOf(list.Args...)
		} else if list.is(External) && strings.HasSuffix(list.Name, "Array") && len(list.Args) == 1 {
			return list.Args[0]
		}
	}
	f := c.flatten(object)
	names, known := c.keys(key)
	if f == nil || !known {
		return nil
	}
	var values []*Type
	for _, name := range names {
		member := f.byName[name]
		if member == nil {
			return nil
		}
		if values = append(values, member.Value); member.Has(Optional) {
			values = append(values, Named(Primitive, "undefined"))
		}
	}
	return UnionOf(values...)
}

func (c *comparer) mapped(t *Type) *Type {
	if len(t.Args) > 3 {
		return nil
	}
	if keys := c.resolve(t.Args[0]); keys.is(Primitive) {
		return c.record(keys, bindings{t.Decl: keys}.apply(t.Args[1]))
	}
	names, known := c.keys(t.Args[0])
	if !known {
		return nil
	}
	var source *flat
	if t.Args[0].named(Operator, KeyOf) {
		source = c.flatten(t.Args[0].Args[0])
	}
	shape := &Shape{}
	for _, name := range names {
		member := &Symbol{Name: name, Kind: Property, Value: bindings{t.Decl: LiteralOf("string", strconv.Quote(name))}.apply(t.Args[1])}
		if source != nil && source.byName[name] != nil {
			member.Flags, member.Place = source.byName[name].Flags, source.byName[name].Place
		}
		for word, flag := range map[string]Flags{"?": Optional, "readonly": Readonly} {
			if modifiers := t.Args[2].Name; strings.Contains(modifiers, "-"+word) {
				member.Flags &^= flag
			} else if strings.Contains(modifiers, word) {
				member.Flags |= flag
			}
		}
		shape.Members = append(shape.Members, member)
	}
	return &Type{Op: Object, Shape: shape}
}

func (c *comparer) record(keys, value *Type) *Type {
	shape := &Shape{}
	for _, key := range c.alternatives(keys, always) {
		names, known := c.keys(key)
		if key.is(Primitive) {
			names, known = []string{"[" + key.Name + "]"}, true
		}
		if !known {
			return nil
		}
		shape.Members = append(shape.Members, &Symbol{Name: names[0], Kind: Property, Value: value})
	}
	return &Type{Op: Object, Shape: shape}
}

// utility evaluates the standard library's functions on types.
func (c *comparer) utility(t *Type) *Type {
	if len(t.Args) == 0 || !c.language.TypeFunctions {
		return nil
	}
	first, last := t.Args[0], t.Args[len(t.Args)-1]
	switch t.Name {
	case "Record":
		return c.record(first, last)
	case "NoInfer":
		return first
	case "NonNullable":
		if resolved := c.resolve(first); !resolved.is(Operator) && (!resolved.is(Ref) || resolved.Decl.Kind != TypeParameter) {
			resolved, _ = c.without(resolved, "null", "undefined")
			return resolved
		}
	case "ReturnType":
		if f := c.flatten(first); f != nil && len(f.calls) > 0 {
			return f.calls[len(f.calls)-1].Result
		}
	case "InstanceType":
		return c.instanceOf(first)
	case "Exclude", "Extract":
		return c.filter(first, last, t.Name == "Extract")
	case "Partial", "Required", "Readonly", "Pick", "Omit":
		return c.reshape(t)
	}
	return nil
}

func (c *comparer) filter(union, test *Type, keep bool) *Type {
	var kept []*Type
	for _, member := range c.alternatives(union, always) {
		fits := c.assignable(member, test)
		if fits == maybe || member.is(Ref) && member.Decl.Kind == TypeParameter {
			return nil
		}
		if (fits == yes) == keep {
			kept = append(kept, member)
		}
	}
	return UnionOf(kept...)
}

func (c *comparer) reshape(t *Type) *Type {
	f := c.flatten(t.Args[0])
	names, known := c.keys(t.Args[len(t.Args)-1])
	if f == nil || !known && len(t.Args) > 1 {
		return nil
	}
	listed := map[string]bool{}
	for _, name := range names {
		listed[name] = true
	}
	shape := &Shape{}
	for _, base := range f.opaque {
		shape.Bases = append(shape.Bases, Named(External, t.Name, append([]*Type{base}, t.Args[1:]...)...))
	}
	for _, member := range f.members {
		copied := *member
		switch t.Name {
		case "Partial":
			copied.Flags |= Optional
		case "Required":
			copied.Flags &^= Optional
		case "Readonly":
			copied.Flags |= Readonly
		default:
			if listed[member.Name] != (t.Name == "Pick") {
				continue
			}
		}
		shape.Members = append(shape.Members, &copied)
	}
	return &Type{Op: Object, Shape: shape}
}

// isFilter marks the standard functions on types that do not grow with their arguments.
func isFilter(t *Type) bool {
	return slices.Contains([]string{"Omit", "Pick", "Exclude", "Extract", "Record"}, t.Name)
}
