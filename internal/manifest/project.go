package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/textfile"
)

// Project is what a folder of sources says about publishing it.
type Project struct {
	// Publishes reports whether a file would be in the package.
	Publishes func(path string) bool
	// Version is set where the manifest leaves it to another file.
	Version string
	// Unbuilt names something that a build would make, if that is missing.
	Unbuilt string
	// NeedsPacking says why only the packed artifact can be compared with a published one.
	NeedsPacking string
	// Untracked lists the code that is published and that git ignores, so that no commit has it.
	Untracked []string
	// UntrackedSurface is one of those, if they include all of the package's declarations.
	UntrackedSurface string
	// Unstated lists the manifest's fields that only a build would fill.
	Unstated []string
	// LocalRanges are the beginnings of dependencies' ranges that are replaced on publishing.
	LocalRanges []string
}

// Standing is what a project's manifest says of its place among others.
type Standing struct {
	// Private is true if it is never published.
	Private bool
	// Members are the globs of its workspaces' folders. One that starts with ! leaves folders out.
	Members []string
	// Registry is where it is published, if it says.
	Registry string
}

// TextOf gives a file of a tree as text, or "".
func TextOf(tree *archive.Tree, name string) string {
	file := tree.Find(name)
	if file == nil {
		return ""
	}
	data, _ := file.Bytes()
	return textfile.Decode(data)
}

// IgnoreFiles matches by the files of patterns in a tree. In each folder only the first of the names counts.
// Patterns and paths go through spell first, so that a tool which ignores case can lower them.
func IgnoreFiles(tree *archive.Tree, withTop bool, spell func(string) string, names ...string) func(path string) bool {
	matcher := gitignore.New("")
	var found []string
	for _, file := range tree.Files {
		folder, name := path.Split(file.Path)
		rank := slices.Index(names, name)
		isFirst := rank >= 0 && !slices.ContainsFunc(names[:rank], func(better string) bool { return tree.Find(folder+better) != nil })
		if isFirst && (withTop || folder != "") {
			found = append(found, file.Path)
		}
	}
	// A deeper file's patterns come later, and so win.
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, name := range found {
		folder, _ := path.Split(name)
		matcher.AddPatterns([]byte(spell(TextOf(tree, name))), spell(strings.TrimSuffix(folder, "/")))
	}
	return func(path string) bool { return matcher.Match(spell(path)) }
}
