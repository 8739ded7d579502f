package pypi

import (
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/registry"
)

// sources is what one installer's settings say.
type sources struct {
	indexes []declared
	// pinned gives the names of the only indexes of a package, or of the packages that match a glob.
	pinned map[string][]string
}

func (s *sources) pin(pattern, indexName string) {
	if s.pinned == nil {
		s.pinned = map[string][]string{}
	}
	if key := normalPattern(pattern); indexName != "" {
		s.pinned[key] = append(s.pinned[key], indexName)
	}
}

// pinFrom reads a dependency that names its index under a key, in a table or in a list of tables.
func (s *sources) pinFrom(name string, dependency any, key string) {
	choices, isList := dependency.([]any)
	if !isList {
		choices = []any{dependency}
	}
	for _, choice := range choices {
		table, _ := choice.(map[string]any)
		indexName, _ := table[key].(string)
		s.pin(name, indexName)
	}
}

func normalPattern(pattern string) string {
	words := strings.FieldsFunc(strings.ToLower(pattern), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	return strings.Join(words, "-")
}

// manager is an installer that lists a project's indexes itself, and reads neither pip's settings nor uv's.
type manager struct {
	name, lockfile string
	// file is where a project lists its indexes, and sign is the text that shows that it does.
	file, sign string
	load       func(setup registry.Setup, root string) (sources, error)
}

func managers() []manager {
	return []manager{
		{"Poetry", "poetry.lock", "pyproject.toml", "tool.poetry", loadPoetry},
		{"PDM", "pdm.lock", "pyproject.toml", "tool.pdm.source", loadPDM},
		{"Pipenv", "Pipfile.lock", "Pipfile", "source", loadPipenv},
	}
}

func projectRoot(setup registry.Setup) string {
	if root := registry.Nearest(setup.WorkDir, "pyproject.toml", "Pipfile"); root != "" {
		return pdmWorkspace(root)
	}
	return setup.WorkDir
}

// usesUV reports whether uv's lockfile is under review, or is the project's own.
func usesUV(setup registry.Setup) bool {
	root, _ := uvWorkspace(projectRoot(setup))
	return setup.Lockfile == "uv.lock" || registry.Holds(root, "uv.lock")
}

// managerOf goes by the lockfile under review, and else by the project's files. It gives nil for pip and uv.
func managerOf(setup registry.Setup) *manager {
	all, root := managers(), projectRoot(setup)
	at := slices.IndexFunc(all, func(m manager) bool { return m.lockfile == setup.Lockfile })
	if at < 0 && usesUV(setup) {
		return nil
	}
	if at < 0 {
		at = slices.IndexFunc(all, func(m manager) bool { return registry.Holds(root, m.lockfile) })
	}
	if at < 0 {
		at = slices.IndexFunc(all, func(m manager) bool {
			text, _ := registry.ReadSettings(filepath.Join(root, m.file))
			return strings.Contains(text, m.sign)
		})
	}
	if at < 0 {
		return nil
	}
	return &all[at]
}
