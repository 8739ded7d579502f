package typescript

import (
	"strings"

	"pkgdiff/internal/surface"
)

// change is what a mapped type does to the flags of each member.
type change struct{ adds, removes surface.Flags }

func changeOf(mapped *surface.Type) (c change) {
	modifiers := mapped.Args[2].Name
	for word, flag := range map[string]surface.Flags{"?": surface.Optional, "readonly": surface.Readonly} {
		if strings.Contains(modifiers, "-"+word) {
			c.removes |= flag
		} else if strings.Contains(modifiers, word) {
			c.adds |= flag
		}
	}
	return c
}

// changed copies a member. One that is made required no longer holds undefined.
func (e evaluator) changed(member surface.Symbol, c change) *surface.Symbol {
	if member.Has(c.removes & surface.Optional) {
		if present, had := e.Without(surface.UnionOf(e.Alternatives(member.Value, surface.OpenAll)...), "undefined"); had {
			member.Value = present
		}
	}
	member.Flags = member.Flags&^c.removes | c.adds
	if _, isIndex := surface.IndexKey(&member); (isIndex || member.Type != nil) && member.Has(surface.Optional) {
		member.Flags &^= surface.Optional
		member.Value = surface.UnionOf(member.Value, primitive("undefined"))
	}
	return &member
}

func object(shape *surface.Shape) *surface.Type {
	return &surface.Type{Op: surface.Object, Shape: shape}
}

func (e evaluator) mapped(t *surface.Type) *surface.Type {
	keys, source := t.Args[0], sourceOf(t)
	if keys.IsNamed(surface.Operator, surface.KeyOf) {
		switch subject := e.Resolve(source); {
		case subject == nil:
			return nil
		case isScalar(subject):
			return subject
		case (isList(subject) || subject.Op == surface.Tuple) && len(t.Args) == 3:
			return e.mappedList(subject, changeOf(t), func(key, _ *surface.Type) *surface.Type { return surface.Bindings{t.Decl: key}.Apply(t.Args[1]) })
		}
	}
	f := e.Flatten(source)
	shape, named := &surface.Shape{}, map[string]*surface.Symbol{}
	for _, key := range e.Variants(keys) {
		if f != nil && key.IsNamed(surface.Primitive, "number") && f.ByName["[number]"] == nil && f.ByName["[string]"] != nil {
			// It comes with the strings, and is no signature of its own.
			continue
		}
		b, own := surface.Bindings{t.Decl: key}, key
		if len(t.Args) > 3 {
			own = b.Apply(t.Args[3])
		}
		if e.Count(surface.EachPart(t, maxParts, func(*surface.Type) {}) / 4); e.Exhausted() {
			return nil
		}
		members, known := e.membersFor(own, b.Apply(t.Args[1]))
		if !known {
			return nil
		}
		for _, member := range members {
			if f != nil && f.ByName[textOf(key)] != nil {
				member.Flags, member.Place = f.ByName[textOf(key)].Flags, f.ByName[textOf(key)].Place
			}
			if first := named[member.Name]; first != nil {
				first.Value = surface.UnionOf(first.Value, member.Value)
				continue
			}
			named[member.Name] = e.changed(member, changeOf(t))
			shape.Members = append(shape.Members, named[member.Name])
		}
	}
	return object(shape)
}

// sourceOf gives the object whose modifiers a mapped type keeps, or nil. That is
// the T of `K in keyof T`, or of `T[K]` where the keys were given as an argument.
func sourceOf(mapped *surface.Type) *surface.Type {
	keys, value := mapped.Args[0], mapped.Args[1]
	if keys.IsNamed(surface.Operator, surface.KeyOf) {
		return keys.Args[0]
	}
	computed := keys.Is(surface.Operator) || (keys.Is(surface.External) || keys.Is(surface.Ref)) && len(keys.Args) > 0
	if !computed && value.IsNamed(surface.Operator, surface.Index) && value.Args[1].Is(surface.Ref) && value.Args[1].Decl == mapped.Decl {
		return value.Args[0]
	}
	return nil
}

// membersFor makes a member for each of some keys.
func (e evaluator) membersFor(keys, value *surface.Type) (members []surface.Symbol, known bool) {
	for _, key := range e.Variants(keys) {
		member := surface.Symbol{Kind: surface.Property, Value: value}
		switch name, spelled := spelling(key); {
		case spelled:
			member.Name = name
		case key.Is(surface.Primitive):
			member.Name = "[" + key.Name + "]"
		case key.Is(surface.Any):
			member.Name = "[string]"
		case isTemplate(key) && !e.isPending(key):
			member.Name, member.Type = "["+patternName(key)+"]", key
		default:
			return nil, false
		}
		members = append(members, member)
	}
	return members, true
}

// patternName spells a template as the name of an index signature does.
func patternName(template *surface.Type) string {
	var name strings.Builder
	for i, part := range template.Args {
		if i%2 == 0 {
			name.WriteString(textOf(part))
		} else {
			name.WriteString("${" + part.Name + "}")
		}
	}
	return "`" + name.String() + "`"
}

// mappedList maps the items of a list or a tuple, and leaves its methods alone.
func (e evaluator) mappedList(list *surface.Type, c change, value func(key, item *surface.Type) *surface.Type) *surface.Type {
	readonly := c.adds&surface.Readonly != 0 || c.removes&surface.Readonly == 0 && (list.Name == "readonly" || list.Name == "ReadonlyArray")
	if isList(list) {
		index := surface.Symbol{Name: "[number]", Flags: c.removes & surface.Optional, Value: value(primitive("number"), list.Args[0])}
		return surface.Named(surface.External, map[bool]string{true: "ReadonlyArray", false: "Array"}[readonly], e.changed(index, c).Value)
	}
	tuple := surface.Named(surface.Tuple, map[bool]string{true: "readonly"}[readonly])
	for i, item := range list.Args {
		if item.IsNamed(surface.Operator, surface.RestItems) {
			spread := e.Resolve(item.Args[0])
			isLast := i == len(list.Args)-1
			if !isLast || !isList(spread) {
				return nil
			}
			items := e.mappedList(spread, c, value)
			tuple.Args = append(tuple.Args, operator(surface.RestItems, items))
			continue
		}
		var member surface.Symbol
		if item.IsNamed(surface.Operator, surface.OptionalItem) {
			item, member.Flags = item.Args[0], surface.Optional
		}
		member.Value = value(text(number(i).Name), item)
		mapped := e.changed(member, c)
		if mapped.Has(surface.Optional) {
			mapped.Value = operator(surface.OptionalItem, mapped.Value)
		}
		tuple.Args = append(tuple.Args, mapped.Value)
	}
	return tuple
}
