package python

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
)

// Outline says what installing a distribution brings, needs and offers.
func Outline(tree *archive.Tree, m *manifest.Manifest) []report.Topic {
	var required, needs []string
	for _, entry := range m.Entries {
		if entry.Field == manifest.Dependencies && !strings.Contains(entry.Variant, "extra") {
			required = append(required, strings.TrimSuffix(entry.Key+" "+entry.Value, " *"))
		}
	}
	if floor := m.Value(requiresPython, ""); floor != "" {
		needs = []string{"Python " + floor}
	}
	return []report.Topic{
		{Label: "dependencies", Items: required, MayBeNone: true},
		{Label: "extras", Items: m.Keys(extras)},
		{Label: "needs", Items: needs},
		{Label: "entry points", Items: topModules(tree, m.Folder != "")},
		{Label: "commands", Items: m.Keys(commands)},
		{Label: "plugins", Items: m.Keys(entryPoints)},
	}
}

// topModules lists what a wheel installs to import. Only a build knows that of an sdist, so there it lists the packages.
func topModules(tree *archive.Tree, isWheel bool) (names []string) {
	for _, file := range tree.Files {
		top, rest, isFolder := strings.Cut(strings.TrimPrefix(file.Path, "src/"), "/")
		isCode := slices.Contains([]string{".py", ".pyi", ".so", ".pyd"}, path.Ext(file.Path))
		switch {
		case !isCode || isFolder && strings.Contains(top, "."):
		case isWheel, rest == "__init__.py" && top != "tests" && top != "test":
			name, _, _ := strings.Cut(top, ".")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
