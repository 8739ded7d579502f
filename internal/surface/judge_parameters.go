package surface

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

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
		case r == rule.ParameterMoved && (shifted || strings.HasPrefix(p.Name, "_") && p.Has(Optional)):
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
		c.judgeValues(inner, p, q, d)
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
