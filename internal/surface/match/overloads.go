package match

import (
	"slices"

	"pkgdiff/internal/surface"
)

// Overload picks the candidate that takes an old signature's calls at the lowest cost, or nil if there is none.
// It stops at one that costs less than enough. Among equals it prefers the one at the old position.
func (m *Matcher) Overload(old *surface.Signature, position int, candidates []*surface.Signature, enough int, costOf func(*surface.Signature) int) (best *surface.Signature, lowest int) {
	if same := slices.IndexFunc(candidates, func(s *surface.Signature) bool { return m.IdenticalSignatures(old, s) }); same >= 0 {
		return candidates[same], 0
	}
	for _, candidate := range likeliest(old, position, candidates) {
		if cost := costOf(candidate); best == nil || cost < lowest {
			best, lowest = candidate, cost
		}
		if lowest < enough {
			break
		}
	}
	return best, lowest
}

// likeliest puts first the candidate at the old position, and leaves out those with no room for the old arguments, unless all are such.
func likeliest(old *surface.Signature, position int, candidates []*surface.Signature) []*surface.Signature {
	ordered := slices.Clone(candidates)
	if position >= 0 && position < len(ordered) {
		ordered = slices.Insert(slices.Delete(ordered, position, position+1), 0, candidates[position])
	}
	fitting := slices.DeleteFunc(slices.Clone(ordered), func(s *surface.Signature) bool { return !hasRoom(s, old) })
	if len(fitting) == 0 {
		return ordered
	}
	return fitting
}

// hasRoom reports whether a candidate takes as many arguments as an old signature did, and needs no more.
func hasRoom(candidate, old *surface.Signature) bool {
	takesAny := Rest(candidate, surface.ByPosition|surface.ByName) != nil
	return (takesAny || len(candidate.Parameters) >= len(old.Parameters)) && Required(candidate) <= len(old.Parameters)
}

// Required counts the parameters that a call must give.
func Required(s *surface.Signature) (count int) {
	for _, p := range s.Parameters {
		if !p.Has(surface.Optional | surface.Rest) {
			count++
		}
	}
	return count
}
