package judge

import (
	"cmp"
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/notation"
	"pkgdiff/internal/surface/relate"
)

// stepsPerOverload is added to the allowance for each signature of two functions.
const stepsPerOverload = 200

// judgeCalls finds, for each old signature, the new one that takes its calls best.
func (j *judge) judgeCalls(at site, old, current []*surface.Signature, f flow, mayHaveInherited bool) {
	if len(old) == 0 && mayHaveInherited {
		return
	}
	if named := cmp.Or(at.new, at.old); at.signatures[0] == nil && named != nil {
		at.callee += named.Name
	}
	used := map[*surface.Signature]bool{}
	j.Allow(stepsPerOverload * (len(old) + len(current)))
	for i, signature := range old {
		if len(old) == len(current) && j.IdenticalSignatures(signature, current[i]) {
			used[current[i]] = true
			continue
		}
		if j.trial == nil {
			j.TopUp()
		}
		if j.Spend() || max(len(old), len(current)) > surface.MaxList {
			j.tooInvolved(at.showing(signature, nil))
			return
		}
		used[j.judgeOverload(at, i, old, current, f)] = true
	}
	for _, signature := range current {
		if !used[signature] && len(current) > len(old) {
			added := at.showing(nil, signature)
			added.old = nil
			j.report(added, rule.Added, "new overload")
		}
	}
}

// showing makes the outermost signatures what a finding shows.
func (s site) showing(old, current *surface.Signature) site {
	if s.signatures[0] == nil {
		s.signatures = [2]*surface.Signature{old, current}
	}
	return s
}

// judgeOverload judges one old signature, and returns the new one that it was judged against, if any.
func (j *judge) judgeOverload(at site, position int, old, current []*surface.Signature, f flow) *surface.Signature {
	signature := old[position]
	if len(old) > 1 && !slices.ContainsFunc(current, func(s *surface.Signature) bool { return j.IdenticalSignatures(signature, s) }) {
		signature = j.withoutPlaceholders(signature)
	}
	if len(old) == 1 && len(current) == 1 {
		j.judgeSignature(at.showing(signature, current[0]), signature, current[0], f)
		return current[0]
	}
	best, cost := j.bestSignature(at, signature, current, f, position)
	// What several overloads spelled out may now be left to one conditional result.
	isLeftToTest := cost >= costOfBreak && !slices.ContainsFunc(old, j.dependsOnArguments) && slices.ContainsFunc(current, j.dependsOnArguments)
	at = at.withIf(isLeftToTest, rule.Computed)
	removed := at.with(f.either()).withIf(signature.Flags&surface.Internal != 0, rule.MarkedInternal).showing(signature, nil)
	if best == nil {
		j.report(removed, rule.OverloadRemoved, "can no longer be called this way")
		return nil
	}
	isNew := func(s *surface.Signature) bool {
		return !slices.ContainsFunc(old, func(other *surface.Signature) bool { return j.IdenticalSignatures(other, s) })
	}
	switch breaks := cost >= costOfBreak; {
	case breaks && j.splitAmong(at, signature, current, f):
		return nil
	case breaks && len(current) > len(old) && !f.given() && j.spreadOver(signature, current):
		j.report(at.showing(signature, best), rule.TypeUndecided, "its calls are now spread over overloads, which may not take them all")
		return nil
	case breaks && len(old) > 1 && (len(current) < len(old) || !isNew(best)):
		removed.old, removed.new = &surface.Symbol{Name: at.callee, Place: signature.Place}, nil
		parameters := notation.Signature(j.Language, "", &surface.Signature{Parameters: signature.Parameters})
		j.report(removed, rule.OverloadRemoved, "no overload takes the calls of "+safetext.Clip(parameters, maxShown))
		return nil
	case !breaks && f.read() && len(current) > len(old):
		// A checker takes the first overload that fits, so a new one in front may take the calls over.
		for _, earlier := range current[:slices.Index(current, best)] {
			if j.takesAllCalls(earlier, signature) && isNew(earlier) {
				best = earlier
				break
			}
		}
	}
	j.judgeSignature(at.showing(signature, best), signature, best, f)
	return best
}

// withoutPlaceholders drops the last parameters of an overload if they can only be left out, as `kind: None = None` can.
func (j *judge) withoutPlaceholders(s *surface.Signature) *surface.Signature {
	kept := len(s.Parameters)
	for kept > 0 && s.Parameters[kept-1].Has(surface.Optional) && j.Language.IsNothing(s.Parameters[kept-1].Value) {
		kept--
	}
	if kept == len(s.Parameters) || !j.Language.Nominal {
		return s
	}
	shorter := *s
	shorter.Parameters = s.Parameters[:kept]
	return &shorter
}

// takesAllCalls reports whether every call of an old signature surely fits a candidate.
func (j *judge) takesAllCalls(candidate, old *surface.Signature) bool {
	if j.Spend() || len(candidate.TypeParameters) > 0 || match.Required(candidate) > match.Required(old) {
		return false
	}
	for i, p := range old.Parameters {
		q, move := match.Parameter(old, candidate, i)
		if q == nil || move != match.Stayed || j.Resolve(p.Value).Is(surface.Any) || j.Serves(j.Present(p), q.Value) != surface.Yes {
			return false
		}
	}
	return true
}

// bestSignature finds the candidate against which a signature would be judged most mildly.
func (j *judge) bestSignature(at site, old *surface.Signature, candidates []*surface.Signature, f flow, position int) (*surface.Signature, int) {
	// Signatures are paired by what changed, whatever the caveats of the path to them.
	at.caveats, f = 0, flow{ways: f.ways}
	return j.Overload(old, position, candidates, costOfRisk, func(candidate *surface.Signature) int {
		return j.try(func() { j.judgeSignature(at, old, candidate, f) })
	})
}

// splitAmong reports whether a signature with optional parameters became an overload for each number of arguments.
func (j *judge) splitAmong(at site, old *surface.Signature, candidates []*surface.Signature, f flow) bool {
	first := slices.IndexFunc(old.Parameters, func(p *surface.Symbol) bool { return p.Has(surface.Optional) })
	if first < 0 || len(old.Parameters) > relate.MaxExpansion || slices.ContainsFunc(old.Parameters, func(p *surface.Symbol) bool { return p.Has(surface.ByName | surface.Rest) }) {
		return false
	}
	for given := first; given <= len(old.Parameters); given++ {
		call := *old
		call.Parameters, _ = surface.MapAll(old.Parameters[:given], func(p *surface.Symbol) *surface.Symbol {
			required := *p
			required.Flags, required.Value = p.Flags&^surface.Optional, j.Present(p)
			return &required
		})
		if _, lowest := j.bestSignature(at, &call, candidates, f, -1); lowest >= costOfRisk {
			return false
		}
	}
	return true
}

// cases lists the kinds of argument that calls give for a parameter. Nobody spells out a default of nothing.
func (j *judge) cases(p *surface.Symbol) (all []*surface.Type) {
	for _, t := range j.Alternatives(j.Present(p), surface.OpenAll) {
		var values []*surface.Type
		if j.Language.Cases != nil && t != nil {
			values = j.Language.Cases(t)
		}
		if values != nil {
			all = append(all, values...)
		} else if !j.Language.IsNothing(t) || p.Default != t.Name {
			all = append(all, t)
		}
	}
	return all
}

// spreadOver reports whether each thing that a signature took is taken by some overload, and no more is needed than before.
func (j *judge) spreadOver(old *surface.Signature, candidates []*surface.Signature) bool {
	for i, p := range old.Parameters {
		for _, given := range j.cases(p) {
			if !slices.ContainsFunc(candidates, func(candidate *surface.Signature) bool {
				if j.Spend() {
					return false
				}
				_, candidate = j.AlignTypeParameters(old, candidate)
				q, move := match.Parameter(old, candidate, i)
				return q != nil && move == match.Stayed && j.Serves(given, q.Value) != surface.No
			}) {
				return false
			}
		}
	}
	return slices.ContainsFunc(candidates, func(candidate *surface.Signature) bool {
		_, candidate = j.AlignTypeParameters(old, candidate)
		return match.Required(candidate) <= match.Required(old) && j.Serves(candidate.Result, old.Result) != surface.No
	})
}
