package render

import (
	"cmp"
	"fmt"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

func isLock(batch *report.Batch) bool {
	return len(batch.Packages) == 0 || batch.Packages[0].Locked != nil
}

func (p *printer) batch(batch *report.Batch) error {
	if !isLock(batch) || batch.Verdict.FailOn != "never" || !batch.OK {
		p.verdict(batch.OK, batch.Verdict)
	}
	if isLock(batch) {
		p.lock(batch)
		return nil
	}
	p.notes(batch.Notes)
	for _, r := range batch.Packages {
		p.line()
		if err := p.report(r); err != nil {
			return err
		}
	}
	return nil
}

func lockTotals(batch *report.Batch) string {
	if len(batch.Packages) == 0 {
		return "no package moves"
	}
	worth := 0
	for _, r := range batch.Packages {
		if len(pressing(r)) > 0 {
			worth++
		}
	}
	return fmt.Sprintf("%s moved; %d with risky or breaking findings", count(len(batch.Packages), "package"), worth)
}

// pressing lists the findings that a reviewer of a lockfile should read.
func pressing(r *report.Report) []*report.Finding {
	var findings []*report.Finding
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Failing || !f.Unused() && f.Level.Rank() >= report.Risky.Rank() {
			findings = append(findings, f)
		}
	}
	return findings
}

func move(r *report.Report) string {
	switch {
	case r.Old == nil:
		return "added " + r.New.Version
	case r.New == nil:
		return "removed " + r.Old.Version
	case r.Locked != nil && r.Locked.Move == report.MoveDowngraded:
		return r.Old.Version + " → " + r.New.Version + " (down)"
	}
	return r.Old.Version + " → " + r.New.Version
}

func lineTotals(summary report.Summary) string {
	if summary.Files == 0 {
		return ""
	}
	return fmt.Sprintf("%s +%s -%s", count(summary.Files, "file"), number(summary.Added), number(summary.Deleted))
}

// standing sums a package up for a table's last column.
func standing(r *report.Report) span {
	reached := slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Unused() })
	s := span{plain, tally(report.Count(reached))}
	if len(reached) > 0 {
		s.style = levelStyle(reached[0].Level)
	}
	add := func(text string) {
		if s.text != "" {
			s.text += "; "
		}
		s.text += text
	}
	if unused := len(r.Findings) - len(reached); unused > 0 {
		add(number(unused) + " not reached")
	}
	var unread []string
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Rule == rule.NotInspected.ID {
			unread = append(unread, f.Symbol)
		}
	}
	if len(unread) > 0 {
		add("not inspected: " + firstFew(unread))
	}
	switch {
	case r.Locked == nil:
	case r.Locked.Error != "":
		s.style = red
		add("ERROR: " + r.Locked.Error)
	case r.Locked.NotCompared != "":
		add("not compared: " + r.Locked.NotCompared)
	case r.Locked.NoSurface:
		add("no surface")
	}
	return s
}

func (p *printer) lock(batch *report.Batch) {
	p.say(bold, lockTotals(batch))
	p.notes(batch.Notes)
	if len(batch.Packages) == 0 {
		return
	}
	rows := [][]span{{{faint, "package"}, {}, {faint, "move"}, {faint, "size"}, {faint, "findings"}, {faint, "full diff"}}}
	for _, r := range batch.Packages {
		direct := ""
		if r.Locked.Direct {
			direct = "direct"
		}
		rows = append(rows, []span{{bold, r.Subject().Name}, {cyan, direct}, {plain, move(r)}, {plain, lineTotals(r.Summary)}, standing(r), {faint, r.Locked.Command}})
	}
	p.line()
	p.table(rows)
	var shown []entry
	for _, r := range batch.Packages {
		shown = append(shown, p.lockDetails(r)...)
	}
	p.footnotes(shown)
}

// lockDetails returns the entries that it showed.
func (p *printer) lockDetails(r *report.Report) (shown []entry) {
	findings := pressing(r)
	if p.All {
		findings = nil
		for i := range r.Findings {
			findings = append(findings, &r.Findings[i])
		}
	}
	if len(findings) == 0 {
		return nil
	}
	p.line()
	p.line(span{bold, title(r)}, span{faint, fmt.Sprintf("  %s:%d", r.Locked.File, r.Locked.Line)})
	var level report.Level
	left := len(findings)
	for i, e := range entries(findings, p.All) {
		first := e.findings[0]
		mustShow := p.All || first.Level == report.Breaking
		if i >= longList && !mustShow {
			continue
		}
		if first.Level != level {
			level = first.Level
			p.say(cmp.Or(levelStyle(level), plain), "  "+string(level))
		}
		p.entry(e)
		shown, left = append(shown, e), left-len(e.findings)
	}
	if left > 0 {
		p.say(faint, "    and "+number(left)+" more; --all lists them")
	}
	p.waysOut(r)
	return shown
}
