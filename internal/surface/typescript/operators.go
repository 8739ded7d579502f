package typescript

import (
	"slices"
	"strconv"

	"pkgdiff/internal/surface"
)

// maxParts caps how much of a type is searched for variables.
const maxParts = 20_000

// evaluator computes the operators and the standard library's functions on types. Its methods return nil when they cannot.
type evaluator struct{ surface.Relation }

func evaluate(relation surface.Relation, t *surface.Type) *surface.Type {
	e := evaluator{relation}
	if t.Op == surface.External {
		return e.utility(t)
	}
	switch t.Name {
	case surface.KeyOf:
		return e.keyOf(t.Args[0])
	case surface.Index:
		return e.each(t.Args[0], func(object *surface.Type) *surface.Type {
			return e.each(t.Args[1], func(key *surface.Type) *surface.Type { return e.index(object, key) })
		})
	case surface.Mapped:
		return e.mapped(t)
	case surface.Conditional:
		return e.conditional(t)
	case surface.Template:
		return e.template(t)
	case surface.InstanceOf:
		return e.instanceOf(t.Args[0])
	}
	return nil
}

// each computes something for every member of a union, and joins the results.
func (e evaluator) each(union *surface.Type, compute func(*surface.Type) *surface.Type) *surface.Type {
	var results []*surface.Type
	variants := e.Variants(union)
	if e.Count(len(variants)); e.Exhausted() {
		return nil
	}
	for _, member := range variants {
		if member == nil {
			return nil
		}
		result := compute(member)
		if result == nil {
			return nil
		}
		if !result.Is(surface.Never) {
			results = append(results, result)
		}
	}
	return surface.UnionOf(results...)
}

func isVariable(t *surface.Type) bool {
	return t.Is(surface.Ref) && t.Decl.Kind == surface.TypeParameter
}

// isPending reports whether an opened type waits for a type argument, or for a package that was not read.
func (e evaluator) isPending(t *surface.Type) bool {
	switch t.Op {
	case surface.Intersection:
		return slices.ContainsFunc(t.Args, func(part *surface.Type) bool { return part == nil || e.isPending(part) })
	case surface.External:
		return !e.BuiltIn(t)
	case surface.Operator:
		return t.Name != surface.Template || slices.ContainsFunc(t.Args, isVariable)
	default:
		return isVariable(t) || t.Op == surface.Untyped || t.Op == surface.Query
	}
}

func isScalar(t *surface.Type) bool {
	isMember := t.Op == surface.Ref && t.Decl.Kind == surface.EnumMember
	return isMember || t.Op == surface.Literal || t.Op == surface.Void || t.Op == surface.Primitive && t.Name != "object" || isTemplate(t)
}

func isList(t *surface.Type) bool {
	return (t.IsNamed(surface.External, "Array") || t.IsNamed(surface.External, "ReadonlyArray")) && len(t.Args) == 1
}

func isRecord(t *surface.Type) bool { return t.IsNamed(surface.External, "Record") && len(t.Args) == 2 }

func text(s string) *surface.Type { return surface.LiteralOf("string", strconv.Quote(s)) }

// spelling is the text of a literal, or of the value of an enum's member.
func spelling(t *surface.Type) (_ string, known bool) {
	if t.Is(surface.Ref) && t.Decl.Kind == surface.EnumMember {
		t = t.Decl.Type
	}
	if !t.Is(surface.Literal) {
		return "", false
	}
	if unquoted, err := strconv.Unquote(t.Name); err == nil {
		return unquoted, true
	}
	return t.Name, true
}

func isNumeric(name string) bool {
	_, err := strconv.ParseFloat(name, 64)
	return err == nil && name[len(name)-1] <= '9'
}

// keys lists the names that a union of literals stands for.
func (e evaluator) keys(t *surface.Type) (names []string, known bool) {
	for _, member := range e.Variants(t) {
		name, known := spelling(member)
		if !known {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}

// keyType is the type of a member's name, or nil for a name that is computed.
func keyType(member *surface.Symbol) *surface.Type {
	name := member.Name
	switch key, isIndex := surface.IndexKey(member); {
	case isIndex:
		return primitive(key)
	case member.Kind == surface.Property && member.Type != nil:
		return member.Type
	case len(name) > 2 && name[0] == '[' && name[len(name)-1] == ']':
		return nil
	case isNumeric(name):
		return surface.LiteralOf("number", name)
	}
	return text(name)
}

func anyKey() *surface.Type {
	return surface.UnionOf(primitive("string"), primitive("number"), primitive("symbol"))
}

// keyOf gives the keys that every member of a union has.
func (e evaluator) keyOf(t *surface.Type) *surface.Type {
	var sets []*surface.Type
	for _, member := range e.Alternatives(t, func(t *surface.Type) bool { return !isRecord(t) }) {
		if isRecord(member) && !e.Resolve(member.Args[0]).Is(surface.Any) {
			// It has the keys that it was made of. An index signature of strings would add the numbers.
			sets = append(sets, member.Args[0])
			continue
		}
		for _, object := range e.Variants(member) {
			keys := e.ownKeys(object)
			if keys == nil {
				return nil
			}
			sets = append(sets, keys)
		}
	}
	switch len(sets) {
	case 0:
		return anyKey()
	case 1:
		return sets[0]
	}
	return &surface.Type{Op: surface.Intersection, Args: sets}
}

func (e evaluator) ownKeys(object *surface.Type) *surface.Type {
	if object.Is(surface.Any) {
		return anyKey()
	}
	f := e.Flatten(object)
	if f == nil || len(f.Opaque) > 0 {
		return nil
	}
	var keys []*surface.Type
	for _, member := range f.Members {
		switch key := keyType(member); {
		case member.Has(surface.Protected):
		case key == nil:
			keys = append(keys, surface.Named(surface.Literal, member.Name, primitive("symbol")))
		case key.IsNamed(surface.Primitive, "string"):
			keys = append(keys, key, primitive("number"))
		default:
			keys = append(keys, key)
		}
	}
	return surface.UnionOf(keys...)
}

// index takes an object and a key that are no unions.
func (e evaluator) index(object, key *surface.Type) *surface.Type {
	if object.Op == surface.Any {
		return object
	}
	if member := e.ownMember(object, key); member != nil {
		return member.Value
	}
	f := e.Structure(object)
	if f == nil || isVariable(key) {
		return nil
	}
	name, named := spelling(key)
	member := f.ByName[name]
	if !named || member == nil {
		wanted := &surface.Symbol{Name: name}
		if !named {
			wanted.Name = "[" + key.Name + "]"
		}
		member = e.answering(f, wanted, key)
	}
	switch {
	case member == nil || member.Value == nil:
		return nil
	case member.Has(surface.Optional):
		return surface.UnionOf(member.Value, primitive("undefined"))
	}
	return member.Value
}

// ownMember finds a required member that is written in an object itself.
// A mapped type asks for each key in turn, and flattening a large table for each would pass the limit on work.
func (e evaluator) ownMember(object, key *surface.Type) *surface.Symbol {
	if !key.Is(surface.Literal) {
		return nil
	}
	table := e.Resolve(object)
	if !table.Is(surface.Object) || len(table.Shape.Members) > surface.MaxList {
		return nil
	}
	name, _ := spelling(key)
	for _, member := range table.Shape.Members {
		if member.Name == name && !member.Has(surface.Optional) {
			return member
		}
	}
	return nil
}

// answering finds the index signature that answers for a key which an object does not name.
func (e evaluator) answering(f *surface.Flat, wanted *surface.Symbol, key *surface.Type) *surface.Symbol {
	if e.isPending(key) || len(f.Opaque) > 0 {
		return nil
	}
	for _, name := range []string{"[number]", "[string]", "[symbol]"} {
		if index := f.ByName[name]; index != nil && covers(e, index, wanted) {
			return index
		}
	}
	return nil
}

func (e evaluator) instanceOf(constructor *surface.Type) *surface.Type {
	for _, t := range []*surface.Type{constructor, e.Unfold(constructor)} {
		if t.Is(surface.Query) && t.Decl.Kind == surface.Class {
			return &surface.Type{Op: surface.Ref, Decl: t.Decl}
		}
	}
	f := e.Flatten(constructor)
	if f == nil || len(f.Constructs) == 0 {
		return nil
	}
	made := []*surface.Type{f.Constructs[len(f.Constructs)-1].Result}
	if e.Resolve(constructor).Is(surface.Intersection) && slices.ContainsFunc(f.Constructs, isMixin) {
		for _, s := range f.Constructs[:len(f.Constructs)-1] {
			if s.Result != nil && made[0] != nil {
				made = append(made, s.Result)
			}
		}
	}
	if len(made) == 1 {
		return made[0]
	}
	return &surface.Type{Op: surface.Intersection, Args: made}
}

// isMixin reports whether a constructor takes anything, and so adds its members to those that it is joined with.
func isMixin(s *surface.Signature) bool {
	return len(s.Parameters) == 1 && s.Parameters[0].Has(surface.Rest)
}
