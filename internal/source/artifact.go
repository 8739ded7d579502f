package source

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
)

// Artifact is an opened release.
type Artifact struct {
	Ecosystem *ecosystem.Ecosystem
	Side      report.Side
	Tree      *archive.Tree
	Manifest  *manifest.Manifest
	// Release and File are nil for a local artifact.
	Release *registry.Release
	File    *registry.File
	// Pins are those of the lockfile that installs the package, if one does.
	Pins []lockfile.Pin

	// Project is filled for a folder that was opened as what would be published of it.
	Project manifest.Project
	// OpenTypes, if set, opens the package that the lockfile has for this one's declarations.
	OpenTypes func() (*Artifact, error)

	// loader opened it, and asked is how it was asked for, which says where its dependencies come from.
	loader   *Loader
	asked    Ref
	release  func()
	standing *manifest.Standing
	closing  sync.Once
	surfaces memo[*surface.Surface]
}

// Surface extracts the artifact's surface once, as if the package had the given name. It fetches no dependency.
func (a *Artifact) Surface(name string) (*surface.Surface, error) {
	return a.surfaces.get(name, func() (*surface.Surface, error) {
		return a.Ecosystem.Extract(a.Tree, a.Manifest, name, surface.Dependencies{})
	})
}

// ForgetSurfaces frees those that were extracted, of an artifact that stays open for its files.
func (a *Artifact) ForgetSurfaces() { a.surfaces.values.Clear() }

// Close frees the artifact. It is safe on nil, on one that is half opened, and more than once.
func (a *Artifact) Close() {
	if a == nil {
		return
	}
	a.closing.Do(func() {
		if a.Tree != nil {
			_ = a.Tree.Close()
		}
		if a.release != nil {
			a.release()
		}
	})
}

// Close frees artifacts side by side, since dropping a large temporary file takes a while.
func Close(artifacts ...*Artifact) {
	parallel.Do(len(artifacts), func(i int) { artifacts[i].Close() })
}

// agree makes sure that the artifacts are of one ecosystem. One with no manifest takes that of the other.
func agree(artifacts []*Artifact) (err error) {
	first, last := artifacts[0], artifacts[len(artifacts)-1]
	plain, known := first, last
	if last.Ecosystem == &ecosystem.Plain {
		plain, known = last, first
	}
	switch {
	case first.Ecosystem == last.Ecosystem:
	case plain.Ecosystem == &ecosystem.Plain:
		plain.Ecosystem = known.Ecosystem
		plain.Manifest, err = known.Ecosystem.ReadManifest(plain.Tree)
	default:
		err = fmt.Errorf("%s is from %s and %s is from %s; compare two packages of one ecosystem, or check them apart with --each",
			first.Side.Artifact, first.Ecosystem.Name, last.Side.Artifact, last.Ecosystem.Name)
	}
	return err
}

// identify settles the ecosystem, and reads the manifest.
func (a *Artifact) identify(named *ecosystem.Ecosystem) (err error) {
	if a.Ecosystem == nil {
		a.Ecosystem = ecosystem.Of(a.Tree)
	}
	switch {
	case a.Tree.Format == archive.Single && (a.Ecosystem == &ecosystem.Plain || a.Release != nil):
		return errors.New("it is not a tarball, a wheel, an sdist, a directory or a Pulumi schema")
	case named == nil:
	case a.Release == nil && a.Ecosystem != &ecosystem.Plain && named.Recognise(a.Tree) == 0:
		return fmt.Errorf("it is a package of %s, and not of %s", a.Ecosystem.Name, named.Name)
	default:
		a.Ecosystem = named
	}
	if a.Manifest, err = a.Ecosystem.ReadManifest(a.Tree); err != nil {
		return err
	}
	a.Side.Name, a.Side.Version = cmp.Or(a.Side.Name, a.Manifest.Name), cmp.Or(a.Side.Version, a.Manifest.Version)
	a.Side.Files = len(a.Tree.Files)
	return nil
}
