package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
)

// Installer maps a file to its path in site-packages, or to "". For an sdist that is a guess from its layout.
func Installer(tree *archive.Tree, m *manifest.Manifest) func(string) string {
	if m.Folder != "" {
		return InstalledPath
	}
	for _, root := range []string{"src/", "lib/"} {
		if tree.Find(root+"__init__.py") == nil && slices.ContainsFunc(tree.Files, func(f *archive.File) bool {
			return strings.HasPrefix(f.Path, root) && strings.HasSuffix(f.Path, ".py")
		}) {
			return func(name string) string {
				if rest, inside := strings.CutPrefix(name, root); inside {
					return rest
				}
				return ""
			}
		}
	}
	return func(name string) string {
		if top, _, _ := strings.Cut(strings.TrimSuffix(name, ".py"), "/"); IsTooling(top) {
			return ""
		}
		return name
	}
}

// IsTooling is true of the top-level names that belong to a project's repository, and not to its library.
func IsTooling(name string) bool {
	switch name {
	case "setup", "conftest", "noxfile", "tasks", "versioneer", "ez_setup", "docs", "doc", "examples", "example", "samples",
		"scripts", "tools", "benchmarks", "build", "ci":
		return true
	}
	return strings.HasPrefix(name, "test_")
}
