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

// judgeCalls finds, for each old signature, the new one that takes its calls best.
func (j *judge) judgeCalls(at site, old, current []*surface.Signature, d surface.Direction, mayHaveInherited bool) {
	if named := cmp.Or(at.new, at.old); at.signatures[0] == nil && named != nil {
		at.callee += named.Name
	}
	show := func(a, b *surface.Signature) site {
		shown := at
		if at.signatures[0] == nil {
			shown.signatures = [2]*surface.Signature{a, b}
		}
		return shown
	}
	if len(old) == 0 && mayHaveInherited {
		return
	}
	used := map[*surface.Signature]bool{}
	j.Allow(200 * (len(old) + len(current)))
	for i, signature := range old {
		if i < len(current) && j.IdenticalSignatures(signature, current[i]) {
			used[current[i]] = true
			continue
		}
		if j.trial == nil {
			// One involved overload must not use up the work for the others.
			j.TopUp()
		}
		if j.Spend() || max(len(old), len(current)) > surface.MaxList {
			j.tooInvolved(show(signature, nil))
			return
		}
		best, lowest := j.bestSignature(at, signature, current, d, i)
		spare := len(current) >= len(old) && !slices.ContainsFunc(old, func(other *surface.Signature) bool { return j.IdenticalSignatures(other, best) })
		switch {
		case best == nil:
			j.report(show(signature, nil), rule.OverloadRemoved, "can no longer be called this way")
		case lowest >= costOfBreak && len(old)+len(current) > 2 && j.splitAmong(at, signature, current, d):
		case lowest >= costOfBreak && len(current) > len(old) && d == surface.Out && j.spreadOver(signature, current):
			j.report(show(signature, best), rule.TypeUndecided, "its calls are now spread over overloads, which may not take them all")
		case lowest >= costOfBreak && len(old) > 1 && !spare:
			gone := show(signature, nil)
			gone.old, gone.new = &surface.Symbol{Name: at.callee, Place: signature.Place}, nil
			j.report(gone, rule.OverloadRemoved, "no overload takes the calls of "+safetext.Clip(notation.Signature(j.Language, "", &surface.Signature{Parameters: signature.Parameters}), maxShown))
		default:
			used[best] = true
			j.judgeSignature(show(signature, best), signature, best, d)
		}
	}
	for _, signature := range current {
		if !used[signature] && len(current) > len(old) {
			added := show(nil, signature)
			added.old = nil
			j.report(added, rule.Added, "new overload")
		}
	}
}

// required counts the parameters that a call must give.
func required(s *surface.Signature) int {
	return len(slices.DeleteFunc(slices.Clone(s.Parameters), func(p *surface.Symbol) bool { return p.Has(surface.Optional | surface.Rest) }))
}

// bestSignature finds the candidate against which a signature would be judged most mildly.
func (j *judge) bestSignature(at site, old *surface.Signature, candidates []*surface.Signature, d surface.Direction, position int) (*surface.Signature, int) {
	return j.Overload(old, position, candidates, func(candidate *surface.Signature) int {
		return j.try(func() { j.judgeSignature(at, old, candidate, d) })
	})
}

// splitAmong reports whether a signature with optional parameters became an overload for each number of arguments.
func (j *judge) splitAmong(at site, old *surface.Signature, candidates []*surface.Signature, d surface.Direction) bool {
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
		if _, lowest := j.bestSignature(at, &call, candidates, d, -1); lowest >= costOfRisk {
			return false
		}
	}
	return true
}

// spreadOver reports whether each thing that a signature took is taken by some overload, and no more is needed than before.
func (j *judge) spreadOver(old *surface.Signature, candidates []*surface.Signature) bool {
	for i, p := range old.Parameters {
		for _, given := range j.Alternatives(j.Present(p), surface.OpenAll) {
			if !slices.ContainsFunc(candidates, func(candidate *surface.Signature) bool {
				if j.Spend() {
					return false
				}
				_, candidate = j.AlignTypeParameters(old, candidate)
				q, move := match.Parameter(old, candidate, i)
				return q != nil && move == match.Stayed && j.Fits(given, q.Value) != surface.No
			}) {
				return false
			}
		}
	}
	return slices.ContainsFunc(candidates, func(candidate *surface.Signature) bool {
		_, candidate = j.AlignTypeParameters(old, candidate)
		return required(candidate) <= required(old) && j.Fits(candidate.Result, old.Result) != surface.No
	})
}

// judgeSignature takes out for a function that programs call, and in for one that they implement.
func (j *judge) judgeSignature(at site, old, current *surface.Signature, d surface.Direction) {
	if old.TooLong() || current.TooLong() {
		j.tooInvolved(at)
		return
	}
	if old.Flags&surface.Protected == 0 && current.Flags&surface.Protected != 0 {
		j.report(at, rule.AccessNarrowed, "the constructor is no longer public")
	}
	if old.Async != current.Async {
		j.report(at, rule.KindChanged, map[bool]string{true: "now async, so its result must be awaited", false: "no longer async"}[current.Async])
		return
	}
	before, after := old.TypeParameters, current.TypeParameters
	old, current = j.AlignTypeParameters(old, current)
	if d&surface.Out != 0 && len(before) > 0 && (j.Language.ExplicitTypeArguments || len(before) == len(after)) {
		j.judgeTypeParameters(at, before, after)
		if len(before) != len(after) {
			j.AlignTypeParameters(&surface.Signature{TypeParameters: before}, &surface.Signature{TypeParameters: after})
		}
	}
	passing := d.Flipped()
	if at.bivariant {
		passing = surface.In
	}
	if !old.Loose && !current.Loose {
		j.judgeParameters(at, old, current, passing)
	}
	at.writable, at.bivariant = false, false
	j.judgeType(at, old.Receiver, current.Receiver, passing)
	j.judgeType(at, old.Result, current.Result, d)
}
