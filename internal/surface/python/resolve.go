package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// target is what a name leads to: a definition, a module's symbol, or the dotted name of something outside the package.
type target struct {
	definition *definition
	symbol     *surface.Symbol
	external   string
	// missing marks a name that a program's modules certainly lack.
	missing bool
}

// sourceOf gives the module that an import names, or nil.
func (x *extractor) sourceOf(d *definition) *module {
	if x.project != nil {
		return x.project.imported(d)
	}
	return x.find(d.from)
}

// child gives a module within a package, or nil.
func (x *extractor) child(m *module, name string) *module {
	if x.project != nil && m.isPackage {
		return x.project.find(m.name + "." + name)
	}
	return x.find(m.name + "." + name)
}

// find gives a module of the package, or nil.
func (x *extractor) find(name string) *module {
	m := x.modules[name]
	x.ask(m, question{module: name})
	return m
}

// resolve follows a dotted name from a scope.
func (x *extractor) resolve(from *scope, name string) target {
	first, rest, _ := strings.Cut(name, ".")
	t, found := target{}, false
	for s := from; s.parent != nil && !found; s = s.parent {
		// In a class, a method or a field may be named like the type that an annotation means.
		if d := s.byName[first]; d != nil && mayNameType(d) {
			t, found = x.follow(d), true
		}
	}
	if !found {
		if t, found = x.inModule(from.module, first); !found {
			t = target{external: first}
		}
	}
	for rest != "" {
		first, rest, _ = strings.Cut(rest, ".")
		t = x.attribute(t, first)
	}
	return t
}

func mayNameType(d *definition) bool {
	if d.kind == variable {
		return d.annotation == nil && isTypeLike(d)
	}
	return d.kind != function
}

func isTypeLike(d *definition) bool {
	name, bracket, _ := py.Call(d.value)
	return bracket == "[" || isTypeVariable(name)
}

func (x *extractor) attribute(t target, name string) target {
	if m := x.moduleOf[t.symbol]; m != nil {
		found, defined := x.inModule(m, name)
		if defined && found.external == "" {
			return found
		}
		switch child := x.child(m, name); {
		case child != nil:
			return target{symbol: child.root}
		case defined:
			return found
		case x.project != nil:
			return x.project.undeclared(m, name)
		}
		return target{external: m.name + "." + name}
	}
	if t.definition == nil {
		return target{external: t.external + "." + name, missing: t.missing}
	}
	if body := t.definition.body; body != nil && body.byName[name] != nil {
		return target{definition: body.byName[name]}
	}
	return target{external: t.definition.name + "." + name}
}

// follow goes through imports, and through plain aliases such as `Old = New`.
func (x *extractor) follow(d *definition) target {
	if x.following[d] || len(x.following) > surface.MaxNesting || !x.budget.Spend(len(x.following)/8) {
		return target{external: d.name}
	}
	name, bracket, _ := py.Call(d.value)
	isAlias := d.kind == variable && name != "" && bracket == "" && !isConstantName(name)
	if d.kind != imported && !isAlias {
		return target{definition: d}
	}
	x.following[d] = true
	defer delete(x.following, d)
	if isAlias {
		t := x.resolve(d.owner, name)
		if copiesValue(d, t) || d.owner.module.own != nil && t.external != "" && !x.project.isStandard(t.external) {
			return target{definition: d}
		}
		return t
	}
	t := target{external: d.from}
	if m := x.sourceOf(d); m != nil {
		t = target{symbol: m.root}
	} else if x.project != nil {
		t = x.project.absent(d)
	}
	if d.original != "" {
		t = x.attribute(t, d.original)
	}
	// A line of the user's that fails is cited itself, and not again wherever its name is imported.
	isCited := d.owner.module.own != nil && !d.owner.module.own.Outside
	t.missing = t.missing && !d.conditional && !isCited
	return t
}

// copiesValue reports whether `name = other` makes a variable of its own, and not a second name for a declaration.
func copiesValue(d *definition, t target) bool {
	if other := t.definition; other != nil {
		return other.kind == variable && !isTypeLike(other) || other.kind == function && other.owner.class != nil
	}
	return t.external != "" && d.annotation != nil && lastPart(py.Spell(d.annotation)) != "TypeAlias"
}

// exportable gives the symbol that importing a definition's name gets.
func (x *extractor) exportable(d *definition) *surface.Symbol {
	switch t := x.follow(d); {
	case t.definition != nil:
		return x.symbolOf(t.definition)
	case t.symbol != nil:
		if m := x.moduleOf[t.symbol]; x.project == nil && !x.ties.listsElsewhere(m) {
			x.wanted = append(x.wanted, m)
		}
		return t.symbol
	default:
		return &surface.Symbol{Name: d.name, Kind: surface.Foreign, Default: t.external, Place: d.place}
	}
}

// symbolOf makes a definition's symbol at once, and fills it in later: declarations refer to each other in cycles.
func (x *extractor) symbolOf(d *definition) *surface.Symbol {
	if x.ties.shares(d.owner.module); d.symbol == nil {
		d.symbol = &surface.Symbol{Name: d.name, Place: d.place}
		if callee, _, _ := py.Call(d.value); isTypeVariable(callee) {
			d.symbol.Kind = surface.TypeParameter
		}
		if x.unfilled = append(x.unfilled, d); x.project != nil {
			x.project.definitions[d.symbol] = d
		}
	}
	return d.symbol
}

// isOtherProtocol is true of a class that is named Protocol after a network's, as asyncio's is, and is not typing's.
func isOtherProtocol(t target) bool {
	if d := t.definition; d != nil {
		// A fallback for typing's stands under a condition.
		return d.name == "Protocol" && d.kind == class && !d.conditional
	}
	return strings.HasSuffix(t.external, ".Protocol") && canonical(t.external) != "Protocol"
}
