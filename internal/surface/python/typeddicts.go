package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

func (c context) keys(d *definition) (all []*surface.Symbol) {
	_, bases, _ := py.SplitHeader(d.header)
	total := !isFalse(bases, "total")
	for _, name := range d.body.order {
		if field := d.body.byName[name]; field != nil && field.annotation != nil && c.budget.Spend(surface.SymbolSteps) {
			all = append(all, c.key(field, total))
		}
	}
	return all
}

func (c context) key(field *definition, total bool) *surface.Symbol {
	key := &surface.Symbol{Name: field.name, Kind: "key", Place: field.place, Value: c.annotated(field.annotation)}
	text := py.Spell(field.annotation)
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
	callee, _, args := py.Call(d.value)
	return lastPart(callee) == "TypedDict" && len(args) > 1 && len(args[1]) > 1
}

func (c context) listedKeys(d *definition) (all []*surface.Symbol) {
	_, _, args := py.Call(d.value)
	total := !isFalse(args, "total")
	for _, item := range args[1][1 : len(args[1])-1].Split(",") {
		if key, annotation := cut(item, ":"); c.budget.Spend(surface.SymbolSteps) {
			all = append(all, c.key(&definition{name: key.At(0).Value(), annotation: annotation, place: d.owner.module.place(item[0])}, total))
		}
	}
	return all
}

// keywords spells out `**options: Unpack[Options]` as the keywords that it takes.
func (c context) keywords(s *surface.Signature, t py.Tokens) (all []*surface.Symbol) {
	var d *definition
	if name, _, args := py.Call(unquoted(t[min(2, len(t)):])); lastPart(name) == "Unpack" && len(args) == 1 {
		options, _ := py.Dotted(unquoted(args[0]))
		d = c.resolve(c.scope, options).definition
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
	s.Unpacked = &surface.Type{Op: surface.Ref, Decl: c.symbolOf(d)}
	// A key that is declared again hides that of a base.
	seen := map[string]bool{}
	all = slices.DeleteFunc(all, func(key *surface.Symbol) bool {
		hidden := seen[key.Name]
		seen[key.Name] = true
		return hidden
	})
	for _, key := range all {
		key.Kind, key.Flags = surface.Parameter, key.Flags&surface.Optional|surface.ByName
		if key.Has(surface.Optional) {
			key.Default = "..."
		}
	}
	if d.kind == class && c.hasOutsideBase(d) {
		all = append(all, c.parameter(t[:1], surface.ByName|surface.Rest))
	}
	return all
}

// unquoted opens an annotation that is written as a text.
func unquoted(t py.Tokens) py.Tokens {
	if len(t) == 1 && t[0].Kind == py.String {
		if lexed, fault := py.Lex(t[0].Value()); fault == nil && len(lexed.Lines) == 1 {
			return lexed.Lines[0].Tokens
		}
	}
	return t
}
