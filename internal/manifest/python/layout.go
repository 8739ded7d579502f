package python

import (
	"path"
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
	if root := sourceRoot(tree); root != "" {
		return func(name string) string {
			if rest, inside := strings.CutPrefix(name, root); inside {
				return rest
			}
			return ""
		}
	}
	return func(name string) string {
		if top, _, _ := strings.Cut(strings.TrimSuffix(name, ".py"), "/"); IsTooling(top) {
			return ""
		}
		return name
	}
}

// sourceRoot gives the folder that holds a project's packages, with its slash, or "" if they are at the top.
func sourceRoot(tree *archive.Tree) string {
	stated := readSettings(manifest.TextOf(tree, projectFile)).packageFolder()
	if stated == "." {
		return ""
	}
	for _, folder := range []string{stated, "src", "lib"} {
		isModule := func(f *archive.File) bool { return strings.HasSuffix(f.Path, ".py") }
		if root := folder + "/"; folder != "" && tree.Find(root+"__init__.py") == nil && slices.ContainsFunc(tree.WithPrefix(root), isModule) {
			return root
		}
	}
	return ""
}

// packageFolder gives the one folder in which the backend is told to find packages, or "".
func (s settings) packageFolder() string {
	folders := s.texts("tool.setuptools.package-dir.", "tool.setuptools.packages.find.where", "tool.uv.build-backend.module-root",
		"tool.maturin.python-source", "tool.pdm.build.package-dir")
	for _, listed := range s.texts("tool.hatch.build.targets.wheel.packages") {
		folders = append(folders, path.Dir(path.Clean(listed)))
	}
	for _, table := range s.tables("tool.poetry.packages") {
		folders = append(folders, table.text("from"))
	}
	for i := range folders {
		folders[i] = path.Clean(folders[i])
	}
	if folders = slices.Compact(folders); len(folders) != 1 {
		return ""
	}
	return folders[0]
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
