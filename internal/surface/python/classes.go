package python

import (
	"slices"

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
	if d.heritage != nil {
		return d.heritage
	}
	h, c := &heritage{}, context{extractor: x, scope: d.owner}
	d.heritage = h
	_, bases, _ := py.SplitHeader(d.header)
	for _, base := range bases {
		if base.Match(1, "=") {
			continue
		}
		name, _ := py.Dotted(base)
		parent, standard := x.resolve(d.owner, name).definition, c.standardName(name)
		if standard == "" && parent != nil && parent.kind == class {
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

func (x *extractor) hasOutsideBase(d *definition) bool {
	return x.descendsFrom(d, func(name string) bool { return !isMarker(name) })
}

// isMarker is true of the bases that give a class no members.
func isMarker(name string) bool {
	return slices.Contains([]string{"object", "Generic", "Protocol", "TypedDict", "abc.ABC"}, name)
}

func (c context) fillClass(d *definition) {
	s, shape := d.symbol, &surface.Shape{}
	generics, bases, _ := py.SplitHeader(d.header)
	s.TypeParameters = c.bracketed(generics)
	c.variables = &s.TypeParameters
	// Generic[T, U] gives the order of the type parameters, so the markers are read first.
	for _, explicit := range []bool{true, false} {
		for _, base := range bases {
			name, _ := py.Dotted(base)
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
	c.addMembers(d, shape)
}

// constructor finds the nearest one. With none in the package, a base outside it may still have one.
func (c context) constructor(d *definition) *surface.Type {
	value := &surface.Type{Op: surface.Object, Shape: &surface.Shape{Class: true}}
	for _, one := range c.lineage(d) {
		own := context{extractor: c.extractor, scope: one.body, parameters: c.parameters}
		if c.symbolOf(one); c.project != nil {
			c.fill(one)
		}
		for _, name := range []string{"__init__", "__new__"} {
			if method := one.body.byName[name]; method != nil && method.kind == function && value.Shape.Calls == nil {
				value.Shape.Calls = own.signatures(method, true)
			}
		}
		if record := c.recordOf(one); value.Shape.Calls == nil && record != nil && !isFalse(record.options, "init") {
			value.Shape.Calls = []*surface.Signature{c.recordConstructor(one)}
		}
		for _, signature := range value.Shape.Calls {
			if signature.Result = nil; c.project == nil {
				signature.TypeParameters = nil
			} else if one != d {
				// A call tells the type parameters of the base too.
				signature.TypeParameters = slices.Concat(signature.TypeParameters, one.symbol.TypeParameters)
			}
		}
		if value.Shape.Calls != nil {
			return value
		}
	}
	if c.hasOutsideBase(d) {
		value.Shape.Bases = []*surface.Type{surface.Named(surface.External, "typeof base")}
	} else {
		value.Shape.Calls = []*surface.Signature{{Place: d.place}}
	}
	return value
}
