package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

// resolve finds a release. An exact version that was seen before needs no request.
func (l *Loader) resolve(ctx context.Context, ref Ref) (*registry.Release, error) {
	r, err := l.registry(ref)
	if err != nil {
		return nil, err
	}
	keyOf := func(v version.Version) string { return cache.Key("release", packageKey(r, ref), v.Key()) }
	exact, isExact := ref.Ecosystem.Scheme.Parse(ref.Spec)
	if ref.Exact && !isExact {
		return nil, fmt.Errorf("%q is not an exact version of %s", ref.Spec, ref.Name)
	}
	if isExact && !ref.Previous && (!l.Fresh || l.Setup.Offline) {
		release := &registry.Release{}
		cached := l.Setup.Cache.Document(keyOf(exact))
		if cached != nil && json.Unmarshal(cached.Body, release) == nil && len(release.Files) > 0 {
			if _, err := lockedFiles(ref, release); err == nil {
				return release, nil
			}
		}
	}
	release, err := l.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	v, valid := ref.Ecosystem.Scheme.Parse(release.Version)
	if body, err := json.Marshal(release); err == nil && valid && !r.Client(ref.Name).Leaks(release.Registry, body) {
		// A failed write does no harm: the next run asks the registry again.
		_ = l.Setup.Cache.PutDocument(keyOf(v), cache.Document{Body: body})
	}
	return release, nil
}

// Resolve picks the release that the installer would, from the registry's own list.
func (l *Loader) Resolve(ctx context.Context, ref Ref) (*registry.Release, error) {
	pkg, err := l.Package(ctx, ref)
	if err != nil {
		return nil, err
	}
	r, err := l.registry(ref)
	if err != nil {
		return nil, err
	}
	scheme := ref.Ecosystem.Scheme
	release := r.Resolve(pkg, ref.Spec)
	if release == nil {
		return nil, unknownVersion(pkg, scheme, ref.Spec, l.Setup.Offline)
	}
	if !ref.Previous {
		return release, nil
	}
	latest, _ := scheme.Parse(release.Version)
	if previous := pkg.Highest(scheme, func(r *registry.Release, v version.Version) bool {
		return !v.Prerelease && r.Yanked == "" && v.Compare(latest) < 0
	}); previous != nil {
		return previous, nil
	}
	return nil, fmt.Errorf("%s has no stable release before %s; name two versions", pkg.Name, release.Version)
}

func unknownVersion(pkg *registry.Package, scheme version.Scheme, spec string, offline bool) error {
	text := fmt.Sprintf("no version %s of %s", cmp.Or(spec, "latest"), pkg.Name)
	wanted, isVersion := scheme.Parse(spec)
	if r, isRange := scheme.ParseRange(spec); !isVersion && isRange && len(r.Edges()) > 0 {
		wanted, isVersion = r.Edges()[0], true
		text = fmt.Sprintf("no version of %s matches %s", pkg.Name, spec)
	}
	if offline {
		text += " in the cached list"
	}
	var tags, candidates []string
	below := 0
	for _, release := range pkg.Releases {
		tags = append(tags, release.Tags...)
		v, _ := scheme.Parse(release.Version)
		lastChance := len(candidates) == 0 && release == pkg.Releases[len(pkg.Releases)-1]
		if v.Prerelease && !wanted.Prerelease && !lastChance {
			continue
		}
		candidates = append(candidates, release.Version)
		if !isVersion || v.Compare(wanted) < 0 {
			below++
		}
	}
	text += "; the nearest are " + strings.Join(candidates[max(below-2, 0):min(below+2, len(candidates))], ", ")
	slices.Sort(tags)
	if !isVersion && len(tags) > 0 {
		text += ", and the tags are " + strings.Join(tags[:min(len(tags), 10)], ", ")
	}
	return errors.New(text)
}
