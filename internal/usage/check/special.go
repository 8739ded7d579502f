package check

import (
	"fmt"
	"slices"
	"strconv"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
)

// This file is for the languages in which an operator, an index and an await call special methods.

func isRecord(v view) bool {
	return v.Flat != nil && len(v.Members) > 0 && v.Members[0].Kind == surface.Key
}

// typeOfCollection is typeOfText where an object is a dictionary, and a list may be a tuple or a set.
func (c *checker) typeOfCollection(t *text, read func(value) *surface.Type) *surface.Type {
	var items []*surface.Type
	for _, p := range t.parts[:min(len(t.parts), maxJoined)] {
		items = append(items, orUntyped(read(p.value)))
	}
	if _, isTuple := c.language.TupleLists[t.name]; isTuple && !t.open && len(items) == len(t.parts) {
		return surface.Named(surface.Tuple, t.name, items...)
	}
	item := &surface.Type{}
	if len(items) > 0 {
		item = orUntyped(union(items))
	}
	if t.kind == code.List {
		return surface.Named(surface.External, t.name, item)
	}
	if item.Op == surface.Union {
		// Each key has a type of its own, which the program knows.
		item = &surface.Type{}
	}
	return surface.Named(surface.External, c.program.Dialect.Dictionary, &surface.Type{}, item)
}

// callMethod calls a special method for a node that is no call.
func (c *checker) callMethod(n *code.Node, object value, name string, arguments []part) value {
	callee := *n
	callee.Name = name
	called := *n
	called.Parts, called.Type = []*code.Node{&callee}, nil
	return c.invoke(&callSite{node: &called, callee: c.member(&callee, object, name), arguments: arguments})
}

func (c *checker) subscript(n *code.Node) value {
	object := c.eval(n.Parts[0])
	if n.Has(code.Unpacks) {
		return c.unpacked(n, object)
	}
	var arguments []part
	for _, argument := range n.Parts[1:] {
		arguments = append(arguments, c.handed(argument, argument))
	}
	key, isWritten := spelling(arguments[0].t)
	variants := c.variants(c.present(object).t)
	switch {
	case object.isUnknown() || len(variants) == 0:
		if !object.foreign && isWritten {
			c.mention(n, key)
		}
		c.note(siteAt(n, Reads, nil, object.origin).graded(Doubtful, nil))
		return value{foreign: object.foreign}
	case c.madeBy(object.t) != nil:
		// A class is given type arguments, or an enum is asked for a member.
		if made := c.madeBy(object.t); isWritten && made.Is(surface.Ref) && slices.ContainsFunc(made.Decl.Exports, isEnumMember) {
			return c.member(n, object, key)
		}
		return value{}
	case slices.ContainsFunc(variants, func(t *surface.Type) bool { return isRecord(c.view(t)) }):
		if !isWritten {
			return value{}
		}
		held := c.member(n, object, key)
		if len(arguments) > 1 {
			c.give(arguments[1], slot{t: held.t, origin: held.origin})
		}
		return held
	case len(arguments) > 1:
		return c.callMethod(n, object, c.program.Dialect.SetItem, arguments)
	}
	if items := c.itemsOf(variants[0]); items != nil && len(variants) == 1 {
		return c.itemOfTuple(n, object, items, key)
	}
	if v, isField := c.field(object, key); isField && isWritten {
		return v
	}
	item := c.callMethod(n, object, c.program.Dialect.GetItem, arguments)
	if variants[0].Op == surface.External {
		item.origin, item.loose = object.origin, item.loose || object.text != nil
	}
	return item
}

func isEnumMember(export surface.Export) bool { return export.Symbol.Kind == surface.EnumMember }

// itemsOf lists the types in a tuple of a fixed length, which may be a class whose fields have positions.
func (c *checker) itemsOf(variant *surface.Type) (items []*surface.Type) {
	if variant.Op == surface.Tuple && !slices.ContainsFunc(variant.Args, func(t *surface.Type) bool { return t.IsNamed(surface.Operator, surface.RestItems) }) {
		return variant.Args
	}
	if v := c.view(variant); variant.Op == surface.Ref && v.Flat != nil {
		for _, member := range v.Members {
			if member.Has(surface.ByPosition) {
				items = append(items, v.bindings.Apply(member.Value))
			}
		}
	}
	return items
}

func (c *checker) itemOfTuple(n *code.Node, tuple value, items []*surface.Type, key string) value {
	position, err := strconv.Atoi(key)
	if position < 0 {
		position += len(items)
	}
	isWithin := position >= 0 && position < len(items)
	grade := c.across(tuple, func(variant *surface.Type) surface.Answer {
		return surface.AnswerOf(!c.isNothing(variant) && (isWithin || err != nil))
	})
	c.note(siteAt(n, Reads, nil, tuple.origin).graded(grade, func() string { return fmt.Sprintf("%s has no item %s", c.show(tuple.t), key) }))
	if err != nil || !isWithin {
		return value{}
	}
	return tuple.withType(items[position])
}

// unpacked is the share of one target in a value that is shared out.
func (c *checker) unpacked(n *code.Node, whole value) value {
	variants := c.variants(c.present(whole).t)
	if len(variants) != 1 || c.itemsOf(variants[0]) == nil {
		one := c.item(n, whole)
		one.loose = true
		return one
	}
	items, key := c.itemsOf(variants[0]), n.Parts[1].Type.Name
	if len(n.Parts) > 2 && n.Parts[2].Type.Name != strconv.Itoa(len(items)) {
		c.note(siteAt(n, Reads, nil, whole.origin).graded(Fails, func() string {
			return fmt.Sprintf("%s cannot be unpacked into %s", c.show(whole.t), n.Parts[2].Type.Name)
		}))
		return value{}
	}
	if position, _ := strconv.Atoi(key); whole.is(code.List) && position >= 0 && position < len(whole.text.parts) {
		return whole.text.parts[position].value
	}
	return c.itemOfTuple(n, whole, items, key)
}

func isBuiltIn(t *surface.Type) bool {
	return t.Is(surface.Primitive) || t.Is(surface.Literal) || t.Is(surface.Tuple) || t.Is(surface.External)
}

// operation grades an operator by whether either operand has the method. Of the platform's types, only the missing value is judged.
func (c *checker) operation(n *code.Node) value {
	left, right := c.eval(n.Parts[0]), c.eval(n.Parts[1])
	grade := Fits
	for _, a := range c.variants(left.t) {
		grade = min(grade, c.across(right, func(b *surface.Type) surface.Answer { return c.operates(n.Name, a, b) }))
		if left.loose && grade > Partly {
			break
		}
	}
	if left.loose && len(c.variants(left.t)) > 1 {
		grade = max(grade, Doubtful)
	}
	site := siteAt(n, Reads, nil, left.origin)
	if left.origin == nil || c.program.PackageOf(left.origin.Symbol.File) == "" && right.origin != nil {
		site.Given = right.origin
	}
	c.note(site.graded(grade, func() string {
		return fmt.Sprintf("the operator cannot take %s and %s", c.show(left.t), c.show(right.t))
	}))
	variants := c.variants(c.present(left).t)
	if len(variants) != 1 || left.isUnknown() {
		return value{foreign: left.foreign && (right.foreign || right.origin == nil && !right.isUnknown())}
	}
	if method, answer := c.memberOf(variants[0], n.Name, left.origin); answer == surface.Yes && method.t.Is(surface.Object) {
		called := &code.Node{Kind: code.Call, Line: n.Line, Offset: n.Offset, Parts: []*code.Node{n}}
		return c.invoke(&callSite{node: called, callee: method, arguments: []part{{value: right, node: n.Parts[1]}}})
	}
	isAlike := isBuiltIn(variants[0]) && !right.isUnknown() && c.serves(c.widened(right.t), c.widened(variants[0])) == surface.Yes
	if isAlike && variants[0].Op == surface.Primitive && variants[0].Name == c.language.Text {
		return left.withType(variants[0])
	}
	return value{foreign: isBuiltIn(variants[0]) && isBuiltIn(right.t)}
}

func (c *checker) operates(method string, left, right *surface.Type) surface.Answer {
	has := func(t *surface.Type, name string) surface.Answer {
		if isBuiltIn(t) && !c.isNothing(t) && c.madeBy(t) == nil {
			return surface.Yes
		}
		_, answer := c.memberOf(t, name, nil)
		return answer
	}
	own, mirrored := has(left, method), has(right, c.program.Dialect.Mirror(method))
	switch {
	case c.madeBy(left) != nil || c.madeBy(right) != nil:
		return surface.Maybe
	case isBuiltIn(left) && isBuiltIn(right):
		return min(own, mirrored)
	case isBuiltIn(right):
		return own
	case isBuiltIn(left):
		// The platform's own methods take what descends from its types.
		inherited, _ := c.memberOf(right, method, nil)
		isHeir := inherited.origin != nil && inherited.origin.Symbol.File == "" && !c.isNothing(left)
		return max(mirrored, surface.AnswerOf(isHeir))
	}
	return max(own, mirrored)
}

// await gives what a value resolves to. In some languages a value that is no promise cannot be awaited.
func (c *checker) await(n *code.Node, v value) value {
	method := c.program.Dialect.AwaitMethod
	if method == "" {
		return c.awaited(v)
	}
	var results []*surface.Type
	grade := c.across(v, func(variant *surface.Type) surface.Answer {
		_, answer := c.memberOf(variant, method, nil)
		if answer != surface.No {
			results = append(results, c.held(variant, c.program.Dialect.Awaited))
		}
		return answer
	})
	c.note(siteAt(n, Reads, nil, v.origin).graded(grade, func() string { return c.show(v.t) + " cannot be awaited" }))
	if len(results) == 0 {
		return v.withType(nil)
	}
	return v.withType(union(results))
}
