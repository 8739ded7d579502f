// Package compare runs the analyses on a pair of artifacts, and fills the report.
package compare

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/changelog"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/load"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/usage"
)

// Options choose the analyses.
type Options struct {
	// Files lists the changed files, and Signals adds the supply-chain findings, which need them.
	Files, Signals bool
	// OnlyPatch leaves out what neither a patch nor a finding needs.
	OnlyPatch bool
	// ReleaseNotes adds what the changelog gained.
	ReleaseNotes bool
	// Surface adds the findings of the surface and of loading, and the bump, and UsedBy says which of them reach a program.
	Surface bool
	UsedBy  *usage.Project
	// Traces leaves that to the caller, and gives the findings their traces.
	Traces    bool
	Fetch     Fetch
	Shortcuts Shortcuts
	Diff      diff.Options
	Filter    diff.Filter
	// Contents, if set, is told where the listed files are, for a renderer that shows their hunks.
	Contents *Contents
}

// Pair compares two artifacts.
// With no old artifact, everything in the new one counts as gained.
func Pair(ctx context.Context, old, current *source.Artifact, options Options) (*report.Report, error) {
	return parallel.Abandon(ctx, func() (*report.Report, error) { return analyse(ctx, old, current, options) })
}

func analyse(ctx context.Context, old, current *source.Artifact, options Options) (*report.Report, error) {
	r := report.New(current.Ecosystem.Name)
	r.New = &current.Side
	if old == nil {
		old = &source.Artifact{Ecosystem: current.Ecosystem, Tree: &archive.Tree{}, Manifest: &manifest.Manifest{}}
	} else {
		r.Old = &old.Side
	}
	addManifest(r, old, current)
	if options.ReleaseNotes && r.Old != nil {
		var err error
		if r.ReleaseNotes, err = changelog.Between(current.Ecosystem.Scheme, noted(old), noted(current)); err != nil {
			return nil, err
		}
	}
	if options.Files {
		if err := addFiles(ctx, r, old, current, options); err != nil {
			return nil, err
		}
	}
	if options.Surface {
		if err := addSurfaceAndLoad(ctx, r, old, current, options); err != nil {
			return nil, err
		}
	}
	if r.Bump != nil {
		r.Bump.Require(r.Findings)
	}
	report.SortFindings(r.Findings)
	return r, ctx.Err()
}

// addSurfaceAndLoad checks loading while the surfaces are compared, since binding and judging them take only one core.
func addSurfaceAndLoad(ctx context.Context, r *report.Report, old, current *source.Artifact, options Options) error {
	opened := newExtraction(old, current, options.Fetch)
	defer opened.Close()
	isNew, judged := r.Old == nil, make(chan struct{})
	var loading load.Outcome
	err := parallel.Each(2, func(i int) (err error) {
		if i == 0 {
			defer close(judged)
			if isNew {
				return nil
			}
			return addSurface(ctx, r, old, current, opened, options)
		}
		if options.Shortcuts.splits(old, current) {
			// The pieces bring the inspector.
			<-judged
		}
		loading, err = checkLoad(ctx, opened, isNew, judged)
		return err
	})
	r.Findings = withoutEchoes(r.Findings, loading.Findings, current.Manifest.Path)
	r.Findings, r.Notes = append(r.Findings, loading.Findings...), append(r.Notes, loading.Notes...)
	return err
}

// noted falls back on the registry's word on the commit, which npm adds on publishing and most tarballs lack.
func noted(a *source.Artifact) changelog.Release {
	m := *a.Manifest
	if a.Release != nil && m.Origin.Commit == "" {
		var served struct{ GitHead string }
		if json.Unmarshal(a.Release.Manifest, &served) == nil {
			m.Origin.Commit = served.GitHead
		}
	}
	return changelog.Release{Version: a.Side.Version, Tree: a.Tree, Manifest: &m}
}

func addManifest(r *report.Report, old, current *source.Artifact) {
	readable := true
	for _, side := range []*source.Artifact{old, current} {
		if m := side.Manifest; m.Problem != "" {
			finding := rule.Unreadable.At(m.Path, 1, m.Path, fmt.Sprintf("cannot be read in %s: %s", side.Side.Artifact, m.Problem))
			_, _ = fmt.Sscanf(m.Problem, "line %d:", &finding.Line)
			finding.Kind, finding.InOld, readable = report.KindManifest, side == old, false
			r.Findings = append(r.Findings, finding)
		}
		r.Notes = append(r.Notes, registryNotes(side)...)
	}
	if !readable {
		return
	}
	r.Manifest = manifest.Changes(old.Manifest, current.Manifest)
	if judge := current.Ecosystem.JudgeManifest; judge != nil {
		r.Findings = append(r.Findings, manifest.Review(r.Manifest, old.Manifest, current.Manifest, judge)...)
	}
	if r.Old == nil {
		// A package that is new to its user breaks no promise.
		r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool { return f.Kind == report.KindManifest })
	}
}

func registryNotes(artifact *source.Artifact) []string {
	switch release := artifact.Release; {
	case release == nil:
	case artifact.File.Digest == "":
		return []string{"the registry gives no digest for " + artifact.File.Name + ", so it was not checked"}
	case release.Yanked != "":
		return []string{release.Version + " is yanked: " + release.Yanked}
	case release.Deprecated != "":
		return []string{release.Version + " is deprecated: " + release.Deprecated}
	}
	return nil
}
