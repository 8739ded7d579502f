package judge

import (
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// judgeName reports a name that is new, gone, renamed or less usable.
func (j *judge) judgeName(name match.Name) {
	j.Complete(name.Old, name.New)
	at := j.siteOfName(name.Declaration)
	if name.Fate == match.Gained {
		at.owner = name.Container
		j.report(at, rule.Added, "new "+j.kindWord(name.New))
		return
	}
	at.owner = nil
	kind := j.kindWord(name.Old)
	var change *Change
	switch name.Fate {
	case match.Renamed:
		change = j.report(at, rule.Renamed, kind+" renamed to "+name.After.Name)
	case match.Unseen:
		change = j.report(at.with(rule.NotRead), rule.Removed, kind+" no longer declared; it may still come from what cannot be read")
	case match.Delisted:
		if !name.Before.Listed {
			at = at.with(rule.FirstList)
		}
		change = j.report(at, rule.Unlisted, "no longer declared public, so a star import leaves it out")
	case match.TypeOnly:
		change = j.report(at.withIf(name.Old.Kind == surface.Foreign, rule.NotRead), rule.KindChanged, "now exported only as a type")
	default:
		change = j.report(at, rule.Removed, kind+" removed")
	}
	if change != nil && j.tracing {
		// An enum's member is written like any other member.
		change.traced.Word, change.traced.IsImported = name.Before.Name, name.Old.Kind != surface.EnumMember
		if !change.traced.IsImported {
			change.traced.Owners = withSpot(change.traced.Owners, name.Container.Place)
		}
	}
}

// kindWord is what the language's own users call a declaration.
func (j *judge) kindWord(s *surface.Symbol) string {
	if s.Kind == surface.Interface && j.Language.Annotations {
		return string(surface.Class)
	}
	return string(s.Kind)
}

// homeOf names the module that defines a class, where a class is known by that name even if no list has it.
func (j *judge) homeOf(decl *surface.Symbol) string {
	if !j.Language.Nominal {
		return ""
	}
	if j.homes == nil {
		j.homes = map[*surface.Symbol]string{}
		for _, module := range j.old.Modules {
			for _, export := range module.Root.Exports {
				if s := export.Symbol; export.Visibility != surface.Hidden && s.File == module.Root.File && s.Name == export.Name {
					j.homes[s] = module.Name
				}
			}
		}
	}
	return j.homes[decl]
}
