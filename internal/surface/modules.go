package surface

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

func (c *comparer) matchModules() (advertised, deep []match) {
	type key struct{ name, variant string }
	index := func(s *Surface) map[key]*Module {
		modules := map[key]*Module{}
		for _, module := range s.Modules {
			modules[key{module.Name, module.Variant}] = module
			if modules[key{module.Name, "*"}] == nil {
				modules[key{module.Name, "*"}] = module
			}
		}
		return modules
	}
	before, after := index(c.old), index(c.new)
	loads := map[string]bool{}
	for _, module := range c.new.Modules {
		loads[module.Name] = loads[module.Name] || module.Loads
	}
	for _, old := range c.old.Modules {
		current := cmp.Or(after[key{old.Name, old.Variant}], after[key{old.Name, "*"}])
		at := site{path: old.Name, module: old.Name, old: old.Root}
		switch {
		case current == nil && old.Deep:
			c.lostDeep = append(c.lostDeep, old)
		case current == nil:
			// A whole package that is gone is one finding.
			for name := old.Name; strings.Contains(name, "."); {
				if name = name[:strings.LastIndexByte(name, '.')]; before[key{name, "*"}] != nil && after[key{name, "*"}] == nil {
					at = site{path: name, module: name, old: before[key{name, "*"}].Root}
				}
			}
			c.reportModule(at, rule.EntryPointRemoved, "can no longer be imported", old)
		case old.Deep:
			deep = append(deep, c.matchModule(old, current, loads[old.Name]))
		default:
			advertised = append(advertised, c.matchModule(old, current, loads[old.Name]))
		}
	}
	for _, current := range c.new.Modules {
		if before[key{current.Name, "*"}] == nil && !current.Deep {
			c.report(site{path: current.Name, module: current.Name, new: current.Root}, rule.Added, "new module")
		}
	}
	return advertised, deep
}

func (c *comparer) reportModule(at site, r *rule.Rule, message string, old *Module) {
	if change := c.report(at, r, message); change != nil {
		change.modules, change.Old, change.New = append(change.modules, old.Name), "", ""
	}
}

// matchModule is told whether any variant of the new module has its code.
func (c *comparer) matchModule(old, current *Module, loads bool) match {
	m := match{old.Root, current.Root, old.Name, old.Name, ""}
	if old.Deep {
		m.ceiling = report.Risky
	}
	if old.Main {
		m.path = ""
	}
	at := m.site()
	at.path = old.Name
	if old.Loads && !loads {
		c.reportModule(at, rule.EntryPointRemoved, "is still declared, but its code is not in the package", old)
	} else if old.Synchronous && !current.Synchronous && !old.Deep {
		c.reportModule(at, rule.ESMOnly, "can no longer be loaded with require", old)
	}
	switch {
	case old.Untyped != nil && current.Untyped == nil:
		if old.Deep {
			at = at.atMost(report.Info)
		}
		c.reportModule(at, rule.TypesRemoved, "no longer has declarations", old)
		m.old = old.Untyped()
	case old.Untyped == nil && current.Untyped != nil:
		m.new = current.Untyped()
	}
	return m
}

// lostDeepModules passes over files that were only bundled: their code, or all that they declare, is still there.
func (c *comparer) lostDeepModules() {
	if len(c.lostDeep) == 0 {
		return
	}
	reachable := map[*Symbol]bool{}
	for _, module := range c.old.Modules {
		if !module.Deep {
			c.reach(module.Root, true, reachable)
		}
	}
	for _, old := range c.lostDeep {
		at := site{path: old.Name, module: old.Name, old: old.Root, ceiling: report.Risky}
		if c.new.Runs != nil && c.new.Runs(old.Name) || !slices.ContainsFunc(old.Root.Exports, func(e Export) bool { return e.Visibility == Public && !reachable[e.Symbol] }) {
			at.ceiling = report.Info
		}
		c.reportModule(at, rule.EntryPointRemoved, "an unlisted deep import is gone", old)
	}
}
