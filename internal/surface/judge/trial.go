package judge

import (
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

// A trial judges two things without reporting, to learn what the findings would cost.
// That is how an overload is chosen among several.
const (
	costOfRisk  = rule.RiskWeight
	costOfBreak = rule.BreakWeight
	// costOfAnotherType is where two declarations of different names stop being versions of one.
	costOfAnotherType = 3 * costOfBreak
)

// try runs a comparison as a trial.
func (j *judge) try(compare func()) (cost int) {
	outer := j.trial
	j.trial = &cost
	compare()
	j.trial = outer
	return cost
}

// judgement is one comparison of two declarations that are not public by name.
// It holds all that the verdict depends on, so that a second path with other caveats is judged again.
type judgement struct {
	surface.Pair
	op           surface.Op
	flow         flow
	caveats      rule.Caveats
	whenRequired rule.Caveats
	quiet, trial bool
}

// once makes a comparison unless it was made before, which also stops on cycles. A trial gets the earlier cost again.
func (j *judge) once(at site, key judgement, f flow, compare func()) {
	key.flow, key.trial = f, j.trial != nil
	if !key.trial {
		key.caveats, key.whenRequired, key.quiet = at.caveats, at.whenRequired, at.quiet
	}
	cost, done := j.judged[key]
	if !done {
		j.judged[key] = 0
		j.Allow(relate.StepsPerDeclaration)
		if !key.trial {
			compare()
			return
		}
		cost = min(j.try(compare), costOfAnotherType)
		j.judged[key] = cost
	}
	if key.trial {
		*j.trial += cost
	}
}
