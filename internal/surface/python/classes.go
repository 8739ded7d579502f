package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// heritage is what a class's header says.
type heritage struct {
	// parents are the bases in the package, and external the canonical names of the others.
	parents  []*definition
	external []string
	lineage  []*definition
}

func (x *extractor) heritageOf(d *definition) *heritage {
	if h := x.heritages[d]; h != nil {
		return h
	}
	h, c := &heritage{}, context{extractor: x, scope: d.owner}
	x.heritages[d] = h
	_, bases, _ := splitHeader(d.header)
	for _, base := range bases {
		name, _ := dotted(base)
		if parent := x.resolve(d.owner, name).definition; base.Match(1, "=") {
			continue
		} else if standard := c.standardName(name); standard == "" && parent != nil && parent.kind == class {
			h.parents = append(h.parents, parent)
		} else {
			h.external = append(h.external, standard)
		}
	}
	return h
}

// lineage lists a class and its ancestors in the package, nearest first.
func (x *extractor) lineage(d *definition) []*definition {
	h := x.heritageOf(d)
	if h.lineage == nil {
		seen := map[*definition]bool{}
		var visit func(one *definition)
		visit = func(one *definition) {
			if x.budget.Spend(1) && !seen[one] {
				h.lineage, seen[one] = append(h.lineage, one), true
				for _, parent := range x.heritageOf(one).parents {
					visit(parent)
				}
			}
		}
		visit(d)
	}
	if !x.budget.Spend(len(h.lineage)) {
		return nil
	}
	return h.lineage
}

func (x *extractor) descendsFrom(d *definition, matches func(external string) bool) bool {
	return slices.ContainsFunc(x.lineage(d), func(one *definition) bool { return slices.ContainsFunc(x.heritageOf(one).external, matches) })
}

// isMarker is true of the bases that give a class no members.
func isMarker(name string) bool {
	return slices.Contains([]string{"object", "Generic", "Protocol", "TypedDict", "abc.ABC"}, name)
}

func (c context) fillClass(d *definition) {
	s, shape := d.symbol, &surface.Shape{}
	generics, bases, _ := splitHeader(d.header)
	s.TypeParameters = c.bracketed(generics)
	c.variables = &s.TypeParameters
	for _, explicit := range []bool{true, false} {
		for _, base := range bases {
			name, _ := dotted(base)
			if marker := isMarker(c.standardName(name)); marker == explicit && !base.Match(1, "=") {
				if t := c.typeOf(base); !marker && t.Op != surface.Any {
					shape.Bases = append(shape.Bases, t)
				}
			}
		}
	}
	c.variables, c.scope = nil, d.body
	s.Kind, s.Type, s.Value = surface.Interface, &surface.Type{Op: surface.Object, Shape: shape}, &surface.Type{}
	if c.descendsFrom(d, func(name string) bool { return name == "TypedDict" }) {
		shape.Members = c.keys(d)
		return
	}
	if !slices.Contains(c.heritageOf(d).external, "Protocol") {
		s.Kind, shape.Class, s.Value = surface.Class, true, c.constructor(d)
	}
	isEnum := c.descendsFrom(d, func(name string) bool { return strings.HasPrefix(name, "enum.") })
	record := c.recordOf(d)
	for _, name := range d.body.order {
		switch member := d.body.byName[name]; {
		case member == nil || isPrivate(name) && (!isDunder(name) || member.kind != function && member.value.At(0).Kind != py.Name) || isCalledByPython(name):
		case member.kind == class:
			s.Exports = append(s.Exports, surface.Export{Name: name, Symbol: c.symbolOf(member)})
			// As a member it is inherited.
			shape.Members = append(shape.Members, &surface.Symbol{Name: name, Kind: surface.Foreign, Flags: surface.Incidental, Place: member.place})
		case isEnum && member.kind == variable && member.value != nil:
			s.Exports = append(s.Exports, surface.Export{Name: name, Symbol: enumMember(member)})
		case name == "__call__" && !shape.Class:
			shape.Calls = c.signatures(member, true)
		default:
			symbol := c.member(member)
			symbol.Flags |= record.fieldFlags(member)
			if !shape.Class {
				symbol.Flags &^= surface.Abstract
			}
			shape.Members = append(shape.Members, symbol)
		}
	}
}

// isCalledByPython marks the methods whose signatures are the interpreter's business, or the constructor's.
func isCalledByPython(name string) bool {
	return slices.Contains([]string{"__init__", "__new__", "__get__", "__set__", "__set_name__", "__exit__", "__aexit__", "__eq__", "__ne__"}, name)
}

func enumMember(d *definition) *surface.Symbol {
	s := &surface.Symbol{Name: d.name, Kind: surface.EnumMember, Place: d.place, Default: spell(d.value)}
	if strings.HasSuffix(s.Default, "auto()") || s.Default == "..." {
		s.Default = ""
	}
	return s
}

func (c context) member(d *definition) *surface.Symbol {
	s := &surface.Symbol{Name: d.name, Kind: surface.Property, Place: d.place, Flags: d.flags()}
	callee, bracket, args := call(d.value)
	getter := d
	if len(d.earlier) > 0 {
		getter = d.earlier[0]
	}
	_, isProperty := getter.decorator(func(name string) bool { return strings.HasSuffix(strings.ToLower(name), "property") })
	switch other := c.scope.byName[callee]; {
	case d.incidental:
		s.Flags, s.Value = surface.Incidental, c.typeOf(d.annotation)
	case d.kind == function && (isProperty || d.decorated("setter")):
		s.Place, s.Flags, s.Value = getter.place, getter.flags(), c.signature(getter, true).Result
		if getter.decorated("property") && !slices.ContainsFunc(append(slices.Clone(d.earlier), d), func(one *definition) bool { return one.decorated("setter") }) {
			s.Flags |= surface.Readonly
		}
	case d.kind == function:
		s.Kind, s.Value = surface.Method, surface.Callable(c.signatures(d, !d.decorated("staticmethod"))...)
		if len(d.decorators) > 0 && s.Flags&^surface.Internal == 0 && !d.decorated("overload") {
			// An unknown decorator may make a descriptor of any kind.
			s.Flags |= surface.Decorated
		}
	case other != nil && other.kind == function && bracket == "":
		s = c.member(other)
		s.Name, s.Place = d.name, d.place
	case callee == "property" && len(args) == 1:
		s.Flags = surface.Readonly
	case d.annotation == nil && callee != "" && !slices.Contains([]string{"None", "True", "False", "property"}, callee):
		s.Flags = surface.Decorated
	default:
		s.Value = c.typeOf(d.annotation)
	}
	return s
}

// constructor finds the nearest one. With none in the package, a base outside it may still have one.
func (c context) constructor(d *definition) *surface.Type {
	value := &surface.Type{Op: surface.Object, Shape: &surface.Shape{Class: true}}
	for _, one := range c.lineage(d) {
		own := context{extractor: c.extractor, scope: one.body, parameters: c.parameters}
		c.symbolOf(one)
		for _, name := range []string{"__init__", "__new__"} {
			if method := one.body.byName[name]; method != nil && method.kind == function && value.Shape.Calls == nil {
				value.Shape.Calls = own.signatures(method, true)
			}
		}
		if record := c.recordOf(one); value.Shape.Calls == nil && record != nil && spell(keywordArgument(record.options, "init")) != "False" {
			value.Shape.Calls = []*surface.Signature{c.recordConstructor(one)}
		}
		for _, signature := range value.Shape.Calls {
			signature.Result, signature.TypeParameters = nil, nil
		}
		if value.Shape.Calls != nil {
			return value
		}
	}
	if c.descendsFrom(d, func(name string) bool { return !isMarker(name) }) {
		value.Shape.Bases = []*surface.Type{surface.Named(surface.External, "typeof base")}
	} else {
		value.Shape.Calls = []*surface.Signature{{Place: d.place}}
	}
	return value
}
