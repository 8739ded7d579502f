// Package pathmap matches paths against a table of package.json, as Node and TypeScript do.
package pathmap

import (
	"strings"

	"pkgdiff/internal/jsontree"
)

// Map is a manifest's table of paths and patterns, such as "exports".
type Map struct {
	*jsontree.Node
	exact map[string]*jsontree.Node
	// patterns is keyed by what comes before the *, and then by what comes after it.
	patterns map[string]map[string]*jsontree.Node
	// byPath is false for the short form of "exports", which gives only the target of ".".
	byPath bool
}

// New indexes a table, which may be absent.
func New(table *jsontree.Node) *Map {
	m := &Map{Node: table, exact: map[string]*jsontree.Node{}, patterns: map[string]map[string]*jsontree.Node{}}
	for i, item := range table.Items() {
		m.byPath = m.byPath || i == 0 && (strings.HasPrefix(item.Key, ".") || strings.HasPrefix(item.Key, "#"))
		m.exact[item.Key] = item
		if prefix, suffix, isPattern := strings.Cut(item.Key, "*"); isPattern {
			if m.patterns[prefix] == nil {
				m.patterns[prefix] = map[string]*jsontree.Node{}
			}
			m.patterns[prefix][suffix] = item
		}
	}
	return m
}

// Target is Match for a table that may be in the short form.
func (m *Map) Target(subpath string) (value *jsontree.Node, star string) {
	switch {
	case m.byPath:
		return m.Match(subpath)
	case subpath == ".":
		return m.Node, ""
	}
	return nil, ""
}

// Match finds the most specific key for a path, and what its * stands for.
func (m *Map) Match(subpath string) (value *jsontree.Node, star string) {
	if exact := m.exact[subpath]; exact != nil || len(m.patterns) == 0 {
		return exact, ""
	}
	for from := len(subpath) - 1; from >= 0; from-- {
		bySuffix := m.patterns[subpath[:from]]
		for to := from + 1; bySuffix != nil && to <= len(subpath); to++ {
			if item := bySuffix[subpath[to:]]; item != nil {
				return item, subpath[from:to]
			}
		}
	}
	return nil, ""
}

// Lists reports whether the table has a key.
func (m *Map) Lists(key string) bool { return m.exact[key] != nil }
