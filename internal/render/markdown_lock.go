package render

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// reservedItems is how much of each list is kept before any long one is.
	reservedItems = 3
	// numbersPerItem is how many line numbers of a file stand in one item.
	numbersPerItem = 100
)

// htmlCode is code for a summary, where Markdown is not read.
func htmlCode(text string) string {
	return "<code>" + html.EscapeString(safetext.Line(safetext.Clip(text, longRemark))) + "</code>"
}

// batchSections are the verdict, the notes and the table. It also says how much room they leave.
func batchSections(batch *report.Batch, limit int) (sections []*section, left int) {
	head := "## pkgdiff\n\n" + verdictLine(batch.OK, batch.Verdict)
	if isLock(batch) {
		head += prose(lockTotals(batch)) + "\n\n"
	}
	table := &section{
		open: "| package | move | size | findings | full diff |\n| --- | --- | --- | --- | --- |\n", close: "\n",
		urgency: linesUrgency, items: tableRows(batch, false),
	}
	if len(strings.Join(table.items, "")) > limit/3 {
		table.items = tableRows(batch, true)
	}
	// Half of the room is the table's before anything else is listed.
	for left = limit; table.reserved < len(table.items) && left > limit/2; table.reserved++ {
		left -= len(table.items[table.reserved])
	}
	notes := &section{items: noteItems(batch.Notes), urgency: report.Risky.Rank(), reserved: reservedItems}
	return []*section{{items: []string{head}, essential: 1}, notes, table}, left
}

// tableRows has a row for each package. With terse, one that needs no reading has no size and no command.
func tableRows(batch *report.Batch, terse bool) (rows []string) {
	for _, r := range batch.Packages {
		name, size, command := cell(r.Subject().Name), lineTotals(r.Summary), ""
		if r.Locked != nil {
			command = cell(r.Locked.Command) + labelled(" ", compareLink(r.ReleaseNotes))
		}
		if r.Locked != nil && r.Locked.Direct {
			name += " direct"
		}
		if terse && len(pressing(r)) == 0 {
			size, command = "", ""
		}
		findings := standing(r).text
		if prose(findings) != findings {
			findings = cell(findings)
		}
		moved := cell(move(r)) + labelled(" in ", cell(workspaces(r, false)))
		rows = append(rows, fmt.Sprintf("| %s | %s | %s | %s | %s |\n", name, moved, size, findings, command))
	}
	return rows
}

// lockSections follow the table, in the order of the text.
func lockSections(batch *report.Batch, room int, unfold bool) []*section {
	sections := lineSections(room, batch.Packages...)
	signals := &section{open: "### Signals\n\n", close: "\n", urgency: signalUrgency}
	var shown []entry
	var further [][]string
	for _, l := range signalListings(batch, isSignal, unfold) {
		var items []string
		for i, e := range l.entries {
			item := "- " + code(l.report.Subject().Name) + " **" + string(e.findings[0].Level) + "** " + strings.Join(entryItems(e), "")[len("- "):]
			if i < l.hooks {
				signals.items = append(signals.items, item)
			} else {
				items = append(items, item)
			}
		}
		shown, further = append(shown, l.entries...), append(further, items)
	}
	signals.essential, signals.reserved = len(signals.items), len(signals.items)+len(further)
	signals.items = append(signals.items, inTurn(further)...)
	sections = append(sections, signals, &section{items: noteItems(sharedNotes(batch)), urgency: report.Risky.Rank(), reserved: reservedItems})
	for _, l := range listings(batch, isUncited, unfold) {
		shown, sections = append(shown, l.entries...), append(sections, packageSection(l))
	}
	sections = append(sections, caveatSection(shown))
	for _, r := range notedPackages(batch) {
		sections = append(sections, notesSection(r, unfold))
	}
	if rest := restSentence(batch); rest != "" {
		sections = append(sections, &section{items: []string{rest + ".\n\n"}, essential: 1})
	}
	return append(sections, acceptSection(acceptances(batch)))
}

// inTurn takes an item from each list in turn, so that a cut at any point is fair to all.
func inTurn(lists [][]string) (items []string) {
	for len(lists) > 0 {
		var rest [][]string
		for _, list := range lists {
			if len(list) > 0 {
				items, rest = append(items, list[0]), append(rest, list[1:])
			}
		}
		lists = rest
	}
	return items
}

func packageSection(l listing) *section {
	level := l.entries[0].findings[0].Level
	s := &section{open: "### " + code(title(l.report)) + "\n\n" + countsOf(l.report).String() + "\n\n", close: "\n", urgency: level.Rank(), reserved: reservedItems}
	level = ""
	for _, e := range l.entries {
		items := entryItems(e)
		if first := e.findings[0]; first.Level != level {
			items[0] = unlessZero(len(s.items), "\n") + "**" + string(first.Level) + "**\n\n" + items[0]
			level = first.Level
		}
		s.items = append(s.items, items...)
	}
	return s
}

// lineSections list the user's broken lines, and then those to check.
func lineSections(room int, reports ...*report.Report) []*section {
	c := countsOf(reports...)
	broken := &section{open: "### " + c.brokenTitle() + "\n\n", close: "\n", urgency: linesUrgency, items: brokenItems(brokenLines(reports...), room*2/3)}
	var items []string
	for _, d := range doubts(reports...) {
		items = append(items, "- "+code(placeList(d.places, false))+": "+blameText(d.blame)+"\n")
	}
	doubtful := folded(c.doubtfulTitle(), report.Breaking.Rank(), "", items)
	doubtful.reserved = reservedItems
	return []*section{broken, doubtful}
}

func blameText(b blame) string {
	return strings.TrimPrefix(code(b.finding.Symbol)+": ", ": ") + prose(safetext.Clip(b.cause, longRemark)) + " (" + prose(b.origin()) + ")"
}

// brokenItems gives lines in full while there is room for the numbers of all the others, and those by number alone.
func brokenItems(lines []*brokenLine, room int) (items []string) {
	const numberSize = 6
	for i, line := range lines {
		room -= numberSize
		if i == 0 || lines[i-1].file != line.file {
			room -= len(line.file) + numberSize
		}
	}
	for i, line := range lines {
		item := brokenItem(line)
		if room -= len(item); room < 0 && i >= longList {
			return append(items, numberItems(lines[i:])...)
		}
		items = append(items, item)
	}
	return items
}

func brokenItem(line *brokenLine) string {
	item := "- " + code(line.String()) + labelled(" ", code(safetext.Clip(line.text, longSource)))
	if names := line.earlier(); names != "" {
		item += " ← " + code(names) + ", as above"
	}
	for _, b := range line.blames {
		if !b.repeated {
			item += "\n  - " + blameText(b) + labelled("; now ", code(b.declaration(false)))
		}
	}
	return item + unlessZero(line.more, "; and "+count(line.more, "more cause")) + "\n"
}

func numberItems(lines []*brokenLine) (items []string) {
	var numbers []string
	for i, line := range lines {
		numbers = append(numbers, strconv.Itoa(line.line))
		if i+1 == len(lines) || lines[i+1].file != line.file || len(numbers) == numbersPerItem {
			items, numbers = append(items, "- "+code(line.file)+": "+strings.Join(numbers, ", ")+"\n"), nil
		}
	}
	return items
}
