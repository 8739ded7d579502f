package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// commentLimit is what GitHub takes in a comment. Bytes are counted, which errs on the safe side.
	commentLimit = 65536
	// summaryLimit is what it takes in a job summary, and applies with --all.
	summaryLimit = 1 << 20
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

// section is a list whose items may be cut, from the end.
type section struct {
	open, close string
	items       []string
	// urgency decides which sections keep their items when there is no room for all.
	urgency int
	kept    int
}

func folded(summary string, urgency int, header string, items []string) *section {
	return &section{open: "<details><summary>" + summary + "</summary>\n\n" + header, close: "\n</details>\n\n", items: items, urgency: urgency}
}

const alwaysKept = 10

func writeMarkdown(out *bufio.Writer, batch *report.Batch, options Options) error {
	var sections []*section
	if batch.Verdict != nil {
		sections = append(sections, batchSections(batch)...)
	}
	for _, r := range batch.Packages {
		if r.Locked == nil || len(pressing(r)) > 0 {
			sections = append(sections, reportSections(r, batch.Verdict != nil)...)
		}
	}
	limit := commentLimit
	if options.All {
		limit = summaryLimit
	}
	cut := fit(sections, limit-300)
	for _, s := range sections {
		if s.kept > 0 {
			out.WriteString(s.open + strings.Join(s.items[:s.kept], "") + s.close)
		}
	}
	if cut > 0 {
		fmt.Fprintf(out, "**Cut to fit GitHub's limit: %s left out, the least urgent first.** `--format json` has them all.\n", count(cut, "line"))
	}
	return nil
}

// fit keeps the most urgent items that there is room for, and counts the others.
func fit(sections []*section, room int) (cut int) {
	byUrgency := slices.Clone(sections)
	slices.SortStableFunc(byUrgency, func(a, b *section) int { return b.urgency - a.urgency })
	for _, s := range byUrgency {
		frame := len(s.open) + len(s.close)
		for cut == 0 && s.kept < len(s.items) && frame+len(s.items[s.kept]) <= room {
			room, frame = room-frame-len(s.items[s.kept]), 0
			s.kept++
		}
		cut += len(s.items) - s.kept
	}
	return cut
}

func verdictLine(ok bool, verdict *report.Verdict) string {
	return "**" + outcome(ok, verdict) + "**: " + prose(verdict.Reason) + "\n\n"
}

func noteItems(notes []string) (items []string) {
	for _, note := range notes {
		items = append(items, "Note: "+prose(note)+"\n\n")
	}
	return items
}

func batchSections(batch *report.Batch) []*section {
	head := &section{items: []string{"## pkgdiff\n\n" + verdictLine(batch.OK, batch.Verdict)}, urgency: alwaysKept}
	if isLock(batch) {
		head.items = append(head.items, lockTotals(batch)+"\n\n")
	}
	table := &section{open: "| package | move | size | findings | full diff |\n| --- | --- | --- | --- | --- |\n", close: "\n", urgency: report.Risky.Rank()}
	for _, r := range batch.Packages {
		name, command := cell(r.Subject().Name), ""
		if r.Locked != nil {
			if command = r.Locked.Command; r.Locked.Direct {
				name += " direct"
			}
		}
		findings := standing(r).text
		if prose(findings) != findings {
			findings = cell(findings)
		}
		table.items = append(table.items, fmt.Sprintf("| %s | %s | %s | %s | %s |\n", name, cell(move(r)), lineTotals(r.Summary), findings, cell(command)))
	}
	return []*section{head, {items: noteItems(batch.Notes), urgency: report.Risky.Rank()}, table}
}

func reportSections(r *report.Report, nested bool) []*section {
	head, urgency := "## "+code(title(r))+"\n\n", alwaysKept
	if nested {
		head = "#" + head
	}
	if nested && report.Count(r.Findings).Breaking == 0 {
		urgency = report.Risky.Rank()
	}
	if r.Verdict != nil && (r.Locked == nil || !*r.OK) {
		head += verdictLine(*r.OK, r.Verdict)
	}
	if r.Bump != nil {
		head += prose(bumpSentence(r)) + "\n\n"
	}
	sections := []*section{{items: []string{head}, urgency: urgency}, {items: noteItems(r.Notes), urgency: report.Risky.Rank()}}
	for _, g := range groups(r.Findings) {
		var items []string
		for _, finding := range g.findings {
			items = append(items, findingItem(finding))
		}
		s := &section{open: "**" + g.title(r) + "**\n\n", close: "\n", items: items, urgency: g.level.Rank()}
		if g.harmless() {
			s = folded(strings.Replace(g.title(r), " from "+r.UsedBy+" (", " (", 1), min(g.level.Rank(), report.Additive.Rank()), "", items)
		}
		sections = append(sections, s)
	}
	if r.Verdict != nil && r.Verdict.Accept != "" {
		sections = append(sections, &section{items: []string{wayOut(r.Verdict) + "\n\n```toml\n" + r.Verdict.Accept + "```\n\n"}, urgency: report.Risky.Rank()})
	}
	if r.Locked != nil {
		return sections
	}
	return append(sections, changeSections(r)...)
}

func changeSections(r *report.Report) []*section {
	var changes, files []string
	for _, change := range r.Manifest {
		changes = append(changes, fmt.Sprintf("| %s | %s | %s |\n", cell(change.Field+" "+change.Key), cell(change.Old), cell(change.New)))
	}
	for i := range r.Files {
		file := &r.Files[i]
		files = append(files, fmt.Sprintf("| %s | %s | +%d -%d | %s |\n", cell(displayPath(file)), file.Status, file.Added, file.Deleted, strings.Join(remarks(file), "; ")))
	}
	return []*section{
		folded(fmt.Sprintf("Manifest (%d)", len(changes)), report.Additive.Rank(), "| field | old | new |\n| --- | --- | --- |\n", changes),
		folded(totals(r), 0, "| file | status | lines | |\n| --- | --- | --- | --- |\n", files),
	}
}

func findingItem(f *report.Finding) string {
	item := "- " + strings.TrimPrefix(code(f.Symbol)+": ", ": ") + prose(f.Message) + " (" + f.Rule + labelled(", ", code(location(f))) + ")\n"
	old, current := safetext.ClipPair(f.Old, f.New, longText)
	for i, text := range []string{code(old), code(current)} {
		if text != "" && f.Old != f.New {
			item += "  - " + []string{"was ", "now "}[i] + text + "\n"
		}
	}
	if len(f.Chain) > 0 {
		item += "  - loaded by " + code(safetext.Clip(chain(f), longText)) + "\n"
	}
	for _, use := range f.Uses[:min(len(f.Uses), maxUses)] {
		item += "  - used at " + code(fmt.Sprintf("%s:%d", use.File, use.Line)) + "\n"
	}
	if f.Accepted {
		item += "  - accepted" + labelled(": ", prose(f.Reason)) + "\n"
	}
	return item
}
