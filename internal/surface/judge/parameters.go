package judge

import (
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// judgeParameters takes the direction of the arguments.
func (j *judge) judgeParameters(at site, old, current *surface.Signature, d surface.Direction) {
	taken := map[*surface.Symbol]bool{}
	// One change of order moves every parameter after it.
	shifted := false
	for i, p := range old.Parameters {
		q, move := match.Parameter(old, current, i)
		r, message := describeMove(move, q)
		inner := at.inside(p, q)
		taken[q] = true
		switch {
		case q == nil && p.Has(surface.Rest) && p.Has(surface.ByName) && len(current.Parameters) > len(old.Parameters)-1:
			j.report(inner.with(rule.CatchAll), rule.Removed, "now takes only the parameters that it lists")
			continue
		case q == nil:
			shifted = shifted || p.Has(surface.ByPosition)
			j.report(inner, rule.Removed, "parameter removed")
			continue
		case r == rule.ParameterMoved && (shifted || strings.HasPrefix(p.Name, "_") && p.Has(surface.Optional)):
		case r != nil && d&surface.In != 0:
			shifted = shifted || r == rule.ParameterMoved
			j.report(inner, r, message)
		case q.Has(surface.Rest) && !p.Has(surface.Rest) && p.Has(surface.ByName):
			j.report(inner.with(rule.CatchAll), rule.Removed, "parameter no longer declared; "+q.Name+" takes it, and may ignore it")
		}
		if !q.Has(surface.Rest) {
			j.judgeTraits(inner, p, q)
			j.judgePresence(inner, inner, p, q, d)
		}
		j.judgeValues(inner, p, q, d)
	}
	for _, q := range current.Parameters {
		switch inner := at.inside(nil, q); {
		case taken[q]:
		case (d&surface.In != 0 || old.Exact) && !q.Has(surface.Optional|surface.Rest) && !q.Value.Is(surface.Void):
			if q.Has(surface.ByName) && match.Rest(old, surface.ByName) != nil && match.Rest(old, surface.ByPosition) != nil {
				// The old code may have needed it too, behind a signature that took anything.
				inner = inner.with(rule.CatchAll)
			}
			j.report(inner, rule.InputRequired, "new required parameter")
		default:
			j.report(inner, rule.Added, "new parameter")
		}
	}
}

// describeMove gives the rule that a move breaks, or nil.
func describeMove(move match.Move, current *surface.Symbol) (*rule.Rule, string) {
	switch move {
	case match.OnlyByName:
		return rule.ParameterMoved, "can now be passed only by name"
	case match.OnlyByPosition:
		return rule.ParameterMoved, "can now be passed only by position"
	case match.OtherPosition:
		return rule.ParameterMoved, "is now in another position"
	case match.OtherName:
		return rule.Renamed, "parameter renamed to " + current.Name
	default:
		return nil, ""
	}
}
