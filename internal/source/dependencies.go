package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/version"
)

// What one comparison may spend on dependencies.
const (
	maxDependencies    = 200
	maxDependencyBytes = 1 << 30
	// maxFailures keeps a silent registry from being waited for again and again.
	maxFailures = 20
)

// Dependencies opens the packages that the two sides of one comparison depend on, each release once.
// It is not safe for concurrent use.
type Dependencies struct {
	asked    map[request]answer
	releases map[string]*surface.Package
	opened   []*Artifact
	size     int64
	failures int
}

type request struct{ registry, name, spec, digests string }

type answer struct {
	found *surface.Package
	err   error
}

// Close frees the packages and their metadata.
func (d *Dependencies) Close() {
	for _, a := range d.opened {
		a.loader.Forget(a.asked)
	}
	Close(d.opened...)
}

// Of gives the resolver for one side. It takes that side's pins, and asks the registry that the user chose for that side.
func (d *Dependencies) Of(ctx context.Context, side *Artifact) surface.Resolver {
	return surface.ResolverFunc(func(name, wanted string) (*surface.Package, error) {
		ref, err := side.dependency(name, wanted)
		if err != nil {
			return nil, err
		}
		key := request{ref.Registry, ref.Name, ref.Spec, fmt.Sprint(ref.Digests)}
		if d.asked == nil {
			d.asked, d.releases = map[request]answer{}, map[string]*surface.Package{}
		}
		known, asked := d.asked[key]
		if !asked {
			if known.found, known.err = d.open(ctx, side.loader, ref); known.err != nil {
				d.failures++
			}
			d.asked[key] = known
		}
		return known.found, known.err
	})
}

func (d *Dependencies) open(ctx context.Context, loader *Loader, ref Ref) (*surface.Package, error) {
	const wayOut = "; compare its own releases to see its changes"
	switch {
	case len(d.opened) >= maxDependencies || d.size >= maxDependencyBytes:
		return nil, errors.New("it is past the limit for the dependencies of one comparison" + wayOut)
	case d.failures >= maxFailures:
		return nil, errors.New("too many other dependencies could not be had" + wayOut)
	}
	release, err := loader.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	key := release.Registry + " " + release.Name + " " + release.Version + " " + fmt.Sprint(ref.Digests)
	if found := d.releases[key]; found != nil {
		return found, nil
	}
	ref.Spec, ref.maxSize = release.Version, maxDependencyBytes-d.size
	artifacts, err := loader.Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	tree := artifacts[0].Tree
	d.opened, d.size = append(d.opened, artifacts[0]), d.size+tree.Size()
	d.releases[key] = &surface.Package{Name: release.Name, Version: release.Version, Tree: tree}
	return d.releases[key], nil
}

// dependency names the release that the artifact's lockfile pins, or else the range itself.
func (a *Artifact) dependency(name, wanted string) (Ref, error) {
	ref := Ref{Ecosystem: a.Ecosystem, Name: name, Spec: wanted, Registry: a.asked.Registry, Lockfile: a.asked.Lockfile}
	var copies []*lockfile.Pin
	for i := range a.Pins {
		if a.Pins[i].Name == name {
			copies = append(copies, &a.Pins[i])
		}
	}
	pin := BestPin(a.Ecosystem.Scheme, copies, wanted)
	switch {
	case pin == nil:
	case pin.Foreign != "":
		return ref, errors.New("the lockfile does not take it from a registry; compare its own files")
	default:
		ref = PinnedRef(a.Ecosystem, pin, a.asked.Lockfile)
		ref.Registry = a.asked.Registry
	}
	return ref, nil
}

// BestPin takes the highest copy of a package in a range. Where none is, the project has overridden the range.
func BestPin(scheme version.Scheme, copies []*lockfile.Pin, wanted string) *lockfile.Pin {
	allowed, isRange := scheme.ParseRange(wanted)
	inRange := slices.DeleteFunc(slices.Clone(copies), func(pin *lockfile.Pin) bool {
		v, valid := scheme.Parse(pin.Version)
		return !valid || !isRange || !allowed.Contains(v, false)
	})
	if len(inRange) > 0 {
		copies = inRange
	}
	if len(copies) == 0 {
		return nil
	}
	return slices.MaxFunc(copies, func(a, b *lockfile.Pin) int { return version.Compare(scheme, a.Version, b.Version) })
}

// maxSizeOf is how large a release may be, packed or unpacked.
func (l *Loader) maxSizeOf(ref Ref) int64 {
	limit := cmp.Or(l.MaxSize, archive.DefaultMaxSize)
	return min(limit, cmp.Or(ref.maxSize, limit))
}
