package render

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

func isLock(batch *report.Batch) bool {
	return len(batch.Packages) == 0 || batch.Packages[0].Locked != nil
}

func (p *printer) batch(batch *report.Batch) error {
	if !isLock(batch) || isGate(batch.OK, batch.Verdict) {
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

// workspaces names those that a move touches.
func workspaces(r *report.Report, unfold bool) string {
	const named = 2
	if r.Locked == nil {
		return ""
	}
	folders := slices.Clone(r.Locked.Workspaces)
	if at := slices.Index(folders, "."); at >= 0 {
		folders[at] = "(root)"
	}
	if more := len(folders) - named; more > 0 && !unfold {
		return strings.Join(folders[:named], ", ") + " +" + number(more)
	}
	return strings.Join(folders, ", ")
}

// workspacesHeading is empty where no move has any, which leaves the column out.
func workspacesHeading(batch *report.Batch) string {
	if slices.ContainsFunc(batch.Packages, func(r *report.Report) bool { return len(r.Locked.Workspaces) > 0 }) {
		return "workspaces"
	}
	return ""
}
