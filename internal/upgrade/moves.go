// Package upgrade reviews every package that a change of lockfiles moves.
package upgrade

import (
	"fmt"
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
	// Locks are the old and the new lockfile, which pin the package's own dependencies too.
	Locks [2]*lockfile.Lock
	// Warning says what is suspicious in the lockfile's own entry.
	Warning string
}

// maxCopies bounds the versions of one name, since each is tried against all the others.
const maxCopies = 200

// Moves lists what differs between two versions of a lockfile, by name.
func Moves(e *ecosystem.Ecosystem, before, after *lockfile.Lock) (moves []Move, err error) {
	sides := map[string]*[2][]*lockfile.Pin{}
	for side, lock := range []*lockfile.Lock{before, after} {
		for _, pin := range lock.Pins {
			if sides[pin.Name] == nil {
				sides[pin.Name] = &[2][]*lockfile.Pin{}
			}
			sides[pin.Name][side] = addPin(sides[pin.Name][side], pin)
			if len(sides[pin.Name][side]) > maxCopies {
				return nil, fmt.Errorf("%s pins %s in more ways than the limit of %d", pin.File, pin.Name, maxCopies)
			}
		}
	}
	knownHosts := map[string]bool{}
	for i := range before.Pins {
		knownHosts[host(&before.Pins[i])] = true
	}
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		for _, move := range pairPins(e.Scheme, sides[name][0], sides[name][1]) {
			move.Ecosystem, move.Locks = e, [2]*lockfile.Lock{before, after}
			move.Warning = warning(move, knownHosts)
			if move.changesSomething() {
				moves = append(moves, move)
			}
		}
	}
	return moves, nil
}

func (m Move) changesSomething() bool {
	if m.Old == nil || m.New == nil || m.Warning != "" {
		return true
	}
	newForeignSource := m.New.Foreign != "" && m.Old.Source != m.New.Source
	return newForeignSource || !sameVersion(m.Ecosystem.Scheme, m.Old, m.New)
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

// pairPins decides which old copy of a package became which new one. It pairs, in turn: the project's
// own dependency, unchanged copies, equal versions, upgrades that announce no break, and the rest.
func pairPins(scheme version.Scheme, olds, news []*lockfile.Pin) (moves []Move) {
	byVersion := func(a, b *lockfile.Pin) int { return version.Compare(scheme, b.Version, a.Version) }
	slices.SortStableFunc(olds, byVersion)
	slices.SortStableFunc(news, byVersion)
	allOld := slices.Clone(olds)
	stays := map[*lockfile.Pin]bool{}
	for _, pin := range slices.Concat(olds, news) {
		stays[pin] = hasVersion(scheme, olds, pin) && hasVersion(scheme, news, pin)
	}
	oldDirect, newDirect := onlyDirect(olds), onlyDirect(news)
	for _, belong := range []func(old, current *lockfile.Pin) bool{
		func(a, b *lockfile.Pin) bool { return a == oldDirect && b == newDirect },
		func(a, b *lockfile.Pin) bool { return a.Version == b.Version && sameOrigin(a, b) },
		func(a, b *lockfile.Pin) bool { return sameVersion(scheme, a, b) },
		func(a, b *lockfile.Pin) bool {
			step := version.Step(scheme, a.Version, b.Version)
			return !step.Announced && byVersion(a, b) > 0
		},
		func(a, b *lockfile.Pin) bool { return !stays[a] && !stays[b] },
	} {
		news = slices.DeleteFunc(news, func(current *lockfile.Pin) bool {
			at := slices.IndexFunc(olds, func(old *lockfile.Pin) bool { return belong(old, current) })
			if at >= 0 {
				moves = append(moves, Move{Old: olds[at], New: current})
				olds = slices.Delete(olds, at, at+1)
			}
			return at >= 0
		})
	}
	for _, current := range news {
		move := Move{New: current}
		// A new copy of a version that was already locked is checked against that one's source and hash.
		if at := slices.IndexFunc(allOld, func(old *lockfile.Pin) bool { return sameVersion(scheme, old, current) }); at >= 0 {
			move.Old = allOld[at]
		}
		moves = append(moves, move)
	}
	for _, old := range olds {
		if !stays[old] {
			moves = append(moves, Move{Old: old})
		}
	}
	return moves
}

// onlyDirect is the project's own dependency, if exactly one pin is.
func onlyDirect(pins []*lockfile.Pin) *lockfile.Pin {
	if direct := slices.DeleteFunc(slices.Clone(pins), func(pin *lockfile.Pin) bool { return !pin.Direct }); len(direct) == 1 {
		return direct[0]
	}
	return nil
}

func hasVersion(scheme version.Scheme, pins []*lockfile.Pin, pin *lockfile.Pin) bool {
	return slices.ContainsFunc(pins, func(other *lockfile.Pin) bool { return sameVersion(scheme, other, pin) })
}
