package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/manifest"
)

func holdsManifest(folder string) bool {
	return slices.ContainsFunc(ecosystem.RootMarkers(), func(name string) bool { return exists(filepath.Join(folder, name)) })
}

// Members lists the packages that a path stands for. That is the path itself, and for a workspace's root its members too.
// A folder with no manifest stands for the packages in it, as dist or packages does.
func Members(name string) []string {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return []string{name}
	}
	all := workspacesOf(name)
	if holdsManifest(name) {
		return append([]string{name}, all...)
	}
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		inner := filepath.Join(name, entry.Name())
		if entry.IsDir() && holdsManifest(inner) && !slices.Contains(all, inner) || slices.Contains([]string{".tgz", ".gz", ".whl"}, filepath.Ext(inner)) {
			all = append(all, inner)
		}
	}
	if len(all) == 0 {
		return []string{name}
	}
	return all
}

func workspacesOf(root string) (folders []string) {
	beside := func(name string) string { return manifest.TextOf(manifestIn(root, []string{name}), name) }
	for _, e := range ecosystem.All() {
		if e.Standing == nil {
			continue
		}
		m, err := e.ReadManifest(manifestIn(root, e.RootMarkers))
		if err != nil {
			continue
		}
		for _, pattern := range e.Standing(m, beside).Members {
			pattern, leavesOut := strings.CutPrefix(pattern, "!")
			matches, _ := doublestar.Glob(os.DirFS(root), path.Clean(pattern), doublestar.WithNoFollow())
			for _, match := range matches {
				folder := filepath.Join(root, match)
				folders = slices.DeleteFunc(folders, func(known string) bool { return known == folder })
				if !leavesOut && match != "." && !strings.Contains(match, "node_modules") && holdsManifest(folder) {
					folders = append(folders, folder)
				}
			}
		}
	}
	slices.Sort(folders)
	return folders
}
