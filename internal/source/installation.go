package source

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/surface"
)

// maxInstalledBytes is what may be unpacked of the packages that one project's code leads to.
const maxInstalledBytes = 4 << 30

// Installation opens the packages that a project's lockfiles pin, each release once. It is safe for concurrent use.
type Installation struct {
	Loader    *Loader
	Ecosystem *ecosystem.Ecosystem
	// Lockfile is the one whose project's settings count.
	Lockfile string

	releases memo[*surface.Package]
	lock     sync.Mutex
	opened   []*Artifact
	size     int64
	failures int
}

// Close frees the packages.
func (i *Installation) Close() { Close(i.opened...) }

// Open asks the configured registry for a pin by its name and version.
func (i *Installation) Open(ctx context.Context, pin *lockfile.Pin) (*surface.Package, error) {
	if pin.Foreign != "" {
		return nil, errors.New("the lockfile does not take it from a registry")
	}
	return i.releases.get(fmt.Sprint(pin.Name, " ", pin.Version, pin.Digests), func() (*surface.Package, error) {
		if err := i.pastLimit(); err != nil {
			return nil, err
		}
		ref := PinnedRef(i.Ecosystem, pin, i.Lockfile)
		defer i.Loader.Forget(ref)
		artifacts, err := i.Loader.Open(ctx, ref)
		i.lock.Lock()
		defer i.lock.Unlock()
		if err != nil {
			i.failures++
			return nil, err
		}
		tree := artifacts[0].Tree
		i.opened, i.size = append(i.opened, artifacts[0]), i.size+tree.Size()
		return &surface.Package{Name: pin.Name, Version: pin.Version, Tree: tree}, nil
	})
}

func (i *Installation) pastLimit() error {
	i.lock.Lock()
	defer i.lock.Unlock()
	switch {
	case i.size >= maxInstalledBytes:
		return errors.New("it is past the limit for the packages of one project")
	case i.failures >= maxFailures:
		return errors.New("too many other packages could not be had")
	}
	return nil
}
