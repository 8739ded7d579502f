package render

import (
	"bufio"
	"fmt"
	"slices"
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

func commandData(text string) string { return strings.ReplaceAll(safetext.Line(text), "%", "%25") }

func commandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(text))
}

func (m mark) annotation(level string) string {
	return fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s", level, commandProperty(m.at.file), m.at.line,
		commandProperty("pkgdiff "+m.finding.Rule+" ("+string(m.finding.Level)+")"), commandData(m.message()))
}

// writeAnnotations marks every broken line, since the log keeps those that GitHub does not show beside the code.
func writeAnnotations(out *bufio.Writer, batch *report.Batch, options Options) error {
	commands, lines := map[string][]string{}, map[string][]string{}
	for _, file := range batch.Unread {
		level := "warning"
		if batch.Verdict.FailOn != "never" || batch.Verdict.MinAge != "" {
			level = "error"
		}
		if file.Ecosystem != "" && !file.Accepted {
			commands[level] = append(commands[level], fmt.Sprintf("::%s file=%s,line=1,title=pkgdiff::%s",
				level, commandProperty(options.fromRoot(file.File)), commandData("not read in full: "+file.Reason)))
		}
	}
	for _, r := range batch.Packages {
		if r.Locked != nil && r.Locked.Error != "" {
			commands["error"] = append(commands["error"], fmt.Sprintf("::error file=%s,line=%d,title=pkgdiff::%s",
				commandProperty(options.fromRoot(r.Locked.File)), r.Locked.Line, commandData(title(r)+": "+r.Locked.Error)))
		}
	}
	all := marks(batch, options)
	slices.SortStableFunc(all, func(a, b mark) int { return annotationRank(a) - annotationRank(b) })
	for _, m := range all {
		switch level := severity(m.report, m.finding); {
		case level == "note":
		case m.line != nil:
			lines[level] = append(lines[level], m.annotation(level))
		default:
			commands[level] = append(commands[level], m.annotation(level))
		}
	}
	for _, level := range []string{"error", "warning"} {
		others := commands[level]
		if len(others) > annotationLimit {
			more := len(others) - annotationLimit + 1
			others = append(others[:annotationLimit-1], fmt.Sprintf("::%s title=pkgdiff::and %d more, past GitHub's limit; --format markdown lists them", level, more))
		}
		// The first few hold any install script. The broken lines come before the others.
		ahead := min(len(others), reservedItems)
		for _, command := range slices.Concat(others[:ahead], lines[level], others[ahead:]) {
			fmt.Fprintln(out, command)
		}
	}
	fmt.Fprintf(out, "::notice title=pkgdiff::%s\n", commandData(closingLine(batch)))
	return nil
}

func annotationRank(m mark) int {
	if mustBeSaid(m.finding) {
		return 0
	}
	return 1
}

func closingLine(batch *report.Batch) string {
	verdict, subject, notes, summary := batch.Verdict, "", batch.Notes, countsOf(batch.Packages...).String()
	switch {
	case verdict == nil:
		r := batch.Packages[0]
		if verdict, subject, notes = r.Verdict, title(r)+": ", r.Notes; !isGate(batch.OK, verdict) {
			summary = clauses(totals(r), summary)
		}
	case isLock(batch):
		summary = lockTotals(batch)
	}
	if isGate(batch.OK, verdict) {
		subject, summary = outcome(batch.OK, verdict)+": "+subject, clauses(verdict.Reason, summary)
	}
	return subject + clauses(append([]string{summary}, notes...)...)
}
