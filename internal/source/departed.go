package source

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/git"
	"pkgdiff/internal/manifest"
)

// Departed names the public packages that some paths stood for at a ref, and that are not among those that were found.
// A shell expands packages/* to what is left, so a package that is gone from beside a path counts too.
func Departed(ctx context.Context, ref string, paths []string, found []*Artifact) (names []string, err error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !exists(name + "/.") })
	if len(paths) == 0 {
		return nil, nil
	}
	snapshot, err := git.Open(ctx, paths[0], ref)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	files, folders := map[string]git.File{}, []string(nil)
	for _, f := range snapshot.Files {
		if files[f.Path] = f; slices.Contains(ecosystem.RootMarkers(), path.Base(f.Path)) && !strings.Contains(f.Path, "node_modules/") {
			folders = append(folders, path.Dir(f.Path))
		}
	}
	committedIn := func(folder string) readFile {
		return func(name string) ([]byte, error) {
			if f, isThere := files[path.Join(folder, name)]; isThere {
				return snapshot.Read(f)
			}
			return nil, fs.ErrNotExist
		}
	}
	for _, given := range paths {
		prefix, err := git.Run(ctx, given, "rev-parse", "--show-prefix")
		if err != nil {
			return nil, err
		}
		root, isPackage := path.Clean(prefix), holdsManifest(given)
		globs := slices.Concat(workspaceGlobs(committedIn(root))...)
		if !isPackage {
			globs = append(globs, "[^.]*")
		}
		for _, folder := range folders {
			isGoneSibling := isPackage && prefix != "" && folder != "." && path.Dir(folder) == path.Dir(root) &&
				!holdsManifest(filepath.Join(given, "..", path.Base(folder)))
			inner, isInside := strings.CutPrefix(folder, prefix)
			if isGoneSibling || isInside && isMember(globs, inner) {
				names = append(names, absentName(committedIn(folder), found)...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// isMember goes by the last glob that matches a folder.
func isMember(globs []string, folder string) (member bool) {
	for _, glob := range globs {
		if glob, leavesOut := strings.CutPrefix(glob, "!"); doublestar.MatchUnvalidated(path.Clean(glob), folder) {
			member = !leavesOut
		}
	}
	return member
}

// absentName gives the name of a folder's package, unless it is private or among some others.
func absentName(read readFile, others []*Artifact) []string {
	beside := func(name string) string { return manifest.TextOf(treeOf(read, name), name) }
	for _, e := range ecosystem.All() {
		if e.Standing == nil {
			continue
		}
		m, err := e.ReadManifest(treeOf(read, e.RootMarkers...))
		if err != nil || m.Name == "" || e.Standing(m, beside).Private {
			continue
		}
		if slices.ContainsFunc(others, func(a *Artifact) bool { return e.NormalName(a.Side.Name) == e.NormalName(m.Name) }) {
			return nil
		}
		return []string{m.Name}
	}
	return nil
}
