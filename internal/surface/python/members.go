package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// addMembers fills a class's shape from its body.
func (c context) addMembers(d *definition, shape *surface.Shape) {
	s := d.symbol
	isEnum := c.descendsFrom(d, func(name string) bool { return strings.HasPrefix(name, "enum.") })
	record, workings, standard := c.recordOf(d), c.workingsOf(d), c.standardMethodsOf(d)
	for _, name := range d.body.order {
		switch member := d.body.byName[name]; {
		case member == nil || !c.isMember(member):
		case member.kind == class:
			s.Exports = append(s.Exports, surface.Export{Name: name, Symbol: c.symbolOf(member)})
			// As a member it is inherited.
			shape.Members = append(shape.Members, &surface.Symbol{Name: name, Kind: surface.Foreign, Flags: surface.Incidental, Place: member.place})
		case isEnum && member.kind == variable && member.value != nil && !isPrivate(name):
			s.Exports = append(s.Exports, surface.Export{Name: name, Symbol: enumMember(member)})
		case name == "__call__" && !shape.Class:
			shape.Calls = c.signatures(member, true)
		case name == hookName && member.kind == function:
			shape.Members = append(shape.Members, c.servedMembers(member)...)
		default:
			symbol := c.member(member)
			if c.project != nil {
				c.refineMember(member, symbol)
			}
			symbol.Flags |= record.fieldFlags(member)
			if slices.Contains(standard, name) {
				symbol.Flags |= surface.Overrides
			}
			if workings[name] && shape.Class {
				symbol.Flags |= surface.Unoffered
			}
			if !shape.Class {
				symbol.Flags &^= surface.Abstract
			} else if record == nil && c.isUnset(member) {
				symbol.Flags |= surface.Unset
			}
			shape.Members = append(shape.Members, symbol)
		}
	}
	shape.Members = append(shape.Members, c.metaclassMembers(d)...)
}

// isPromised reports whether programs may use a member: a public one, or a special method that an operator calls.
func isPromised(d *definition) bool {
	switch d.name {
	case "__init__", "__new__", "__get__", "__set__", "__set_name__", "__exit__", "__aexit__", "__eq__", "__ne__":
		// Their signatures are the interpreter's business, or the constructor's.
		return false
	}
	isMethod := d.kind == function || d.value.At(0).Kind == py.Name
	return !isPrivate(d.name) || isDunder(d.name) && isMethod
}

// isUnset is true of an attribute that has an annotation, and that neither its class nor any base is seen to give a value.
func (c context) isUnset(d *definition) bool {
	m, owner := c.scope.module, c.scope.class
	if d.kind != variable || d.value != nil || d.annotation == nil || d.assigned || m.stub || m.generated {
		return false
	}
	inherits := slices.ContainsFunc(c.lineage(owner), func(one *definition) bool { return one != owner && one.body.byName[d.name] != nil })
	return !inherits && !c.hasOutsideBase(owner)
}

// metaclassMembers gives what a class's own metaclass lets programs reach through the class.
func (c context) metaclassMembers(d *definition) (members []*surface.Symbol) {
	_, bases, _ := py.SplitHeader(d.header)
	name, _ := py.Dotted(keywordArgument(bases, "metaclass"))
	// Code that also ran on Python 2 names it in a decorator.
	if arguments, found := d.decorator(func(name string) bool { return name == "add_metaclass" }); found && len(arguments) == 1 {
		name, _ = py.Dotted(arguments[0])
	}
	if name == "" {
		return nil
	}
	metaclass := c.resolve(d.owner, name).definition
	if metaclass == nil || metaclass.kind != class {
		return nil
	}
	lineage, taken := c.lineage(d), map[string]bool{}
	add := func(member *surface.Symbol) {
		shadowed := slices.ContainsFunc(lineage, func(one *definition) bool { return one.body.byName[member.Name] != nil })
		if c.budget.Spend(surface.SymbolSteps+len(lineage)) && !isPrivate(member.Name) && !shadowed && !taken[member.Name] {
			member.Flags = member.Flags&^surface.Readonly | surface.Static | surface.Decorated
			members, taken[member.Name] = append(members, member), true
		}
	}
	for _, one := range c.lineage(metaclass) {
		c.symbolOf(one)
		own := context{extractor: c.extractor, scope: one.body}
		for _, name := range one.body.order {
			switch member := one.body.byName[name]; {
			case member == nil || member.kind == class || member.kind == imported:
			case name == hookName && member.kind == function:
				for _, served := range own.servedMembers(member) {
					add(served)
				}
			case !isPrivate(name):
				add(own.member(member))
			}
		}
	}
	return members
}

func enumMember(d *definition) *surface.Symbol {
	s := &surface.Symbol{Name: d.name, Kind: surface.EnumMember, Place: d.place, Default: py.Spell(d.value)}
	if strings.HasSuffix(s.Default, "auto()") || s.Default == "..." {
		s.Default = ""
	}
	return s
}

func (c context) member(d *definition) *surface.Symbol {
	s := &surface.Symbol{Name: d.name, Kind: surface.Property, Place: d.place, Flags: d.flags()}
	callee, bracket, args := py.Call(d.value)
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
		hasSetter := d.decorated("setter") || slices.ContainsFunc(d.earlier, func(one *definition) bool { return one.decorated("setter") })
		if getter.decorated("property") && !hasSetter {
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
	case d.annotation == nil && callee != "" && !isConstantName(callee) && callee != "property":
		s.Flags = surface.Decorated
	default:
		s.Value = c.typeOf(d.annotation)
	}
	return s
}
