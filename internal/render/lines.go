package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

const (
	// maxCauses is how many causes are given for one line.
	maxCauses = 3
	// longSource is where a line of the user's code is cut, and longRemark a declaration or a message beside it.
	longSource, longRemark = 140, 200
)

// place is a line of the user's code.
type place struct {
	file string
	line int
}

func placeOf(use report.Use) place { return place{use.File, use.Line} }

func (at place) String() string { return at.file + ":" + strconv.Itoa(at.line) }

func (at place) compare(other place) int {
	return cmp.Or(strings.Compare(at.file, other.file), at.line-other.line)
}

// brokenBy lists the lines that a finding breaks.
func brokenBy(f *report.Finding) []report.Use {
	if f.Level == report.Breaking {
		return f.Uses
	}
	return nil
}

// doubtedBy lists the lines that a finding may hurt.
func doubtedBy(f *report.Finding) []report.Use {
	switch f.Level {
	case report.Breaking:
		return f.PossibleUses
	case report.Risky:
		return slices.Concat(f.Uses, f.PossibleUses)
	}
	return nil
}

// blame is one finding's part in a broken line.
type blame struct {
	report  *report.Report
	finding *report.Finding
	// cause is what goes wrong on the line.
	cause string
	// repeated is true when an earlier line has the same finding and cause, and declared when it shows the same declaration.
	repeated, declared bool
}

// brokenLine is a line of the user's code, with all that breaks it.
type brokenLine struct {
	place
	text   string
	blames []blame
	// more counts the causes past maxCauses.
	more int
}

// brokenLines lists each broken line once, by file.
func brokenLines(reports ...*report.Report) []*brokenLine {
	var lines []*brokenLine
	byPlace := map[place]*brokenLine{}
	for _, r := range reports {
		for i := range r.Findings {
			f := &r.Findings[i]
			for _, use := range brokenBy(f) {
				line := byPlace[placeOf(use)]
				if line == nil {
					line = &brokenLine{place: placeOf(use)}
					lines, byPlace[line.place] = append(lines, line), line
				}
				line.text = cmp.Or(line.text, use.Text)
				line.blames = append(line.blames, blame{report: r, finding: f, cause: cmp.Or(use.Cause, f.Message)})
			}
		}
	}
	slices.SortFunc(lines, func(a, b *brokenLine) int { return a.compare(b.place) })
	said, declared := map[blame]bool{}, map[[2]string]bool{}
	for _, line := range lines {
		line.chooseBlames()
		for i, b := range line.blames {
			declaration := [2]string{b.finding.Symbol, b.finding.New}
			line.blames[i].repeated, line.blames[i].declared = said[b], declared[declaration]
			said[b], declared[declaration] = true, true
		}
	}
	return lines
}

// chooseBlames puts what fails the gate first. One rule on one name is one cause, though two packages
// export the name or it lost several overloads, unless the line has a cause of its own.
func (l *brokenLine) chooseBlames() {
	weight := func(b blame) int {
		switch {
		case b.finding.Failing:
			return 0
		case b.finding.Accepted:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(l.blames, func(a, b blame) int { return cmp.Or(weight(a)-weight(b), shorterPath(a.finding, b.finding)) })
	seen := map[[3]string]bool{}
	l.blames = slices.DeleteFunc(l.blames, func(b blame) bool {
		key := [3]string{lastName(b.finding.Symbol), b.finding.Rule}
		if b.cause != b.finding.Message {
			key[2] = b.cause
		}
		isCopy := seen[key]
		seen[key] = true
		return isCopy
	})
	l.more = max(len(l.blames)-maxCauses, 0)
	l.blames = l.blames[:len(l.blames)-l.more]
}

// declaration is the new declaration, the first time that it is blamed, if it says more than its name.
func (b blame) declaration(whole bool) string {
	if b.declared || b.finding.New == lastName(b.finding.Symbol) {
		return ""
	}
	_, current := declarations(b.finding, whole)
	if whole {
		return current
	}
	return safetext.Clip(current, longRemark)
}

// origin names the package and the rule, as an acceptance would.
func (b blame) origin() string {
	text := b.finding.Rule
	if b.report.Locked != nil {
		text = b.report.Subject().Name + ", " + text
	}
	if b.finding.Accepted {
		text += ", accepted"
	}
	return text
}

// earlier names the causes of a line that were given before, or nothing.
func (l *brokenLine) earlier() string {
	var names []string
	for _, b := range l.blames {
		if name := cmp.Or(b.finding.Symbol, b.report.Subject().Name); b.repeated && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// doubt is a finding with the lines that it may hurt.
type doubt struct {
	blame
	places []place
}

// doubts gives each line that is not broken to the first finding that may hurt it. Resolved lines come before matches by name.
// Changed defaults come last, since each reaches every call that leaves its parameter out.
func doubts(reports ...*report.Report) []doubt {
	taken := map[place]bool{}
	var candidates []blame
	for _, r := range reports {
		for i := range r.Findings {
			f := &r.Findings[i]
			for _, use := range brokenBy(f) {
				taken[placeOf(use)] = true
			}
			if len(f.Uses)+len(f.PossibleUses) > 0 {
				candidates = append(candidates, blame{report: r, finding: f, cause: f.Message})
			}
		}
	}
	rank := func(b blame) int {
		if b.finding.Rule == rule.DefaultChanged.ID {
			return 2
		}
		return 1 - min(len(b.finding.Uses), 1)
	}
	slices.SortStableFunc(candidates, func(a, b blame) int { return rank(a) - rank(b) })
	var all []doubt
	for _, b := range candidates {
		d := doubt{blame: b}
		for _, use := range doubtedBy(b.finding) {
			if at := placeOf(use); !taken[at] {
				taken[at], d.places = true, append(d.places, at)
			}
		}
		if len(d.places) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// placeList is as in "a.ts:3, a.ts:9 and 4 more".
func placeList(places []place, whole bool) string {
	shown := len(places)
	if !whole {
		shown = min(shown, maxUses)
	}
	names := make([]string, shown)
	for i := range names {
		names[i] = places[i].String()
	}
	return strings.Join(names, ", ") + unlessZero(len(places)-shown, " and "+number(len(places)-shown)+" more")
}

// usedAt says in a line each where a finding is used, and where it may be.
func usedAt(f *report.Finding, whole bool) (lines []string) {
	for i, uses := range [][]report.Use{f.Uses, f.PossibleUses} {
		places := make([]place, len(uses))
		for j, use := range uses {
			places[j] = placeOf(use)
		}
		if len(places) > 0 {
			lines = append(lines, []string{"used at ", "may be used at "}[i]+placeList(places, whole))
		}
	}
	return lines
}
