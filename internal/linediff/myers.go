package linediff

import "slices"

const (
	// exactCost is how far from each end the search for a shortest script goes before it tries anchors.
	exactCost = 1024
	// greedyCost is the look-ahead in a region that has no anchors, which keeps such a region linear.
	greedyCost = 256
	// unreached stays below zero however many steps are added to it.
	unreached = -1 << 20
	// anchorRounds caps how often the parts of a region are split at anchors again.
	anchorRounds = 4
)

// region is a[aFrom:aTo] against b[bFrom:bTo].
type region struct{ aFrom, aTo, bFrom, bTo int }

// search is Myers' bidirectional search, in linear space.
type search struct {
	a, b []int32
	// reversedA and reversedB let the backward search be a forward one. They are made on first use.
	reversedA, reversedB []int32
	deleted, inserted    []bool
	// forward and backward hold, for each diagonal, how many items of a the best path has passed.
	forward, backward []int32
	distinct          int
	tallies           []tally
}

// reset starts a new search in the memory of the last.
func (s *search) reset(a, b []int32, distinct int) {
	s.a, s.b, s.distinct = a, b, distinct
	s.deleted, s.inserted = zeroed(s.deleted, len(a)), zeroed(s.inserted, len(b))
	s.reversedA, s.tallies = s.reversedA[:0], s.tallies[:0]
}

func (s *search) compare(r region, rounds int) {
	limit := exactCost
	for {
		r = s.trim(r)
		if r.aFrom == r.aTo || r.bFrom == r.bTo {
			mark(s.deleted[r.aFrom:r.aTo])
			mark(s.inserted[r.bFrom:r.bTo])
			return
		}
		x, y, exact := s.midpoint(r, limit)
		if !exact {
			if rounds > 0 && s.splitAtAnchors(r, rounds-1) {
				return
			}
			rounds, limit = 0, greedyCost
		}
		left, right := region{r.aFrom, x, r.bFrom, y}, region{x, r.aTo, y, r.bTo}
		// Recursing into the smaller part keeps the stack shallow.
		if x-r.aFrom+y-r.bFrom > r.aTo-x+r.bTo-y {
			left, right = right, left
		}
		s.compare(left, rounds)
		r = right
	}
}

func (s *search) trim(r region) region {
	for r.aFrom < r.aTo && r.bFrom < r.bTo && s.a[r.aFrom] == s.b[r.bFrom] {
		r.aFrom++
		r.bFrom++
	}
	for r.aFrom < r.aTo && r.bFrom < r.bTo && s.a[r.aTo-1] == s.b[r.bTo-1] {
		r.aTo--
		r.bTo--
	}
	return r
}

func mark(changed []bool) {
	for i := range changed {
		changed[i] = true
	}
}

// frontier is the search from one end of a region.
type frontier struct {
	a, b []int32
	// furthest is indexed by a diagonal, counted from zero.
	furthest []int32
	zero     int
}

func (f *frontier) at(diagonal int) int { return int(f.furthest[f.zero+diagonal]) }

// fence marks the diagonals on either side of the last round's as unreached, so that advance needs no test for the edges.
func (f *frontier) fence(low, high int) {
	f.furthest[f.zero+low-2], f.furthest[f.zero+high+2] = unreached, unreached
}

// advance is one round of the search, over every second diagonal from low to high.
// Each continues the better path beside it by one edit, and then by all the items that match.
func (f *frontier) advance(low, high int) {
	a, b, furthest := f.a, f.b, f.furthest[f.zero+low-1:f.zero+high+2]
	for i, k := 2, low; i < len(furthest); i, k = i+2, k+2 {
		left, above := int(furthest[i-2]), int(furthest[i])
		if left >= len(a) {
			left = unreached
		}
		if above-k > len(b) {
			above = unreached
		}
		x := max(left+1, above)
		for uint(x) < uint(len(a)) && uint(x-k) < uint(len(b)) && a[x] == b[x-k] {
			x++
		}
		furthest[i-1] = int32(x)
	}
}

// meets finds the lowest diagonal, of every second one from low to high, on which two frontiers overlap.
func (f *frontier) meets(other *frontier, low, high int) (diagonal int, met bool) {
	delta := len(f.a) - len(f.b)
	for k := low; k <= high; k += 2 {
		if own, theirs := f.at(k), other.at(delta-k); own+theirs >= len(f.a) && own >= 0 && theirs >= 0 {
			return k, true
		}
	}
	return 0, false
}

func (s *search) frontiers(r region) (forward, backward frontier) {
	if len(s.reversedA) == 0 {
		s.reversedA, s.reversedB = append(s.reversedA, s.a...), append(s.reversedB[:0], s.b...)
		slices.Reverse(s.reversedA)
		slices.Reverse(s.reversedB)
		diagonals := 2*min(exactCost, len(s.a)+len(s.b)) + 5
		s.forward, s.backward = zeroed(s.forward, diagonals), zeroed(s.backward, diagonals)
	}
	n, m, zero := len(s.a), len(s.b), len(s.forward)/2
	for _, furthest := range [2][]int32{s.forward, s.backward} {
		furthest[zero-1], furthest[zero+1] = unreached, 0
	}
	return frontier{s.a[r.aFrom:r.aTo], s.b[r.bFrom:r.bTo], s.forward, zero},
		frontier{s.reversedA[n-r.aTo : n-r.aFrom], s.reversedB[m-r.bTo : m-r.bFrom], s.backward, zero}
}

// midpoint finds a point on a shortest path through the region. If that costs more than
// limit from each end, it gives the point that got furthest instead.
func (s *search) midpoint(r region, limit int) (x, y int, exact bool) {
	forward, backward := s.frontiers(r)
	n, m := len(forward.a), len(forward.b)
	delta, low, high := n-m, 0, 0
	for d := 0; d <= limit; d++ {
		lastLow, lastHigh := low, high
		low, high = max(-d, d-2*m), min(d, 2*n-d)
		forward.fence(lastLow, lastHigh)
		backward.fence(lastLow, lastHigh)
		forward.advance(low, high)
		if delta&1 == 1 && d > 0 {
			if k, met := forward.meets(&backward, max(low, delta-lastHigh), min(high, delta-lastLow)); met {
				return r.aFrom + forward.at(k), r.bFrom + forward.at(k) - k, true
			}
		}
		backward.advance(low, high)
		if delta&1 == 0 {
			if k, met := backward.meets(&forward, max(low, delta-high), min(high, delta-low)); met {
				return r.aTo - backward.at(k), r.bTo - backward.at(k) + k, true
			}
		}
	}
	// A point far from the straight line between the region's corners needs more edits later, so it counts for less.
	merit := func(passed, k int) int {
		progress := 2*passed - k
		drift := k - progress*delta/(n+m)
		return progress - max(drift, -drift)/2
	}
	best := -1
	for k := low; k <= high; k += 2 {
		if ahead := forward.at(k); ahead >= 0 && merit(ahead, k) > best {
			best, x, y = merit(ahead, k), r.aFrom+ahead, r.bFrom+ahead-k
		}
		if back := backward.at(k); back >= 0 && merit(back, k) > best {
			best, x, y = merit(back, k), r.aTo-back, r.bTo-back+k
		}
	}
	return x, y, false
}
