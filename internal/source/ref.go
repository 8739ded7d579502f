// Package source turns a command's arguments into opened artifacts, from disk, the cache or a registry.
package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/nearest"
	"pkgdiff/internal/registry"
)

// Ref names a release: by a path, or by a package and a version, tag or range.
type Ref struct {
	// Ecosystem may be nil with a path, whose content then decides.
	Ecosystem  *ecosystem.Ecosystem
	Path       string
	Name, Spec string
	// Exact refuses a Spec that is a tag or a range.
	Exact bool
	// Previous asks for the stable release before the one that Spec gives.
	Previous bool
	// Registry replaces the configured registry for this release.
	Registry string
	// Digests, if any, are the only files that a lockfile allows.
	Digests []digest.Digest
	// Artifacts are the names of those files, if the lockfile gives them.
	Artifacts []string

	// Lockfile is the path of the lockfile whose project's settings count, and Origin is where that says the package is from.
	Lockfile string
	Origin   registry.Origin

	// maxSize, if set, is a tighter limit than the loader's.
	maxSize int64
}

// PinnedRef names the release of a pin, to be asked for with the settings of a lockfile's project.
func PinnedRef(e *ecosystem.Ecosystem, pin *lockfile.Pin, lockfilePath string) Ref {
	return Ref{
		Ecosystem: e, Name: pin.Name, Spec: pin.Version, Exact: true, Digests: pin.Digests, Artifacts: pin.Artifacts,
		Lockfile: lockfilePath, Origin: registry.Origin{Name: pin.Registry, Address: pin.Source},
	}
}

// isPath goes by spelling, so that a folder called "next" does not shadow the dist-tag.
func isPath(argument string) bool {
	if argument == "." || argument == ".." || filepath.IsAbs(argument) {
		return true
	}
	if strings.ContainsAny(argument, `/\`) {
		return !strings.HasPrefix(argument, "@")
	}
	extension := filepath.Ext(argument)
	info, err := os.Stat(argument)
	if err != nil {
		// A missing "lib-1.0.tgz" is a mistyped file, and no package.
		isArchive := slices.Contains([]string{".tgz", ".gz", ".whl", ".tar", ".bz2"}, extension)
		return isArchive && strings.ContainsAny(argument, "0123456789")
	}
	// Many packages have names that end in ".js".
	return !info.IsDir() && extension != "" && extension != ".js"
}

// NamesEcosystem reports whether the arguments start with an ecosystem and not with a path.
func NamesEcosystem(args []string) bool { return len(args) > 0 && ecosystem.Published(args[0]) != nil }

// WithEcosystem puts the ecosystem before a package that is written as only its own installer would: "a@1", "@scope/a" or "a==1".
func WithEcosystem(args []string) []string {
	switch {
	case len(args) == 0 || exists(args[0]) || isPath(args[0]):
	case strings.Contains(args[0], "@"):
		return append([]string{"npm"}, args...)
	case strings.Contains(args[0], "=="):
		return append([]string{"pypi"}, args...)
	}
	return args
}

// ParsePair reads the arguments that name two releases: two paths, or an ecosystem with packages and versions.
func ParsePair(args []string) (old, current Ref, err error) {
	if !NamesEcosystem(args) {
		if err := checkPaths(args, 2); err != nil {
			return old, current, err
		}
		return Ref{Path: args[0]}, Ref{Path: args[1]}, nil
	}
	e, args := ecosystem.Published(args[0]), args[1:]
	if len(args) == 0 || len(args) > 3 || len(args) != 2 && isPath(args[0]) && exists(args[0]) {
		return old, current, fmt.Errorf("expected %s PKG [OLD [NEW]]; put paths to filter by after --", e.Name)
	}
	first := packageOrPath(e, args[0])
	release := func(argument string) Ref {
		if isPath(argument) {
			return Ref{Ecosystem: e, Path: argument}
		}
		return Ref{Ecosystem: e, Name: first.Name, Spec: argument}
	}
	switch {
	case len(args) == 3 && first.Spec != "":
		return old, current, fmt.Errorf("%s already has a version; give the name alone before two versions", args[0])
	case len(args) == 3:
		return release(args[1]), release(args[2]), nil
	case len(args) == 1:
		first.Previous = first.Spec == ""
		return first, release(""), nil
	}
	second := packageOrPath(e, args[1])
	// "other@1 || 2" names a second package, though npm would find a range in it.
	asRange, valid := e.Scheme.ParseRange(args[1])
	isRange := valid && !asRange.HasStrayWords()
	switch {
	case first.Path != "" || second.Path != "" || second.Spec != "" && !isRange:
		return first, second, nil
	case first.Spec == "":
		return release(args[1]), release(""), nil
	case isRange || args[1] == "latest" || args[1] == Locked:
		return first, release(args[1]), nil
	}
	return first, second, nil
}

func packageOrPath(e *ecosystem.Ecosystem, argument string) Ref {
	if isPath(argument) {
		return Ref{Ecosystem: e, Path: argument}
	}
	name, spec := e.SplitSpec(argument)
	return Ref{Ecosystem: e, Name: name, Spec: spec}
}

// ParseRelease reads "ECO PKG [VERSION]" or one path.
func ParseRelease(args []string) (Ref, error) {
	if !NamesEcosystem(args) {
		if err := checkPaths(args, 1); err != nil {
			return Ref{}, err
		}
		return Ref{Path: args[0]}, nil
	}
	if len(args) < 2 || len(args) > 3 {
		return Ref{}, fmt.Errorf("expected %s PKG [VERSION]", args[0])
	}
	ref := packageOrPath(ecosystem.Published(args[0]), args[1])
	if len(args) == 3 {
		ref.Spec = args[2]
	}
	return ref, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func checkPaths(args []string, want int) error {
	names := ecosystem.PublishedNames()
	switch {
	case len(args) > 0 && !exists(args[0]) && !isPath(args[0]):
		hint := "start with " + strings.Join(names, " or ") + " to name a package"
		if guess := nearest.Name(strings.ToLower(args[0]), names); nearest.Distance(strings.ToLower(args[0]), guess) <= 2 {
			hint = "did you mean " + guess + "?"
		}
		return fmt.Errorf("%s is no command, ecosystem or path; %s", args[0], hint)
	case len(args) != want && want == 1:
		return errors.New("expected ECO PKG [VERSION], or one path")
	case len(args) != want:
		return errors.New("expected two releases: ECO PKG [OLD [NEW]], or two paths; put paths to filter by after --")
	}
	return nil
}

// Paths picks the arguments that are paths. With no ecosystem before them, all are.
func Paths(args []string, all bool) []string {
	return slices.DeleteFunc(slices.Clone(args), func(argument string) bool { return argument == "" || !all && !isPath(argument) })
}

// ExpandGlobs does for paths such as dist/* what the shells of Windows leave undone. A pattern that matches nothing stays.
func ExpandGlobs(args []string) (expanded []string) {
	for _, argument := range args {
		matches, _ := filepath.Glob(argument)
		// As in a shell, "*" leaves out hidden files, such as the .gitignore that a build writes.
		matches = slices.DeleteFunc(matches, func(match string) bool { return strings.HasPrefix(filepath.Base(match), ".") })
		if NamesEcosystem(args) || exists(argument) || len(matches) == 0 {
			matches = []string{argument}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
