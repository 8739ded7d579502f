package render

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

const (
	// pairNotes is how many entries of a changelog stand at the top of a diff, and notesPerPackage under a package of a lockfile.
	pairNotes, notesPerPackage = 10, 4
	// commentNotes is how many a comment has for one package.
	commentNotes = 40
)

// noteLine is an entry of a changelog, with the release that it belongs to.
type noteLine struct {
	version string
	report.Note
}

// noteLines lists a changelog's entries, with those that are marked as breaking first.
func noteLines(notes *report.ReleaseNotes) (lines []noteLine, breaking int) {
	var others []noteLine
	for _, release := range notes.Releases {
		for _, note := range release.Entries {
			if note.Breaking {
				lines = append(lines, noteLine{release.Version, note})
			} else {
				others = append(others, noteLine{release.Version, note})
			}
		}
	}
	return append(lines, others...), len(lines)
}

// label is as in "2.0.0, breaking" or "2.0.1, Fixes".
func (n noteLine) label() string {
	kind := n.Heading
	if n.Breaking {
		kind = "breaking"
	}
	return strings.Trim(n.version+", "+kind, ", ")
}

func (n noteLine) String() string { return strings.TrimPrefix(n.label()+": ", ": ") + n.Text }

// notesSummary is as in "CHANGELOG.md gained 12 notes on 3 releases, 1 marked breaking".
func notesSummary(notes *report.ReleaseNotes) string {
	lines, breaking := noteLines(notes)
	if len(lines) == 0 {
		return ""
	}
	amount := count(len(lines), "note")
	if notes.Cut {
		amount = "over " + amount
	}
	subject := count(len(notes.Releases), "release")
	if len(notes.Releases) == 1 {
		subject = notes.Releases[0].Version
	}
	return notes.File + " gained " + amount + labelled(" on ", subject) + unlessZero(breaking, ", "+number(breaking)+" marked breaking")
}

func guessRemark(notes *report.ReleaseNotes) string {
	if notes.TagsGuessed {
		return " (tags guessed)"
	}
	return ""
}

func (p *printer) noteLine(indent string, n noteLine) {
	look := faint
	if n.Breaking {
		look = red
	}
	p.line(span{look, indent + strings.TrimPrefix(n.label()+": ", ": ")}, span{plain, p.clipTo(n.Text, longSource)})
}

// releaseNotes stands at the top of a pair's diff.
func (p *printer) releaseNotes(notes *report.ReleaseNotes) {
	if notes == nil {
		return
	}
	p.line()
	p.line(span{bold, "Release notes"}, span{faint, labelled("  ", notesSummary(notes))})
	lines, _ := noteLines(notes)
	shown := lines
	if !p.All {
		shown = lines[:min(len(lines), pairNotes)]
	}
	for _, n := range shown {
		p.noteLine("  ", n)
	}
	p.more("  ", len(lines)-len(shown))
	if notes.Compare != "" {
		p.line(span{cyan, "  " + notes.Compare}, span{faint, guessRemark(notes)})
	}
}

// notedPackages lists those with release notes: first those that mark a break, then the project's own dependencies.
func notedPackages(batch *report.Batch) []*report.Report {
	noted := slices.DeleteFunc(slices.Clone(batch.Packages), func(r *report.Report) bool { return r.ReleaseNotes == nil })
	ranks := map[*report.Report]int{}
	for _, r := range noted {
		if _, breaking := noteLines(r.ReleaseNotes); breaking > 0 {
			ranks[r] += 2
		}
		if r.Locked.Direct {
			ranks[r]++
		}
	}
	slices.SortStableFunc(noted, func(a, b *report.Report) int { return ranks[b] - ranks[a] })
	return noted
}

// lockNotes gives a row to as many packages as it can, and what room is left to their entries.
func (p *printer) lockNotes(batch *report.Batch, room int) {
	noted := notedPackages(batch)
	if len(noted) == 0 {
		return
	}
	p.heading("Release notes")
	shown := noted[:min(len(noted), room-room/3)]
	lines, lengths := make([][]noteLine, len(shown)), make([]int, len(shown))
	for i, r := range shown {
		var breaking int
		lines[i], breaking = noteLines(r.ReleaseNotes)
		switch {
		case p.All:
			lengths[i] = len(lines[i])
		case len(noted)*(notesPerPackage+1) <= room:
			lengths[i] = min(len(lines[i]), notesPerPackage)
		default:
			lengths[i] = min(breaking, notesPerPackage)
		}
	}
	for i, n := range share(lengths, room-len(shown)) {
		notes := shown[i].ReleaseNotes
		p.line(span{bold, "  " + shown[i].Subject().Name}, span{plain, labelled("  ", notesSummary(notes))},
			span{cyan, labelled("  ", notes.Compare)}, span{faint, guessRemark(notes)})
		for _, line := range lines[i][:n] {
			p.noteLine("    ", line)
		}
	}
	if left := len(noted) - len(shown); left > 0 {
		p.say(faint, "  and those of "+count(left, "more package")+"; --all lists them")
	}
}

// compareLink is safe in Markdown, since the address is built from checked parts.
func compareLink(notes *report.ReleaseNotes) string {
	if notes == nil || notes.Compare == "" {
		return ""
	}
	return "[compare](" + notes.Compare + ")" + guessRemark(notes)
}

// notesSection folds a package's notes. Its text stays in code spans, so it can be no link, image or mention.
func notesSection(r *report.Report, unfold bool) *section {
	if r.ReleaseNotes == nil {
		return &section{}
	}
	lines, breaking := noteLines(r.ReleaseNotes)
	link, shown := compareLink(r.ReleaseNotes), lines
	if len(lines) == 0 && r.Locked == nil {
		return &section{items: []string{link + "\n\n"}, urgency: report.Additive.Rank()}
	}
	if !unfold {
		shown = lines[:min(len(lines), max(commentNotes, breaking))]
	}
	var items []string
	for _, n := range shown {
		items = append(items, "- "+code(n.String())+"\n")
	}
	if left := len(lines) - len(shown); left > 0 {
		items = append(items, "- and "+number(left)+" more\n")
	}
	name := ""
	if r.Locked != nil {
		name = " of " + htmlCode(title(r))
	}
	header := clauses(code(notesSummary(r.ReleaseNotes)), link) + "\n\n"
	s := folded("Release notes"+name+unlessZero(breaking, ": "+number(breaking)+" marked breaking"), report.Additive.Rank(), header, items)
	s.reserved = min(breaking, notesPerPackage)
	return s
}
