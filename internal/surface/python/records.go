package python

import (
	"slices"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// record is a class whose constructor is made from its fields: a dataclass, a named tuple, or the like.
type record struct {
	options           []py.Tokens
	frozen, byKeyword bool
	// unpacks marks a named tuple.
	unpacks bool
	// stripsUnderscore is true where the field `_size` is given as `size`.
	stripsUnderscore bool
	// takesBothNames is true where a field that has an alias is also taken by its own name.
	takesBothNames bool
}

func isTrue(options []py.Tokens, name string) bool {
	return py.Spell(keywordArgument(options, name)) == "True"
}

func isFalse(options []py.Tokens, name string) bool {
	return py.Spell(keywordArgument(options, name)) == "False"
}

// recordOf returns nil for a plain class.
func (c context) recordOf(d *definition) *record {
	attributeDecorators := []string{"define", "frozen", "mutable", "s", "attrs"}
	options, decorated := d.decorator(func(name string) bool { return name == "dataclass" || slices.Contains(attributeDecorators, name) })
	switch {
	case decorated:
		return &record{
			options: options, frozen: d.decorated("frozen") || isTrue(options, "frozen"), byKeyword: isTrue(options, "kw_only"),
			stripsUnderscore: d.decorated(attributeDecorators...),
		}
	case slices.Contains(c.heritageOf(d).external, "NamedTuple"):
		return &record{frozen: true, unpacks: true}
	case c.descendsFrom(d, isModelBase), c.project != nil && c.descendsFromModel(d):
		return &record{byKeyword: true}
	}
	return nil
}

func isModelBase(name string) bool {
	return slices.Contains([]string{"BaseModel", "BaseSettings", "GenericModel"}, lastPart(name))
}

// takesBothNames finds the setting in a model's header, its model_config or its Config class, or in those of its ancestors.
func (c context) takesBothNames(d *definition) bool {
	for _, one := range c.lineage(d) {
		settings := one.header
		if config := one.body.byName["model_config"]; config != nil {
			settings = slices.Concat(settings, config.value)
		}
		config := one.body.byName["Config"]
		for _, name := range []string{"populate_by_name", "validate_by_name", "allow_population_by_field_name"} {
			if at := slices.IndexFunc(settings, func(t py.Token) bool { return t.Value() == name }); at >= 0 {
				return settings.Match(at+2, "True")
			}
			if config != nil && config.body != nil && config.body.byName[name] != nil {
				return config.body.byName[name].value.Match(0, "True")
			}
		}
	}
	return false
}

// fieldFlags works on nil, which stands for a plain class.
func (r *record) fieldFlags(member *definition) surface.Flags {
	switch {
	case r == nil || !r.frozen || member.kind != variable || member.annotation == nil:
		return 0
	case r.unpacks:
		return surface.Readonly | surface.ByPosition
	}
	return surface.Readonly
}

// recordConstructor takes the fields of the furthest ancestor first. A field that is declared again keeps its place.
func (c context) recordConstructor(d *definition) *surface.Signature {
	var fields []*surface.Symbol
	places := map[string]int{}
	bothNames := c.takesBothNames(d)
	for _, one := range slices.Backward(c.lineage(d)) {
		r, own := c.recordOf(one), context{extractor: c.extractor, scope: one.body, parameters: c.parameters}
		if r == nil {
			continue
		}
		r.takesBothNames = bothNames
		for _, name := range one.body.order {
			field := one.body.byName[name]
			if field == nil || field.kind != variable || field.onInstance || !c.budget.Spend(surface.SymbolSteps) {
				continue
			}
			r.byKeyword = r.byKeyword || py.Mentions(field.annotation, "KW_ONLY")
			parameter := own.field(field, r)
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
