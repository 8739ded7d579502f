package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/judge"
)

// dependencyFolder starts the path that a finding shows for another package's file.
const dependencyFolder = "node_modules/"

// withMovedTypes compares a package's first declarations with those that another package held for it.
// That takes the place of the comparison of bare names, of which only the findings about whole modules are kept.
func withMovedTypes(
	ctx context.Context, r *report.Report, sides [2]*source.Artifact, fetch Fetch,
	compare func(old, current *surface.Surface) []*judge.Change, ofCode []*judge.Change,
) ([]*judge.Change, error) {
	types, err := sides[0].OpenTypes()
	if err != nil {
		return nil, fmt.Errorf("cannot read its old declarations: %w", err)
	}
	defer types.Close()
	e := newExtraction(types, sides[1], fetch)
	defer e.Close()
	surfaces, err := e.surfaces(ctx)
	if err != nil || !surfaces[0].IsDeclared() {
		return ofCode, err
	}
	r.TypesFrom = types.Side.Name
	r.Notes = append(r.Notes, fmt.Sprintf("its declarations were in %s %s, and are compared with those", types.Side.Name, types.Side.Version))
	changes := slices.DeleteFunc(ofCode, func(c *judge.Change) bool {
		return c.Kind == report.KindAPI && c.Rule != rule.EntryPointRemoved.ID && !rule.Blinds(c.Rule)
	})
	said := map[[2]string]bool{}
	for _, change := range changes {
		said[[2]string{change.Rule, change.Symbol}] = true
	}
	for _, change := range compare(surfaces[0], surfaces[1]) {
		if !said[[2]string{change.Rule, change.Symbol}] {
			placeOldIn(&change.Finding, types.Side.Name)
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// placeOldIn makes the paths of a finding's old side those of another package's files.
func placeOldIn(f *report.Finding, name string) {
	move := func(file *string) {
		if *file != "" && !strings.HasPrefix(*file, dependencyFolder) {
			*file = dependencyFolder + name + "/" + *file
		}
	}
	if f.InOld {
		move(&f.File)
	}
	if f.Trace == nil {
		return
	}
	for _, spots := range [][]report.Spot{f.Trace.Declarations[0], f.Trace.Owners} {
		for i := range spots {
			move(&spots[i].File)
		}
	}
}
