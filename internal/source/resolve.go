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
	"pkgdiff/internal/digest"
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
		if cached := l.Setup.Cache.Document(keyOf(exact)); cached != nil && json.Unmarshal(cached.Body, release) == nil && len(release.Files) > 0 {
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
		// Without this entry the next run only asks again.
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
		if v, _ := scheme.Parse(release.Version); !v.Prerelease || wanted.Prerelease || release == pkg.Releases[len(pkg.Releases)-1] && len(candidates) == 0 {
			if candidates = append(candidates, release.Version); !isVersion || v.Compare(wanted) < 0 {
				below++
			}
		}
	}
	text += "; the nearest are " + strings.Join(candidates[max(below-2, 0):min(below+2, len(candidates))], ", ")
	if slices.Sort(tags); !isVersion && len(tags) > 0 {
		text += ", and the tags are " + strings.Join(tags[:min(len(tags), 10)], ", ")
	}
	return errors.New(text)
}

// ErrNoBaseline says that nothing is published to compare an artifact with.
var ErrNoBaseline = errors.New("no baseline")

// Baseline finds the highest stable release at or below an artifact's version, so that a backport is judged against its own line.
func (l *Loader) Baseline(ctx context.Context, artifact *Artifact, address string) (Ref, error) {
	e, side := artifact.Ecosystem, artifact.Side
	own, valid := e.Scheme.Parse(side.Version)
	if e.OpenRegistry == nil || side.Name == "" || !valid {
		return Ref{}, fmt.Errorf("%s has no published name and version to find a baseline by; give one with --against PATH", side.Artifact)
	}
	ref := Ref{Ecosystem: e, Name: side.Name, Registry: address}
	pkg, err := l.Package(ctx, ref)
	if missing := (*registry.NotFoundError)(nil); errors.As(err, &missing) {
		return ref, fmt.Errorf("%w: %s", ErrNoBaseline, strings.Join(missing.Answers, "; "))
	} else if err != nil {
		return ref, err
	}
	for _, yanked := range []bool{false, true} {
		if release := pkg.Highest(e.Scheme, func(r *registry.Release, v version.Version) bool {
			return !v.Prerelease && (yanked || r.Yanked == "") && v.Compare(own) <= 0
		}); release != nil {
			ref.Spec = release.Version
			return ref, nil
		}
	}
	return ref, fmt.Errorf("%w: %s has no stable release of %s at or below %s", ErrNoBaseline, pkg.Registry, side.Name, side.Version)
}

// Against reads a baseline that the user gave for an artifact.
func Against(argument string, artifact *Artifact) (Ref, error) {
	switch {
	case isPath(argument):
		return Ref{Path: argument}, nil
	case artifact.Ecosystem.OpenRegistry == nil || artifact.Side.Name == "":
		return Ref{}, fmt.Errorf("%s is not from a registry, so --against needs a path such as ./%s", artifact.Side.Artifact, argument)
	}
	return Ref{Ecosystem: artifact.Ecosystem, Name: artifact.Side.Name, Spec: argument}, nil
}

// lockedFiles leaves out the files whose digest shows that a lockfile does not allow them.
func lockedFiles(ref Ref, release *registry.Release) ([]registry.File, error) {
	if len(ref.Digests) == 0 || len(release.Files) == 1 {
		return release.Files, nil
	}
	files := slices.DeleteFunc(slices.Clone(release.Files), func(file registry.File) bool {
		alike := func(d digest.Digest) bool { return d.Algorithm() == file.Digest.Algorithm() }
		return slices.ContainsFunc(ref.Digests, alike) && !slices.ContainsFunc(ref.Digests, file.Digest.Equal)
	})
	if len(files) == 0 {
		return nil, lockMismatch(release.Name + " " + release.Version)
	}
	return files, nil
}

func lockMismatch(what string) error {
	return fmt.Errorf("the registry's %s does not match the lockfile's hash; find out which of the two changed", what)
}
