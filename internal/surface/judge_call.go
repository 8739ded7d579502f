package surface

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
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
			c.report(gone, rule.OverloadRemoved, "no overload takes the calls of "+c.language.describeSignature("", &Signature{Parameters: signature.Parameters}))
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
	if first < 0 || slices.ContainsFunc(old.Parameters, func(p *Symbol) bool { return p.Has(ByName | Rest) }) {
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
	required := func(s *Signature) int {
		return len(slices.DeleteFunc(slices.Clone(s.Parameters), func(p *Symbol) bool { return p.Has(Optional | Rest) }))
	}
	for i, p := range old.Parameters {
		for _, given := range c.alternatives(c.present(p), always) {
			if !slices.ContainsFunc(candidates, func(candidate *Signature) bool {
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
		return required(candidate) <= required(old) && c.assignable(candidate.Result, old.Result) != no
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

func byName(s *Signature, name string) int {
	return slices.IndexFunc(s.Parameters, func(p *Symbol) bool { return p.Name == name && p.Has(ByName) && !p.Has(Rest) })
}

// rest is the parameter that takes any further arguments passed in one way, or nil.
func rest(s *Signature, way Flags) *Symbol {
	if at := slices.IndexFunc(s.Parameters, func(p *Symbol) bool { return p.Has(Rest) && p.Has(way) }); at >= 0 {
		return s.Parameters[at]
	}
	return nil
}

// counterpart finds the parameter that now takes an old one's argument, and says what is wrong with that, if anything.
func counterpart(old, current *Signature, position int) (found *Symbol, r *rule.Rule, message string) {
	p := old.Parameters[position]
	inPlace := positional(current, position)
	if p.Has(Rest) {
		return rest(current, p.Flags&(ByPosition|ByName)), nil, ""
	}
	if !p.Has(ByName) {
		return inPlace, nil, ""
	}
	switch at := byName(current, p.Name); {
	case at >= 0 && p.Has(ByPosition) && !current.Parameters[at].Has(ByPosition):
		return current.Parameters[at], rule.ParameterMoved, "can now be passed only by name"
	case at >= 0 && p.Has(ByPosition) && at != position:
		return current.Parameters[at], rule.ParameterMoved, "is now in another position"
	case at >= 0:
		return current.Parameters[at], nil, ""
	case !p.Has(ByPosition):
		return rest(current, ByName), nil, ""
	case inPlace == nil || inPlace.Has(Rest) && rest(current, ByName) == nil || !inPlace.Has(Rest) && inPlace.Name != p.Name && byName(old, inPlace.Name) >= 0:
		return nil, nil, ""
	case inPlace.Has(Rest) || strings.HasPrefix(p.Name, "_"):
		return inPlace, nil, ""
	case inPlace.Name == p.Name || !inPlace.Has(ByName):
		return inPlace, rule.ParameterMoved, "can now be passed only by position"
	}
	return inPlace, rule.Renamed, "parameter renamed to " + inPlace.Name
}

// judgeParameters takes the direction of the arguments.
func (c *comparer) judgeParameters(at site, old, current *Signature, d direction) {
	taken := map[*Symbol]bool{}
	// One change of order moves every parameter after it.
	shifted := false
	for i, p := range old.Parameters {
		q, r, message := counterpart(old, current, i)
		inner := at.inside(p, q)
		taken[q] = true
		switch {
		case q == nil && p.Has(Rest) && p.Has(ByName) && len(current.Parameters) > len(old.Parameters)-1:
			c.report(inner.atMost(report.Risky), rule.Removed, "now takes only the parameters that it lists")
			continue
		case q == nil:
			shifted = shifted || p.Has(ByPosition)
			c.report(inner, rule.Removed, "parameter removed")
			continue
		case r == rule.ParameterMoved && shifted:
		case r != nil && d&in != 0:
			shifted = shifted || r == rule.ParameterMoved
			c.report(inner, r, message)
		case q.Has(Rest) && !p.Has(Rest) && p.Has(ByName):
			c.report(inner.atMost(report.Risky), rule.Removed, "parameter no longer declared; "+q.Name+" takes it, and may ignore it")
		}
		if !q.Has(Rest) {
			c.judgeTraits(inner, p, q)
			c.judgePresence(inner, inner, p, q, d)
		}
		before, after := p.Value, q.Value
		if p.Has(Optional) || q.Has(Optional) {
			before, _ = c.without(before, "undefined")
			after, _ = c.without(after, "undefined")
		}
		c.judgeType(inner, before, after, d)
	}
	for _, q := range current.Parameters {
		switch inner := at.inside(nil, q); {
		case taken[q]:
		case (d&in != 0 || old.Exact) && !q.Has(Optional|Rest) && !q.Value.is(Void):
			if q.Has(ByName) && rest(old, ByName) != nil && rest(old, ByPosition) != nil {
				// The old code may have needed it too, behind a signature that took anything.
				inner = inner.atMost(report.Risky)
			}
			c.report(inner, rule.InputRequired, "new required parameter")
		default:
			c.report(inner, rule.Added, "new parameter")
		}
	}
}
