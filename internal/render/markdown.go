package render

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// commentLimit is what GitHub takes in a comment, less some room for a marker. Bytes are counted, which errs on the safe side.
	commentLimit = 65536 - 128
	// summaryLimit is what it takes in a job summary, and applies with --all.
	summaryLimit = 1 << 20
	// noticeRoom is kept for each sentence that says what was cut.
	noticeRoom = 150
)

// code puts text in a code span, where it can be no markup, mention or link.
func code(text string) string {
	if text = safetext.Line(safetext.Clip(text, 600)); strings.TrimSpace(text) == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell is code for a table, where a bar ends the cell even within a span.
func cell(text string) string {
	return strings.ReplaceAll(code(strings.ReplaceAll(text, `\|`, `\x5c|`)), "|", `\|`)
}

// prose keeps pkgdiff's own simple words plain, and puts anything else in a code span.
func prose(text string) string {
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, "(),.:;")
		number := strings.Trim(word, "0123456789.,+-→") == ""
		if len(word) > 24 || !number && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz'-") != "" {
			return code(text)
		}
	}
	return safetext.Line(text)
}

func writeMarkdown(out *bufio.Writer, batch *report.Batch, contents Contents, options Options) (err error) {
	// Only a diff has hunks, and it is of one pair.
	var reading *report.Reading
	if options.View == Full {
		if reading, err = contents.Reading(batch.Packages[0], options.All); err != nil {
			return err
		}
	}
	limit := commentLimit
	if options.All {
		limit = summaryLimit
	}
	var sections []*section
	room := limit
	if batch.Verdict != nil {
		sections, room = batchSections(batch, limit)
	}
	if isLock(batch) {
		sections = append(sections, lockSections(batch, room, options.All)...)
	} else {
		for _, r := range batch.Packages {
			sections = append(sections, reportSections(r, batch.Verdict != nil, room/len(batch.Packages), options.All)...)
			sections = append(sections, changeSections(r, reading)...)
		}
	}
	cut := fit(sections, limit-2*noticeRoom)
	var written bytes.Buffer
	buffered := bufio.NewWriter(&written)
	for _, s := range sections {
		s.write(buffered)
	}
	buffered.Flush()
	out.Write(written.Bytes())
	if reading != nil {
		err = writeMarkdownViews(out, reading, limit-written.Len()-2*noticeRoom, options.All)
	}
	if cut > 0 {
		fmt.Fprintf(out, "**Cut to fit GitHub's limit: %s left out, the least urgent first.** `--format json` has them all.\n", count(cut, "line"))
	}
	return err
}

func verdictLine(ok bool, verdict *report.Verdict) string {
	if !isGate(ok, verdict) {
		return ""
	}
	return "**" + outcome(ok, verdict) + "**: " + prose(verdict.Reason) + "\n\n"
}

func noteItems(notes []string) (items []string) {
	for _, note := range notes {
		items = append(items, "Note: "+prose(note)+"\n\n")
	}
	return items
}

func reportSections(r *report.Report, nested bool, room int, unfold bool) []*section {
	head := "## " + code(title(r)) + "\n\n"
	if nested {
		head = "#" + head
	}
	if r.Verdict != nil {
		head += verdictLine(*r.OK, r.Verdict)
	}
	if r.Bump != nil {
		head += prose(bumpSentence(r)) + "\n\n"
	}
	sections := []*section{{items: []string{head}, urgency: alwaysKept}, {items: noteItems(r.Notes), urgency: report.Risky.Rank(), reserved: reservedItems}}
	sections = append(sections, notesSection(r, unfold))
	sections = append(sections, lineSections(room, r)...)
	sections = append(sections, findingSections(r, unfold)...)
	return append(sections, acceptSection(r.Verdict))
}

func changeSections(r *report.Report, reading *report.Reading) []*section {
	var changes []string
	for _, change := range r.Manifest {
		changes = append(changes, fmt.Sprintf("| %s | %s | %s |\n", cell(change.Field+" "+change.Key), cell(change.Old), cell(change.New)))
	}
	return []*section{
		folded(fmt.Sprintf("Manifest (%d)", len(changes)), report.Additive.Rank(), "| field | old | new |\n| --- | --- | --- |\n", changes),
		folded(totals(r), 0, "| file | status | lines | |\n| --- | --- | --- | --- |\n", markdownFiles(r, reading)),
	}
}
