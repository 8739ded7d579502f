package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

func date(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}

func size(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return bytesize.Format(bytes)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func (p *printer) release(ecosystem string, side report.Side) {
	p.line(span{faint, ecosystem + " "}, span{bold, strings.TrimSpace(side.Name + " " + side.Version)},
		span{faint, labelled("  ", side.Artifact) + labelled("  from ", side.Registry)})
}

func (p *printer) versions(v *report.Versions) {
	p.release(v.Ecosystem, report.Side{Name: v.Name, Registry: v.Registry})
	var rows [][]span
	for _, r := range v.Versions {
		jump := span{faint, size(r.SizeChange)}
		if r.SizeChange > 0 {
			jump.text = "+" + jump.text
		}
		if change := max(r.SizeChange, -r.SizeChange); change*4 > r.Size-r.SizeChange {
			jump.style = yellow
		}
		rows = append(rows, []span{
			{bold, r.Version}, {plain, date(r.Published)}, {plain, size(r.Size)}, jump, publisher(r), {cyan, strings.Join(r.Tags, ", ")},
			{red, safetext.Clip(cmp.Or(labelled("yanked: ", r.Yanked), labelled("deprecated: ", r.Deprecated)), 100)},
		})
	}
	p.table(rows, 2, 3)
	summary := count(len(v.Versions), "release")
	if v.Hidden > 0 {
		summary += "; --pre adds " + count(v.Hidden, "pre-release")
	}
	var lacks []string
	if !slices.ContainsFunc(v.Versions, func(r report.Release) bool { return !r.Published.IsZero() }) {
		lacks = append(lacks, "dates")
	}
	if !slices.ContainsFunc(v.Versions, func(r report.Release) bool { return r.Publisher != "" }) {
		lacks = append(lacks, "publishers")
	}
	if len(v.Versions) > 0 {
		summary += labelled("; the registry gives no ", strings.Join(lacks, " or "))
	}
	p.say(faint, summary)
}

func publisher(r report.Release) span {
	switch name := safetext.Clip(r.Publisher, 40); {
	case r.NewPublisher:
		return span{yellow, name + " (new publisher)"}
	case r.PublisherChanged:
		return span{plain, name + " (other publisher)"}
	default:
		return span{faint, name}
	}
}

func (p *printer) listing(l *report.Listing) {
	p.release(l.Ecosystem, l.Release)
	var total int64
	var rows [][]span
	for _, file := range l.Files {
		total += file.Size
		if !p.Tree {
			rows = append(rows, fileRow(file, file.Path))
		}
	}
	if p.Tree {
		rows = treeRows(l.Files, 0, "")
	}
	p.table(rows, 0)
	p.say(faint, count(len(l.Files), "file")+", "+bytesize.Format(total))
	p.notes(l.Notes)
}

func fileRow(file report.ListedFile, name string) []span {
	name += map[string]string{report.ModeExecutable: " (executable)", report.ModeLink: " (link)"}[file.Mode]
	return []span{{faint, bytesize.Format(file.Size)}, {plain, name}}
}

// treeRows draws sorted files that share their first skip bytes.
func treeRows(files []report.ListedFile, skip int, indent string) (rows [][]span) {
	for len(files) > 0 {
		name, _, isFolder := strings.Cut(files[0].Path[skip:], "/")
		n, total := 1, files[0].Size
		for ; isFolder && n < len(files) && strings.HasPrefix(files[n].Path[skip:], name+"/"); n++ {
			total += files[n].Size
		}
		branch, below := "├── ", "│   "
		if n == len(files) {
			branch, below = "└── ", "    "
		}
		if isFolder {
			rows = append(rows, []span{{faint, bytesize.Format(total)}, {plain, indent + branch + name + "/"}})
			rows = append(rows, treeRows(files[:n], skip+len(name)+1, indent+below)...)
		} else {
			rows = append(rows, fileRow(files[0], indent+branch+name))
		}
		files = files[n:]
	}
	return rows
}

func (p *printer) verification(v *report.Verification) {
	p.release(v.Ecosystem, v.Release)
	var rows [][]span
	for _, check := range v.Checks {
		s := map[string]style{report.CheckPassed: green, report.CheckFailed: red, report.CheckSkipped: faint}[check.Result]
		rows = append(rows, []span{{s, check.Result}, {bold, check.Name}, {plain, check.Detail}})
	}
	p.table(rows)
	p.findings(&report.Report{Findings: v.Findings})
}

func (p *printer) history(h *report.History) {
	p.release(h.Ecosystem, report.Side{Name: h.Name})
	var rows [][]span
	for _, step := range h.Releases {
		findings := span{plain, tally(step.Counts)}
		if step.Error != "" {
			findings = span{red, "ERROR: " + step.Error}
		} else if step.Counts.Breaking > 0 {
			findings.style = red
		}
		rows = append(rows, []span{{faint, step.Previous + " →"}, {bold, step.Version}, {plain, date(step.Published)}, {plain, lineTotals(step.Summary)}, findings})
	}
	p.table(rows, 0)
	p.say(faint, fmt.Sprintf("%d of %s shown", len(h.Releases), count(h.Compared, "release")))
	var shown []entry
	for _, step := range h.Releases {
		if len(step.Findings) > 0 {
			p.heading(step.Version)
		}
		for _, g := range groups(step.Findings) {
			for _, e := range entries(g.findings, p.All) {
				p.entry(e)
				shown = append(shown, e)
			}
		}
	}
	p.footnotes(shown)
}

func (p *printer) rules(rules []*rule.Rule) {
	for i, r := range rules {
		if i > 0 {
			p.line()
		}
		p.line(span{bold, r.ID}, span{levelStyle(r.Level), "  " + string(r.Level)}, span{faint, "  " + string(r.Kind)})
		p.say(plain, "  "+r.Why)
		for _, example := range []span{{red, labelled("  old  ", r.Old)}, {green, labelled("  new  ", r.New)}, {plain, labelled("  use  ", r.Use)}} {
			if example.text != "" {
				p.line(example)
			}
		}
	}
}

func (p *printer) cacheEntries(entries []report.CacheEntry) {
	var rows [][]span
	var total int64
	for _, entry := range entries {
		total += entry.Size
		if entry.Kind == "artifact" {
			rows = append(rows, []span{{plain, size(entry.Size)}, {faint, date(entry.Used)}, {bold, entry.Name}, {faint, entry.Registry}})
		}
	}
	p.table(rows, 0)
	p.say(faint, fmt.Sprintf("%s and %s, %s", count(len(rows), "artifact"), count(len(entries)-len(rows), "other file"), bytesize.Format(total)))
}
