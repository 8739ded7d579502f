package render

import (
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// mark is an annotation or a result of code scanning: a broken line, or a finding that breaks none.
type mark struct {
	report  *report.Report
	finding *report.Finding
	at      place
	// line is set for a broken line.
	line *brokenLine
}

// marks lists the findings that are risky, breaking or failing, and then each broken line once.
func marks(batch *report.Batch, options Options) (all []mark) {
	for _, r := range batch.Packages {
		for i := range r.Findings {
			f := &r.Findings[i]
			matters := f.Failing || f.Level.Rank() >= report.Risky.Rank()
			if matters && len(brokenBy(f)) == 0 {
				all = append(all, mark{report: r, finding: f, at: placeOf(f.Place)})
			}
		}
	}
	for _, line := range brokenLines(batch.Packages...) {
		all = append(all, mark{line.blames[0].report, line.blames[0].finding, line.place, line})
	}
	for i := range all {
		all[i].at.file = options.fromRoot(all[i].at.file)
	}
	return all
}

// message says a mark in one line, for a place that shows nothing else of the report.
func (m mark) message() string {
	if m.line == nil {
		return describe(m.report, m.finding, m.finding.Message)
	}
	var causes []string
	for _, b := range m.line.blames {
		causes = append(causes, describe(b.report, b.finding, b.cause))
	}
	return strings.Join(causes, ". Also ") + unlessZero(m.line.more, "; and "+count(m.line.more, "more cause"))
}

func describe(r *report.Report, f *report.Finding, cause string) string {
	text := title(r) + ": " + subject(f) + cause
	if f.Old != f.New {
		old, current := safetext.ClipPair(f.Old, f.New, longText)
		text += labelled("; was ", old) + labelled("; now ", current)
	}
	if len(brokenBy(f)) == 0 {
		text += labelled("; ", strings.Join(usedAt(f, false), "; "))
	}
	return safetext.Line(safetext.Clip(text, 2000) + labelled("; see ", location(f)))
}
