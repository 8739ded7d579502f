package compare

import (
	"context"
	"fmt"

	"pkgdiff/internal/load"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

// addLoad says what no longer loads. A package that is new to its user has all its faults listed, with a caveat.
func addLoad(ctx context.Context, r *report.Report, old, current *source.Artifact, opened *extraction) error {
	if current.Ecosystem.Load == nil || old.Manifest.Problem != "" || current.Manifest.Problem != "" {
		return nil
	}
	release := func(side *source.Artifact) *load.Release {
		release := &load.Release{Tree: side.Tree, Manifest: side.Manifest}
		if opened.fetches && r.Old != nil {
			release.Resolver = opened.Of(ctx, side)
		}
		return release
	}
	var outcome load.Outcome
	var err error
	if r.Old == nil {
		outcome, err = load.All(current.Ecosystem.Load(), release(current), rule.NewPackage)
	} else {
		outcome, err = load.Compare(current.Ecosystem.Load(), release(old), release(current))
	}
	if err != nil {
		return fmt.Errorf("cannot tell whether %s loads: %w", current.Side.Artifact, err)
	}
	r.Findings, r.Notes = append(r.Findings, outcome.Findings...), append(r.Notes, outcome.Notes...)
	return nil
}
