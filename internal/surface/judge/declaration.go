package judge

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

func (j *judge) judgeDeclaration(at site, old, current *surface.Symbol) {
	if j.judgeUnseen(at, old, current) {
		return
	}
	j.judgeTraits(at, old, current)
	if j.lostMeaning(old, current) {
		j.report(at, rule.KindChanged, kindChange(old, current))
		return
	}
	j.judgeTypeParameters(at, old.TypeParameters, current.TypeParameters)
	switch {
	case old.Kind == surface.EnumMember || old.Kind == surface.Enum && current.Kind == surface.Enum:
		if old.Default != current.Default && old.Default != "" && current.Default != "" {
			j.report(at, rule.ValueChanged, "stands for another value")
		}
		return
	case old.Type != nil && current.Type != nil:
		j.judgeType(at, old.Type, withDefaults(old, current, current.Type), j.directions.Of(old))
	}
	if old.Value != nil && current.Value != nil {
		j.judgeType(at, old.Value, withDefaults(old, current, current.Value), surface.Out)
	}
}

// judgeUnseen deals with a name whose declaration cannot be read on one side, and reports whether it is one.
func (j *judge) judgeUnseen(at site, old, current *surface.Symbol) bool {
	switch opaqueValue := old.Kind != surface.Variable && current.Kind == surface.Variable && current.Value.Is(surface.Untyped); {
	case old.Kind == surface.Foreign && (current.Kind != surface.Foreign || j.Language.Nominal || old.Default == "" || current.Default == ""):
	case current.Kind == surface.Foreign:
		if old.Kind != surface.Variable && old.Default != current.Default || old.Kind == surface.Function || old.Kind == surface.Class && !current.Has(surface.Incidental) {
			j.report(at, rule.TypeUndecided, "now comes from what cannot be read")
		}
	case opaqueValue && current.Default != "":
		j.report(at, rule.KindChanged, kindChange(old, current))
	case opaqueValue:
		j.report(at, rule.TypeUndecided, "was "+article(old.Kind)+", and is now a value whose type cannot be read")
	default:
		return false
	}
	return true
}

// lostMeaning reports whether a name can no longer be used as a type, or as a value.
func (j *judge) lostMeaning(old, current *surface.Symbol) bool {
	lostType := old.Type != nil && current.Type == nil && (!j.Language.Nominal || old.Kind == surface.Class && current.Kind == surface.Function)
	wasValue := !old.Value.Is(surface.Untyped) || old.Kind == surface.Enum
	isValue := current.Value != nil || current.Kind == surface.Enum || current.Kind == surface.Bare || current.Kind == surface.Namespace && len(current.Exports) > 0
	return lostType || wasValue && !isValue || old.Kind == surface.Namespace && old.Value != nil && current.Value == nil
}

func kindChange(old, current *surface.Symbol) string {
	if old.Kind == current.Kind {
		return "can no longer be used as a value of its own"
	}
	return fmt.Sprintf("was %s, and is now %s", article(old.Kind), article(current.Kind))
}

func article(kind surface.Kind) string {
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

// judgeTraits looks at the modifiers that declarations and members share.
func (j *judge) judgeTraits(at site, old, current *surface.Symbol) {
	gained := func(flag surface.Flags) bool { return !old.Has(flag) && current.Has(flag) }
	if gained(surface.Deprecated) {
		j.report(at, rule.Deprecated, "now deprecated")
	}
	if gained(surface.Protected) {
		j.report(at, rule.AccessNarrowed, "now protected")
	}
	if gained(surface.Final) {
		j.report(j.aboutTypes(at), rule.AccessNarrowed, "now final, so it cannot be extended")
	}
	if gained(surface.Abstract) && old.Kind == surface.Class {
		j.report(at, rule.AccessNarrowed, "now abstract, so it cannot be constructed")
	} else if gained(surface.Abstract) {
		j.report(at, rule.AbstractAdded, "now abstract, so subclasses must implement it")
	}
	if gained(surface.Replaces) {
		j.report(at, rule.ReplacesResource, "a change to it now replaces the resource")
	}
	if old.Has(surface.Secret) != current.Has(surface.Secret) {
		j.report(at, rule.SecretChanged, map[bool]string{true: "now secret", false: "no longer secret"}[current.Has(surface.Secret)])
	}
	if gained(surface.Plain) {
		j.report(at, rule.InputNarrowed, "now takes only a plain value, and no output of another resource")
	}
	for _, alias := range old.Aliases {
		if !slices.Contains(current.Aliases, alias) {
			j.report(at, rule.AliasRemoved, "no longer answers to "+alias)
		}
	}
}

func (j *judge) judgeTypeParameters(at site, old, current []*surface.Symbol) {
	j.PairTypeParameters(old, current)
	at = j.aboutTypes(at)
	required := func(parameters []*surface.Symbol) int {
		return len(slices.DeleteFunc(slices.Clone(parameters), func(p *surface.Symbol) bool { return p.Value != nil }))
	}
	switch {
	case len(current) < len(old):
		j.report(at, rule.TypeParametersChanged, "takes fewer type arguments")
	case required(current) > required(old) && j.Language.ExplicitTypeArguments:
		j.report(at, rule.TypeParametersChanged, "needs more type arguments")
	case len(current) > len(old):
		j.report(at, rule.Added, "new type parameter")
	}
	for i := range min(len(old), len(current)) {
		if current[i].Type != nil {
			constraint := old[i].Type
			if constraint == nil {
				constraint = surface.Named(surface.Unknown, "unknown")
			}
			j.judgeType(at, constraint, current[i].Type, surface.In)
		}
		if old[i].Value != nil && current[i].Value != nil && min(j.Fits(old[i].Value, current[i].Value), j.Fits(current[i].Value, old[i].Value)) != surface.Yes ||
			old[i].Value.Is(surface.Any) && current[i].Value.Is(surface.Unknown) {
			j.report(at, rule.DefaultChanged, "the default of the type parameter "+current[i].Name+" changed")
		}
	}
}
