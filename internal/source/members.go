package source

import (
	"fmt"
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

func isPacked(name string) bool {
	return slices.Contains([]string{".tgz", ".gz", ".whl", ".zip", ".tar", ".bz2"}, filepath.Ext(name))
}

// Members lists the packages that a path stands for. That is the path itself, and for a workspace's root its members too.
// A folder with no manifest stands for the packages in it, as dist or packages does. The notes say what was passed over.
func Members(name string) (all, notes []string) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return []string{name}, nil
	}
	all, notes = workspacesOf(name)
	if holdsManifest(name) {
		all, notes = withNested(all, notes)
		return append([]string{name}, all...), notes
	}
	var others []string
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		inner := filepath.Join(name, entry.Name())
		holdsMember := slices.ContainsFunc(all, func(member string) bool { return isWithin(filepath.ToSlash(member), filepath.ToSlash(inner)) })
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || holdsMember:
		case holdsManifest(inner) || isPacked(inner):
			all = append(all, inner)
		case entry.IsDir():
			others = append(others, filepath.ToSlash(inner))
		}
	}
	if len(all) == 0 {
		return []string{name}, notes
	}
	if len(others) > 0 {
		notes = append(notes, "no npm or Python package, and so not checked: "+strings.Join(others, ", "))
	}
	return withNested(all, notes)
}

// withNested adds the members that members have.
func withNested(all, notes []string) (_, _ []string) {
	for i := 0; i < len(all); i++ {
		inner, innerNotes := workspacesOf(all[i])
		all = append(all, slices.DeleteFunc(inner, func(folder string) bool { return slices.Contains(all, folder) })...)
		notes = append(notes, innerNotes...)
	}
	return all, notes
}

func isWithin(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// workspaceGlobs gives those of a folder's manifests, whose files come from read.
func workspaceGlobs(read readFile) (globs [][]string) {
	beside := func(name string) string { return manifest.TextOf(treeOf(read, name), name) }
	for _, e := range ecosystem.All() {
		if e.Standing == nil {
			continue
		}
		if m, err := e.ReadManifest(treeOf(read, e.RootMarkers...)); err == nil {
			globs = append(globs, e.Standing(m, beside).Members)
		}
	}
	return globs
}

func workspacesOf(root string) (folders, notes []string) {
	for _, given := range slices.Concat(workspaceGlobs(filesIn(root))...) {
		pattern, leavesOut := strings.CutPrefix(given, "!")
		matches, _ := doublestar.Glob(os.DirFS(root), path.Clean(pattern), doublestar.WithNoFollow())
		found := false
		for _, match := range matches {
			folder := filepath.Join(root, match)
			folders = slices.DeleteFunc(folders, func(known string) bool { return known == folder })
			if !leavesOut && !strings.Contains(match, "node_modules") && holdsManifest(folder) {
				if found = true; match != "." {
					folders = append(folders, folder)
				}
			}
		}
		if !found && !leavesOut {
			notes = append(notes, fmt.Sprintf("the workspace glob %q matches no package within %s", given, filepath.ToSlash(root)))
		}
	}
	slices.Sort(folders)
	return folders, notes
}
