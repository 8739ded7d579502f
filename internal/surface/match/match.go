// Package match says which old thing is which new thing: modules, names, renames, overloads and parameters.
package match

import (
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

// Declaration is an old and a new declaration that a program reaches by one path.
type Declaration struct {
	Old, New     *surface.Symbol
	Path, Module string
	Marks        Marks
}

// Fate says what became of a name.
type Fate uint8

// The fates.
const (
	Gained Fate = iota
	Lost
	// Unseen is lost from a module that may have names which cannot be read.
	Unseen
	Renamed
	// Delisted still exists, and has left the list of public names.
	Delisted
	// TypeOnly can no longer be used as a value.
	TypeOnly
)

// Name is a name that is not what it was. Old or New may be nil.
type Name struct {
	Declaration
	Fate Fate
	// Container is the old module or namespace, and Before and After the name's entries in it and in the new one.
	Container     *surface.Symbol
	Before, After surface.Export
}

// Result is what Names found.
type Result struct {
	Declarations []Declaration
	Changed      []Name
	// Later holds the names of a less public tier, which were not followed.
	Later []Declaration
}

// Matcher matches within one relation, to which it adds each pair as partners.
type Matcher struct {
	*relate.Relation
	// flatValue is the structure of flatOf's value, which is asked for many times in a row.
	flatOf    *surface.Symbol
	flatValue *surface.Flat
}

// Join makes the path of a name inside another.
func Join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// Names matches some roots of one tier and all the names within them. It goes breadth first, so that each is known by its shortest path.
func (m *Matcher) Names(queue []Declaration) (result Result) {
	// The matches take the places of those that have left the queue.
	kept := 0
	for next := 0; next < len(queue); next++ {
		d := queue[next]
		if m.ArePartners(d.Old, d.New) {
			continue
		}
		m.AddPartners(d.Old, d.New)
		queue[kept] = d
		kept++
		if len(d.Old.Exports)+len(d.New.Exports) == 0 || d.New.Kind == surface.Foreign || d.Old.Kind == surface.Foreign {
			continue
		}
		for _, inner := range m.exports(d, &result) {
			if inner.Marks.Tier() > d.Marks.Tier() {
				result.Later = append(result.Later, inner)
			} else {
				queue = append(queue, inner)
			}
		}
	}
	result.Declarations = queue[:kept]
	return result
}

// ByName indexes the names that a symbol holds.
func ByName(s *surface.Symbol) map[string]surface.Export {
	exports := make(map[string]surface.Export, len(s.Exports))
	for _, export := range s.Exports {
		exports[export.Name] = export
	}
	return exports
}

func (m *Matcher) inner(d Declaration, old surface.Export, current *surface.Symbol) Declaration {
	return Declaration{old.Symbol, current, Join(d.Path, old.Name), d.Module, d.Marks | m.exportMarks(old)}
}

func (m *Matcher) note(r *Result, d Declaration, fate Fate, before, after surface.Export) {
	r.Changed = append(r.Changed, Name{m.inner(d, before, after.Symbol), fate, d.Old, before, after})
}

// isExportedAlike reports whether two entries are one public name with no change of its own.
func isExportedAlike(a, b surface.Export) bool {
	return a.Name == b.Name && a.TypeOnly == b.TypeOnly && a.Visibility == surface.Public && b.Visibility == surface.Public
}

// exports matches the names of one module or namespace.
func (m *Matcher) exports(d Declaration, result *Result) (inner []Declaration) {
	inner = make([]Declaration, 0, len(d.Old.Exports))
	if slices.EqualFunc(d.Old.Exports, d.New.Exports, isExportedAlike) {
		for i, old := range d.Old.Exports {
			inner = append(inner, m.inner(d, old, d.New.Exports[i].Symbol))
		}
		return inner
	}
	before, after := ByName(d.Old), ByName(d.New)
	var lost, gained []surface.Export
	for _, current := range d.New.Exports {
		old, existed := before[current.Name]
		isNew := !existed || old.Visibility == surface.Hidden
		if current.Visibility == surface.Public && isNew && m.asMember(d.Old, current.Name) == nil {
			gained = append(gained, current)
		}
	}
	for _, old := range d.Old.Exports {
		if old.Visibility == surface.Hidden {
			continue
		}
		current, exists := after[old.Name]
		if !exists {
			current.Symbol = m.asMember(d.New, old.Name)
			if onlyAType := old.Symbol.Value == nil && old.Symbol.Type != nil; current.Symbol == nil || onlyAType {
				lost = append(lost, old)
				continue
			}
		}
		inner = append(inner, m.inner(d, old, current.Symbol))
		switch {
		case old.Visibility == surface.Public && current.Visibility == surface.Unlisted:
			m.note(result, d, Delisted, old, current)
		case current.TypeOnly && !old.TypeOnly && (old.Symbol.Value != nil || old.Symbol.Kind == surface.Foreign):
			m.note(result, d, TypeOnly, old, current)
		}
	}
	return append(inner, m.leftovers(d, lost, gained, before, result)...)
}

// asMember finds a namespace's name among the members of its value, which a program writes the same way.
func (m *Matcher) asMember(container *surface.Symbol, name string) *surface.Symbol {
	if container.Value == nil {
		return nil
	}
	if name == m.Language.Root && name != "" {
		return container
	}
	if m.flatOf != container {
		m.Complete(container)
		m.Begin()
		m.flatOf, m.flatValue = container, m.Flatten(container.Value)
		if m.Language.Nominal {
			m.flatValue = m.Flatten(container.Type)
		}
	}
	if m.flatValue == nil {
		return nil
	}
	return m.flatValue.ByName[name]
}

// leftovers settles the names that only one side has, and returns those that were renamed.
func (m *Matcher) leftovers(d Declaration, lost, gained []surface.Export, before map[string]surface.Export, result *Result) (renamed []Declaration) {
	newNames := findRenames(lost, gained, m.exportPrint)
	taken := map[string]bool{}
	// A name may have moved to where it cannot be seen.
	nowComputed := d.New.Has(surface.Computed) && !d.Old.Has(surface.Computed)
	open := nowComputed || d.New.Has(surface.Open) || slices.ContainsFunc(d.New.Exports, func(e surface.Export) bool {
		return strings.HasPrefix(e.Name, "*") && before[e.Name].Symbol == nil
	})
	for _, old := range lost {
		current, isRenamed := newNames[old.Name]
		switch {
		case isRenamed:
			taken[current.Name] = true
			renamed = append(renamed, m.inner(d, old, current.Symbol))
			m.note(result, d, Renamed, old, current)
		case open:
			m.note(result, d, Unseen, old, current)
		case d.Marks != 0 && m.HasPartner(old.Symbol):
			// It only moved between files, behind the path that is advertised.
		default:
			m.note(result, d, Lost, old, current)
		}
	}
	for _, current := range gained {
		if !taken[current.Name] {
			m.note(result, d, Gained, surface.Export{Name: current.Name}, current)
		}
	}
	return renamed
}
