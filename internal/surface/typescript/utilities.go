package typescript

import (
	"slices"

	"pkgdiff/internal/surface"
)

// maxAwaits caps how many promises within each other are opened.
const maxAwaits = 10

// utility evaluates the standard library's aliases and functions on types.
func (e evaluator) utility(t *surface.Type) *surface.Type {
	switch t.Name {
	case "PropertyKey":
		return anyKey()
	case "ArrayBufferLike":
		return surface.UnionOf(surface.Named(surface.External, "ArrayBuffer"), surface.Named(surface.External, "SharedArrayBuffer"))
	case "buffer.Buffer", "buffer.Blob", "buffer.File":
		return surface.Named(surface.External, t.Name[len("buffer."):], t.Args...)
	case "url.URL", "url.URLSearchParams":
		return surface.Named(surface.External, t.Name[len("url."):])
	}
	if len(t.Args) == 0 {
		return nil
	}
	first, last := t.Args[0], t.Args[len(t.Args)-1]
	switch t.Name {
	case "Record":
		return e.record(first, last)
	case "IteratorResult":
		return iteratorResult(t.Args)
	case "NoInfer":
		return first
	case "ThisType":
		return object(&surface.Shape{})
	case "InstanceType":
		return e.instanceOf(first)
	case "Pick", "Omit":
		return e.pick(t)
	case "Exclude", "Extract":
		return e.each(first, func(member *surface.Type) *surface.Type { return e.filter(member, last, t.Name == "Extract") })
	case "Partial", "Required", "Readonly":
		return e.each(first, func(member *surface.Type) *surface.Type { return e.modified(t.Name, member) })
	case "NonNullable":
		return e.each(first, e.nonNullable)
	case "Awaited":
		return e.awaited(first, 0)
	case "ReturnType", "Parameters", "ConstructorParameters":
		return e.each(first, func(member *surface.Type) *surface.Type { return e.ofSignature(t.Name, member) })
	case "Uppercase", "Lowercase", "Capitalize", "Uncapitalize":
		return e.each(first, func(member *surface.Type) *surface.Type { return recased(t.Name, member) })
	}
	return nil
}

func iteratorResult(args []*surface.Type) *surface.Type {
	step := func(done string, flags surface.Flags, value *surface.Type) *surface.Type {
		return object(&surface.Shape{Members: []*surface.Symbol{
			{Name: "done", Kind: surface.Property, Flags: flags, Value: surface.LiteralOf("boolean", done)},
			{Name: "value", Kind: surface.Property, Value: value},
		}})
	}
	returned := primitive("any")
	if len(args) > 1 {
		returned = args[1]
	}
	return surface.UnionOf(step("false", surface.Optional, args[0]), step("true", 0, returned))
}

func (e evaluator) record(keys, value *surface.Type) *surface.Type {
	members, known := e.membersFor(keys, value)
	if !known {
		return nil
	}
	shape := &surface.Shape{}
	for i := range members {
		shape.Members = append(shape.Members, &members[i])
	}
	return object(shape)
}

func (e evaluator) filter(member, test *surface.Type, keep bool) *surface.Type {
	switch passes := e.passes(member, test); {
	case passes == surface.Maybe:
		return nil
	case (passes == surface.Yes) == keep || member.Op == surface.Any:
		return member
	}
	return surface.UnionOf()
}

func (e evaluator) nonNullable(t *surface.Type) *surface.Type {
	switch {
	case t.IsNamed(surface.Primitive, "null") || t.IsNamed(surface.Primitive, "undefined"):
		return surface.UnionOf()
	case t.Op == surface.Unknown:
		return object(&surface.Shape{})
	case e.isPending(t):
		return &surface.Type{Op: surface.Intersection, Args: []*surface.Type{t, object(&surface.Shape{})}}
	}
	return t
}

func (e evaluator) awaited(t *surface.Type, depth int) *surface.Type {
	return e.each(t, func(member *surface.Type) *surface.Type {
		if promise := e.As(member, "PromiseLike"); promise != nil && len(promise.Args) == 1 && depth < maxAwaits {
			return e.awaited(promise.Args[0], depth+1)
		}
		f := e.Structure(member)
		if e.isPending(member) || f != nil && (f.ByName["then"] != nil || slices.ContainsFunc(f.Opaque, e.isPending)) {
			return nil
		}
		return member
	})
}

// ofSignature reads the last overload, which is the most general.
func (e evaluator) ofSignature(name string, callable *surface.Type) *surface.Type {
	f := e.Flatten(callable)
	if f == nil {
		return nil
	}
	signatures := f.Calls
	if name == "ConstructorParameters" {
		signatures = f.Constructs
	}
	if len(signatures) == 0 {
		return nil
	}
	last := surface.Erased(signatures[len(signatures)-1])
	if name == "ReturnType" {
		return e.Returned(last)
	}
	return e.Parameters(last, 0)
}

// modified computes Partial, Required and Readonly for one member of a union.
func (e evaluator) modified(name string, t *surface.Type) *surface.Type {
	c := map[string]change{"Partial": {adds: surface.Optional}, "Required": {removes: surface.Optional}, "Readonly": {adds: surface.Readonly}}[name]
	switch {
	case isScalar(t) || t.IsNamed(surface.Primitive, "object"):
		return t
	case t.Op == surface.Any:
		return e.record(t, t)
	case t.Op == surface.Unknown:
		return object(&surface.Shape{})
	case isList(t) || t.Op == surface.Tuple:
		return e.mappedList(t, c, func(_, item *surface.Type) *surface.Type { return item })
	}
	f := e.Flatten(t)
	if f == nil {
		return nil
	}
	shape := &surface.Shape{Bases: wrapped(f.Opaque, name)}
	for _, member := range f.Members {
		if !member.Has(surface.Protected) {
			shape.Members = append(shape.Members, e.changed(*member, c))
		}
	}
	return object(shape)
}

// wrapped applies a function on types to the bases whose members cannot be seen.
func wrapped(bases []*surface.Type, name string, more ...*surface.Type) (all []*surface.Type) {
	for _, base := range bases {
		all = append(all, surface.Named(surface.External, name, append([]*surface.Type{base}, more...)...))
	}
	return all
}

// pick computes Pick and Omit.
func (e evaluator) pick(t *surface.Type) *surface.Type {
	f := e.common(t.Args[0])
	names, known := e.keys(t.Args[len(t.Args)-1])
	if f == nil || !known {
		return nil
	}
	listed := map[string]bool{}
	for _, name := range names {
		listed[name] = true
	}
	shape := &surface.Shape{}
	for _, member := range f.Members {
		if listed[member.Name] == (t.Name == "Pick") && !member.Has(surface.Protected) {
			shape.Members = append(shape.Members, member)
		}
	}
	if t.Name == "Omit" || len(shape.Members) < len(listed) {
		shape.Bases = wrapped(f.Opaque, t.Name, t.Args[1:]...)
	}
	if t.Name == "Pick" && len(shape.Members) < len(listed) {
		shape.Members = append(shape.Members, absentMembers(f, names)...)
	}
	return object(shape)
}

// absentMembers gives the picked keys that an object certainly lacks. A checker makes each a required member of unknown type.
func absentMembers(f *surface.Flat, names []string) (absent []*surface.Symbol) {
	has := map[string]bool{}
	for _, member := range f.Members {
		if _, isIndex := surface.IndexKey(member); isIndex {
			return nil
		}
		has[member.Name] = true
	}
	for _, name := range names {
		if !has[name] && len(f.Opaque) == 0 {
			has[name] = true
			absent = append(absent, &surface.Symbol{Name: name, Kind: surface.Property, Value: surface.Named(surface.Unknown, "unknown")})
		}
	}
	return absent
}

// common gives the members that every object of a union has.
func (e evaluator) common(union *surface.Type) *surface.Flat {
	variants := e.Variants(union)
	if len(variants) == 0 {
		return nil
	}
	shared := e.Flatten(variants[0])
	for _, variant := range variants[1:] {
		other := e.Flatten(variant)
		if shared == nil || other == nil || len(shared.Opaque)+len(other.Opaque) > 0 {
			return nil
		}
		kept := &surface.Flat{}
		for _, member := range shared.Members {
			if twin := other.ByName[member.Name]; twin != nil {
				both := *member
				both.Flags |= twin.Flags & (surface.Optional | surface.Readonly)
				if !e.Identical(member.Value, twin.Value) {
					both.Kind, both.Value = surface.Property, surface.UnionOf(member.Value, twin.Value)
				}
				kept.Members = append(kept.Members, &both)
			}
		}
		shared = kept
	}
	return shared
}
