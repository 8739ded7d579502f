package surface

import (
	"cmp"
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

// judgeCalls finds, for each old signature, the new one that takes its calls best.
func (c *comparer) judgeCalls(at site, old, current []*Signature, d direction, mayHaveInherited bool) {
	if named := cmp.Or(at.new, at.old); at.signatures[0] == nil && named != nil {
		at.callee += named.Name
	}
	show := func(a, b *Signature) site {
		shown := at
		if at.signatures[0] == nil {
			shown.signatures = [2]*Signature{a, b}
		}
		return shown
	}
	if len(old) == 0 && mayHaveInherited {
		return
	}
	used := map[*Signature]bool{}
	c.fuel += 200 * (len(old) + len(current))
	for i, signature := range old {
		if i < len(current) && c.identicalSignatures(signature, current[i]) {
			used[current[i]] = true
			continue
		}
		if c.trial == nil {
			// One involved overload must not use up the work for the others.
			c.fuel = max(c.fuel, fuelPerSymbol)
		}
		if c.spend() || max(len(old), len(current)) > maxList {
			c.tooInvolved(show(signature, nil))
			return
		}
		best, lowest := c.bestSignature(at, signature, current, d, i)
		spare := len(current) >= len(old) && !slices.ContainsFunc(old, func(other *Signature) bool { return c.identicalSignatures(other, best) })
		switch {
		case best == nil:
			c.report(show(signature, nil), rule.OverloadRemoved, "can no longer be called this way")
		case lowest >= costOfBreak && len(old)+len(current) > 2 && c.splitAmong(at, signature, current, d):
		case lowest >= costOfBreak && len(current) > len(old) && d == out && c.spreadOver(signature, current):
			c.report(show(signature, best), rule.TypeUndecided, "its calls are now spread over overloads, which may not take them all")
		case lowest >= costOfBreak && len(old) > 1 && !spare:
			gone := show(signature, nil)
			gone.old, gone.new = &Symbol{Name: at.callee, Place: signature.Place}, nil
			c.report(gone, rule.OverloadRemoved, "no overload takes the calls of "+safetext.Clip(c.language.describeSignature("", &Signature{Parameters: signature.Parameters}), maxShown))
		default:
			used[best] = true
			c.judgeSignature(show(signature, best), signature, best, d)
		}
	}
	for _, signature := range current {
		if !used[signature] && len(current) > len(old) {
			added := show(nil, signature)
			added.old = nil
			c.report(added, rule.Added, "new overload")
		}
	}
}

func (s *Signature) tooLong() bool { return len(s.Parameters)+len(s.TypeParameters) > maxList }

// required counts the parameters that a call must give.
func (s *Signature) required() int {
	return len(slices.DeleteFunc(slices.Clone(s.Parameters), func(p *Symbol) bool { return p.Has(Optional | Rest) }))
}

// bestSignature prefers, among equals, the one in the same position.
func (c *comparer) bestSignature(at site, old *Signature, candidates []*Signature, d direction, position int) (best *Signature, lowest cost) {
	if len(candidates) == 1 && position == 0 {
		return candidates[0], c.try(func() { c.judgeSignature(at, old, candidates[0], d) })
	}
	if same := slices.IndexFunc(candidates, func(s *Signature) bool { return c.identicalSignatures(old, s) }); same >= 0 {
		return candidates[same], 0
	}
	for i, candidate := range candidates {
		spent := c.try(func() { c.judgeSignature(at, old, candidate, d) })
		if best == nil || spent < lowest || spent == lowest && i == position {
			best, lowest = candidate, spent
		}
	}
	return best, lowest
}

// splitAmong reports whether a signature with optional parameters became an overload for each number of arguments.
func (c *comparer) splitAmong(at site, old *Signature, candidates []*Signature, d direction) bool {
	first := slices.IndexFunc(old.Parameters, func(p *Symbol) bool { return p.Has(Optional) })
	if first < 0 || len(old.Parameters) > maxExpansion || slices.ContainsFunc(old.Parameters, func(p *Symbol) bool { return p.Has(ByName | Rest) }) {
		return false
	}
	for given := first; given <= len(old.Parameters); given++ {
		call := *old
		call.Parameters, _ = mapAll(old.Parameters[:given], func(p *Symbol) *Symbol {
			required := *p
			required.Flags, required.Value = p.Flags&^Optional, c.present(p)
			return &required
		})
		if _, lowest := c.bestSignature(at, &call, candidates, d, -1); lowest >= costOfRisk {
			return false
		}
	}
	return true
}

// spreadOver reports whether each thing that a signature took is taken by some overload, and no more is needed than before.
func (c *comparer) spreadOver(old *Signature, candidates []*Signature) bool {
	for i, p := range old.Parameters {
		for _, given := range c.alternatives(c.present(p), always) {
			if !slices.ContainsFunc(candidates, func(candidate *Signature) bool {
				if c.spend() {
					return false
				}
				_, candidate = c.alignTypeParameters(old, candidate)
				q, problem, _ := counterpart(old, candidate, i)
				return q != nil && problem == nil && c.assignable(given, q.Value) != no
			}) {
				return false
			}
		}
	}
	return slices.ContainsFunc(candidates, func(candidate *Signature) bool {
		_, candidate = c.alignTypeParameters(old, candidate)
		return candidate.required() <= old.required() && c.assignable(candidate.Result, old.Result) != no
	})
}

// alignTypeParameters pairs two signatures' type parameters, and replaces those that have no partner as a call would.
func (c *comparer) alignTypeParameters(a, b *Signature) (*Signature, *Signature) {
	if len(a.TypeParameters) == len(b.TypeParameters) {
		c.twin(a.TypeParameters, b.TypeParameters)
		return a, b
	}
	if len(a.TypeParameters) > len(b.TypeParameters) {
		b, a = c.alignTypeParameters(b, a)
		return a, b
	}
	free := map[*Symbol]bool{}
	for _, parameter := range b.TypeParameters {
		free[parameter] = true
	}
	for i, parameter := range a.TypeParameters {
		if named := slices.IndexFunc(b.TypeParameters, func(p *Symbol) bool { return p.Name == parameter.Name }); named >= 0 {
			i = named
		}
		c.twin([]*Symbol{parameter}, b.TypeParameters[i:])
		delete(free, b.TypeParameters[i])
	}
	inferred := bindings{}
	inferred.inferCall(free, b, a)
	for _, parameter := range b.TypeParameters {
		if !free[parameter] {
			continue
		}
		constraint := inferred.apply(parameter.Type)
		if found := inferred[parameter]; found == nil || c.assignable(found, constraint) == no {
			inferred[parameter] = cmp.Or(inferred.apply(parameter.Value), constraint)
			if found != nil {
				inferred[parameter] = constraint
			}
		}
	}
	return a, inferred.signature(b)
}

// judgeSignature takes out for a function that programs call, and in for one that they implement.
func (c *comparer) judgeSignature(at site, old, current *Signature, d direction) {
	if old.tooLong() || current.tooLong() {
		c.tooInvolved(at)
		return
	}
	if old.Flags&Protected == 0 && current.Flags&Protected != 0 {
		c.report(at, rule.AccessNarrowed, "the constructor is no longer public")
	}
	if old.Async != current.Async {
		c.report(at, rule.KindChanged, map[bool]string{true: "now async, so its result must be awaited", false: "no longer async"}[current.Async])
		return
	}
	before, after := old.TypeParameters, current.TypeParameters
	old, current = c.alignTypeParameters(old, current)
	if d&out != 0 && len(before) > 0 && (c.language.ExplicitTypeArguments || len(before) == len(after)) {
		c.judgeTypeParameters(at, before, after)
		if len(before) != len(after) {
			c.alignTypeParameters(&Signature{TypeParameters: before}, &Signature{TypeParameters: after})
		}
	}
	passing := d.flipped()
	if at.bivariant {
		passing = in
	}
	if !old.Loose && !current.Loose {
		c.judgeParameters(at, old, current, passing)
	}
	at.writable, at.bivariant = false, false
	c.judgeType(at, old.Receiver, current.Receiver, passing)
	c.judgeType(at, old.Result, current.Result, d)
}
