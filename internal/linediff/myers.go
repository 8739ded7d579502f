package linediff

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
	a, b              []int32
	deleted, inserted []bool
	// forward and backward hold, for each diagonal, how many items of a the best path has passed.
	forward, backward []int32
	distinct          int
	tallies           []tally
}

func newSearch(a, b []int32, distinct int) *search {
	diagonals := 2*min(exactCost, len(a)+len(b)) + 5
	return &search{
		a: a, b: b, distinct: distinct,
		deleted: make([]bool, len(a)), inserted: make([]bool, len(b)),
		forward: make([]int32, diagonals), backward: make([]int32, diagonals),
	}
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

// midpoint finds a point on a shortest path through the region. If that costs more than
// limit from each end, it gives the point that got furthest instead.
func (s *search) midpoint(r region, limit int) (x, y int, exact bool) {
	a, b := s.a[r.aFrom:r.aTo], s.b[r.bFrom:r.bTo]
	n, m := len(a), len(b)
	zero, delta := len(s.forward)/2, n-m
	low, high := 0, 0
	for d := 0; d <= limit; d++ {
		lastLow, lastHigh := low, high
		low, high = max(-d, d-2*m), min(d, 2*n-d)
		for _, furthest := range [2][]int32{s.forward, s.backward} {
			// Marking the diagonals just outside the last round's spares a test for each one.
			furthest[zero+lastLow-2], furthest[zero+lastHigh+2] = unreached, unreached
			if d == 0 {
				furthest[zero-1], furthest[zero+1] = unreached, 0
			}
		}
		for k := low; k <= high; k += 2 {
			x := step(int(s.forward[zero+k-1]), int(s.forward[zero+k+1]), k, n, m)
			for x >= 0 && x < n && x-k < m && a[x] == b[x-k] {
				x++
			}
			s.forward[zero+k] = int32(x)
			if other := delta - k; delta&1 == 1 && d > 0 && other >= lastLow && other <= lastHigh && x >= 0 {
				if back := int(s.backward[zero+other]); back >= 0 && x+back >= n {
					return r.aFrom + x, r.bFrom + x - k, true
				}
			}
		}
		for k := low; k <= high; k += 2 {
			x := step(int(s.backward[zero+k-1]), int(s.backward[zero+k+1]), k, n, m)
			for x >= 0 && x < n && x-k < m && a[n-1-x] == b[m-1-x+k] {
				x++
			}
			s.backward[zero+k] = int32(x)
			if other := delta - k; delta&1 == 0 && other >= low && other <= high && x >= 0 {
				if ahead := int(s.forward[zero+other]); ahead >= 0 && x+ahead >= n {
					return r.aTo - x, r.bTo - x + k, true
				}
			}
		}
	}
	// Straying from the line between the region's corners must be paid back later.
	merit := func(passed, k int) int {
		progress := 2*passed - k
		drift := k - progress*delta/(n+m)
		return progress - max(drift, -drift)/2
	}
	best := -1
	for k := low; k <= high; k += 2 {
		if ahead := int(s.forward[zero+k]); ahead >= 0 && merit(ahead, k) > best {
			best, x, y = merit(ahead, k), r.aFrom+ahead, r.bFrom+ahead-k
		}
		if back := int(s.backward[zero+k]); back >= 0 && merit(back, k) > best {
			best, x, y = merit(back, k), r.aTo-back, r.bTo-back+k
		}
	}
	return x, y, false
}

// step extends the better neighbour of diagonal k by one edit, unless both leave the grid.
func step(left, above, k, n, m int) int {
	if left >= n {
		left = unreached
	}
	if above-k > m {
		above = unreached
	}
	return max(left+1, above)
}
