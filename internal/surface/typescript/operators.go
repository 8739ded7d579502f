package typescript

import (
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/surface"
)

// evaluator computes the operators and the standard library's functions on types.
type evaluator struct{ surface.Relation }

func evaluate(relation surface.Relation, t *surface.Type) *surface.Type {
	if t.Op == surface.Operator {
		return evaluator{relation}.operate(t)
	}
	return evaluator{relation}.utility(t)
}

// keys lists the names that a union of literals stands for.
func (e evaluator) keys(t *surface.Type) (names []string, known bool) {
	for _, member := range e.Alternatives(t, surface.OpenAll) {
		if !member.Is(surface.Literal) {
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
func (e evaluator) wholeShape(t *surface.Type) *surface.Flat {
	if f := e.Flatten(t); f != nil && len(f.Opaque) == 0 {
		return f
	}
	return nil
}

func (e evaluator) operate(t *surface.Type) *surface.Type {
	switch t.Name {
	case surface.KeyOf:
		f := e.wholeShape(t.Args[0])
		if f == nil {
			return nil
		}
		var keys []*surface.Type
		for _, member := range f.Members {
			if primitive, isIndex := surface.IndexKey(member); isIndex {
				keys = append(keys, surface.Named(surface.Primitive, primitive))
			} else {
				keys = append(keys, surface.LiteralOf("string", strconv.Quote(member.Name)))
			}
		}
		return surface.UnionOf(keys...)
	case surface.Index:
		return e.index(t.Args[0], t.Args[1])
	case surface.Mapped:
		return e.mapped(t)
	case surface.InstanceOf:
		return e.instanceOf(t.Args[0])
	}
	return nil
}

func (e evaluator) instanceOf(constructor *surface.Type) *surface.Type {
	if constructor.Is(surface.Query) && constructor.Decl.Kind == surface.Class {
		return &surface.Type{Op: surface.Ref, Decl: constructor.Decl}
	}
	if opened := e.Unfold(constructor); opened.Is(surface.Query) && opened != constructor && opened.Decl.Kind == surface.Class {
		return &surface.Type{Op: surface.Ref, Decl: opened.Decl}
	}
	if f := e.Flatten(constructor); f != nil && len(f.Constructs) > 0 {
		return f.Constructs[len(f.Constructs)-1].Result
	}
	return nil
}

func (e evaluator) index(object, key *surface.Type) *surface.Type {
	if list := e.Resolve(object); key.IsNamed(surface.Primitive, "number") {
		if list.Is(surface.Tuple) && !slices.ContainsFunc(list.Args, func(item *surface.Type) bool { return item.Is(surface.Operator) }) {
			return surface.UnionOf(list.Args...)
		} else if list.Is(surface.External) && strings.HasSuffix(list.Name, "Array") && len(list.Args) == 1 {
			return list.Args[0]
		}
	}
	f := e.Flatten(object)
	names, known := e.keys(key)
	if f == nil || !known {
		return nil
	}
	var values []*surface.Type
	for _, name := range names {
		member := f.ByName[name]
		if member == nil {
			return nil
		}
		if values = append(values, member.Value); member.Has(surface.Optional) {
			values = append(values, surface.Named(surface.Primitive, "undefined"))
		}
	}
	return surface.UnionOf(values...)
}

func (e evaluator) mapped(t *surface.Type) *surface.Type {
	if len(t.Args) > 3 {
		return nil
	}
	if keys := e.Resolve(t.Args[0]); keys.Is(surface.Primitive) {
		return e.record(keys, surface.Bindings{t.Decl: keys}.Apply(t.Args[1]))
	}
	names, known := e.keys(t.Args[0])
	if !known {
		return nil
	}
	var source *surface.Flat
	if t.Args[0].IsNamed(surface.Operator, surface.KeyOf) {
		source = e.Flatten(t.Args[0].Args[0])
	}
	shape := &surface.Shape{}
	for _, name := range names {
		member := &surface.Symbol{Name: name, Kind: surface.Property, Value: surface.Bindings{t.Decl: surface.LiteralOf("string", strconv.Quote(name))}.Apply(t.Args[1])}
		if source != nil && source.ByName[name] != nil {
			member.Flags, member.Place = source.ByName[name].Flags, source.ByName[name].Place
		}
		for word, flag := range map[string]surface.Flags{"?": surface.Optional, "readonly": surface.Readonly} {
			if modifiers := t.Args[2].Name; strings.Contains(modifiers, "-"+word) {
				member.Flags &^= flag
			} else if strings.Contains(modifiers, word) {
				member.Flags |= flag
			}
		}
		shape.Members = append(shape.Members, member)
	}
	return &surface.Type{Op: surface.Object, Shape: shape}
}

func (e evaluator) record(keys, value *surface.Type) *surface.Type {
	shape := &surface.Shape{}
	for _, key := range e.Alternatives(keys, surface.OpenAll) {
		names, known := e.keys(key)
		if key.Is(surface.Primitive) {
			names, known = []string{"[" + key.Name + "]"}, true
		}
		if !known {
			return nil
		}
		shape.Members = append(shape.Members, &surface.Symbol{Name: names[0], Kind: surface.Property, Value: value})
	}
	return &surface.Type{Op: surface.Object, Shape: shape}
}

// utility evaluates the standard library's functions on types.
func (e evaluator) utility(t *surface.Type) *surface.Type {
	if len(t.Args) == 0 {
		return nil
	}
	first, last := t.Args[0], t.Args[len(t.Args)-1]
	switch t.Name {
	case "Record":
		return e.record(first, last)
	case "NoInfer":
		return first
	case "NonNullable":
		if resolved := e.Resolve(first); !resolved.Is(surface.Operator) && (!resolved.Is(surface.Ref) || resolved.Decl.Kind != surface.TypeParameter) {
			resolved, _ = e.Without(resolved, "null", "undefined")
			return resolved
		}
	case "ReturnType":
		if f := e.Flatten(first); f != nil && len(f.Calls) > 0 {
			return f.Calls[len(f.Calls)-1].Result
		}
	case "InstanceType":
		return e.instanceOf(first)
	case "Exclude", "Extract":
		return e.filter(first, last, t.Name == "Extract")
	case "Partial", "Required", "Readonly", "Pick", "Omit":
		return e.reshape(t)
	}
	return nil
}

func (e evaluator) filter(union, test *surface.Type, keep bool) *surface.Type {
	var kept []*surface.Type
	for _, member := range e.Alternatives(union, surface.OpenAll) {
		fits := e.Fits(member, test)
		if fits == surface.Maybe || member.Is(surface.Ref) && member.Decl.Kind == surface.TypeParameter {
			return nil
		}
		if (fits == surface.Yes) == keep {
			kept = append(kept, member)
		}
	}
	return surface.UnionOf(kept...)
}

func (e evaluator) reshape(t *surface.Type) *surface.Type {
	f := e.Flatten(t.Args[0])
	names, known := e.keys(t.Args[len(t.Args)-1])
	if f == nil || !known && len(t.Args) > 1 {
		return nil
	}
	listed := map[string]bool{}
	for _, name := range names {
		listed[name] = true
	}
	shape := &surface.Shape{}
	for _, base := range f.Opaque {
		shape.Bases = append(shape.Bases, surface.Named(surface.External, t.Name, append([]*surface.Type{base}, t.Args[1:]...)...))
	}
	for _, member := range f.Members {
		copied := *member
		switch t.Name {
		case "Partial":
			copied.Flags |= surface.Optional
		case "Required":
			copied.Flags &^= surface.Optional
		case "Readonly":
			copied.Flags |= surface.Readonly
		default:
			if listed[member.Name] != (t.Name == "Pick") {
				continue
			}
		}
		shape.Members = append(shape.Members, &copied)
	}
	return &surface.Type{Op: surface.Object, Shape: shape}
}

// isFilter marks the standard functions on types that do not grow with their arguments.
func isFilter(t *surface.Type) bool {
	return slices.Contains([]string{"Omit", "Pick", "Exclude", "Extract", "Record"}, t.Name)
}
