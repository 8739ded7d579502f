package match

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Overload picks the candidate that takes an old signature's calls at the lowest cost.
// Among equals it prefers the one at the old position. It returns nil if there are no candidates.
func (m *Matcher) Overload(old *surface.Signature, position int, candidates []*surface.Signature, costOf func(*surface.Signature) int) (best *surface.Signature, lowest int) {
	if len(candidates) == 1 && position == 0 {
		return candidates[0], costOf(candidates[0])
	}
	if same := slices.IndexFunc(candidates, func(s *surface.Signature) bool { return m.IdenticalSignatures(old, s) }); same >= 0 {
		return candidates[same], 0
	}
	for i, candidate := range candidates {
		cost := costOf(candidate)
		if best == nil || cost < lowest || cost == lowest && i == position {
			best, lowest = candidate, cost
		}
	}
	return best, lowest
}
