package python

import (
	"slices"
	"strings"

	pymanifest "pkgdiff/internal/manifest/python"
)

// public leaves out private modules and the package's own tests.
func (m *module) public() bool {
	return !m.isTest() && !slices.ContainsFunc(strings.Split(m.name, "."), isPrivate)
}

func (m *module) isTest() bool {
	parts := strings.Split(m.name, ".")
	return parts[0] == "test" || slices.Contains(parts, "tests") || slices.Contains(parts, "conftest")
}

// isTop reports whether a module is one that a user installs: no package but a namespace holds it.
func (m *module) isTop() bool {
	for above := m.parent; above != nil; above = above.parent {
		if above.file != nil {
			return false
		}
	}
	return true
}

// markInternal marks the modules that are not for users. It takes parents before their children.
func markInternal(public []*module, readme *readme, hasLibrary bool) {
	for _, m := range public {
		switch {
		case m.parent == nil:
			m.internal = hasLibrary && pymanifest.IsTooling(m.name)
		case readme.shows(m.name) && !m.disclaimed():
		default:
			m.internal = m.parent.internal || m.disclaimed() || m.namedInternal()
		}
	}
}

// disclaimed does not believe a whole library that calls itself experimental: its users have nothing else to use.
func (m *module) disclaimed() bool { return m.documentation == disclaimed && !m.isTop() }

func (m *module) namedInternal() bool {
	switch lastPart(m.name) {
	case "internal", "internals", "unstable", "experimental", "examples", "vendor", "vendored", "third_party":
		return true
	case "test", "testing":
		// Helpers for the tests of users come with no tests among them.
		return m.holdsTests()
	}
	return false
}

func (m *module) holdsTests() bool {
	return slices.ContainsFunc(m.children, func(child *module) bool {
		name := lastPart(child.name)
		return child.public() && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || child.holdsTests())
	})
}
