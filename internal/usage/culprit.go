package usage

import (
	"slices"
	"strings"
	"unicode"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/usage/check"
)

// This file helps to pick the package for a fault that no finding explains.

// blamesValue reports whether a fault lies more with where a value came from than with what is asked of it.
func (m *marker) blamesValue(old, current *check.Site) bool {
	if current.Use == check.Reads && current.Grade == check.Partly {
		return true
	}
	if current.Wanted != nil || old.Given == nil || current.Given == nil {
		return false
	}
	// What is missing is still in its own package, if the value now comes from another.
	was, is := m.programs[before].PackageOf(old.Given.Symbol.File), m.programs[after].PackageOf(current.Given.Symbol.File)
	if old.Wanted != nil && current.Use == check.Reads {
		was = m.programs[before].PackageOf(old.Wanted.Symbol.File)
	}
	return is != "" && m.programs[before].Dialect.Described(was) != m.programs[after].Dialect.Described(is)
}

// namedInCause finds a moved package's class among the words of a cause, the last first, since that is what was given.
func (m *marker) namedInCause(cause string) *surface.Symbol {
	if m.classes == nil {
		m.indexClasses()
	}
	words := strings.FieldsFunc(cause, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range slices.Backward(words) {
		if class := m.classes[word]; class != nil && word != strings.ToLower(word) {
			return class
		}
	}
	return nil
}

// indexClasses lists the classes of moved packages that the code meets after the upgrade.
func (m *marker) indexClasses() {
	m.classes = map[string]*surface.Symbol{}
	type met struct {
		symbol   *surface.Symbol
		isCalled bool
	}
	seen := map[met]bool{}
	for _, notes := range m.notes[after] {
		for _, site := range notes.Sites {
			if site.Wanted == nil || seen[met{site.Wanted.Symbol, site.Wanted.Signature != nil}] {
				continue
			}
			seen[met{site.Wanted.Symbol, site.Wanted.Signature != nil}] = true
			for _, s := range append(named(site.Wanted), site.Wanted.Symbol) {
				if s.Kind == surface.Class && m.classes[s.Name] == nil && m.moved[m.programs[after].PackageOf(s.File)] != nil {
					m.classes[s.Name] = s
				}
			}
		}
	}
}
