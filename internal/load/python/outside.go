package python

import (
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// undeclared lists the imports that no required distribution is named after.
func (s *survey) undeclared() []outsideImport {
	return slices.DeleteFunc(slices.Clone(s.outside), func(one outsideImport) bool {
		return s.required.provide(one.path()) || s.given[topOf(one.module)]
	})
}

func (o outsideImport) path() string { return join(o.module, o.name) }

// optional finds the modules that cannot be counted on to load: those that lead to an undeclared import, or to one that refuses.
func (s *survey) optional() map[string]bool {
	var queue []string
	for _, one := range s.undeclared() {
		// A module that the whole package needs says nothing of one submodule.
		if !s.core()[one.from.name] {
			queue = append(queue, one.from.name)
		}
	}
	importers := map[string][]string{}
	for _, m := range s.ordered {
		if m.refuses && !s.core()[m.name] {
			queue = append(queue, m.name)
		}
		for _, next := range s.Imports[m.name] {
			importers[next.Node] = append(importers[next.Node], m.name)
		}
	}
	found := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]], queue = true, append(queue, importers[queue[0]]...)
		}
	}
	return found
}

// core holds the modules that load with a top module or a command.
func (s *survey) core() map[string]bool {
	if s.coreModules == nil {
		s.coreModules = s.reachedFrom(slices.Concat(s.tops, s.commands))
	}
	return s.coreModules
}

// unclaimed holds the required distributions that no import is named after. Their modules have other names.
func (s *survey) unclaimed() map[string]bool {
	left, seen := maps.Clone(s.required.names), map[string]bool{}
	for _, m := range s.ordered {
		for _, one := range m.imports {
			if path := join(one.module, one.name); path[0] != '.' && !seen[path] && !s.ships(topOf(path)) && !s.library.isStandard(path, s.allowed) {
				seen[path] = true
				for _, name := range s.required.providers(path) {
					delete(left, name)
				}
			}
		}
	}
	return left
}

// dependable holds the modules that load with a public one which used to need nothing undeclared.
func (s *survey) dependable() map[string]bool {
	if s.previous == nil {
		return nil
	}
	wasOptional := s.earlier().optional()
	var roots []string
	for _, entry := range s.Entries {
		if s.previous.ships(entry.Node) && !wasOptional[entry.Node] {
			roots = append(roots, entry.Node)
		}
	}
	return s.reachedFrom(roots)
}

// checkOutside judges the imports of other distributions.
func (s *survey) checkOutside() {
	imports := s.undeclared()
	if len(imports) == 0 {
		return
	}
	withTop, dependable, unclaimed := s.reachedFrom(s.tops), s.dependable(), s.unclaimed()
	// A distribution of another name explains an import, unless it was there before the import was.
	isExplained, lostUnclaimed := len(unclaimed) > 0, false
	isUnstated := s.isSource && !s.statesDependencies()
	known := map[[2]string]bool{}
	if s.previous != nil {
		isExplained = slices.ContainsFunc(s.required.without(s.previous.required), func(name string) bool { return unclaimed[name] })
		wasUnclaimed := s.earlier().unclaimed()
		lostUnclaimed = slices.ContainsFunc(s.previous.required.without(s.required), func(name string) bool { return wasUnclaimed[name] })
		for _, one := range s.earlier().undeclared() {
			known[[2]string{one.from.name, topOf(one.module)}] = true
		}
	}
	for _, one := range imports {
		m, top := one.from, topOf(one.module)
		wasRequired := s.previous != nil && s.previous.required.provide(one.path())
		isExtra := s.extras.provide(one.path())
		fault := faultAt(rule.UndeclaredImport, m, one.line, s.outsideName(one.module), "")
		fault.Message = m.name + " imports " + fault.Missing + ", which no dependency is named after"
		switch {
		case !s.core()[m.name] && (!dependable[m.name] || known[[2]string{m.name, top}]), isExtra && !withTop[m.name] && !wasRequired:
			continue
		case isExtra:
			fault.Message = m.name + " imports " + fault.Missing + ", which only an extra installs"
		case wasRequired:
			fault.Message = m.name + " imports " + fault.Missing + ", which is no longer a dependency"
		case lostUnclaimed && !isExplained:
			fault.Key, fault.Message = "lost", fault.Message+", and a dependency was dropped"
		}
		mayBeInstalled := !s.required.isEmpty() || s.extendsSearch || isUnstated
		switch {
		case isExplained && !wasRequired && !isExtra:
			fault.Level, fault.Message = report.Info, fault.Message+"; one of another name may provide it"
		case mayBeInstalled, isExtra && (!wasRequired || !withTop[m.name]):
			fault.Caveats = rule.MayBeProvided
		}
		s.Faults = append(s.Faults, fault)
	}
}

// outsideName is the top of a module, or its first part that the release does not ship.
func (s *survey) outsideName(module string) string {
	_, missing := s.find(module)
	return missing
}

// statesDependencies is false of an sdist that leaves its dependencies to a setup.py, which is not read.
func (s *survey) statesDependencies() bool {
	return s.Tree.Find("setup.py") == nil || slices.ContainsFunc(s.Tree.Files, func(file *archive.File) bool {
		return strings.HasSuffix(file.Path, ".egg-info/PKG-INFO")
	})
}
