package judge

import (
	"fmt"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

func (j *judge) judgeDeclaration(at site, old, current *surface.Symbol) {
	if j.judgeUnseen(at, old, current) {
		return
	}
	if old.Kind == surface.Class && j.graph.MakesInstances(old) {
		at.whenBuilt = rule.MadeByPackage
	}
	j.judgeTraits(at, old, current)
	// Each kind is generated as another sort of code.
	if j.lostMeaning(old, current) || j.Language.FixedRoles && old.Kind != current.Kind {
		j.report(at, rule.KindChanged, kindChange(old, current))
		return
	}
	j.judgeTypeParameters(at.with(j.machinery(old)), old.TypeParameters, current.TypeParameters, nil)
	if old.Kind == surface.EnumMember || old.Kind == surface.Enum && current.Kind == surface.Enum {
		if old.Default != current.Default && old.Default != "" && current.Default != "" {
			j.report(at, rule.ValueChanged, "stands for another value")
		}
		return
	}
	if old.Type != nil && current.Type != nil {
		j.judgeNamedType(at, old, withDefaults(old, current, current.Type))
	}
	if old.Value != nil && current.Value != nil {
		if old.Kind == surface.Variable && j.graph.GivesChoices(old) {
			j.judgeChoices(at, old.Value, current.Value)
		}
		at.constant, at.static = old.Kind == surface.Variable, old.Kind == surface.Class
		j.judgeType(at, old.Value, withDefaults(old, current, current.Value), output)
	}
}

// judgeNamedType judges what a public name means as a type, by all the ways in which it is used.
func (j *judge) judgeNamedType(at site, old *surface.Symbol, current *surface.Type) {
	if j.Identical(old.Type, current) {
		return
	}
	f := flowOf(j.graph.Flow(old))
	if j.graph.IsOpenSet(old) {
		f.in |= rule.OpenSet
		f.out |= rule.OpenSet
	}
	at.fetched = f.out == rule.ShownAgain && j.graph.IsFetched(old)
	at.unreached = !j.graph.Reaches(old)
	if f.given() && f.in == 0 && !j.graph.TakenWhole(old) {
		at.whenRequired = rule.OnlyRead
	}
	j.judgeType(at, old.Type, current, f)
}

// judgeUnseen deals with a name whose declaration cannot be read on one side, and reports whether it is one.
func (j *judge) judgeUnseen(at site, old, current *surface.Symbol) bool {
	wasForeign, isForeign := old.Kind == surface.Foreign, current.Kind == surface.Foreign
	bothSayWhence := isForeign && !j.Language.Nominal && old.Default != "" && current.Default != ""
	becameOpaque := old.Kind != surface.Variable && current.Kind == surface.Variable && current.Value.Is(surface.Untyped)
	switch {
	case wasForeign && !bothSayWhence:
	case isForeign:
		hasOtherSource := old.Kind != surface.Variable && old.Default != current.Default
		wasReadable := old.Kind == surface.Function || old.Kind == surface.Class && !current.Has(surface.Incidental)
		if hasOtherSource || wasReadable {
			j.report(at.with(rule.NotRead), rule.TypeUndecided, "now comes from what cannot be read")
		}
	case becameOpaque && current.Default != "", constantBecameCode(old, current):
		j.report(at, rule.KindChanged, kindChange(old, current))
	case becameOpaque:
		j.report(at.with(rule.NotRead), rule.TypeUndecided, "was "+article(old.Kind)+", and is now a value whose type cannot be read")
	default:
		return false
	}
	return true
}

// constantBecameCode needs no annotation: a literal is neither a class nor a function.
func constantBecameCode(old, current *surface.Symbol) bool {
	return old.Kind == surface.Variable && old.Default != "" && (current.Kind == surface.Class || current.Kind == surface.Function)
}

// lostMeaning reports whether a name can no longer be used as a type, or as a value.
func (j *judge) lostMeaning(old, current *surface.Symbol) bool {
	if old.Kind == surface.EnumMember && current.Kind == surface.Property {
		// An enum became an object of its values, which programs write in the same way.
		return false
	}
	// Where types are values, any name may stand in an annotation.
	mayStillBeAType := j.Language.Nominal && (old.Kind != surface.Class || current.Kind != surface.Function)
	if old.Type != nil && current.Type == nil && !mayStillBeAType {
		return true
	}
	if old.Kind == surface.Namespace && old.Value != nil && current.Value == nil {
		return true
	}
	wasValue := !old.Value.Is(surface.Untyped) || old.Kind == surface.Enum
	holdsNames := current.Kind == surface.Enum || current.Kind == surface.Namespace && len(current.Exports) > 0
	isValue := current.Value != nil || current.Kind == surface.Bare || holdsNames
	return wasValue && !isValue
}

func kindChange(old, current *surface.Symbol) string {
	if old.Kind == current.Kind {
		return "can no longer be used as a value of its own"
	}
	return fmt.Sprintf("was %s, and is now %s", article(old.Kind), article(current.Kind))
}

func article(kind surface.Kind) string {
	if kind == surface.Alias {
		return "a type alias"
	}
	if strings.ContainsAny(string(kind[:1]), "aeio") {
		return "an " + string(kind)
	}
	return "a " + string(kind)
}

// withDefaults gives new type parameters the values that old programs leave them at.
func withDefaults(old, current *surface.Symbol, t *surface.Type) *surface.Type {
	b := surface.Bindings{}
	for _, parameter := range current.TypeParameters[min(len(old.TypeParameters), len(current.TypeParameters)):] {
		b[parameter] = b.Apply(parameter.Value)
	}
	return b.Apply(t)
}
