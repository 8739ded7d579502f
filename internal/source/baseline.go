package source

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

// ErrNoBaseline says that nothing is published to compare an artifact with.
var ErrNoBaseline = errors.New("no baseline")

// Baseline finds the highest stable release at or below an artifact's version, so that a backport is judged against its own line.
func (l *Loader) Baseline(ctx context.Context, artifact *Artifact, address string) (Ref, error) {
	e, side := artifact.Ecosystem, artifact.Side
	own, valid := e.Scheme.Parse(side.Version)
	if e.OpenRegistry == nil || side.Name == "" || !valid && hasVersion(artifact) {
		return Ref{}, fmt.Errorf("%s has no published name and version to find a baseline by; give one with --against PATH or --against git:REF", side.Artifact)
	}
	// With no version yet, it is the next release after the latest.
	isNext := !hasVersion(artifact)
	ref := Ref{Ecosystem: e, Name: side.Name, Registry: address}
	pkg, err := l.Package(ctx, ref)
	if missing := (*registry.NotFoundError)(nil); errors.As(err, &missing) {
		return ref, fmt.Errorf("%w: %s", ErrNoBaseline, strings.Join(missing.Answers, "; "))
	} else if err != nil {
		return ref, err
	}
	for _, yanked := range []bool{false, true} {
		if release := pkg.Highest(e.Scheme, func(r *registry.Release, v version.Version) bool {
			return !v.Prerelease && (yanked || r.Yanked == "") && (isNext || v.Compare(own) <= 0)
		}); release != nil {
			if ref.Spec = release.Version; isNext {
				artifact.Side.Version = ""
			}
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
	case artifact.Ecosystem.OpenRegistry != nil && artifact.Side.Name == "":
		return Ref{}, fmt.Errorf("%s does not state its name, so its release %s cannot be looked up; build it, and check that file", artifact.Side.Artifact, argument)
	case artifact.Ecosystem.OpenRegistry == nil:
		return Ref{}, fmt.Errorf("%s is not from a registry, so --against needs git:REF or a path, and not %s", artifact.Side.Artifact, argument)
	}
	return Ref{Ecosystem: artifact.Ecosystem, Name: artifact.Side.Name, Spec: argument}, nil
}
