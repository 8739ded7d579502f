package upgrade

import (
	"context"
	"slices"

	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

// typesOpener gives nil unless the old lockfile has another package for the declarations of one that moves.
func (v *Reviewer) typesOpener(ctx context.Context, move Move) func() (*source.Artifact, error) {
	if move.Ecosystem.TypesFor == nil {
		return nil
	}
	name, pins := move.Ecosystem.TypesFor(move.Old.Name), move.Locks[0].Pins
	// A copy that only some dependency uses says nothing of the project's own.
	at := slices.IndexFunc(pins, func(pin lockfile.Pin) bool {
		return pin.Name == name && pin.Foreign == "" && pin.Direct == move.Old.Direct
	})
	if at < 0 {
		return nil
	}
	return func() (*source.Artifact, error) {
		ref := source.PinnedRef(move.Ecosystem, &pins[at], move.lockfile())
		artifacts, err := v.Loader.Open(ctx, ref)
		if err != nil {
			return nil, err
		}
		artifacts[0].Pins = pins
		return artifacts[0], nil
	}
}

// excuseMovedTypes drops what a package of declarations lost by handing them over, since the package that took them reports that.
func excuseMovedTypes(batch *report.Batch, moves []Move) {
	takenBy := map[string]string{}
	for _, r := range batch.Packages {
		if r.TypesFrom != "" {
			takenBy[r.TypesFrom] = r.Subject().Name
		}
	}
	for i, r := range batch.Packages {
		if taker := takenBy[r.Subject().Name]; taker != "" && moves[i].Old != nil && moves[i].New != nil {
			r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool { return f.Kind == report.KindAPI || f.Rule == rule.TypesRemoved.ID })
			r.Notes = append(r.Notes, taker+" now has its own declarations, and its findings say what changed in them")
		}
	}
}
