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

// checkLoad says what no longer loads. A package that is new to its user has all its faults listed, with a caveat.
// It touches the surfaces and the dependencies only once the surfaces are judged.
func checkLoad(ctx context.Context, opened *extraction, isNew bool, judged <-chan struct{}) (outcome load.Outcome, err error) {
	old, current := opened.sides[0], opened.sides[1]
	if current.Ecosystem.Load == nil || old.Manifest.Problem != "" || current.Manifest.Problem != "" {
		return outcome, nil
	}
	release := func(side *source.Artifact) *load.Release {
		release := &load.Release{Tree: side.Tree, Manifest: side.Manifest}
		release.Surface = func() (*surface.Surface, error) {
			<-judged
			return opened.surfaceOf(side)
		}
		if opened.fetches && !isNew {
			release.Resolver = surface.ResolverFunc(func(name, wanted string) (*surface.Package, error) {
				<-judged
				return opened.Of(ctx, side).Open(name, wanted)
			})
		}
		return release
	}
	inspector := opened.inspector
	if inspector == nil {
		inspector = current.Ecosystem.Load()
	}
	if isNew {
		outcome, err = load.All(inspector, release(current), rule.NewPackage)
	} else {
		outcome, err = load.Compare(inspector, release(old), release(current))
	}
	if err != nil {
		err = fmt.Errorf("cannot tell whether %s loads: %w", current.Side.Artifact, err)
	}
	return outcome, err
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
