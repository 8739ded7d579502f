package render

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"strings"

	"pkgdiff/internal/report"
)

const (
	// reviewLines is the length that a review stays under, if it can without dropping a broken line.
	reviewLines = 250
	// countedRows is how much of the length the table may take. A longer table makes a longer review.
	countedRows = 100
)

// density says how much room each part of a review gets.
type density struct {
	// depth is how many rows a cause takes under its line: 2 with the declaration on its own, and 0 beside the source.
	depth int
	// fileOnLine drops the headings of files.
	fileOnLine bool
	// numbered gives only the numbers of a file's lines whose causes all stand above.
	numbered bool
	// brief gives each finding one row, with no declarations.
	brief bool
	// These count entries, which all packages share. pkgdiff's own notes get as many as the doubts.
	doubts, signals, changes, notes int
	// accept counts the lines of acceptances.
	accept int
}

// densities are tried in turn, from the most generous.
func densities() []density {
	return []density{
		{depth: 2, doubts: 20, signals: 60, changes: 100, notes: 30, accept: 60},
		{depth: 2, doubts: 12, signals: 30, changes: 40, notes: 20, accept: 20},
		{depth: 2, brief: true, doubts: 10, signals: 30, changes: 80, notes: 16, accept: 12},
		{depth: 1, brief: true, doubts: 8, signals: 20, changes: 30, notes: 10},
		{depth: 1, fileOnLine: true, brief: true, doubts: 5, signals: 15, changes: 15, notes: 6},
		{fileOnLine: true, brief: true, doubts: 5, signals: 15, changes: 15, notes: 6},
		{fileOnLine: true, numbered: true, brief: true, doubts: 5, signals: 15, changes: 15, notes: 6},
	}
}

// roomy is the density of a report that has no length to keep to.
func (p *printer) roomy() density {
	if p.All {
		const all = math.MaxInt
		return density{depth: 2, doubts: all, signals: all, changes: all, notes: all, accept: all}
	}
	return densities()[0]
}

// lock prints the review at the first density that is short enough.
func (p *printer) lock(batch *report.Batch) {
	p.say(bold, lockTotals(batch))
	p.notes(batch.Notes)
	if len(batch.Packages) == 0 {
		return
	}
	p.line()
	rows := p.packageTable(batch)
	if p.All {
		others := listings(batch, func(f *report.Finding) bool { return !isSignal(f) }, true)
		p.review(batch, reviewed{signals: signalListings(batch, isSignal, true), changes: others}, p.roomy())
		return
	}
	parts := reviewed{floors: floorsOf(batch), changes: listings(batch, isUncited, false)}
	parts.signals = signalListings(batch, func(f *report.Finding) bool { return isSignal(f) && (parts.floors == nil || !isPlainFloor(f)) }, false)
	const headLines = 4
	room := reviewLines - headLines - len(batch.Notes) - min(rows, countedRows)
	var text bytes.Buffer
	for _, d := range densities() {
		text.Reset()
		trial := *p
		trial.out = bufio.NewWriter(&text)
		trial.review(batch, parts, d)
		if _ = trial.out.Flush(); bytes.Count(text.Bytes(), []byte("\n")) <= room {
			break
		}
	}
	p.out.Write(text.Bytes())
}

// reviewed is the findings that a review lists, besides the user's own lines.
type reviewed struct {
	signals, changes []listing
	floors           []floor
}

// review is all that follows the table, in the order in which a reviewer needs it.
func (p *printer) review(batch *report.Batch, parts reviewed, d density) {
	p.usersLines(d, batch.Packages...)
	shown := p.listings("Signals", parts.signals, d.signals, d)
	p.floors(parts.floors, d.doubts)
	if notes := sharedNotes(batch); len(notes) > 0 {
		p.line()
		p.notes(notes[:min(len(notes), d.doubts)])
		p.more("  ", len(notes)-min(len(notes), d.doubts))
	}
	shown = append(shown, p.listings(changesTitle(batch), parts.changes, d.changes, d)...)
	if !d.brief {
		p.footnotes(shown)
	}
	p.lockNotes(batch, d.notes)
	if rest := restSentence(batch); rest != "" && !p.All {
		p.line()
		p.say(faint, rest+". --all lists them, and --only GLOB picks packages.")
	}
	if usedBy(batch) == "" && d.brief {
		p.say(faint, "--used-by FOLDER says which of your own lines these changes break.")
	}
	p.lockWaysOut(batch, d.accept)
}

func changesTitle(batch *report.Batch) string {
	if usedBy(batch) != "" {
		return "Other changes"
	}
	return "Changes to the surface"
}

// listings shares room among packages, and returns the entries that it showed.
func (p *printer) listings(heading string, all []listing, room int, d density) (shown []entry) {
	if len(all) == 0 {
		return nil
	}
	p.heading(heading)
	lengths := make([]int, len(all))
	for i, l := range all {
		lengths[i] = len(l.entries) - l.alwaysShown()
	}
	var unlisted []string
	for i, n := range share(lengths, room) {
		l := all[i]
		if n += l.alwaysShown(); n == 0 {
			unlisted = append(unlisted, l.report.Subject().Name)
			continue
		}
		if d.brief {
			p.briefListing(l, n)
		} else {
			p.fullListing(l, n)
		}
		shown = append(shown, l.entries[:n]...)
	}
	if len(unlisted) > 0 {
		p.say(faint, "  and more in "+strings.Join(unlisted, ", ")+"; --all lists them")
	}
	return shown
}

// alwaysShown counts the first entries that need no share of the room: the hooks, and a few signals that break or are of the supply chain.
func (l listing) alwaysShown() int {
	n := l.hooks
	for ; n < min(len(l.entries), l.hooks+reservedItems); n++ {
		f := l.entries[n].findings[0]
		if isGrave := f.Level == report.Breaking || f.Kind == report.KindSupplyChain; !isGrave || !isSignal(f) {
			break
		}
	}
	return n
}

// after counts the findings that follow the first n entries.
func (l listing) after(n int) (left int) {
	for _, e := range l.entries[n:] {
		left += len(e.findings)
	}
	return left
}

func (p *printer) fullListing(l listing, n int) {
	r, heading := l.report, ""
	for _, e := range l.entries[:n] {
		first := e.findings[0]
		text := string(first.Level)
		if first.Unused() {
			text += ", not reached"
		}
		if text != heading {
			heading = text
			p.line(span{bold, "  " + title(r) + ": "}, span{levelStyle(first.Level), heading}, span{faint, fmt.Sprintf("  %s:%d", r.Locked.File, r.Locked.Line)})
		}
		p.entry(e)
	}
	p.more("    ", l.after(n))
}

func (p *printer) briefListing(l listing, n int) {
	for i, e := range l.entries[:n] {
		first, rest := e.findings[0], ""
		if i == n-1 {
			rest = unlessZero(l.after(n), "  and "+number(l.after(n))+" more in this package")
		}
		detail := ""
		if isValue := first.Kind == report.KindSupplyChain || first.Kind == report.KindManifest && first.Old != ""; isValue && !strings.Contains(first.Message, first.New) {
			detail = ": " + first.New
		}
		accepted := ""
		if first.Accepted {
			accepted = ", accepted"
		}
		p.line(span{cyan, "  " + l.report.Subject().Name + "  "}, span{levelStyle(first.Level), string(first.Level) + "  "},
			span{bold, subject(first)}, span{plain, p.clipTo(first.Message+detail, longRemark)},
			span{bold, unlessZero(len(e.findings)-1, " ("+e.tally()+")")}, span{faint, "  [" + ruleAndCaveats(first) + accepted + "]" + rest})
	}
}

// lockWaysOut prints the acceptances of all packages together, if there is room.
func (p *printer) lockWaysOut(batch *report.Batch, room int) {
	all := acceptances(batch)
	switch {
	case all.Accept == "":
	case strings.Count(all.Accept, "\n") > room:
		p.say(faint, "--all also prints the acceptances for .pkgdiff.toml that would pass the gate.")
	default:
		p.waysOut(&report.Report{Verdict: all})
	}
}

// acceptances joins the ways out of a batch's packages.
func acceptances(batch *report.Batch) *report.Verdict {
	all := &report.Verdict{}
	var blocks []string
	for _, r := range batch.Packages {
		if r.Verdict != nil && r.Verdict.Accept != "" {
			blocks, all.NeedsFix = append(blocks, r.Verdict.Accept), all.NeedsFix || r.Verdict.NeedsFix
		}
	}
	all.Accept = strings.Join(blocks, "\n")
	return all
}
