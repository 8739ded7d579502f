package check

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// value is what is known of an expression. The zero value is unknown.
type value struct {
	t      *surface.Type
	origin *Origin
	// receiver is the object that a member was taken from.
	receiver *surface.Type
	// module is the namespace that it is, or is a promise of.
	module *surface.Symbol
	// text is set for an object, a list or a function that is written out, and for a choice among values.
	text *text
	// loose marks a union that the program has tested, so that it may rely on any one variant.
	loose bool
	// stored marks text that has passed through a variable, where a checker no longer looks for keys that are too many.
	stored bool
	// foreign marks an unknown value that comes from no package.
	foreign bool
	// adapts marks the result of a call with a type argument that nothing told, and that its place may tell.
	adapts bool
	// lost is the fault that left the value unknown, if one did.
	lost *Fault
}

// text keeps the parts of a value, so that each can be judged at its own line.
type text struct {
	kind code.Kind
	// name is the built-in type of a list that is not the usual one.
	name  string
	notes *Notes
	parts []part
	// open is true if a spread or a computed key may add more.
	open bool
	// content marks the list of what an element holds between its tags.
	content  bool
	function *function
}

// part is a field, an item, an argument or one of a choice.
type part struct {
	value
	node *code.Node
	name string
	// spread marks a field that another object gave.
	spread bool
}

func (v value) isUnknown() bool {
	return v.t.Is(surface.Untyped) || v.t.Op == surface.Any || v.t.Op == surface.Unknown
}

func (v value) is(kind code.Kind) bool { return v.text != nil && v.text.kind == kind }

// solid is a type that is safe to build on: none for a union of which the program knows more than the checker does.
func (v value) solid() *surface.Type {
	if v.loose && v.t.Is(surface.Union) && !v.is(code.Branch) {
		return nil
	}
	return v.t
}

func (v value) withType(t *surface.Type) value {
	return value{t: t, origin: v.origin, loose: v.loose, foreign: v.foreign, module: v.module, lost: v.lost, adapts: v.adapts}
}

// onward is what comes of an unknown value.
func (v value) onward() value { return value{foreign: v.foreign, lost: v.lost} }

func orUntyped(t *surface.Type) *surface.Type {
	if t == nil {
		return &surface.Type{}
	}
	return t
}

// maxJoined is how many values make one union. The rest of a long list are taken to be like them.
const maxJoined = 32

// union joins some types, and is unknown if any of them is.
func union(all []*surface.Type) *surface.Type {
	var distinct []*surface.Type
	for _, t := range all {
		if t.Is(surface.Untyped) {
			return nil
		}
		isPlain := t.Op == surface.Literal || len(t.Args) == 0 && t.Shape == nil
		isAlike := func(other *surface.Type) bool {
			return other == t || isPlain && other.Op == t.Op && other.Name == t.Name && other.Decl == t.Decl && len(other.Args) == len(t.Args)
		}
		if len(distinct) > maxJoined || !slices.ContainsFunc(distinct, isAlike) {
			distinct = append(distinct, t)
		}
	}
	return surface.UnionOf(distinct...)
}

// either is the value of a choice. One among objects that are written out is loose, since a checker merges their keys.
func (c *checker) either(parts ...part) value {
	if len(parts) == 1 {
		return parts[0].value
	}
	v := value{text: &text{kind: code.Branch, notes: c.notes, parts: parts}, foreign: true}
	var all []*surface.Type
	for _, p := range parts[:min(len(parts), maxJoined)] {
		all, v.origin, v.module = append(all, p.t), cmp.Or(v.origin, p.origin), cmp.Or(v.module, p.module)
		v.loose = v.loose || p.loose || p.is(code.Object) || p.is(code.List)
		v.foreign = v.foreign && (p.foreign || !p.isUnknown() && p.origin == nil)
	}
	v.t = union(all)
	v.foreign = v.foreign && v.t == nil
	return v
}

// written follows an object or a list.
func (c *checker) written(n *code.Node) value {
	t := &text{kind: n.Kind, name: n.Name, notes: c.notes, content: n.Has(code.Content)}
	for _, item := range n.Parts {
		switch item.Kind {
		case code.Spread:
			c.spread(t, item)
		case code.Field:
			t.parts = append(t.parts, c.handed(item, item.Parts[0]))
			t.open = t.open || item.Name == ""
		default:
			t.parts = append(t.parts, c.handed(item, item))
		}
	}
	if t.content {
		return value{text: t, foreign: true}
	}
	return value{t: c.typeOfText(t, value.solid), text: t}
}

// handed follows a value that goes into a structure or a call.
func (c *checker) handed(at, n *code.Node) part {
	p := part{value: c.eval(n), node: at}
	if c.escape(n, p.value); at.Kind == code.Field {
		p.name = at.Name
	}
	return p
}

func (c *checker) spread(into *text, n *code.Node) {
	whole := c.handed(n, n.Parts[0])
	if into.kind == code.List {
		into.parts, into.open = append(into.parts, part{value: c.item(n, whole.value), node: n}), true
		return
	}
	variants := c.variants(c.present(whole.value).t)
	if len(variants) != 1 || c.view(variants[0]).Flat == nil {
		into.open = true
		return
	}
	v := c.view(variants[0])
	into.open = into.open || len(v.Opaque) > 0 || len(v.Members) > surface.MaxList
	for _, member := range v.Members[:min(len(v.Members), surface.MaxList)] {
		if _, isIndex := surface.IndexKey(member); isIndex {
			into.open = true
		} else {
			given := value{t: v.bindings.Apply(member.Value), origin: &Origin{Symbol: member, From: whole.origin}, loose: member.Has(surface.Optional)}
			into.parts = append(into.parts, part{given, n, member.Name, true})
		}
	}
}

// remainder is what a pattern leaves of an object.
func (c *checker) remainder(n *code.Node) value {
	whole := c.present(c.eval(n.Parts[0]))
	variants := c.variants(whole.t)
	if whole.isUnknown() || len(variants) > maxJoined || isVariable(whole.t) {
		return whole.onward()
	}
	taken := map[string]bool{}
	for _, member := range n.Parts[1:] {
		taken[member.Name] = true
	}
	var all []*surface.Type
	for _, variant := range variants {
		v := c.view(variant)
		if v.Flat == nil || len(v.Members) > surface.MaxList {
			return value{}
		}
		left := &surface.Shape{Bases: v.Opaque}
		for _, member := range v.Members {
			if !taken[member.Name] {
				kept := *member
				kept.Value = v.bindings.Apply(member.Value)
				left.Members = append(left.Members, &kept)
			}
		}
		all = append(all, &surface.Type{Op: surface.Object, Shape: left})
	}
	return whole.withType(surface.UnionOf(all...))
}

// fields lists an object's parts without those that a later one replaces.
func (t *text) fields() []part {
	if len(t.parts) < 2 || !slices.ContainsFunc(t.parts, func(p part) bool { return p.spread }) {
		return t.parts
	}
	last := map[string]int{}
	for i, p := range t.parts {
		// An optional member that is spread may leave the earlier value in place.
		if _, isEarlier := last[p.name]; !isEarlier || !p.spread || !p.loose {
			last[p.name] = i
		}
	}
	var kept []part
	for i, p := range t.parts {
		if last[p.name] == i {
			kept = append(kept, p)
		}
	}
	return kept
}

// typeOfText builds the type of an object or a list from some reading of its parts.
func (c *checker) typeOfText(t *text, read func(value) *surface.Type) *surface.Type {
	if c.program.Dialect.Dictionary != "" {
		return c.typeOfCollection(t, read)
	}
	if t.kind == code.List {
		var items []*surface.Type
		for _, p := range t.parts[:min(len(t.parts), maxJoined)] {
			items = append(items, orUntyped(read(p.value)))
		}
		if _, hasTuples := c.language.TupleLists[""]; hasTuples && !t.open && len(items) > 0 && len(items) == len(t.parts) {
			return &surface.Type{Op: surface.Tuple, Args: items}
		}
		if len(items) == 0 {
			items = []*surface.Type{nil}
		}
		return surface.Named(surface.External, c.program.Dialect.List, orUntyped(union(items)))
	}
	shape := &surface.Shape{}
	for _, p := range t.fields() {
		if p.name == "" {
			continue
		}
		member := &surface.Symbol{Name: p.name, Kind: surface.Property, Value: read(p.value)}
		if shape.Members = append(shape.Members, member); p.spread && p.loose {
			member.Flags, member.Value = surface.Optional, p.t
		}
	}
	if t.open {
		shape.Bases = []*surface.Type{surface.Named(surface.External, "more")}
	}
	object := &surface.Type{Op: surface.Object, Shape: shape}
	c.fresh[object] = true
	return object
}
