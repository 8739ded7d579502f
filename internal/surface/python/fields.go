package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// field gives the constructor's parameter for an attribute of a record, or nil if it takes none.
func (c context) field(d *definition, r *record) *surface.Symbol {
	options, specified := c.specifier(d.value)
	fallback := d.value
	if specified {
		fallback = nil
	}
	if wrapper, _, extras := py.Call(d.annotation); lastPart(wrapper) == "Annotated" {
		for _, extra := range extras {
			more, _ := c.specifier(extra)
			options = append(options, more...)
		}
	}
	isField := (d.annotation != nil || specified) && !strings.Contains(py.Spell(d.annotation), "ClassVar") && !py.Mentions(d.annotation, "KW_ONLY")
	if !isField || isFalse(options, "init") {
		return nil
	}
	p := &surface.Symbol{Name: d.name, Kind: surface.Parameter, Flags: surface.ByName, Place: d.place, Value: c.typeOf(d.annotation)}
	switch alias := aliasIn(options); {
	case alias != "" && r.takesBothNames:
		p.Aliases = []string{alias}
	case alias != "":
		p.Name = alias
	case r.stripsUnderscore:
		p.Name = strings.TrimLeft(p.Name, "_")
	case r.byKeyword && isPrivate(p.Name):
		return nil
	}
	if !r.byKeyword && !isTrue(options, "kw_only") {
		p.Flags |= surface.ByPosition
	}
	if fallback == nil {
		fallback = defaultIn(options)
	}
	c.setDefault(p, fallback)
	return p
}

// specifier gives the arguments of a call that describes a field, under whatever name its function was imported.
func (c context) specifier(t py.Tokens) (options []py.Tokens, found bool) {
	callee, bracket, args := py.Call(t)
	if bracket != "(" {
		return nil, false
	}
	if d := c.scope.module.byName[callee]; d != nil && d.original != "" {
		callee = d.original
	}
	if !slices.Contains([]string{"field", "Field", "ib", "attrib"}, lastPart(callee)) {
		return nil, false
	}
	return args, true
}

// aliasIn gives the keyword that a field is passed as, if its options spell one out.
func aliasIn(options []py.Tokens) string {
	for _, option := range []string{"validation_alias", "alias"} {
		if alias := keywordArgument(options, option); len(alias) == 1 && alias[0].Kind == py.String {
			return alias[0].Value()
		}
	}
	return ""
}

func defaultIn(options []py.Tokens) py.Tokens {
	if len(options) > 0 && !options[0].Match(1, "=") && !options[0].Match(0, "...") {
		return options[0]
	}
	for _, option := range []string{"default", "default_factory", "factory"} {
		if fallback := keywordArgument(options, option); fallback != nil && !fallback.Match(0, "...") {
			return fallback
		}
	}
	return nil
}
