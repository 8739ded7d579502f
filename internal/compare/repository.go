package compare

import (
	"os"
	"path/filepath"
)

// repositoryRoot is the nearest folder with a .git, or else the working directory.
func repositoryRoot(workDir string) string {
	for folder := workDir; ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return workDir
		}
	}
}

// FromRepositoryRoot gives a function that respells a path of the working directory from the repository's root,
// where GitHub starts every path. It leaves a path outside the repository as it is, and says so.
func FromRepositoryRoot(workDir string) func(name string) (spelled string, isInside bool) {
	withoutLinks := func(folder string) string {
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			return target
		}
		return folder
	}
	workDir = withoutLinks(workDir)
	root := repositoryRoot(workDir)
	return func(name string) (string, bool) {
		full := filepath.FromSlash(name)
		if !filepath.IsAbs(full) {
			full = filepath.Join(workDir, full)
		}
		inner, err := filepath.Rel(root, filepath.Join(withoutLinks(filepath.Dir(full)), filepath.Base(full)))
		if err != nil || name == "" || !filepath.IsLocal(inner) {
			return name, false
		}
		return filepath.ToSlash(inner), true
	}
}
