package render

import (
	"regexp"
	"slices"
	"strconv"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// manyFloors is how many packages must drop an old runtime for that to be summed up, and not bury the other signals.
const manyFloors = 4

// floor is what some packages now ask of the runtime.
type floor struct {
	message string
	names   []string
}

// isPlainFloor is false for one that a policy has a say in, which keeps its own row.
func isPlainFloor(f *report.Finding) bool {
	return f.Rule == rule.RuntimeFloorRaised.ID && f.Level == report.Risky && !f.Failing && !f.Accepted
}

// floorsOf puts the highest first, since that decides whether the project still runs. It gives none if there are few.
func floorsOf(batch *report.Batch) (floors []floor) {
	names, total := map[string][]string{}, 0
	for _, r := range batch.Packages {
		for _, f := range findingsThat(r, isPlainFloor) {
			if names[f.Message] == nil {
				floors = append(floors, floor{message: f.Message})
			}
			names[f.Message], total = append(names[f.Message], r.Subject().Name), total+1
		}
	}
	if total < manyFloors {
		return nil
	}
	for i := range floors {
		floors[i].names = names[floors[i].message]
	}
	slices.SortStableFunc(floors, func(a, b floor) int { return slices.Compare(numbersIn(b.message), numbersIn(a.message)) })
	return floors
}

var digitRun = regexp.MustCompile(`\d+`)

func numbersIn(text string) (numbers []int) {
	for _, run := range digitRun.FindAllString(text, -1) {
		n, _ := strconv.Atoi(run)
		numbers = append(numbers, n)
	}
	return numbers
}

func (p *printer) floors(floors []floor, room int) {
	if len(floors) == 0 {
		return
	}
	p.heading("Newer runtimes")
	for _, f := range floors[:min(len(floors), room)] {
		p.line(span{levelStyle(report.Risky), "  risky  "}, span{plain, p.clipTo(f.message, longRemark) + ": "},
			span{cyan, firstFew(f.names)}, span{faint, "  [" + rule.RuntimeFloorRaised.ID + "]"})
	}
	p.more("  ", len(floors)-min(len(floors), room))
}
