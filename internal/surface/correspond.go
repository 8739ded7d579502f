package surface

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// match is an old and a new declaration that a program reaches by one path.
type match struct {
	old, new     *Symbol
	path, module string
	// ceiling is set for what is not advertised.
	ceiling report.Level
}

func (m match) site() site {
	return site{path: cmp.Or(m.path, m.old.Name), module: m.module, old: m.old, new: m.new, owner: m.old, deep: m.ceiling != "", ceiling: m.ceiling}
}

// matchAll goes breadth first, so that each declaration is known by its shortest path.
func (c *comparer) matchAll(queue []match) (matches, unlisted []match) {
	// The matches take the places of those that have left the queue.
	kept := 0
	for next := 0; next < len(queue); next++ {
		m := queue[next]
		if c.arePartners(m.old, m.new) {
			continue
		}
		c.addPartners(m.old, m.new)
		queue[kept] = m
		kept++
		if len(m.old.Exports)+len(m.new.Exports) == 0 || m.new.Kind == Foreign || m.old.Kind == Foreign {
			continue
		}
		found := c.matchExports(m)
		if len(queue)+len(found) > cap(queue) {
			queue = slices.Grow(queue, max(len(found), len(queue)))
		}
		for _, inner := range found {
			if inner.ceiling != m.ceiling && m.ceiling == "" {
				unlisted = append(unlisted, inner)
			} else {
				queue = append(queue, inner)
			}
		}
	}
	return queue[:kept], unlisted
}

// arePartners looks first at the one partner that nearly every symbol has.
func (c *comparer) arePartners(a, b *Symbol) bool {
	return c.partner[a] == b || len(c.morePartners) > 0 && c.morePartners[pair{a, b}]
}

func (c *comparer) addPartners(a, b *Symbol) {
	for _, p := range []pair{{a, b}, {b, a}} {
		if c.partner[p[0]] == nil {
			c.partner[p[0]] = p[1]
		} else {
			c.morePartners[p] = true
		}
	}
}

func (c *comparer) isMatched(s *Symbol) bool { return c.partner[s] != nil }

func exportsByName(s *Symbol) map[string]Export {
	exports := make(map[string]Export, len(s.Exports))
	for _, export := range s.Exports {
		exports[export.Name] = export
	}
	return exports
}

func (m match) inner(old Export, current *Symbol) match {
	if old.Visibility == Unlisted {
		m.ceiling = report.Info
	}
	return match{old.Symbol, current, join(m.path, old.Name), m.module, m.ceiling}
}

func (c *comparer) matchExports(m match) (inner []match) {
	before, after := exportsByName(m.old), exportsByName(m.new)
	inner = make([]match, 0, len(m.old.Exports))
	var lost, gained []Export
	for _, current := range m.new.Exports {
		if old, existed := before[current.Name]; current.Visibility == Public && (!existed || old.Visibility == Hidden) && c.asMember(m.old, current.Name) == nil {
			gained = append(gained, current)
		}
	}
	for _, old := range m.old.Exports {
		if old.Visibility == Hidden {
			continue
		}
		current, exists := after[old.Name]
		if !exists {
			if current.Symbol = c.asMember(m.new, old.Name); current.Symbol == nil || old.Symbol.Value == nil && old.Symbol.Type != nil {
				lost = append(lost, old)
				continue
			}
		}
		next := m.inner(old, current.Symbol)
		inner = append(inner, next)
		switch {
		case old.Visibility == Public && current.Visibility == Unlisted:
			at := next.site()
			if !old.Listed {
				// A module's first list mostly leaves out what was never meant to be public.
				at = at.atMost(report.Risky)
			}
			c.reportExport(at, m.old, old.Name, rule.Unlisted, "no longer declared public, so a star import leaves it out")
		case current.TypeOnly && !old.TypeOnly && old.Symbol.Value != nil:
			c.reportExport(next.site(), m.old, old.Name, rule.KindChanged, "now exported only as a type")
		}
	}
	return append(inner, c.matchLeftovers(m, lost, gained, before)...)
}

// asMember finds a namespace's name among the members of its value, which a program writes the same way.
func (c *comparer) asMember(container *Symbol, name string) *Symbol {
	if container.Value == nil {
		return nil
	}
	if name == c.language.Root && name != "" {
		return container
	}
	if c.flatOf != container {
		c.refuel()
		c.flatOf, c.flatValue = container, c.flatten(container.Value)
		if c.language.Nominal {
			c.flatValue = c.flatten(container.Type)
		}
	}
	if c.flatValue == nil {
		return nil
	}
	return c.flatValue.byName[name]
}

func (c *comparer) matchLeftovers(m match, lost, gained []Export, before map[string]Export) (renamed []match) {
	newNames := findRenames(lost, gained, c.exportPrint)
	taken := map[string]bool{}
	// A name may have moved to where it cannot be seen.
	open := m.new.Has(Open) || slices.ContainsFunc(m.new.Exports, func(e Export) bool {
		return strings.HasPrefix(e.Name, "*") && before[e.Name].Symbol == nil
	})
	for _, old := range lost {
		current, isRenamed := newNames[old.Name]
		next := m.inner(old, current.Symbol)
		switch {
		case isRenamed:
			taken[current.Name], renamed = true, append(renamed, next)
			c.reportExport(next.site(), m.old, old.Name, rule.Renamed, string(old.Symbol.Kind)+" renamed to "+current.Name)
		case open:
			c.reportExport(next.site().atMost(report.Risky), m.old, old.Name, rule.Removed, string(old.Symbol.Kind)+" no longer declared; it may still come from what cannot be read")
		case m.ceiling != "" && c.isMatched(old.Symbol):
			// It only moved between files, behind the path that is advertised.
		default:
			c.reportExport(next.site(), m.old, old.Name, rule.Removed, string(old.Symbol.Kind)+" removed")
		}
	}
	for _, current := range gained {
		if !taken[current.Name] {
			at := m.site()
			at.path, at.old, at.new = join(m.path, current.Name), nil, current.Symbol
			c.report(at, rule.Added, "new "+string(current.Symbol.Kind))
		}
	}
	return renamed
}

func (c *comparer) reportExport(at site, container *Symbol, name string, r *rule.Rule, message string) {
	at.owner = nil
	if change := c.report(at, r, message); change != nil {
		change.names = append(change.names, exportName{container, name})
	}
}
