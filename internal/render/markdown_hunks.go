package render

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// markdownFiles lists the files of a report, by their views if it has them.
func markdownFiles(r *report.Report, reading *report.Reading) (rows []string) {
	entries := statEntries(r.Files)
	if reading != nil {
		entries = listEntries(reading.Views)
	}
	for _, entry := range entries {
		status := string(entry.views[0].File.Status)
		if entry.status() == mixedStatus {
			status = "changed"
		}
		note := strings.Join(entry.remarks, "; ")
		if namesFiles := len(entry.views) == 1 && entry.views[0].Fold == report.Repeated; namesFiles || entry.names != nil {
			note = cell(note + labelled(": ", strings.Join(entry.names, " ")))
		}
		rows = append(rows, fmt.Sprintf("| %s | %s | +%d -%d | %s |\n", cell(entry.name), status, entry.added, entry.deleted, note))
	}
	return rows
}

// writeMarkdownViews writes the views that there is room for, in the order of reading, and counts the others.
func writeMarkdownViews(out *bufio.Writer, reading *report.Reading, room int, unfold bool) error {
	const frame = "<details><summary>%s</summary>\n\n%s</details>\n\n"
	var shown strings.Builder
	files, lines := 0, 0
	for _, view := range reading.Views {
		if view.Hunks == nil {
			continue
		}
		// A later file may leave out what an earlier one shows, so none follows one that was cut.
		if files == 0 {
			text, err := markdownView(view, unfold)
			if err != nil {
				return err
			}
			if shown.Len()+len(text) <= room {
				shown.WriteString(text)
				continue
			}
		}
		files, lines = files+1, lines+view.Added+view.Deleted
	}
	if shown.Len() > 0 {
		amount, _ := toRead(reading)
		fmt.Fprintf(out, frame, "Diff"+labelled(": ", amount), &shown)
	}
	if files > 0 {
		fmt.Fprintf(out, "**No room for %s in %s.** The text and `--format html` have them all.\n\n", count(lines, "changed line"), count(files, "file"))
	}
	return nil
}

func markdownView(view *report.View, unfold bool) (string, error) {
	hunks, err := view.Hunks()
	var body []byte
	for _, note := range viewNotes(view) {
		body = append(safetext.Append(body, []byte("# "+note)), '\n')
	}
	for _, hunk := range hunks {
		title := hunkRange(hunk)
		if view.Reprinted {
			title = "@@ " + position(firstPosition(hunk)) + " @@"
		}
		body = append(safetext.Append(body, []byte(title+labelled(" ", hunkHeading(hunk)))), '\n')
		walkHunk(hunk, layout{stretches: !unfold}, func(r row) {
			// A mark that is a space would let a line start with a command for a CI runner.
			body = append(append(body, safetext.Line(string(r.mark)+string(r.text))...), '\n')
		})
	}
	fence := []byte("```")
	for bytes.Contains(body, fence) {
		fence = append(fence, fence...)
	}
	return fmt.Sprintf("%s\n\n%sdiff\n%s%[2]s\n\n", code(displayPath(view.File)), fence, body), err
}

// firstPosition is where a reprinted hunk starts.
func firstPosition(hunk report.Hunk) report.Position {
	detail := hunk.Lines[0].Detail
	if hunk.Lines[0].Mark == '-' {
		return detail.Old
	}
	return detail.New
}
