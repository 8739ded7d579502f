package surface

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
)

func (c *comparer) judgeDeclaration(at site, old, current *Symbol) {
	if c.judgeUnseen(at, old, current) {
		return
	}
	c.judgeTraits(at, old, current)
	if c.lostMeaning(old, current) {
		c.report(at, rule.KindChanged, kindChange(old, current))
		return
	}
	c.judgeTypeParameters(at, old.TypeParameters, current.TypeParameters)
	switch {
	case old.Kind == EnumMember || old.Kind == Enum && current.Kind == Enum:
		if old.Default != current.Default && old.Default != "" && current.Default != "" {
			c.report(at, rule.ValueChanged, "stands for another value")
		}
		return
	case old.Type != nil && current.Type != nil:
		c.judgeType(at, old.Type, withDefaults(old, current, current.Type), c.directionOf(old))
	}
	if old.Value != nil && current.Value != nil {
		c.judgeType(at, old.Value, withDefaults(old, current, current.Value), out)
	}
}

// judgeUnseen deals with a name whose declaration cannot be read on one side, and reports whether it is one.
func (c *comparer) judgeUnseen(at site, old, current *Symbol) bool {
	switch opaqueValue := old.Kind != Variable && current.Kind == Variable && current.Value.is(Untyped); {
	case old.Kind == Foreign && (current.Kind != Foreign || c.language.Nominal || old.Default == "" || current.Default == ""):
	case current.Kind == Foreign:
		if old.Kind != Variable && old.Default != current.Default || old.Kind == Function || old.Kind == Class && !current.Has(Incidental) {
			c.report(at, rule.TypeUndecided, "now comes from what cannot be read")
		}
	case opaqueValue && current.Default != "":
		c.report(at, rule.KindChanged, kindChange(old, current))
	case opaqueValue:
		c.report(at, rule.TypeUndecided, "was "+article(old.Kind)+", and is now a value whose type cannot be read")
	default:
		return false
	}
	return true
}

// lostMeaning reports whether a name can no longer be used as a type, or as a value.
func (c *comparer) lostMeaning(old, current *Symbol) bool {
	lostType := old.Type != nil && current.Type == nil && (!c.language.Nominal || old.Kind == Class && current.Kind == Function)
	wasValue := !old.Value.is(Untyped) || old.Kind == Enum
	isValue := current.Value != nil || current.Kind == Enum || current.Kind == Bare || current.Kind == Namespace && len(current.Exports) > 0
	return lostType || wasValue && !isValue || old.Kind == Namespace && old.Value != nil && current.Value == nil
}

func kindChange(old, current *Symbol) string {
	if old.Kind == current.Kind {
		return "can no longer be used as a value of its own"
	}
	return fmt.Sprintf("was %s, and is now %s", article(old.Kind), article(current.Kind))
}

func article(kind Kind) string {
	if strings.ContainsAny(string(kind[:1]), "aeio") {
		return "an " + string(kind)
	}
	return "a " + string(kind)
}

// withDefaults gives new type parameters the values that old programs leave them at.
func withDefaults(old, current *Symbol, t *Type) *Type {
	b := bindings{}
	for _, parameter := range current.TypeParameters[min(len(old.TypeParameters), len(current.TypeParameters)):] {
		b[parameter] = b.apply(parameter.Value)
	}
	return b.apply(t)
}

// judgeTraits looks at the modifiers that declarations and members share.
func (c *comparer) judgeTraits(at site, old, current *Symbol) {
	gained := func(flag Flags) bool { return !old.Has(flag) && current.Has(flag) }
	if gained(Deprecated) {
		c.report(at, rule.Deprecated, "now deprecated")
	}
	if gained(Protected) {
		c.report(at, rule.AccessNarrowed, "now protected")
	}
	if gained(Final) {
		c.report(at.atMost(c.new.Ceiling), rule.AccessNarrowed, "now final, so it cannot be extended")
	}
	if gained(Abstract) && old.Kind == Class {
		c.report(at, rule.AccessNarrowed, "now abstract, so it cannot be constructed")
	} else if gained(Abstract) {
		c.report(at, rule.AbstractAdded, "now abstract, so subclasses must implement it")
	}
	if gained(Replaces) {
		c.report(at, rule.ReplacesResource, "a change to it now replaces the resource")
	}
	if old.Has(Secret) != current.Has(Secret) {
		c.report(at, rule.SecretChanged, map[bool]string{true: "now secret", false: "no longer secret"}[current.Has(Secret)])
	}
	if gained(Plain) {
		c.report(at, rule.InputNarrowed, "now takes only a plain value, and no output of another resource")
	}
	for _, alias := range old.Aliases {
		if !slices.Contains(current.Aliases, alias) {
			c.report(at, rule.AliasRemoved, "no longer answers to "+alias)
		}
	}
}

func (c *comparer) judgeTypeParameters(at site, old, current []*Symbol) {
	c.twin(old, current)
	at = at.atMost(c.new.Ceiling)
	required := func(parameters []*Symbol) int {
		return len(slices.DeleteFunc(slices.Clone(parameters), func(p *Symbol) bool { return p.Value != nil }))
	}
	switch {
	case len(current) < len(old):
		c.report(at, rule.TypeParametersChanged, "takes fewer type arguments")
	case required(current) > required(old) && c.language.ExplicitTypeArguments:
		c.report(at, rule.TypeParametersChanged, "needs more type arguments")
	case len(current) > len(old):
		c.report(at, rule.Added, "new type parameter")
	}
	for i := range min(len(old), len(current)) {
		if current[i].Type != nil {
			constraint := old[i].Type
			if constraint == nil {
				constraint = Named(Unknown, "unknown")
			}
			c.judgeType(at, constraint, current[i].Type, in)
		}
		if old[i].Value != nil && current[i].Value != nil && min(c.assignable(old[i].Value, current[i].Value), c.assignable(current[i].Value, old[i].Value)) != yes ||
			old[i].Value.is(Any) && current[i].Value.is(Unknown) {
			c.report(at, rule.DefaultChanged, "the default of the type parameter "+current[i].Name+" changed")
		}
	}
}
