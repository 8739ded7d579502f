package pulumi

import (
	"cmp"
	"slices"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/surface"
)

func (x *extractor) resource(s *surface.Symbol, node *jsontree.Node) {
	s.Value = object(x.properties(node.Get("inputProperties"), node.Get("requiredInputs"), "input", surface.Input))
	s.Type = object(x.properties(node.Get("properties"), node.Get("required"), "output", surface.Output))
	s.Type.Shape.Class = true
	for _, method := range x.table(node.Get("methods")) {
		ref := "#/functions/" + method.Text()
		if function := x.declared[ref]; function != nil {
			x.methods[ref] = true
			s.Type.Shape.Members = append(s.Type.Shape.Members, &surface.Symbol{
				Name: method.Key, Kind: surface.Method, Flags: function.Flags, Place: function.Place, Value: function.Value,
			})
		}
	}
	for _, alias := range node.Get("aliases").Items() {
		s.Aliases = append(s.Aliases, cmp.Or(alias.Get("type"), alias).Display())
	}
	slices.Sort(s.Aliases)
}

// function has one parameter for all its inputs, unless they are listed as several. A function with
// no inputs has no parameter, so its first input moves the options of every call, even if it is optional.
func (x *extractor) function(s *surface.Symbol, node *jsontree.Node) {
	call := &surface.Signature{Place: s.Place, Result: surface.Named(surface.Void, "void")}
	inputs := x.properties(node.Get("inputs", "properties"), node.Get("inputs", "required"), "input", surface.Input)
	inputs = slices.DeleteFunc(inputs, func(input *surface.Symbol) bool { return input.Name == "__self__" })
	if order := node.Get("multiArgumentInputs").Texts(); len(order) > 0 {
		places := map[string]int{}
		for i, name := range order {
			places[name] = i + 1
		}
		slices.SortStableFunc(inputs, func(a, b *surface.Symbol) int { return places[a.Name] - places[b.Name] })
		for _, input := range inputs {
			input.Flags |= surface.ByPosition | surface.ByName
		}
		call.Parameters = inputs
	} else if len(inputs) > 0 {
		call.Parameters = []*surface.Symbol{{Name: "args", Kind: surface.Parameter, Flags: surface.ByPosition, Place: x.place(node.Get("inputs")), Value: object(inputs)}}
	}
	result := cmp.Or(node.Get("returnType", "objectTypeSpec"), node.Get("returnType"), node.Get("outputs"))
	if result.Get("properties") != nil {
		call.Result = object(x.properties(result.Get("properties"), result.Get("required"), "output", surface.Output))
	} else if result != nil {
		call.Result = x.typeOf(result, 0)
	}
	s.Value = surface.Callable(call)
}

// getter is the static get of a resource, which finds one that exists, and may be told its state.
func (x *extractor) getter(resource *surface.Symbol, state *jsontree.Node) surface.Export {
	call := &surface.Signature{Place: resource.Place}
	if state.Is(jsontree.Object) {
		inputs := x.properties(state.Get("properties"), state.Get("required"), "state input", surface.Input)
		for _, input := range inputs {
			// The property of the same name says the rest.
			input.Flags &= surface.Input | surface.Optional | surface.Plain
			input.Value, input.Default, input.Spellings = byName(input.Value), "", nil
		}
		call.Parameters = []*surface.Symbol{{
			Name: "state", Kind: surface.Parameter, Flags: surface.ByPosition | surface.Optional, Place: x.place(state), Value: object(inputs),
		}}
	}
	return surface.Export{Name: "get", Symbol: &surface.Symbol{Name: "get", Kind: surface.Method, Place: resource.Place, Value: surface.Callable(call)}}
}

// byName keeps only the names of the object types in a type. State repeats every output, and
// programs hardly build those, so it does not make them inputs.
func byName(t *surface.Type) *surface.Type {
	if t == nil {
		return nil
	}
	if t.Op == surface.Ref && t.Decl.Kind == surface.Interface {
		return surface.Named(surface.Primitive, t.Decl.Name)
	}
	for i, arg := range t.Args {
		t.Args[i] = byName(arg)
	}
	return t
}
