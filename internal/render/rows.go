package render

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

// remark is the mark of a row that is pkgdiff's own words.
const remark = '\\'

// row is one displayed line of a hunk. A number is zero where the line is not on that side.
type row struct {
	mark         byte
	old, current int
	text         []byte
	words        []extent
	// column is where a reprinted statement starts in its line: the new one, unless it is deleted.
	column int
	// A remark may stand for a folded run of lines, or give the other places of the edit above it.
	run  *report.Run
	also *report.Also
	// runStart is the number of the run's first line.
	runStart int
}

// placed gives a row the position of its line, if that was reprinted.
func (r row) placed(line report.Line) row {
	if d := line.Detail; d != nil && d.Old.Column+d.New.Column > 0 {
		r.old, r.current, r.column = d.Old.Line, d.New.Line, cmp.Or(d.New.Column, d.Old.Column)
	}
	return r
}

// layout says whether to mark the changed words, and whether to show only the changed stretches of very long lines.
type layout struct{ words, stretches bool }

// hunkWalker turns a hunk into the rows that the terminal and the page both show.
type hunkWalker struct {
	layout
	// next holds the next old and new line numbers.
	next [2]int
	emit func(row)
}

func walkHunk(hunk report.Hunk, l layout, emit func(row)) {
	w := hunkWalker{l, [2]int{hunk.OldStart, hunk.NewStart}, emit}
	for lines := hunk.Lines; len(lines) > 0; {
		if lines[0].Mark == ' ' {
			w.context(lines[0])
			lines = lines[1:]
			continue
		}
		if lines[0].Mark == report.Gap {
			w.gap(lines[0].Detail.Run)
			lines = lines[1:]
			continue
		}
		changed := lines
		var deleted, added []report.Line
		deleted, lines = takeRun(lines, '-')
		added, lines = takeRun(lines, '+')
		if !w.stretches || !w.changedParts(deleted, added) {
			w.block(deleted, added)
		}
		w.next = [2]int{w.next[0] + len(deleted), w.next[1] + len(added)}
		if d := changed[len(deleted)+len(added)-1].Detail; d != nil && d.Also != nil {
			w.emit(row{mark: remark, text: []byte(" " + strings.Join(otherPlaces(d.Also), " ")), also: d.Also})
		}
	}
}

func (w *hunkWalker) gap(run *report.Run) {
	side := strings.IndexByte("-+", run.Mark)
	w.emit(row{mark: remark, text: []byte(" " + runSentence(run)), run: run, runStart: w.next[side]})
	w.next[side] += run.Lines
}

// unchanged gives what is shown of a line that did not change.
func (l layout) unchanged(line []byte) []byte {
	text := withoutEnding(line, true)
	if len(text) > linediff.LongLine && l.stretches {
		return fmt.Appendf(nil, "%s… (%s, unchanged)", text[:runeStart(text, 2*stretchContext)], bytesize.Format(int64(len(text))))
	}
	return text
}

func (w *hunkWalker) context(line report.Line) {
	w.emit(row{mark: ' ', old: w.next[0], current: w.next[1], text: w.unchanged(line.Text)}.placed(line))
	w.next = [2]int{w.next[0] + 1, w.next[1] + 1}
}

// withoutEnding keeps a carriage return visible where it may be the change.
func withoutEnding(text []byte, crlf bool) []byte {
	text, ended := bytes.CutSuffix(text, []byte("\n"))
	if ended && crlf {
		return bytes.TrimSuffix(text, []byte("\r"))
	}
	return text
}

func allCRLF(lines []report.Line) bool {
	for _, line := range lines {
		if bytes.HasSuffix(line.Text, []byte("\n")) && !bytes.HasSuffix(line.Text, []byte("\r\n")) {
			return false
		}
	}
	return true
}

func (w *hunkWalker) changed(line report.Line, number int, text []byte, words []extent) {
	kept := words[:0]
	for _, word := range words {
		word.to = min(word.to, len(text))
		if word.size() > 0 {
			kept = append(kept, word)
		}
	}
	if line.Mark == '-' {
		w.emit(row{mark: '-', old: number, text: text, words: kept}.placed(line))
	} else {
		w.emit(row{mark: '+', current: number, text: text, words: kept}.placed(line))
	}
}

func (w *hunkWalker) block(deleted, added []report.Line) {
	var marks [2][][]extent
	if w.words {
		marks = highlights(deleted, added)
	}
	crlf := allCRLF(deleted) && allCRLF(added)
	for side, lines := range [2][]report.Line{deleted, added} {
		for i, line := range lines {
			var words []extent
			if marks[side] != nil {
				words = marks[side][i]
			}
			w.changed(line, w.next[side]+i, withoutEnding(line.Text, crlf), words)
			if line.Text[len(line.Text)-1] != '\n' {
				w.emit(row{mark: remark, text: []byte(noFinalNewline[1:])})
			}
		}
	}
}

// changedParts shows a change within very long lines as its stretches, with a little context.
func (w *hunkWalker) changedParts(deleted, added []report.Line) bool {
	sides, all := findStretches(deleted, added)
	if all == nil {
		return false
	}
	w.emit(row{mark: remark, text: fmt.Appendf(nil, " long lines (%s → %s): only the %s",
		bytesize.Format(int64(len(sides[0]))), bytesize.Format(int64(len(sides[1]))), count(len(all), "changed part"))})
	line, counted := w.next, [2]int{}
	for _, stretch := range all {
		for side, data := range sides {
			shown := stretch[side].shown
			line[side] += bytes.Count(data[counted[side]:shown.from], []byte("\n"))
			counted[side] = shown.from
			var text []byte
			if shown.from > 0 {
				text = append(text, "…"...)
			}
			words := stretch[side].words
			for i, word := range words {
				words[i] = extent{word.from - shown.from + len(text), word.to - shown.from + len(text)}
			}
			text = append(text, shown.of(data)...)
			if shown.to < len(data) {
				text = append(text, "…"...)
			} else if bytes.HasSuffix(sides[1-side], []byte("\n")) {
				text = withoutEnding(text, false)
			}
			lines := [2][]report.Line{deleted, added}[side]
			w.changed(lines[min(line[side]-w.next[side], len(lines)-1)], line[side], text, words)
		}
	}
	return true
}
