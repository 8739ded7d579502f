package render

import (
	"bufio"
	"fmt"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// annotationLimit is how many annotations of one level GitHub shows for a step.
const annotationLimit = 10

// severity is "error" for what fails the gate, "warning" for what should be read, and else "note".
func severity(r *report.Report, f *report.Finding) string {
	switch {
	case f.Failing || r.Verdict == nil && f.Level == report.Breaking && !f.Unused():
		return "error"
	case f.Level.Rank() >= report.Risky.Rank() && !f.Accepted && !f.Unused():
		return "warning"
	}
	return "note"
}

// describe says a finding in one line, for a place that shows nothing else of the report.
func describe(r *report.Report, f *report.Finding) string {
	text := title(r) + ": " + strings.TrimPrefix(f.Symbol+": ", ": ") + f.Message
	if f.Old != f.New {
		old, current := safetext.ClipPair(f.Old, f.New, longText)
		text += labelled("; was ", old) + labelled("; now ", current)
	}
	if len(f.Uses) > 0 {
		text += fmt.Sprintf("; used at %s:%d", f.Uses[0].File, f.Uses[0].Line)
	}
	return safetext.Line(safetext.Clip(text, 2000) + labelled("; see ", location(f)))
}

func commandData(text string) string { return strings.ReplaceAll(safetext.Line(text), "%", "%25") }

func commandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(text))
}

func writeAnnotations(out *bufio.Writer, batch *report.Batch) error {
	commands := map[string][]string{}
	for _, r := range batch.Packages {
		if r.Locked != nil && r.Locked.Error != "" {
			commands["error"] = append(commands["error"], fmt.Sprintf("::error file=%s,line=%d,title=pkgdiff::%s",
				commandProperty(r.Locked.File), r.Locked.Line, commandData(title(r)+": "+r.Locked.Error)))
		}
		for i := range r.Findings {
			f := &r.Findings[i]
			if level := severity(r, f); level != "note" {
				commands[level] = append(commands[level], fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s",
					level, commandProperty(f.Place.File), f.Place.Line, commandProperty("pkgdiff "+f.Rule+" ("+string(f.Level)+")"), commandData(describe(r, f))))
			}
		}
	}
	for _, level := range []string{"error", "warning"} {
		all := commands[level]
		if len(all) > annotationLimit {
			more := len(all) - annotationLimit + 1
			all = append(all[:annotationLimit-1], fmt.Sprintf("::%s title=pkgdiff::and %d more, past GitHub's limit; --format markdown lists them", level, more))
		}
		for _, command := range all {
			fmt.Fprintln(out, command)
		}
	}
	fmt.Fprintf(out, "::notice title=pkgdiff::%s\n", commandData(closingLine(batch)))
	return nil
}

func closingLine(batch *report.Batch) string {
	verdict, subject, notes := batch.Verdict, "", batch.Notes
	if verdict == nil {
		r := batch.Packages[0]
		if verdict, subject, notes = r.Verdict, title(r)+": ", r.Notes; verdict == nil {
			return subject + strings.Join(append([]string{totals(r)}, notes...), "; ") + labelled("; ", tally(report.Count(r.Findings)))
		}
	}
	return outcome(batch.OK, verdict) + ": " + subject + strings.Join(append([]string{verdict.Reason}, notes...), "; ")
}
