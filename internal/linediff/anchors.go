package linediff

import "sort"

// tally counts an item on both sides of a region.
type tally struct {
	inA, inB uint8
	atB      int32
}

type anchor struct{ a, b int32 }

// minRun is how many equal items an anchor needs around it. A lone rare line proves little:
// following it can tear apart a long stretch of common lines that match.
const minRun = 3

// splitAtAnchors cuts a costly region at lines that occur once on each side, and compares the parts.
func (s *search) splitAtAnchors(r region, rounds int) bool {
	anchors := longestChain(s.rareItems(r))
	if len(anchors) == 0 {
		return false
	}
	x, y := r.aFrom, r.bFrom
	for _, at := range anchors {
		s.compare(region{x, int(at.a), y, int(at.b)}, rounds)
		x, y = int(at.a)+1, int(at.b)+1
	}
	s.compare(region{x, r.aTo, y, r.bTo}, rounds)
	return true
}

func (s *search) rareItems(r region) []anchor {
	if len(s.tallies) == 0 {
		s.tallies = zeroed(s.tallies, s.distinct)
	}
	a, b := s.a[r.aFrom:r.aTo], s.b[r.bFrom:r.bTo]
	for _, id := range a {
		s.tallies[id].inA = min(s.tallies[id].inA+1, 2)
	}
	for j, id := range b {
		s.tallies[id].inB, s.tallies[id].atB = min(s.tallies[id].inB+1, 2), int32(j)
	}
	var rare []anchor
	for i, id := range a {
		if t := s.tallies[id]; t.inA == 1 && t.inB == 1 && inRun(a, b, i, int(t.atB)) {
			rare = append(rare, anchor{int32(r.aFrom + i), int32(r.bFrom) + t.atB})
		}
	}
	for _, ids := range [][]int32{a, b} {
		for _, id := range ids {
			s.tallies[id] = tally{}
		}
	}
	return rare
}

func inRun(a, b []int32, i, j int) bool {
	run := 1
	for k := 1; run < minRun && i+k < len(a) && j+k < len(b) && a[i+k] == b[j+k]; k++ {
		run++
	}
	for k := 1; run < minRun && k <= i && k <= j && a[i-k] == b[j-k]; k++ {
		run++
	}
	return run == minRun
}

// longestChain keeps the most anchors that are in the same order on both sides.
func longestChain(candidates []anchor) []anchor {
	var ends []int32
	previous := make([]int32, len(candidates))
	for i, candidate := range candidates {
		length := len(ends)
		if length > 0 && candidates[ends[length-1]].b > candidate.b {
			length = sort.Search(len(ends), func(k int) bool { return candidates[ends[k]].b > candidate.b })
		}
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length] = int32(i)
	}
	if len(ends) == 0 {
		return nil
	}
	chain := make([]anchor, len(ends))
	for k, at := len(ends)-1, ends[len(ends)-1]; k >= 0; k, at = k-1, previous[at] {
		chain[k] = candidates[at]
	}
	return chain
}
