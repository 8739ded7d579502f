package upgrade

import (
	"cmp"
	"slices"
)

// pairBy pairs the items that have the same key, unless it is empty, and takes them out of their lists.
func pairBy[T any](olds, news *[]T, key func(T) string) (pairs [][2]T) {
	places, taken := map[string][]int{}, map[int]bool{}
	for i, old := range *olds {
		places[key(old)] = append(places[key(old)], i)
	}
	*news = slices.DeleteFunc(*news, func(current T) bool {
		k := key(current)
		if k == "" || len(places[k]) == 0 {
			return false
		}
		at := places[k][0]
		pairs, taken[at], places[k] = append(pairs, [2]T{(*olds)[at], current}), true, places[k][1:]
		return true
	})
	var left []T
	for i, old := range *olds {
		if !taken[i] {
			left = append(left, old)
		}
	}
	*olds = left
	return pairs
}

// pairAlike pairs sets by index, the most alike first, where they share at least half of the smaller one.
// A set with no partner is paired with absent.
func pairAlike(olds, news []map[string]bool, steps *int) (pairs [][2]int) {
	type candidate struct {
		pair     [2]int
		likeness float64
	}
	const candidateCost = 20
	var candidates []candidate
	for i, old := range olds {
		for j := 0; j < len(news) && *steps < maxSteps; j++ {
			*steps += candidateCost + len(old)
			shared := 0
			for name := range old {
				if news[j][name] {
					shared++
				}
			}
			if shared > 0 && 2*shared >= min(len(old), len(news[j])) {
				candidates = append(candidates, candidate{[2]int{i, j}, float64(shared) / float64(len(old)+len(news[j])-shared)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	taken := [2][]bool{make([]bool, len(olds)), make([]bool, len(news))}
	for _, c := range candidates {
		if !taken[0][c.pair[0]] && !taken[1][c.pair[1]] {
			pairs, taken[0][c.pair[0]], taken[1][c.pair[1]] = append(pairs, c.pair), true, true
		}
	}
	for side := range taken {
		for i, isTaken := range taken[side] {
			if alone := [2]int{absent, absent}; !isTaken {
				alone[side] = i
				pairs = append(pairs, alone)
			}
		}
	}
	return pairs
}
