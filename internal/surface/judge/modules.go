package judge

import (
	"slices"
	"sync"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/reach"
)

// judgeModules reports what became of each module itself, and returns the roots of those that both releases have.
func (j *judge) judgeModules(modules []match.Module) (advertised, deep []match.Declaration) {
	for _, m := range modules {
		switch {
		case m.Old == nil:
			if !m.New.Deep {
				j.report(site{path: m.New.Name, module: m.New.Name, new: m.New.Root}, rule.Added, "new module")
			}
		case m.New == nil:
			if !m.Old.Deep {
				j.reportModule(siteOfModule(m.Outermost), rule.EntryPointRemoved, "can no longer be imported", m.Old)
			}
		case m.Old.Deep:
			j.judgeLoading(m)
			deep = append(deep, m.Root())
		default:
			j.judgeLoading(m)
			advertised = append(advertised, m.Root())
		}
	}
	return advertised, deep
}

func siteOfModule(m *surface.Module) site { return site{path: m.Name, module: m.Name, old: m.Root} }

func (j *judge) reportModule(at site, r *rule.Rule, message string, old *surface.Module) {
	if change := j.report(at, r, message); change != nil {
		change.modules, change.Old, change.New = append(change.modules, old.Name), "", ""
	}
}

// judgeLoading looks at whether a module that is still there can be loaded and checked as before.
func (j *judge) judgeLoading(m match.Module) {
	at := siteOfModule(m.Old)
	at.new, at.owner = m.New.Root, m.Old.Root
	if m.Old.Deep {
		at.deep, at.caveats = true, rule.DeepImport
	}
	if m.Old.Loads && !m.Loads {
		j.reportModule(at, rule.EntryPointRemoved, "is still declared, but its code is not in the package", m.Old)
	} else if m.Old.Synchronous && !m.New.Synchronous && !m.Old.Deep {
		j.reportModule(at, rule.ESMOnly, "can no longer be loaded with require", m.Old)
	}
	if m.LostTypes() {
		if m.Old.Deep {
			at = at.with(rule.Bundled)
		}
		j.reportModule(at, rule.TypesRemoved, "no longer has declarations", m.Old)
	}
}

// judgeLostDeepModules tells files that were only bundled from those that are gone.
func (j *judge) judgeLostDeepModules(modules []match.Module) {
	advertised := sync.OnceValue(func() map[*surface.Symbol]bool {
		reached := map[*surface.Symbol]bool{}
		for _, module := range j.old.Modules {
			if !module.Deep {
				reach.Mentioned(j.Relation, reach.Origin{Symbol: module.Root, Names: true}, reached)
			}
		}
		return reached
	})
	isOnlyHere := func(e surface.Export) bool { return e.Visibility == surface.Public && !advertised()[e.Symbol] }
	for _, m := range modules {
		if m.New != nil || !m.Old.Deep {
			continue
		}
		at := siteOfModule(m.Old).with(rule.DeepImport)
		stillRuns := j.new.Runs != nil && j.new.Runs(m.Old.Name)
		if stillRuns || !slices.ContainsFunc(m.Old.Root.Exports, isOnlyHere) {
			at = at.with(rule.Bundled)
		}
		j.reportModule(at, rule.EntryPointRemoved, "an unlisted deep import is gone", m.Old)
	}
}
