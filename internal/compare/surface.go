package compare

import (
	"context"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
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
	tracing := options.Traces || options.UsedBy != nil
	compare := compareWhole
	extraction.outlines = options.Shortcuts.outlines(old, current)
	if options.Shortcuts.splits(old, current) {
		compare = compareInPieces
	}
	changes, err := compare(ctx, r, extraction, options.Fetch, tracing)
	if err != nil {
		return err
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

func compareWhole(ctx context.Context, r *report.Report, e *extraction, fetch Fetch, tracing bool) ([]*judge.Change, error) {
	surfaces, err := e.surfaces(ctx)
	if err != nil {
		return nil, err
	}
	r.Symbols = symbolsOf(surfaces)
	compare := func(old, current *surface.Surface) []*judge.Change { return judge.Compare(old, current, tracing) }
	changes := compare(surfaces[0], surfaces[1])
	if e.sides[0].OpenTypes != nil && !surfaces[0].IsDeclared() && surfaces[1].IsDeclared() {
		return withMovedTypes(ctx, r, e.sides, fetch, compare, changes)
	}
	return changes, nil
}
