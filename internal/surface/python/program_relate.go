package python

import (
	"slices"

	"pkgdiff/internal/surface"
)

// relateInProgram adds the rules that hold for a user's code, and not between two releases.
func (p *project) relateInProgram(r surface.Relation, from, to *surface.Type) (answer surface.Answer, decided bool) {
	if from.IsNamed(surface.External, "type") && to.Op == surface.Ref && to.Decl.Kind == surface.Interface {
		// A class itself may fill a protocol, by its constructor or its static members.
		return surface.Maybe, true
	}
	if p.isUnrelated(from, to) {
		return surface.No, true
	}
	if unnamed := withoutOtherNames(to, from); unnamed != nil {
		return r.Fits(from, unnamed), true
	}
	return relate(r, from, to)
}

// isUnrelated reports whether one class certainly does not descend from another. No standard class descends from a package's.
func (p *project) isUnrelated(from, to *surface.Type) bool {
	if from.Op != surface.Ref || to.Op != surface.Ref || from.Decl.Kind != surface.Class || to.Decl.Kind != surface.Class {
		return false
	}
	heir, base := p.definitions[from.Decl], p.definitions[to.Decl]
	if heir == nil || base == nil || heir.heritage == nil || heir.heritage.lineage == nil {
		return false
	}
	isUnread := func(name string) bool {
		return !isMarker(name) && p.language.BuiltIns[name] == nil && !p.standard[topOf(name)]
	}
	return !slices.ContainsFunc(heir.heritage.lineage, func(one *definition) bool {
		return one == base || slices.ContainsFunc(one.heritage.external, isUnread)
	})
}

// withoutOtherNames is a wanted function that passes by position what a given one calls by a name of its own, as checkers allow.
// It is nil if there is no such parameter.
func withoutOtherNames(wanted, given *surface.Type) *surface.Type {
	isPlain := func(t *surface.Type) bool {
		return t.Op == surface.Object && t.Shape.IsFunction() && len(t.Shape.Calls) == 1
	}
	if !isPlain(wanted) || !isPlain(given) {
		return nil
	}
	loosened, own := *wanted.Shape.Calls[0], given.Shape.Calls[0]
	parameters, changed := surface.MapAll(loosened.Parameters, func(parameter *surface.Symbol) *surface.Symbol {
		if parameter.Flags&(surface.ByPosition|surface.ByName) != surface.ByPosition|surface.ByName || surface.Keyword(own, parameter.Name) != nil {
			return parameter
		}
		unnamed := *parameter
		unnamed.Flags &^= surface.ByName
		return &unnamed
	})
	if loosened.Parameters = parameters; !changed {
		return nil
	}
	return surface.Callable(&loosened)
}
