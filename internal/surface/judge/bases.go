package judge

import (
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

func (j *judge) judgeBases(at site, old, current *surface.Flat, f flow) {
	for _, base := range old.Ancestors {
		isPublicClass := old.Class && base.Op == surface.Ref && j.HasPartner(base.Decl) && base.Decl.Kind == surface.Class
		isKept := func(t *surface.Type) bool {
			return t.Op == surface.Ref && (j.Corresponds(base.Decl, t.Decl) || surface.Head(t) == surface.Head(base))
		}
		if isPublicClass && !slices.ContainsFunc(current.Ancestors, isKept) {
			j.report(at, rule.BaseRemoved, "no longer extends "+base.Decl.Name)
		}
	}
	lost, gained := j.Difference(old.Opaque, current.Opaque)
	for _, base := range lost {
		j.judgeLostBase(at, base, gained, old, current, f)
	}
	if len(lost) == 0 && len(gained) > 0 && f.given() {
		j.report(at.with(rule.NotRead), rule.TypeUndecided, "now extends "+j.clipped(gained[0])+", whose members cannot be read")
	}
}

// judgeLostBase deals with a base whose members cannot be seen.
func (j *judge) judgeLostBase(at site, base *surface.Type, gained []*surface.Type, old, current *surface.Flat, f flow) {
	same := slices.IndexFunc(gained, func(t *surface.Type) bool { return surface.Head(t) == surface.Head(base) })
	mayComeBack := slices.ContainsFunc(gained, func(t *surface.Type) bool { return !j.BuiltIn(t) })
	switch {
	case base.Op == surface.Query || strings.HasPrefix(base.Name, "typeof "):
		// The side of the instances reports it.
	case same >= 0:
		j.judgeType(at, base, gained[same], f)
	case slices.ContainsFunc(current.Opaque, func(t *surface.Type) bool { return j.Fits(t, base) == surface.Yes }):
	case !old.Class || mayComeBack || !j.BuiltIn(base) && j.Language.Nominal:
		j.report(at.with(rule.NotRead), rule.TypeUndecided, "no longer extends "+j.clipped(base)+", whose members cannot be read")
	default:
		j.report(at, rule.BaseRemoved, "no longer extends "+j.clipped(base))
	}
}
