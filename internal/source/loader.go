package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/registry"
)

// Loader opens artifacts. It is safe for concurrent use, and asks for each package's metadata once.
type Loader struct {
	Setup   registry.Setup
	Wish    registry.Wish
	MaxSize int64
	// Fresh asks the registry even for an exact version that is cached.
	Fresh bool
	// NoLocalDigests spares hashing local files, for output that has no place for their digests.
	NoLocalDigests bool
	// Progress is told of each download's bytes.
	Progress func(name string, done, total int64)

	registries memo[registry.Registry]
	packages   memo[*registry.Package]
	downloaded atomic.Bool
	cacheFault sync.Once
}

// Finish brings the cache back under its limit, if this run added to it.
func (l *Loader) Finish() {
	if l.downloaded.Load() {
		if _, err := l.Setup.Cache.Prune(time.Now()); err != nil {
			l.Setup.Log("cannot prune the cache: %v", err)
		}
	}
}

// Open opens releases side by side, each with the same kind of file. The caller closes them.
func (l *Loader) Open(ctx context.Context, refs ...Ref) ([]*Artifact, error) {
	artifacts := make([]*Artifact, len(refs))
	if err := l.openInto(ctx, refs, artifacts); err != nil {
		Close(artifacts...)
		return nil, err
	}
	return artifacts, nil
}

// OpenBeside opens a release with the same kind of file as an artifact that is already open.
func (l *Loader) OpenBeside(ctx context.Context, ref Ref, beside *Artifact) (*Artifact, error) {
	artifacts := []*Artifact{nil, beside}
	if err := l.openInto(ctx, []Ref{ref, {}}, artifacts); err != nil {
		artifacts[0].Close()
		return nil, err
	}
	return artifacts[0], nil
}

// openInto opens the releases whose place in artifacts is still nil.
func (l *Loader) openInto(ctx context.Context, refs []Ref, artifacts []*Artifact) error {
	var shared *archive.Shared
	if len(refs) == 2 && artifacts[1] == nil {
		shared = &archive.Shared{}
	}
	releases := make([]*registry.Release, len(refs))
	err := parallel.Limit(len(refs), len(refs), func(i int) (err error) {
		switch {
		case artifacts[i] != nil:
		case refs[i].Path != "":
			artifacts[i], err = l.openPath(ctx, refs[i], shared)
		default:
			releases[i], err = l.resolve(ctx, refs[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	files, err := l.choose(refs, releases, artifacts)
	if err != nil {
		return err
	}
	err = parallel.Limit(len(refs), len(refs), func(i int) (err error) {
		if releases[i] != nil {
			artifacts[i], err = l.openPublished(ctx, refs[i], releases[i], files[i], shared)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, artifact := range artifacts {
		if artifact.loader == nil {
			artifact.loader, artifact.asked = l, refs[i]
		}
	}
	return agree(artifacts)
}

func (l *Loader) choose(refs []Ref, releases []*registry.Release, artifacts []*Artifact) ([]registry.File, error) {
	lists := make([][]registry.File, len(refs))
	var published *Ref
	for i, release := range releases {
		switch {
		case release != nil:
			var err error
			if lists[i], err = lockedFiles(refs[i], release); err != nil {
				return nil, err
			}
			published = &refs[i]
		case artifacts[i].File != nil:
			lists[i] = []registry.File{{Name: artifacts[i].File.Name}}
		default:
			lists[i] = []registry.File{{Name: artifacts[i].Manifest.FileName}}
		}
	}
	if published == nil {
		return nil, nil
	}
	r, err := l.registry(*published)
	if err != nil {
		return nil, err
	}
	return r.Choose(lists, l.Wish)
}

func (l *Loader) registry(ref Ref) (registry.Registry, error) {
	setup := l.Setup
	setup.Override = cmp.Or(ref.Registry, setup.Override)
	if ref.Lockfile != "" && setup.Override == "" {
		setup.StartDir, setup.WorkDir, setup.Lockfile = setup.WorkDir, projectOf(setup.WorkDir, ref), filepath.Base(ref.Lockfile)
	}
	key := fmt.Sprintf("%q", []string{ref.Ecosystem.Name, setup.Override, setup.WorkDir, setup.Lockfile})
	r, err := l.registries.get(key, func() (registry.Registry, error) { return ref.Ecosystem.OpenRegistry(setup) })
	if err != nil {
		return nil, err
	}
	return r.From(ref.Origin)
}

// projectOf is a lockfile's folder. A copy that lies outside the working directory, beside no manifest, has none of its own.
func projectOf(workDir string, ref Ref) string {
	folder := filepath.Dir(ref.Lockfile)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(workDir, folder)
	}
	if inner, _ := filepath.Rel(workDir, folder); filepath.IsLocal(inner) || holdsManifest(folder) || registry.Holds(folder, "Pipfile") {
		return folder
	}
	return workDir
}

// OwnProject is the folder of a pin's project, if its settings send the package elsewhere than those of the working directory.
func (l *Loader) OwnProject(ref Ref) string {
	ref.Origin = registry.Origin{}
	own, ownErr := l.registry(ref)
	here, hereErr := l.registry(Ref{Ecosystem: ref.Ecosystem})
	if ownErr != nil || hereErr == nil && slices.Equal(own.Addresses(ref.Name), here.Addresses(ref.Name)) {
		return ""
	}
	folder, _ := filepath.Rel(l.Setup.WorkDir, projectOf(l.Setup.WorkDir, ref))
	if folder == "." {
		return ""
	}
	return filepath.ToSlash(folder)
}

// Package lists a package's releases.
func (l *Loader) Package(ctx context.Context, ref Ref) (*registry.Package, error) {
	if ref.Name == "" {
		return nil, errors.New("expected an ecosystem and the name of a published package, and not a path")
	}
	r, err := l.registry(ref)
	if err != nil {
		return nil, err
	}
	return l.packages.get(packageKey(r, ref), func() (*registry.Package, error) {
		pkg, err := r.Package(ctx, ref.Name)
		if missing := (*registry.NotFoundError)(nil); errors.As(err, &missing) && missing.Elsewhere == "" {
			missing.Elsewhere = lockedElsewhere(ref, r.Addresses(ref.Name))
		}
		return pkg, err
	})
}

// lockedElsewhere tells of a lockfile's address for a package, unless that was asked.
func lockedElsewhere(ref Ref, asked []string) string {
	address, err := registry.ParseAddress(ref.Origin.Address, "")
	if err != nil || slices.ContainsFunc(asked, func(home string) bool { return strings.HasPrefix(address.String(), home) }) {
		return ""
	}
	return "the lockfile takes it from " + strings.TrimSuffix(address.String(), "/") + ", but an address there is never followed"
}

// Forget frees the metadata of a package that is done with.
func (l *Loader) Forget(ref Ref) {
	if r, err := l.registry(ref); err == nil {
		l.packages.values.Delete(packageKey(r, ref))
	}
}

func packageKey(r registry.Registry, ref Ref) string {
	return fmt.Sprint(ref.Ecosystem.Name, " ", r.Addresses(ref.Name), " ", ref.Ecosystem.NormalName(ref.Name))
}
