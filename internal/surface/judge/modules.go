package judge

import (
	"slices"
	"sync"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/reach"
)

// judgeModules reports what became of each module that the new release has, and returns the roots of those that both have.
func (j *judge) judgeModules(modules []match.Module) (roots []match.Declaration) {
	for _, m := range modules {
		switch {
		case m.Old == nil:
			j.Complete(m.New.Root)
			j.report(site{path: m.New.Name, module: m.New.Name, new: m.New.Root}.marked(match.ModuleMarks(m.New)), rule.Added, "new module")
		case m.New != nil:
			j.judgeLoading(m)
			roots = append(roots, m.Root())
		}
	}
	return roots
}

func siteOfModule(m *surface.Module) site { return site{path: m.Name, module: m.Name, old: m.Root} }

func (j *judge) reportModule(at site, r *rule.Rule, message string, old *surface.Module) {
	j.Complete(at.old, at.new)
	if change := j.report(at, r, message); change != nil {
		if change.Old, change.New = "", ""; j.tracing {
			change.traced.Modules = append(change.traced.Modules, old.Name)
		}
	}
}

// judgeLoading looks at whether a module that is still there can be loaded and checked as before.
func (j *judge) judgeLoading(m match.Module) {
	at := siteOfModule(m.Old).marked(match.ModuleMarks(m.Old))
	at.new, at.owner = m.New.Root, m.Old.Root
	switch {
	case m.Split:
	case m.Old.Loads && !m.Loads:
		j.reportModule(at, rule.EntryPointRemoved, "is still declared, but its code is not in the package", m.Old)
	case m.Old.Synchronous && !m.New.Synchronous && !m.Old.Deep:
		j.reportModule(at, rule.ESMOnly, "can no longer be loaded with require", m.Old)
	}
	if m.LostTypes() {
		j.reportModule(at.withIf(m.Old.Deep, rule.Bundled), rule.TypesRemoved, "no longer has declarations", m.Old)
	} else if m.Old.TypesMapped && m.New.TypesNeedExports {
		j.reportModule(at, rule.TypesRemoved, "no longer has declarations for a checker that does not read exports", m.Old)
	}
}

// judgeLostModules reports the modules that are gone. It tells deep files that were only bundled from those that are lost.
func (j *judge) judgeLostModules(modules []match.Module) {
	advertised := sync.OnceValue(func() map[*surface.Symbol]bool {
		reached := map[*surface.Symbol]bool{}
		for _, module := range j.old.Modules {
			if !module.Deep {
				reach.Mentioned(reach.Origin{Symbol: module.Root, Names: true}, reached)
			}
		}
		return reached
	})
	isOnlyHere := func(e surface.Export) bool { return e.Visibility == surface.Public && !advertised()[e.Symbol] }
	isOffered := func(e surface.Export) bool { return e.Visibility == surface.Public && j.offered[e.Symbol] }
	for _, m := range modules {
		if m.New != nil {
			continue
		}
		marks := match.ModuleMarks(m.Old)
		if slices.ContainsFunc(m.Old.Root.Exports, isOffered) {
			marks &^= match.Unoffered
		}
		if m.Old.Augments {
			j.reportModule(siteOfModule(m.Old).with(rule.NotRead), rule.Removed, "the package no longer adds to this module of another", m.Old)
			continue
		}
		if !m.Old.Deep {
			j.reportModule(siteOfModule(m.Outermost).marked(marks), rule.EntryPointRemoved, "can no longer be imported", m.Old)
			continue
		}
		stillRuns := j.new.Runs != nil && j.new.Runs(m.Old.Name)
		isBundled := stillRuns || !slices.ContainsFunc(m.Old.Root.Exports, isOnlyHere)
		at := siteOfModule(m.Old).marked(marks).withIf(isBundled, rule.Bundled)
		j.reportModule(at, rule.EntryPointRemoved, "an unlisted deep import is gone", m.Old)
	}
}
