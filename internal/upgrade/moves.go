// Package upgrade reviews every package that a change of lockfiles moves.
package upgrade

import (
	"maps"
	"slices"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/version"
)

// Move is one package's change. Old or New is nil for one that is added or removed.
type Move struct {
	Ecosystem *ecosystem.Ecosystem
	Old, New  *lockfile.Pin
	// Warning says what is suspicious in the lockfile's own entry.
	Warning string
}

// Moves lists what differs between two versions of a lockfile, by name.
func Moves(e *ecosystem.Ecosystem, before, after *lockfile.Lock) (moves []Move) {
	sides := map[string]*[2][]*lockfile.Pin{}
	for side, lock := range []*lockfile.Lock{before, after} {
		for _, pin := range lock.Pins {
			if sides[pin.Name] == nil {
				sides[pin.Name] = &[2][]*lockfile.Pin{}
			}
			sides[pin.Name][side] = addPin(sides[pin.Name][side], pin)
		}
	}
	knownHosts := map[string]bool{}
	for i := range before.Pins {
		knownHosts[host(&before.Pins[i])] = true
	}
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		for _, move := range pairPins(e.Scheme, sides[name][0], sides[name][1]) {
			move.Ecosystem = e
			move.Warning = warning(move, knownHosts)
			if move.Old == nil || move.New == nil || move.Warning != "" || !sameVersion(e.Scheme, move.Old, move.New) || move.New.Foreign != "" && move.Old.Source != move.New.Source {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

// addPin joins the copies of one package that a lockfile installs in several places.
func addPin(pins []*lockfile.Pin, pin lockfile.Pin) []*lockfile.Pin {
	for _, other := range pins {
		if other.Version == pin.Version && sameOrigin(other, &pin) {
			if pin.Direct && !other.Direct {
				other.Direct, other.Line = true, pin.Line
			}
			other.Aliases = append(slices.Clip(other.Aliases), pin.Aliases...)
			return pins
		}
	}
	return append(pins, &pin)
}

func sameOrigin(a, b *lockfile.Pin) bool {
	return a.Source == b.Source && a.Checksum == b.Checksum && slices.Equal(a.Digests, b.Digests)
}

func sameVersion(scheme version.Scheme, a, b *lockfile.Pin) bool {
	return a.Version == b.Version || version.Compare(scheme, a.Version, b.Version) == 0
}

// pairPins pairs, in turn: the project's own dependency, what is unchanged, equal versions, one line of versions, and the rest.
func pairPins(scheme version.Scheme, olds, news []*lockfile.Pin) (moves []Move) {
	byVersion := func(a, b *lockfile.Pin) int { return version.Compare(scheme, b.Version, a.Version) }
	slices.SortStableFunc(olds, byVersion)
	slices.SortStableFunc(news, byVersion)
	allOld, allNew := slices.Clone(olds), slices.Clone(news)
	onlyDirect := func(pins []*lockfile.Pin, pin *lockfile.Pin) bool {
		return pin.Direct && !slices.ContainsFunc(pins, func(other *lockfile.Pin) bool { return other.Direct && other != pin })
	}
	for _, belong := range []func(old, current *lockfile.Pin) bool{
		func(a, b *lockfile.Pin) bool { return onlyDirect(allOld, a) && onlyDirect(allNew, b) },
		func(a, b *lockfile.Pin) bool { return a.Version == b.Version && sameOrigin(a, b) },
		func(a, b *lockfile.Pin) bool { return sameVersion(scheme, a, b) },
		func(a, b *lockfile.Pin) bool {
			step := version.Step(scheme, a.Version, b.Version)
			return !step.Announced && byVersion(a, b) > 0
		},
		func(a, b *lockfile.Pin) bool { return !hasVersion(scheme, allNew, a) && !hasVersion(scheme, allOld, b) },
	} {
		news = slices.DeleteFunc(news, func(current *lockfile.Pin) bool {
			at := slices.IndexFunc(olds, func(old *lockfile.Pin) bool { return belong(old, current) })
			if at >= 0 {
				moves, olds = append(moves, Move{Old: olds[at], New: current}), slices.Delete(olds, at, at+1)
			}
			return at >= 0
		})
	}
	for _, current := range news {
		move := Move{New: current}
		// Another copy of a version that was there must still agree with it.
		if at := slices.IndexFunc(allOld, func(old *lockfile.Pin) bool { return sameVersion(scheme, old, current) }); at >= 0 {
			move.Old = allOld[at]
		}
		moves = append(moves, move)
	}
	for _, old := range olds {
		if !hasVersion(scheme, allNew, old) {
			moves = append(moves, Move{Old: old})
		}
	}
	return moves
}

func hasVersion(scheme version.Scheme, pins []*lockfile.Pin, pin *lockfile.Pin) bool {
	return slices.ContainsFunc(pins, func(other *lockfile.Pin) bool { return sameVersion(scheme, other, pin) })
}
