package judge

import (
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// judgeTraits looks at the modifiers that declarations and members share.
func (j *judge) judgeTraits(at site, old, current *surface.Symbol) {
	gained := func(flag surface.Flags) bool { return !old.Has(flag) && current.Has(flag) }
	built := at.with(at.whenBuilt)
	if gained(surface.Deprecated) {
		j.report(at, rule.Deprecated, "now deprecated")
	}
	if gained(surface.Protected) {
		j.report(at, rule.AccessNarrowed, "now protected")
	}
	if gained(surface.Final) {
		j.report(j.aboutTypes(built), rule.AccessNarrowed, "now final, so it cannot be extended")
	}
	if gained(surface.Abstract) && old.Kind == surface.Class {
		j.report(built, rule.AccessNarrowed, "now abstract, so it cannot be constructed")
	} else if gained(surface.Abstract) {
		j.report(built, rule.AbstractAdded, "now abstract, so subclasses must implement it")
	}
	if gained(surface.Inlined) && old.Kind == surface.Enum {
		j.report(at, rule.KindChanged, "now a const enum, which has no object to list or to pass")
	}
	if gained(surface.Replaces) {
		j.report(at, rule.ReplacesResource, "a change to it now replaces the resource")
	}
	if gained(surface.Secret) {
		j.report(at, rule.SecretChanged, "now secret")
	} else if old.Has(surface.Secret) && !current.Has(surface.Secret) {
		j.report(at, rule.SecretChanged, "no longer secret")
	}
	j.judgeSpellings(at, old, current)
	if gained(surface.Unset) && old.Kind == surface.Property && !old.Has(surface.Abstract) {
		j.report(at.with(rule.NotRead), rule.OutputOptional, "is still declared, but nothing is seen to give it a value")
	}
	if gained(surface.Undeclared) && !j.old.Unchecked {
		j.report(at, rule.Removed, "still runs, but is no longer declared for type checkers")
	}
	for _, alias := range old.Aliases {
		switch {
		case slices.Contains(current.Aliases, alias):
		case old.Kind == surface.Parameter:
			j.report(at, rule.Renamed, "can no longer be passed as "+alias)
		default:
			j.report(at, rule.AliasRemoved, "no longer answers to "+alias)
		}
	}
}
