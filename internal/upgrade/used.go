package upgrade

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/usage"
)

// markUsed follows the project's code through the packages of each pair of lockfiles. The batch is in the order of the moves.
func (v *Reviewer) markUsed(ctx context.Context, batch *report.Batch, moves []Move) {
	var pairs [][2]*lockfile.Lock
	byPair := map[[2]*lockfile.Lock][]int{}
	for i, move := range moves {
		if byPair[move.Locks] == nil {
			pairs = append(pairs, move.Locks)
		}
		byPair[move.Locks] = append(byPair[move.Locks], i)
	}
	for _, pair := range pairs {
		var own []Move
		var moved []*usage.Moved
		for _, i := range byPair[pair] {
			move, r := moves[i], batch.Packages[i]
			if own = append(own, move); move.Old != nil && r.Locked.Error == "" {
				moved = append(moved, &usage.Moved{Report: r, Aliases: move.Old.Aliases, Direct: move.Old.Direct || r.Locked.Direct})
			} else if r.Locked.Error == "" {
				moved = append(moved, &usage.Moved{Report: r, Direct: r.Locked.Direct})
			}
		}
		if slices.ContainsFunc(own, func(move Move) bool { return move.Old != nil }) {
			batch.Notes = append(batch.Notes, v.markPair(ctx, own, moved)...)
		}
	}
}

func (v *Reviewer) markPair(ctx context.Context, moves []Move, moved []*usage.Moved) (notes []string) {
	e, project := moves[0].Ecosystem, v.UsedBy
	installation := &source.Installation{Loader: v.Loader, Ecosystem: e, Lockfile: moves[0].lockfile()}
	defer installation.Close()
	if pins := moves[0].Locks[1].Pins; len(pins) > 0 {
		// A lockfile beside a manifest speaks only for the code under it.
		folder := filepath.Dir(pins[0].File)
		if slices.ContainsFunc(e.RootMarkers, func(name string) bool { _, err := os.Stat(filepath.Join(folder, name)); return err == nil }) {
			project = project.Within(folder, e.Program)
		}
	}
	p := newPinned(moves)
	var sides [2]code.Installed
	for side := range sides {
		resolver := func(direct bool) surface.Resolver {
			return surface.ResolverFunc(func(name, wanted string) (*surface.Package, error) {
				if pin := p.find(side, e.NormalName(name), wanted, direct); pin != nil {
					return installation.Open(ctx, pin)
				}
				return nil, code.ErrNotInstalled
			})
		}
		sides[side] = code.Installed{Resolver: resolver(false), Direct: resolver(true), Names: slices.Sorted(maps.Keys(p.byName[side]))}
		for _, one := range moved {
			if sides[side].Changed = append(sides[side].Changed, one.Subject().Name); one.Direct {
				sides[side].Moved = append(sides[side].Moved, one.Subject().Name)
			}
		}
	}
	return project.Mark(e.Program, sides, moved)
}

// pinned finds the copy of a package that an importer gets, before and after some moves.
type pinned struct {
	moves  []Move
	byName [2]map[string][]*lockfile.Pin
	// aliases gives the package that is installed under another name.
	aliases map[string]string
}

// newPinned gives a package that is not under review its new pins on both sides, so that nothing is blamed on it or for it.
func newPinned(moves []Move) *pinned {
	p := &pinned{moves: moves, byName: [2]map[string][]*lockfile.Pin{{}, {}}, aliases: map[string]string{}}
	reviewed := map[string]bool{}
	for _, move := range moves {
		for _, pin := range []*lockfile.Pin{move.Old, move.New} {
			if pin != nil {
				reviewed[pin.Name] = true
			}
		}
	}
	for side, lock := range moves[0].Locks {
		for i := range lock.Pins {
			pin := &lock.Pins[i]
			for _, alias := range pin.Aliases {
				p.aliases[alias] = pin.Name
			}
			if side == 1 || reviewed[pin.Name] {
				p.byName[side][pin.Name] = append(p.byName[side][pin.Name], pin)
			}
			if side == 1 && !reviewed[pin.Name] {
				p.byName[0][pin.Name] = p.byName[1][pin.Name]
			}
		}
	}
	return p
}

func (p *pinned) find(side int, name, wanted string, direct bool) *lockfile.Pin {
	if p.byName[side][name] == nil && p.aliases[name] != "" {
		name = p.aliases[name]
	}
	copies := p.byName[side][name]
	if own := slices.DeleteFunc(slices.Clone(copies), func(pin *lockfile.Pin) bool { return !pin.Direct }); direct && len(own) > 0 {
		copies = own
	}
	// The project's manifests give the ranges of today, so its old copy is the one that today's moved from.
	if direct && side == 0 && len(copies) > 1 {
		current := p.find(1, name, wanted, true)
		for _, move := range p.moves {
			if current != nil && move.Old != nil && move.New != nil && move.New.Name == name && move.New.Version == current.Version {
				return move.Old
			}
		}
	}
	return source.BestPin(p.moves[0].Ecosystem.Scheme, copies, wanted)
}
