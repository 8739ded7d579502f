package judge

import "pkgdiff/internal/rule"

// A trial judges two things without reporting, to learn what the findings would cost.
// That is how an overload is chosen among several.
const (
	costOfRisk  = rule.RiskWeight
	costOfBreak = rule.BreakWeight
)

// try runs a comparison as a trial.
func (j *judge) try(compare func()) (cost int) {
	outer := j.trial
	j.trial = &cost
	compare()
	j.trial = outer
	return cost
}
