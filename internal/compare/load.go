package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
)

// addLoad says what no longer loads. A package that is new to its user has all its faults listed, with a caveat.
func addLoad(ctx context.Context, r *report.Report, old, current *source.Artifact, opened *extraction) error {
	if current.Ecosystem.Load == nil || old.Manifest.Problem != "" || current.Manifest.Problem != "" {
		return nil
	}
	release := func(side *source.Artifact) *load.Release {
		release := &load.Release{Tree: side.Tree, Manifest: side.Manifest}
		release.Surface = func() (*surface.Surface, error) { return opened.surfaceOf(side) }
		if opened.fetches && r.Old != nil {
			release.Resolver = opened.Of(ctx, side)
		}
		return release
	}
	inspector := opened.inspector
	if inspector == nil {
		inspector = current.Ecosystem.Load()
	}
	var outcome load.Outcome
	var err error
	if r.Old == nil {
		outcome, err = load.All(inspector, release(current), rule.NewPackage)
	} else {
		outcome, err = load.Compare(inspector, release(old), release(current))
	}
	if err != nil {
		return fmt.Errorf("cannot tell whether %s loads: %w", current.Side.Artifact, err)
	}
	r.Findings = withoutEchoes(r.Findings, outcome.Findings, current.Manifest.Path)
	r.Findings, r.Notes = append(r.Findings, outcome.Findings...), append(r.Notes, outcome.Notes...)
	return nil
}

// withoutEchoes drops the finding that an entry point was removed, where the manifest still offers it and its file is missing.
// That is one change, and it is a defect.
func withoutEchoes(findings, faults []report.Finding, manifestPath string) []report.Finding {
	broken := map[string]bool{}
	for _, fault := range faults {
		if fault.File == manifestPath && (fault.Rule == rule.MissingFile.ID || fault.Rule == rule.WrongCase.ID) {
			entry, _, _ := strings.Cut(fault.Symbol, " ")
			broken[entry] = broken[entry] || fault.Level == report.Breaking
		}
	}
	return slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Rule == rule.EntryPointRemoved.ID && broken[f.Symbol] })
}
