package lockfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pkgdiff/internal/jsontree"
)

// These bound the globs that name a project's workspaces, since matching one backtracks.
const (
	maxGlobs       = 1000
	maxGlobChoices = 4
)

// members lists the folders, from the lockfile's, that match a project's globs and hold a manifest.
func (d document) members(manifest string, globs []string) (folders []string, err error) {
	if len(globs) == 0 || d.tree.Find == nil {
		return nil, nil
	}
	isCostly := func(glob string) bool { return strings.Count(glob, "{")+strings.Count(glob, "**") > maxGlobChoices }
	if len(globs) > maxGlobs || slices.ContainsFunc(globs, isCostly) {
		return nil, fmt.Errorf("the %s beside it names its workspaces with globs beyond the limit; name them more simply", manifest)
	}
	for _, folder := range d.tree.Find(path.Dir(d.path), manifest) {
		isMember := false
		for _, glob := range globs {
			glob, excludes := strings.CutPrefix(glob, "!")
			if matches, _ := doublestar.Match(path.Clean(glob), folder); matches {
				isMember = !excludes
			}
		}
		if isMember && folder != "." {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

// project is a workspace's package.json, for a format that does not record it.
type project struct {
	folder   string
	manifest *jsontree.Node
}

// manifest reads the package.json of a folder, or gives nil.
func (d document) manifest(folder string) *jsontree.Node {
	manifest, _ := jsontree.Parse(d.neighbour(path.Join(folder, "package.json")))
	return manifest
}

func (d document) projects() ([]project, error) {
	root := d.manifest(".")
	globs := root.Get("workspaces")
	if globs.Is(jsontree.Object) {
		globs = globs.Get("packages")
	}
	folders, err := d.members("package.json", globs.Texts())
	all := []project{{".", root}}
	for _, folder := range folders {
		all = append(all, project{folder, d.manifest(folder)})
	}
	return all, err
}
