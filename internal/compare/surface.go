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
	changes := judge.Compare(surfaces[0], surfaces[1])
	if usedBy := options.UsedBy; usedBy != nil && current.Ecosystem.Program != nil {
		program := current.Ecosystem.Program(usedBy)
		if program.Files == 0 {
			r.Notes = append(r.Notes, "no code in "+usedBy.Folder+" could import this package, so every finding counts")
		} else {
			r.UsedBy = usedBy.Folder
			judge.MarkUsed(changes, surfaces[0], program.Importing(old.ImportedAs, old.Side.Name))
		}
	} else if usedBy != nil {
		r.Notes = append(r.Notes, "--used-by cannot follow code to this kind of package, so every finding counts")
	}
	r.Findings = slices.Grow(r.Findings, len(changes))
	for _, change := range changes {
		r.Findings = append(r.Findings, change.Finding)
	}
	return nil
}
