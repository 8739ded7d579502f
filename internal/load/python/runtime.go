package python

import (
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

func (s *survey) checkStandard(m *module, at place, name string) {
	part, has := s.library.lacking(name, at.runs&s.allowed)
	// The package may put the name there itself.
	if owner, last := splitLast(part); owner != "" && s.given[last] {
		return
	}
	// A dependency may be a backport of the module, or carry it on.
	if top := topOf(part); part != "" && (s.library.modules[top]&s.allowed == s.allowed || !s.required.provide(top)) {
		s.noteNeed(m, need{at, part, has}, part)
	}
}

// oldestWorthSaying is the version below which a rise is not mentioned.
const oldestWorthSaying = 6

// noteNeed keeps a fault for each end of the allowed versions at which something is lacking.
func (s *survey) noteNeed(m *module, one need, missing string) {
	failing := one.runs & s.allowed &^ one.has
	if failing == 0 {
		return
	}
	// later holds the versions after the first that fails, and that have it.
	first := failing & -failing
	later := one.has &^ (first - 1)
	fault := faultAt(rule.RuntimeTooOld, m, one.line, missing, "")
	if gone := failing &^ (one.has&-one.has - 1); gone != 0 && one.has&since(newestMinor) == 0 {
		removed := fault
		removedIn := everyPython &^ one.has &^ (one.has&-one.has - 1)
		removed.Key, removed.Message = "removed", m.name+" uses "+one.what+", which Python "+removedIn.oldest()+" removed"
		if !s.hasFloor {
			removed.Level = report.Risky
		}
		if !s.required.isEmpty() && s.library.modules[missing] != 0 {
			removed.Caveats = rule.MayBeProvided
		}
		s.runtime = append(s.runtime, removed)
	}
	if later == 0 {
		return
	}
	fault.Needs = later.oldest()
	fault.Message = m.name + " uses " + one.what + ", which needs Python " + fault.Needs
	switch {
	case s.hasFloor:
		fault.Message += ", and the package allows " + first.oldest()
	case !s.isEvaluated(one.place) || later.oldestMinor() < oldestWorthSaying:
		return
	default:
		fault.Rule = rule.RuntimeNeedRaised
	}
	s.runtime = append(s.runtime, fault)
}

// checkRuntime leaves out the modules that are meant for some Pythons, or some installations, only.
func (s *survey) checkRuntime() {
	if len(s.runtime) == 0 {
		return
	}
	optional := s.optional()
	var roots []string
	for _, entry := range s.Entries {
		if !optional[entry.Node] && !s.isGuarded(entry.Node) {
			roots = append(roots, entry.Node)
		}
	}
	reached := s.reachedFrom(roots)
	for _, fault := range s.runtime {
		m, isCore := s.modules[fault.Node], s.core()[fault.Node]
		// A module that brings down another is named beside it.
		if fault.Needs != "" && fault.Missing == "" && (isCore && !isTop(m) || !s.isPublic(m)) {
			fault.Missing = m.name
		}
		if isCore || reached[fault.Node] {
			s.Faults = append(s.Faults, fault)
		}
	}
}

// isGuarded reports whether the package takes care when it imports a module, or a package above it.
func (s *survey) isGuarded(name string) bool {
	for prefix := range prefixes(name) {
		if s.guarded[prefix] && !s.core()[prefix] {
			return true
		}
	}
	return false
}
