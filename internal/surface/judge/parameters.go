package judge

import (
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// A parameter is late after lateAfter optional ones, or after one in a list that has longList of them.
const lateAfter, longList = 2, 6

// judgeParameters takes the flow of the arguments.
func (j *judge) judgeParameters(at site, old, current *surface.Signature, f flow) {
	taken := map[*surface.Symbol]bool{}
	// One change of order moves every parameter after it.
	shifted := false
	for i, p := range old.Parameters {
		q, move := match.Parameter(old, current, i)
		inner := at.inside(p, q).withIf(p.Has(surface.Internal), rule.MarkedInternal)
		taken[q] = true
		if q == nil {
			shifted = shifted || p.Has(surface.ByPosition)
			j.judgeLostParameter(inner, old, current, f)
			continue
		}
		r, message := describeMove(move, q)
		isPrivate := strings.HasPrefix(p.Name, "_") && p.Has(surface.Optional)
		switch {
		case r == rule.ParameterMoved && (shifted || isPrivate):
		case r != nil && f.given():
			shifted = shifted || r == rule.ParameterMoved
			leavesPosition := move == match.OtherPosition || move == match.OnlyByName
			moved := inner.with(f.in).withIf(leavesPosition && isLate(old, i), rule.LatePosition)
			// The argument may still arrive, among those that the signature no longer spells out.
			moved = moved.withIf(move == match.OnlyByName && match.Rest(current, surface.ByPosition) != nil, rule.CatchAll)
			moved.moved = r == rule.ParameterMoved
			j.report(moved, r, message)
		case q.Has(surface.Rest) && !p.Has(surface.Rest) && p.Has(surface.ByName):
			j.report(inner.with(rule.CatchAll), rule.Removed, "parameter no longer declared; "+q.Name+" takes it, and may ignore it")
		}
		if !q.Has(surface.Rest) {
			j.judgeTraits(inner, p, q)
			j.judgePresence(inner, inner, p, q, f)
		}
		j.judgeValues(inner, p, q, f)
	}
	for _, q := range current.Parameters {
		if !taken[q] {
			j.judgeNewParameter(at.inside(nil, q), old, f)
		}
	}
}

// isLate reports whether a parameter stands where callers pass it by name.
func isLate(s *surface.Signature, position int) bool {
	before, all := 0, 0
	for i, p := range s.Parameters {
		if p.Has(surface.Optional) && p.Has(surface.ByPosition) {
			all++
			if i < position {
				before++
			}
		}
	}
	return s.Parameters[position].Has(surface.Optional) && (before >= lateAfter || before > 0 && all >= longList)
}

func (j *judge) judgeLostParameter(at site, old, current *surface.Signature, f flow) {
	isNewKeyword := func(q *surface.Symbol) bool {
		return q.Has(surface.ByName) && !slices.ContainsFunc(old.Parameters, func(p *surface.Symbol) bool { return p.Name == q.Name })
	}
	if at.old.Has(surface.Rest) && at.old.Has(surface.ByName) && slices.ContainsFunc(current.Parameters, isNewKeyword) {
		j.report(at.with(rule.CatchAll), rule.Removed, "now takes only the parameters that it lists")
		return
	}
	j.report(at.with(f.either()), rule.Removed, "parameter removed")
}

func (j *judge) judgeNewParameter(at site, old *surface.Signature, f flow) {
	q := at.new
	isRequired := !q.Has(surface.Optional|surface.Rest) && !q.Value.Is(surface.Void)
	if !isRequired || !f.given() && !old.Exact {
		j.report(at, rule.Added, "new parameter")
		return
	}
	caveats := f.in
	if old.Exact {
		caveats = f.either()
	}
	// The old code may have needed it too, behind a signature that took anything.
	tookAnything := q.Has(surface.ByName) && len(old.Parameters) == 2 && old.Parameters[0].Has(surface.Rest) && old.Parameters[1].Has(surface.Rest)
	j.report(at.with(caveats).withIf(tookAnything, rule.CatchAll), rule.InputRequired, "new required parameter")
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
