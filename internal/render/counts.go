package render

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// counts are the figures of one or more packages. Every format takes them from countsOf, so all agree.
type counts struct {
	// reached are the findings that count: all of them, unless the user's code was read.
	reached, unreached report.Counts
	// broken counts the user's lines that break, and files the files that hold them.
	broken, files int
	// doubtful counts the other lines that a risky or breaking finding may hurt.
	doubtful int
}

func countsOf(reports ...*report.Report) counts {
	var c counts
	breaks, files := map[place]bool{}, map[string]bool{}
	for _, r := range reports {
		for i := range r.Findings {
			f := &r.Findings[i]
			if f.Unused() {
				c.unreached.Add(f.Level)
			} else {
				c.reached.Add(f.Level)
			}
			for _, use := range brokenBy(f) {
				breaks[placeOf(use)], files[use.File] = true, true
			}
			for _, use := range doubtedBy(f) {
				if at := placeOf(use); !breaks[at] {
					breaks[at] = false
				}
			}
		}
	}
	for _, isBroken := range breaks {
		if isBroken {
			c.broken++
		}
	}
	c.files, c.doubtful = len(files), len(breaks)-c.broken
	return c
}

// String is as in "3 broken lines; 2 breaking, 1 risky; 400 not reached".
func (c counts) String() string {
	return clauses(unlessZero(c.broken, count(c.broken, "broken line")), tally(c.reached),
		unlessZero(c.unreached.Total(), number(c.unreached.Total())+" not reached"))
}

func (c counts) brokenTitle() string {
	return count(c.broken, "broken line") + " in " + count(c.files, "file")
}

func (c counts) doubtfulTitle() string { return count(c.doubtful, "line") + " to check" }

func unlessZero(n int, text string) string {
	if n == 0 {
		return ""
	}
	return text
}

// clauses joins those that are not empty.
func clauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func lockTotals(batch *report.Batch) string {
	if len(batch.Packages) == 0 {
		return "no package moves" + unlessZero(len(batch.Unread), " in the lockfiles that were read")
	}
	worth, lines := 0, ""
	for _, r := range batch.Packages {
		if len(pressing(r)) > 0 {
			worth++
		}
	}
	if c := countsOf(batch.Packages...); c.broken > 0 {
		lines = c.brokenTitle()
	} else if folder := usedBy(batch); folder != "" {
		lines = "no broken line found in " + folder
	}
	return clauses(fmt.Sprintf("%s moved; %d with risky or breaking findings", count(len(batch.Packages), "package"), worth), lines)
}

// usedBy names the user's code that was read for any package.
func usedBy(batch *report.Batch) string {
	for _, r := range batch.Packages {
		if r.UsedBy != "" {
			return r.UsedBy
		}
	}
	return ""
}

// restSentence counts what the review of a lockfile does not list.
func restSentence(batch *report.Batch) string {
	c := countsOf(batch.Packages...)
	harmless := report.Counts{Additive: c.reached.Additive, Info: c.reached.Info}
	return labelled("The rest: ", clauses(tally(harmless), labelled("not reached: ", tally(c.unreached))))
}

// standing sums a package up for a table's last column.
func standing(r *report.Report) span {
	c := countsOf(r)
	s := span{levelStyle(c.reached.Highest()), c.String()}
	var unread []string
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Rule == rule.NotInspected.ID {
			unread = append(unread, f.Symbol)
		}
	}
	s.text = clauses(s.text, labelled("not inspected: ", firstFew(unread)))
	switch {
	case r.Locked == nil:
	case r.Locked.Error != "":
		s = span{red, clauses(s.text, "ERROR: "+r.Locked.Error)}
	case r.Locked.NotCompared != "":
		s.text = clauses(s.text, "not compared: "+r.Locked.NotCompared)
	case r.Locked.NoSurface:
		s.text = clauses(s.text, "no surface")
	}
	return s
}
