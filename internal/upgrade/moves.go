// Package upgrade reviews every package that a change of lockfiles moves.
package upgrade

import (
	"cmp"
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
	// Workspaces are the folders of those that get the package, directly or through others. A review of one plain project has none.
	Workspaces []string
	// root is the folder of the lockfile's project.
	root string
}

// lockfile is the file whose project's settings say where both sides come from. The old one's folder may be gone.
func (m Move) lockfile() string {
	if m.New == nil && len(m.Locks[1].Pins) > 0 {
		return m.Locks[1].Pins[0].File
	}
	return cmp.Or(m.New, m.Old).File
}

// pinPair is an old pin and a new one. Either may be nil.
type pinPair [2]*lockfile.Pin

// Moves lists what differs between two versions of a lockfile, by name.
func Moves(e *ecosystem.Ecosystem, before, after *lockfile.Lock) (moves []Move, err error) {
	// Two empty files have no ecosystem.
	if len(before.Pins)+len(after.Pins) == 0 {
		return nil, nil
	}
	locks := [2]*lockfile.Lock{before, after}
	sides, joined, err := joinCopies(locks)
	if err != nil {
		return nil, err
	}
	w, err := follow(e.Scheme, locks)
	if err != nil {
		return nil, err
	}
	// What importers get decides first. Pins that no importer exchanges are paired by their versions.
	exchanged, reachers := map[string][]Move{}, map[pinPair][][]int{}
	for i, c := range w.changes {
		var pair pinPair
		for side, node := range c {
			if node != absent {
				pair[side] = joined[side][locks[side].Nodes[node].Pin]
			}
		}
		if reachers[pair] == nil && pair[0] != nil && pair[1] != nil {
			exchanged[pair[1].Name] = append(exchanged[pair[1].Name], Move{Old: pair[0], New: pair[1]})
		}
		reachers[pair] = append(reachers[pair], w.reachers[i])
	}
	for _, pair := range groupPairs(locks, joined) {
		if reachers[pair] == nil {
			exchanged[pair[1].Name], reachers[pair] = append(exchanged[pair[1].Name], Move{Old: pair[0], New: pair[1]}), [][]int{}
		}
	}
	knownHosts := hostsOf(before, after)
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		for _, move := range pairPins(e.Scheme, sides[name][0], sides[name][1], exchanged[name], after.IsFlat()) {
			move.Ecosystem, move.Locks = e, locks
			if move.Warning = warning(move, knownHosts); !move.changesSomething() {
				continue
			}
			lists := reachers[pinPair{move.Old, move.New}]
			if len(lists) == 0 {
				lists = slices.Concat(reachers[pinPair{move.Old, nil}], reachers[pinPair{nil, move.New}])
			}
			for _, workspace := range sortedSet(slices.Concat(lists...)) {
				move.Workspaces = append(move.Workspaces, w.folders[workspace])
			}
			move.Workspaces = sortedSet(move.Workspaces)
			moves = append(moves, move)
		}
	}
	return moves, nil
}

// groupPairs gives what each group exchanges, since it can move to a version that another group already had.
func groupPairs(locks [2]*lockfile.Lock, joined [2][]*lockfile.Pin) (pairs []pinPair) {
	key := func(pin lockfile.Pin) [2]string { return [2]string{pin.Group, pin.Name} }
	olds := map[[2]string]*lockfile.Pin{}
	for i, pin := range locks[0].Pins {
		if pin.Group != "" {
			olds[key(pin)] = joined[0][i]
		}
	}
	for i, pin := range locks[1].Pins {
		if old := olds[key(pin)]; old != nil {
			pairs = append(pairs, pinPair{old, joined[1][i]})
		}
	}
	return pairs
}

func sortedSet[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// joinCopies gives each name's distinct pins on both sides, and for every pin of a lock the one that stands for it.
func joinCopies(locks [2]*lockfile.Lock) (sides map[string]*[2][]*lockfile.Pin, joined [2][]*lockfile.Pin, err error) {
	sides = map[string]*[2][]*lockfile.Pin{}
	for side, lock := range locks {
		for _, pin := range lock.Pins {
			if sides[pin.Name] == nil {
				sides[pin.Name] = &[2][]*lockfile.Pin{}
			}
			pins := &sides[pin.Name][side]
			joined[side] = append(joined[side], addPin(pins, pin))
			if len(*pins) > lockfile.MaxCopies {
				return nil, joined, fmt.Errorf("%s pins %s in more ways than the limit of %d", pin.File, pin.Name, lockfile.MaxCopies)
			}
		}
	}
	return sides, joined, nil
}

func (m Move) changesSomething() bool {
	// Each installer has its own way to list the project's own packages, or lists none.
	isOwn := func(pin *lockfile.Pin) bool { return pin == nil || pin.Foreign == lockfile.Local }
	switch {
	case isOwn(m.Old) && isOwn(m.New) && installerChanged(m.Locks[0], m.Locks[1]):
		return false
	case m.Old == nil || m.New == nil || m.Warning != "":
		return true
	case sameCommit(m.Old, m.New):
		return false
	}
	newForeignSource := m.New.Foreign != "" && m.Old.Source != m.New.Source
	return newForeignSource || !sameVersion(m.Ecosystem.Scheme, m.Old, m.New)
}

// addPin joins the copies of one package that a lockfile installs in several places.
func addPin(pins *[]*lockfile.Pin, pin lockfile.Pin) *lockfile.Pin {
	for _, other := range *pins {
		if other.Version == pin.Version && sameOrigin(other, &pin) {
			if pin.Direct && !other.Direct {
				other.Direct, other.Line = true, pin.Line
			}
			other.Aliases = append(slices.Clip(other.Aliases), pin.Aliases...)
			return other
		}
	}
	*pins = append(*pins, &pin)
	return &pin
}

func sameOrigin(a, b *lockfile.Pin) bool {
	return a.Source == b.Source && a.Checksum == b.Checksum && a.Patch == b.Patch && slices.Equal(a.Digests, b.Digests)
}

func sameVersion(scheme version.Scheme, a, b *lockfile.Pin) bool {
	return a.Version == b.Version || version.Compare(scheme, a.Version, b.Version) == 0
}

// pairPins decides which old copy of a package became which new one. After those that importers exchange,
// it pairs in turn: the project's own dependency, unchanged copies, equal versions, upgrades that announce no break, and the rest.
func pairPins(scheme version.Scheme, olds, news []*lockfile.Pin, moves []Move, isFlat bool) []Move {
	byVersion := func(a, b *lockfile.Pin) int { return version.Compare(scheme, b.Version, a.Version) }
	slices.SortStableFunc(olds, byVersion)
	slices.SortStableFunc(news, byVersion)
	allOld := slices.Clone(olds)
	stays := map[*lockfile.Pin]bool{}
	for _, pin := range slices.Concat(olds, news) {
		stays[pin] = hasVersion(scheme, olds, pin) && hasVersion(scheme, news, pin)
	}
	oldDirect, newDirect := onlyDirect(olds), onlyDirect(news)
	paired := map[*lockfile.Pin]bool{}
	for _, move := range moves {
		paired[move.Old], paired[move.New] = true, true
	}
	isPaired := func(pin *lockfile.Pin) bool { return paired[pin] }
	olds, news = slices.DeleteFunc(olds, isPaired), slices.DeleteFunc(news, isPaired)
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
		} else if isFlat {
			move.Old = nearestBelow(scheme, allOld, current)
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

// nearestBelow picks, from pins that start with the highest, the first that is no higher than a given one, or else the lowest.
func nearestBelow(scheme version.Scheme, pins []*lockfile.Pin, pin *lockfile.Pin) (nearest *lockfile.Pin) {
	for _, other := range pins {
		if other.Foreign != "" {
			continue
		}
		if nearest = other; version.Compare(scheme, other.Version, pin.Version) <= 0 {
			break
		}
	}
	return nearest
}
