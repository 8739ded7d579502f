package python

import (
	"cmp"
	"slices"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// A comparison of two releases wants only what a package promises. To follow a program, its
// symbols also need what is private, and the types that a checker would infer.

// maxFirstValue is how many tokens of an attribute's first value are kept.
const maxFirstValue = 200

// firstValue is what a constructor assigns to an attribute.
type firstValue struct {
	method *definition
	value  py.Tokens
}

func (c context) isMember(d *definition) bool {
	if c.project == nil {
		return isPromised(d)
	}
	isConstructor := d.name == "__init__" || d.name == "__new__"
	isOnlyAssigned := d.onInstance && d.annotation == nil && c.inherits(d.owner.class, d.name)
	return !isConstructor && !isOnlyAssigned
}

// inherits reports whether a base of a class declares a name.
func (x *extractor) inherits(class *definition, name string) bool {
	return slices.ContainsFunc(x.lineage(class), func(one *definition) bool { return one != class && one.body.byName[name] != nil })
}

func (x *extractor) descendsFromModel(d *definition) bool {
	return !isModelBase(d.name) && slices.ContainsFunc(x.lineage(d), func(one *definition) bool { return isModelBase(one.name) })
}

// receiver is the type of the object that a method was taken from.
func (c context) receiver() *surface.Type {
	return surface.Named(surface.Operator, surface.This, &surface.Type{Op: surface.Ref, Decl: c.symbolOf(c.scope.class)})
}

// bindReceiver gives a method's result the receiver's type, where the first parameter or the last statement says so.
func (c context) bindReceiver(d *definition, s *surface.Signature, first py.Tokens) {
	if c.scope.class == nil {
		return
	}
	if s.Result == nil && d.returnsSelf {
		s.Result = c.receiver()
	}
	_, annotation := cut(first, ":")
	c.variables = nil
	t := c.typeOf(annotation)
	if t.IsNamed(surface.External, "type") && len(t.Args) == 1 {
		t = t.Args[0]
	}
	if t.Op == surface.Ref && t.Decl.Kind == surface.TypeParameter {
		s.Result = surface.Bindings{t.Decl: c.receiver()}.Apply(s.Result)
	}
}

// refine completes a filled symbol.
func (c context) refine(d *definition) {
	switch s := d.symbol; {
	case d.replaced != nil:
		s.Value = d.replaced
	case s.Kind == surface.Variable && s.Value.Is(surface.Untyped):
		s.Value = cmp.Or(d.inferred, c.made(d.value))
	case d.kind == class:
		c.refineClass(d)
	}
}

func (c context) refineClass(d *definition) {
	s := d.symbol
	for _, export := range s.Exports {
		if export.Symbol.Kind == surface.EnumMember {
			export.Symbol.Value = &surface.Type{Op: surface.Ref, Decl: s}
		}
	}
	shape := s.Type.Shape
	if c.descendsFrom(d, func(name string) bool { return name == "TypedDict" }) {
		s.Value = surface.Callable(c.keysAsKeywords(d))
	}
	if s.Kind != surface.Class {
		return
	}
	if d.body.byName["__init__"] != nil || c.recordOf(d) != nil {
		shape.Members = append(shape.Members, &surface.Symbol{Name: "__init__", Kind: surface.Method, Place: d.place, Value: s.Value})
	}
	if d.extended || c.hasUnknownBase(d) {
		shape.Bases = append(shape.Bases, surface.Named(surface.External, "unseen.members"))
	}
	if slices.ContainsFunc(c.lineage(d), c.metaclassServes) {
		s.Flags |= surface.Open
	}
}

// hasUnknownBase reports whether a class descends from Any.
func (c context) hasUnknownBase(d *definition) bool {
	return slices.Contains(c.heritageOf(d).external, "Any")
}

// metaclassServes reports whether a class's own metaclass has a hook.
func (c context) metaclassServes(d *definition) bool {
	_, bases, _ := py.SplitHeader(d.header)
	name, _ := py.Dotted(keywordArgument(bases, "metaclass"))
	if name == "" {
		return false
	}
	metaclass := c.resolve(d.owner, name).definition
	return metaclass != nil && metaclass.kind == class && (metaclass.body.byName[hookName] != nil || c.inherits(metaclass, hookName))
}

// keysAsKeywords is the call that makes a TypedDict.
func (c context) keysAsKeywords(d *definition) *surface.Signature {
	s := &surface.Signature{Place: d.place, Result: &surface.Type{Op: surface.Ref, Decl: d.symbol}}
	seen := map[string]bool{}
	for _, one := range c.lineage(d) {
		for _, key := range (context{extractor: c.extractor, scope: one.body}).keys(one) {
			if key.Kind, key.Flags = surface.Parameter, key.Flags&surface.Optional|surface.ByName; !seen[key.Name] {
				s.Parameters, seen[key.Name] = append(s.Parameters, key), true
			}
		}
	}
	return s
}

func (c context) refineMember(d *definition, s *surface.Symbol) {
	if !d.decorated("override") {
		s.Flags &^= surface.Overrides
	}
	if d.replaced != nil && s.Kind == surface.Method {
		s.Value = surface.Named(surface.Operator, readOf, d.replaced, s.Value)
	}
	if s.Accepts = c.acceptedBy(d); s.Accepts != nil {
		return
	}
	if d.kind != variable || s.Kind != surface.Property {
		return
	}
	switch {
	case !s.Value.Is(surface.Untyped):
	case d.inferred != nil:
		s.Value, s.Flags = d.inferred, s.Flags&^surface.Decorated
	case d.first != nil:
		s.Value = c.firstType(d.first)
	}
	if !d.onInstance && c.holdsDescriptor(d, s.Value) {
		s.Value, s.Accepts = surface.Named(surface.Operator, readOf, orUntyped(s.Value)), &surface.Type{}
		s.Flags |= surface.Decorated
	}
}

// acceptedBy is what the setter of a property takes, also under a second name. It is nil for any other member.
func (c context) acceptedBy(d *definition) *surface.Type {
	if len(d.value) == 1 {
		d = cmp.Or(c.scope.byName[d.value[0].Text], d)
	}
	if !d.decorated("setter") {
		return nil
	}
	if parameters := c.signature(d, true).Parameters; len(parameters) == 1 {
		return orUntyped(parameters[0].Value)
	}
	return nil
}

// firstType is that of an attribute which is given a parameter or a new object. The constructor may have replaced a None.
func (c context) firstType(first *firstValue) *surface.Type {
	if len(first.value) != 1 {
		return c.made(first.value)
	}
	_, parameters, _ := py.SplitHeader(first.method.header)
	at := slices.IndexFunc(parameters, func(t py.Tokens) bool { return t.Match(0, first.value[0].Text, ":") })
	if at < 0 {
		return nil
	}
	annotation, _ := cut(parameters[at][2:], "=")
	t := c.typeOf(annotation)
	if t.Op != surface.Union {
		return t
	}
	if left := slices.DeleteFunc(slices.Clone(t.Args), mentionsNone); len(left) == 1 {
		return left[0]
	}
	return nil
}

// made gives the class that an expression constructs, or nil.
func (c context) made(t py.Tokens) *surface.Type {
	name, bracket, _ := py.Call(t)
	if bracket != "(" {
		return nil
	}
	if d := c.resolve(c.scope, name).definition; d != nil && d.kind == class {
		return &surface.Type{Op: surface.Ref, Decl: c.symbolOf(d)}
	}
	return nil
}
