package rule

import (
	"slices"

	"pkgdiff/internal/report"
)

// Overrides are a policy's own levels, by the id of a rule and of a caveat.
type Overrides struct{ Rules, Caveats map[string]report.Level }

// Level is the one place where a change gets its level: its rule's, lowered to the ceiling of each caveat.
// A rule that the policy names has that level for all its findings, unless the policy names their caveat too.
func (o Overrides) Level(r *Rule, caveatIDs []string) report.Level {
	level, ruleIsSet := o.Rules[r.ID]
	if !ruleIsSet {
		level = r.Level
	}
	for _, id := range caveatIDs {
		if ceiling, isSet := o.Caveats[id]; isSet {
			level = level.AtMost(ceiling)
		} else if !ruleIsSet {
			level = level.AtMost(FindCaveat(id).Ceiling)
		}
	}
	return level
}

// Harms reports whether the rule is about something that can hurt a program.
func (r *Rule) Harms() bool { return r.Level.Rank() >= risky.Rank() }

// Qualified starts a finding that has caveats. A harmless change needs none.
func (r *Rule) Qualified(symbol, message string, set Caveats) report.Finding {
	finding := r.Finding(symbol, message)
	if r.Harms() {
		finding.Caveats = set.ids()
		finding.Level = Overrides{}.Level(r, finding.Caveats)
	}
	return finding
}

// The weights of changes add up so that any break outweighs all risks, and any risk all additions.
const (
	RiskWeight  = 1 << 10
	BreakWeight = 1 << 20
)

// Weight ranks a change against other readings of the same declarations.
func (r *Rule) Weight(set Caveats) int {
	switch r.Qualified("", "", set).Level {
	case breaking:
		return BreakWeight
	case risky:
		return RiskWeight
	case additive:
		return 1
	default:
		return 0
	}
}

// Waive takes some caveats from a finding, and gives it the level that is left.
func Waive(finding *report.Finding, set Caveats) {
	if len(finding.Caveats) > 0 {
		finding.Caveats = slices.DeleteFunc(finding.Caveats, func(id string) bool { return FindCaveat(id).bit&set != 0 })
		finding.Level = Overrides{}.Level(Find(finding.Rule), finding.Caveats)
	}
}

// Qualify gives a finding that can hurt some more caveats, and the level that is left.
func Qualify(finding *report.Finding, set Caveats) {
	if r := Find(finding.Rule); r.Harms() {
		for _, id := range finding.Caveats {
			set &^= FindCaveat(id).bit
		}
		finding.Caveats = append(slices.Clip(finding.Caveats), set.ids()...)
		finding.Level = Overrides{}.Level(r, finding.Caveats)
	}
}
