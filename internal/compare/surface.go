package compare

import (
	"context"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface/judge"
	"pkgdiff/internal/version"
)

func addSurface(ctx context.Context, r *report.Report, old, current *source.Artifact, extraction *extraction, options Options) error {
	bump := version.Step(current.Ecosystem.Scheme, old.Side.Version, current.Side.Version)
	r.Bump = &bump
	// With no manifest to say what is public, every name would look removed.
	if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Rule == rule.Unreadable.ID }) {
		return nil
	}
	surfaces, err := extraction.surfaces(ctx)
	if err != nil {
		return err
	}
	r.Symbols = symbolsOf(surfaces)
	compare := judge.Compare
	if options.Traces || options.UsedBy != nil {
		compare = judge.Trace
	}
	changes := compare(surfaces[0], surfaces[1])
	if old.OpenTypes != nil && !surfaces[0].IsDeclared() && surfaces[1].IsDeclared() {
		if changes, err = withMovedTypes(ctx, r, extraction.sides, options.Fetch, compare, changes); err != nil {
			return err
		}
	}
	r.Findings = slices.Grow(r.Findings, len(changes))
	for _, change := range changes {
		r.Findings = append(r.Findings, change.Finding)
	}
	if options.UsedBy != nil {
		markUsed(ctx, r, extraction, options.UsedBy)
	}
	return nil
}
