package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// record is a class whose constructor is made from its fields: a dataclass, a named tuple, or the like.
type record struct {
	options           []py.Tokens
	frozen, byKeyword bool
}

func (c context) recordOf(d *definition) *record {
	options, decorated := d.decorator(func(name string) bool {
		return slices.Contains([]string{"dataclass", "define", "frozen", "mutable", "s", "attrs"}, name)
	})
	switch {
	case decorated:
		return &record{options, d.decorated("frozen") || spell(keywordArgument(options, "frozen")) == "True", spell(keywordArgument(options, "kw_only")) == "True"}
	case slices.Contains(c.heritageOf(d).external, "NamedTuple"):
		return &record{frozen: true}
	case c.descendsFrom(d, func(name string) bool { return lastPart(name) == "BaseModel" }):
		return &record{byKeyword: true}
	}
	return nil
}

// fieldFlags works on nil, which stands for a plain class.
func (r *record) fieldFlags(member *definition) surface.Flags {
	if r != nil && r.frozen && member.kind == variable && member.annotation != nil {
		return surface.Readonly
	}
	return 0
}

// recordConstructor takes the fields of the furthest ancestor first. A field that is declared again keeps its place.
func (c context) recordConstructor(d *definition) *surface.Signature {
	var fields []*surface.Symbol
	places := map[string]int{}
	for _, one := range slices.Backward(c.lineage(d)) {
		r, own := c.recordOf(one), context{extractor: c.extractor, scope: one.body, parameters: c.parameters}
		for _, name := range one.body.order {
			field := one.body.byName[name]
			if r == nil || field == nil || field.kind != variable || field.onInstance || !c.budget.Spend(surface.SymbolSteps) {
				continue
			}
			r.byKeyword = r.byKeyword || strings.HasSuffix(spell(field.annotation), "KW_ONLY")
			parameter := own.field(field, r.byKeyword)
			if at, again := places[name]; parameter != nil && again {
				fields[at] = parameter
			} else if parameter != nil {
				fields, places[name] = append(fields, parameter), len(fields)
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b *surface.Symbol) int {
		return int(b.Flags&surface.ByPosition) - int(a.Flags&surface.ByPosition)
	})
	return &surface.Signature{Place: d.place, Parameters: fields}
}

// field returns nil for an attribute that the constructor does not take.
func (c context) field(d *definition, byKeyword bool) *surface.Symbol {
	callee, bracket, args := call(d.value)
	specifier := bracket == "(" && slices.Contains([]string{"field", "Field", "ib", "attrib"}, lastPart(callee))
	annotation, fallback := spell(d.annotation), d.value
	if d.annotation == nil && !specifier || strings.Contains(annotation, "ClassVar") || strings.HasSuffix(annotation, "KW_ONLY") ||
		specifier && spell(keywordArgument(args, "init")) == "False" || byKeyword && isPrivate(d.name) {
		return nil
	}
	if specifier {
		byKeyword = byKeyword || spell(keywordArgument(args, "kw_only")) == "True"
		fallback = slices.Concat(keywordArgument(args, "default"), keywordArgument(args, "default_factory"), keywordArgument(args, "factory"))
		if len(args) > 0 && !args[0].Match(1, "=") && !args[0].Match(0, "...") {
			fallback = args[0]
		}
	}
	p := &surface.Symbol{Name: d.name, Kind: surface.Parameter, Flags: surface.ByName, Place: d.place, Value: c.typeOf(d.annotation)}
	if !byKeyword {
		p.Flags |= surface.ByPosition
	}
	c.setDefault(p, fallback)
	return p
}
