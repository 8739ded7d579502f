package upgrade

import (
	"slices"

	"pkgdiff/internal/report"
)

// Sort puts the riskiest first: errors, then by the findings that reach the user, then direct dependencies.
func Sort(batch *report.Batch) {
	risk := func(r *report.Report) []int {
		counts := report.Count(slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Unused() || f.Accepted }))
		flag := func(holds bool) int { return map[bool]int{true: 1}[holds] }
		return []int{
			flag(r.Locked.Error != ""), flag(!*r.OK), flag(counts.Breaking > 0), flag(counts.Risky > 0),
			flag(r.Locked.NotCompared != ""), flag(r.Locked.Direct), counts.Breaking, counts.Risky, flag(r.New != nil),
		}
	}
	risks := map[*report.Report][]int{}
	for _, r := range batch.Packages {
		risks[r] = risk(r)
	}
	slices.SortStableFunc(batch.Packages, func(a, b *report.Report) int { return slices.Compare(risks[b], risks[a]) })
}
