package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/git"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
)

// OpenProject opens a file as it is, and a folder as what would be published of it.
func (l *Loader) OpenProject(ctx context.Context, name string) (*Artifact, error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		artifacts, err := l.Open(ctx, Ref{Path: name})
		if err != nil {
			return nil, err
		}
		return artifacts[0], nil
	}
	options := l.archiveOptions()
	root, _ := filepath.EvalSymlinks(name)
	options.Skips = func(folder string) bool { return isInstalled(root, folder) }
	tree, err := archive.OpenDirectory(ctx, name, options)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	var isIgnored func(string) bool
	if ignored, known := git.Ignored(ctx, name); known {
		isIgnored = func(file string) bool {
			for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
				if ignored[folder+"/"] {
					return true
				}
			}
			return ignored[file]
		}
	}
	return l.projectOf(tree, report.Side{Artifact: filepath.ToSlash(filepath.Clean(name)), Path: name}, isIgnored)
}

// OpenProjectBeside is OpenProject for the baseline of an artifact that is already open.
func (l *Loader) OpenProjectBeside(ctx context.Context, name string, current *Artifact) (*Artifact, error) {
	old, err := l.OpenProject(ctx, name)
	if err != nil {
		return nil, err
	}
	return old, agree([]*Artifact{old, current})
}

// isInstalled reports whether a folder of a project holds other people's packages, or a repository's own files.
// A deeper node_modules that no installer made may be a bundler's, and npm publishes that.
func isInstalled(project, folder string) bool {
	holds := func(name string) bool { return exists(filepath.Join(folder, name)) }
	switch filepath.Base(folder) {
	case ".git":
		return true
	case "node_modules":
		return filepath.Dir(folder) == project ||
			slices.ContainsFunc([]string{".bin", ".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"}, holds)
	}
	return holds("pyvenv.cfg") || holds("conda-meta")
}

func (l *Loader) projectOf(tree *archive.Tree, side report.Side, isIgnored func(string) bool) (*Artifact, error) {
	a := &Artifact{Tree: tree, Side: side, loader: l}
	err := a.identify(nil)
	if err == nil {
		a.standing = a.Standing()
	}
	if err == nil && a.Ecosystem.Project != nil {
		a.Project = a.Ecosystem.Project(tree, a.Manifest, isIgnored)
		tree.Keep(a.Project.Publishes)
		a.Side.Version = cmp.Or(a.Side.Version, a.Project.Version)
		err = a.identify(a.Ecosystem)
	}
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("cannot read %s: %w", side.Artifact, err)
	}
	return a, nil
}

// Standing is what the artifact's manifest says of its place among other packages.
func (a *Artifact) Standing() *manifest.Standing {
	if a.standing != nil {
		return a.standing
	}
	if a.Ecosystem.Standing == nil {
		return &manifest.Standing{}
	}
	standing := a.Ecosystem.Standing(a.Manifest, func(name string) string { return manifest.TextOf(a.Tree, name) })
	return &standing
}

// CheckBuilt refuses a project that cannot be compared as it is. Beside another folder, it needs no packing.
func (a *Artifact) CheckBuilt(other *Artifact) error {
	name := a.Side.Artifact
	switch p := a.Project; {
	case p.Unbuilt != "" && strings.HasPrefix(name, GitPrefix):
		return fmt.Errorf("%s has no %s, which a build makes; leave out --against to compare with the published release, "+
			"or build that ref in a git worktree and give that folder to --against", name, p.Unbuilt)
	case p.Unbuilt != "":
		return fmt.Errorf("%s has no %s, so it is not built; build it, and check it again", name, p.Unbuilt)
	case p.NeedsPacking != "" && (other == nil || other.Project.Publishes == nil):
		return fmt.Errorf("%s cannot be compared with a package as it is, since %s; build or pack it, and check that file", name, p.NeedsPacking)
	}
	return nil
}

// SetVersion gives a local artifact the version that a flag names, if it names one.
func (a *Artifact) SetVersion(flag, text string) error {
	if text == "" {
		return nil
	}
	if a.Release != nil {
		return fmt.Errorf("%s is for a local file or folder, and %s %s is a published release", flag, a.Side.Name, a.Side.Version)
	}
	if a.Ecosystem.Scheme != nil {
		if _, valid := a.Ecosystem.Scheme.Parse(text); !valid {
			return fmt.Errorf("%s cannot be %q, which is no version for %s; give one such as 1.4.0", flag, text, a.Ecosystem.Name)
		}
	}
	a.Side.Version = strings.TrimPrefix(text, "v")
	return nil
}

// OwnRegistry gives the registry that the working directory's own manifest publishes a package to, or "".
// That of a workspace's root counts for its members.
func (l *Loader) OwnRegistry(workDir string, a *Artifact) string {
	e := a.Ecosystem
	if e.Standing == nil {
		return ""
	}
	own := treeOf(filesIn(workDir), e.RootMarkers...)
	m, err := e.ReadManifest(own)
	if err != nil {
		return ""
	}
	ownName := m.Name
	m.Name = a.Side.Name
	standing := e.Standing(m, func(name string) string { return manifest.TextOf(treeOf(filesIn(workDir), name), name) })
	if ownName != a.Side.Name && len(standing.Members) == 0 {
		return ""
	}
	return standing.Registry
}

// readFile gives a file of one folder, on disk or in a commit.
type readFile func(name string) ([]byte, error)

func filesIn(folder string) readFile {
	return func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(folder, name)) }
}

// treeOf makes a tree of those of some files that a folder has.
func treeOf(read readFile, names ...string) *archive.Tree {
	var entries []archive.Entry
	for _, name := range names {
		if data, err := read(name); err == nil {
			entries = append(entries, archive.Entry{Path: name, Size: int64(len(data)), Read: func() ([]byte, error) { return data, nil }})
		}
	}
	tree, err := archive.Listed(entries, archive.Options{})
	if err != nil {
		return &archive.Tree{}
	}
	return tree
}
