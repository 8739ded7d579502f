package render

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

// longTable is the number of rows from which the table folds.
const longTable = 40

// The labels under which a long table only names a package, in their order.
const (
	riskyFold   = "indirect, and at most risky"
	movedFold   = "moved, with nothing risky"
	addedFold   = "added, with nothing risky"
	removedFold = "removed"
)

// foldOf gives the label under which a package may be named, or "" if it needs its row.
func foldOf(r *report.Report) string {
	needsRow := func(f *report.Finding) bool {
		return f.Failing || f.Level == report.Breaking || mustBeSaid(f) || len(f.Uses) > 0 || f.Kind == report.KindAPI && isSignal(f) && !f.Defect
	}
	findings := pressing(r)
	switch {
	case r.Locked.Direct || r.Locked.Error+r.Locked.NotCompared != "" || slices.ContainsFunc(findings, needsRow):
		return ""
	case len(findings) > 0:
		return riskyFold
	case r.Old == nil:
		return addedFold
	case r.New == nil:
		return removedFold
	}
	return movedFold
}

// folds takes the least pressing kinds of package out of a table until it is short, or none is left.
func folds(packages []*report.Report) (rows []*report.Report, names map[string][]string) {
	rows, names = slices.Clone(packages), map[string][]string{}
	for _, labels := range [][]string{{addedFold, removedFold}, {movedFold}, {riskyFold}} {
		if len(rows) <= longTable {
			break
		}
		rows = slices.DeleteFunc(rows, func(r *report.Report) bool {
			label := foldOf(r)
			if slices.Contains(labels, label) {
				names[label] = append(names[label], title(r))
			}
			return slices.Contains(labels, label)
		})
	}
	return rows, names
}

// packageTable returns its length.
func (p *printer) packageTable(batch *report.Batch) int {
	packages, names := batch.Packages, map[string][]string{}
	if !p.All {
		packages, names = folds(packages)
	}
	rows := [][]span{{{faint, "package"}, {}, {faint, "move"}, {faint, workspacesHeading(batch)}, {faint, "size"}, {faint, "findings"}, {faint, "full diff"}}}
	for _, r := range packages {
		direct := span{cyan, ""}
		if r.Locked.Direct {
			direct.text = "direct"
		}
		rows = append(rows, []span{{bold, r.Subject().Name}, direct, {plain, move(r)}, {plain, workspaces(r, p.All)}, {plain, lineTotals(r.Summary)}, standing(r), {faint, r.Locked.Command}})
	}
	p.table(rows)
	length := len(rows)
	for _, label := range []string{riskyFold, movedFold, addedFold, removedFold} {
		length += p.wrapped("  "+label+": ", names[label])
	}
	return length
}

// wrapped lists names after a label, and returns the number of lines that it took.
func (p *printer) wrapped(label string, names []string) (lines int) {
	const width = 160
	for len(names) > 0 {
		n, length := 1, len(label)+len(names[0])
		for ; n < len(names) && length+len(names[n]) < width; n++ {
			length += len(", ") + len(names[n])
		}
		p.line(span{faint, label}, span{plain, strings.Join(names[:n], ", ") + unlessZero(len(names)-n, ",")})
		label, names, lines = "    ", names[n:], lines+1
	}
	return lines
}
