package upgrade

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/version"
)

// absent stands for the side that lacks a copy or a workspace.
const absent = -1

// maxSteps bounds the work of following every workspace through two lockfiles.
const maxSteps = 50_000_000

var errTooEntangled = errors.New("following the lockfiles' dependencies takes more than the limit of 50 million steps; review fewer lockfiles at once")

// change is a node of the old lockfile, and the node of the new one that its importer gets instead.
type change [2]int

// walk follows both lockfiles together, from each workspace down. It thus knows what replaces what, even
// where both versions are installed before and after.
type walk struct {
	scheme version.Scheme
	locks  [2]*lockfile.Lock
	steps  int
	// changes are in the order in which they were found, and below and reachers are parallel to them.
	changes  []change
	index    map[change]int
	below    [][]int
	reachers [][]int
	// folders are those of the workspaces, which reachers points into.
	folders []string
}

func follow(scheme version.Scheme, locks [2]*lockfile.Lock) (*walk, error) {
	w := &walk{scheme: scheme, locks: locks, index: map[change]int{}}
	var starts [][]int
	roots := [2]map[string][]lockfile.Need{rootNeeds(locks[0]), rootNeeds(locks[1])}
	for _, pair := range w.pairWorkspaces() {
		w.folders = append(w.folders, cmp.Or(pair[1].Folder, pair[0].Folder))
		starts = append(starts, w.pairNeeds(withHoisted([2][]lockfile.Need{pair[0].Needs, pair[1].Needs}, roots)))
	}
	for i := 0; i < len(w.changes) && w.steps < maxSteps; i++ {
		var needs [2][]lockfile.Need
		for side, node := range w.changes[i] {
			if node != absent {
				needs[side] = locks[side].Nodes[node].Needs
			}
		}
		w.below = append(w.below, w.pairNeeds(needs))
	}
	w.reachers = make([][]int, len(w.changes))
	for workspace, queue := range starts {
		for ; len(queue) > 0 && w.steps < maxSteps; w.steps++ {
			at := queue[len(queue)-1]
			queue = queue[:len(queue)-1]
			if seen := w.reachers[at]; len(seen) == 0 || seen[len(seen)-1] != workspace {
				w.reachers[at], queue = append(seen, workspace), append(queue, w.below[at]...)
			}
		}
	}
	if w.steps >= maxSteps {
		return nil, errTooEntangled
	}
	return w, nil
}

func rootNeeds(lock *lockfile.Lock) map[string][]lockfile.Need {
	needs := map[string][]lockfile.Need{}
	for _, workspace := range lock.Workspaces {
		for _, need := range workspace.Needs {
			if workspace.Folder == "." && len(needs[need.As]) < lockfile.MaxCopies {
				needs[need.As] = append(needs[need.As], need)
			}
		}
	}
	return needs
}

// withHoisted follows a dependency that moves between a workspace and the root, where the workspace still finds it.
func withHoisted(needs [2][]lockfile.Need, roots [2]map[string][]lockfile.Need) [2][]lockfile.Need {
	names := [2]map[string]bool{namesOf(needs[0]), namesOf(needs[1])}
	for side := range needs {
		for _, name := range slices.Sorted(maps.Keys(names[1-side])) {
			if !names[side][name] && roots[1-side][name] == nil {
				needs[side] = append(slices.Clip(needs[side]), roots[side][name]...)
			}
		}
	}
	return needs
}

func namesOf(needs []lockfile.Need) map[string]bool {
	names := map[string]bool{}
	for _, need := range needs {
		names[need.As] = true
	}
	return names
}

// pairWorkspaces goes by folder, then by name, then by likeness. One that is added or removed has an empty partner.
func (w *walk) pairWorkspaces() (pairs [][2]lockfile.Workspace) {
	olds, news := slices.Clone(w.locks[0].Workspaces), slices.Clone(w.locks[1].Workspaces)
	for _, key := range []func(lockfile.Workspace) string{
		func(w lockfile.Workspace) string { return w.Folder },
		func(w lockfile.Workspace) string { return w.Name },
	} {
		pairs = append(pairs, pairBy(&olds, &news, key)...)
	}
	names := func(workspaces []lockfile.Workspace) (all []map[string]bool) {
		for _, workspace := range workspaces {
			all = append(all, namesOf(workspace.Needs))
		}
		return all
	}
	for _, pair := range pairAlike(names(olds), names(news), &w.steps) {
		var both [2]lockfile.Workspace
		for side, list := range [][]lockfile.Workspace{olds, news} {
			if pair[side] != absent {
				both[side] = list[pair[side]]
			}
		}
		pairs = append(pairs, both)
	}
	return pairs
}

// pairNeeds pairs what one importer got with what it gets, and gives the indexes of those changes.
func (w *walk) pairNeeds(needs [2][]lockfile.Need) (found []int) {
	// A need takes far longer than a step along a known change.
	const needCost = 10
	w.steps += needCost * (len(needs[0]) + len(needs[1]))
	packages := map[string]*[2][]lockfile.Need{}
	for side, list := range needs {
		for _, need := range list {
			pin := w.locks[side].PinOf(need.Node)
			if pin.Foreign == lockfile.Unpinned {
				continue
			}
			if packages[pin.Name] == nil {
				packages[pin.Name] = &[2][]lockfile.Need{}
			}
			packages[pin.Name][side] = append(packages[pin.Name][side], need)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		for _, c := range w.pairCopies(*packages[name]) {
			if _, known := w.index[c]; !known {
				w.index[c], w.changes = len(w.changes), append(w.changes, c)
			}
			found = append(found, w.index[c])
		}
	}
	return found
}

// pairCopies handles an importer that gets one package several times: under aliases, or by platform.
func (w *walk) pairCopies(needs [2][]lockfile.Need) (changes []change) {
	byAlias := map[string]*[2][]int{}
	for side, list := range needs {
		for _, need := range list {
			if byAlias[need.As] == nil {
				byAlias[need.As] = &[2][]int{}
			}
			byAlias[need.As][side] = append(byAlias[need.As][side], need.Node)
		}
	}
	var renamed [2][]int
	for _, alias := range slices.Sorted(maps.Keys(byAlias)) {
		if nodes := *byAlias[alias]; len(nodes[0]) > 0 && len(nodes[1]) > 0 {
			changes = append(changes, w.pairVersions(nodes)...)
		} else {
			renamed = [2][]int{append(renamed[0], nodes[0]...), append(renamed[1], nodes[1]...)}
		}
	}
	return append(changes, w.pairVersions(renamed)...)
}

// pairVersions pairs equal numbers of versions in order. Otherwise each new one replaces the nearest that is no higher.
func (w *walk) pairVersions(nodes [2][]int) (changes []change) {
	compare := func(sideA, a, sideB, b int) int {
		w.steps += 10
		return version.Compare(w.scheme, w.locks[sideA].PinOf(a).Version, w.locks[sideB].PinOf(b).Version)
	}
	for side := range nodes {
		slices.SortStableFunc(nodes[side], func(a, b int) int { return compare(side, a, side, b) })
		nodes[side] = slices.CompactFunc(nodes[side], func(a, b int) bool { return compare(side, a, side, b) == 0 })
	}
	olds, news := nodes[0], nodes[1]
	replaced, at := make([]bool, len(olds)), 0
	for i, current := range news {
		if len(olds) == 0 {
			changes = append(changes, change{absent, current})
			continue
		}
		if len(olds) == len(news) {
			at = i
		}
		for len(olds) != len(news) && at+1 < len(olds) && compare(0, olds[at+1], 1, current) <= 0 {
			at++
		}
		changes, replaced[at] = append(changes, change{olds[at], current}), true
	}
	for i, old := range olds {
		if !replaced[i] {
			changes = append(changes, change{old, absent})
		}
	}
	return changes
}
