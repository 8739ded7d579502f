package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

func (c context) keys(d *definition) (all []*surface.Symbol) {
	_, bases, _ := splitHeader(d.header)
	total := spell(keywordArgument(bases, "total")) != "False"
	for _, name := range d.body.order {
		if field := d.body.byName[name]; field != nil && field.annotation != nil && c.budget.Spend(surface.SymbolSteps) {
			all = append(all, c.key(field, total))
		}
	}
	return all
}

func (c context) key(field *definition, total bool) *surface.Symbol {
	key := &surface.Symbol{Name: field.name, Kind: "key", Place: field.place, Value: c.typeOf(field.annotation)}
	text := spell(field.annotation)
	if strings.Contains(text, "NotRequired[") || !total && !strings.Contains(text, "Required[") {
		key.Flags |= surface.Optional
	}
	if strings.Contains(text, "ReadOnly[") {
		key.Flags |= surface.Readonly
	}
	return key
}

// listsKeys is true of `Options = TypedDict("Options", {"a": int})`.
func listsKeys(d *definition) bool {
	callee, _, args := call(d.value)
	return lastPart(callee) == "TypedDict" && len(args) > 1 && len(args[1]) > 1
}

func (c context) listedKeys(d *definition) (all []*surface.Symbol) {
	_, _, args := call(d.value)
	total := spell(keywordArgument(args, "total")) != "False"
	for _, item := range args[1][1 : len(args[1])-1].Split(",") {
		if key, annotation := cut(item, ":"); c.budget.Spend(surface.SymbolSteps) {
			all = append(all, c.key(&definition{name: key.At(0).Value(), annotation: annotation, place: d.owner.module.place(item[0])}, total))
		}
	}
	return all
}

// keywords spells out `**options: Unpack[Options]` as the keywords that it takes.
func (c context) keywords(t py.Tokens) (all []*surface.Symbol) {
	var d *definition
	if name, _, args := call(t[min(2, len(t)):]); lastPart(name) == "Unpack" && len(args) == 1 {
		d = c.resolve(c.scope, strings.Trim(spell(args[0]), `"`)).definition
	}
	switch {
	case d != nil && d.kind == class:
		for _, ancestor := range c.lineage(d) {
			all = append(all, context{extractor: c.extractor, scope: ancestor.body}.keys(ancestor)...)
		}
	case d != nil && listsKeys(d):
		all = context{extractor: c.extractor, scope: d.owner}.listedKeys(d)
	default:
		return []*surface.Symbol{c.parameter(t, surface.ByName|surface.Rest)}
	}
	for _, key := range all {
		if key.Kind, key.Flags = surface.Parameter, key.Flags&surface.Optional|surface.ByName; key.Has(surface.Optional) {
			key.Default = "..."
		}
	}
	return all
}
