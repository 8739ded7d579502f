package render

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/json"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

const (
	// pageContext bounds the bytes of the files whose unchanged lines a page holds.
	pageContext = 128 << 20
	// longView is the number of changed lines from which a view is compressed too.
	longView = 2000
)

// chooseContext gives room first to the files with findings, then to those that are shown, then to folded ones.
func (p *page) chooseContext(room int64) map[*report.File]bool {
	chosen, hasFinding := map[*report.File]bool{}, map[*report.File]bool{}
	for _, file := range p.holders {
		hasFinding[file] = true
	}
	for _, isWanted := range []func(*report.View) bool{
		func(view *report.View) bool { return hasFinding[view.File] },
		func(view *report.View) bool { return view.Hunks != nil },
		func(view *report.View) bool { return view.Fold != "" && view.File.Noise == "" },
	} {
		for _, view := range p.views {
			file := view.File
			if hasTwoTexts(file) && !chosen[file] && isWanted(view) && file.NewSize <= room {
				chosen[file], room = true, room-file.NewSize
			}
		}
	}
	return chosen
}

func hasTwoTexts(file *report.File) bool {
	return !file.Binary && file.Status != report.Added && file.Status != report.Deleted
}

// writeFile writes a file's view. What the reader may ask for beyond it is compressed:
// the byte diff, where that differs, and the unchanged lines.
func (p *page) writeFile(out *bufio.Writer, view *report.View) error {
	file := view.File
	isDerived := view.Reprinted || view.Unpacked || view.Decoded || view.LineEndings != ""
	data := object{
		"notes": safeLines(viewNotes(view)...), "derived": isDerived, "hunks": []object{},
		"shownIn": mapped(view.ShownIn, func(other *report.File) int { return p.fileIDs[other] }),
	}
	if view.Hunks != nil {
		hunks, err := view.Hunks()
		if err != nil {
			return err
		}
		if view.Added+view.Deleted < longView {
			data["hunks"] = mapped(hunks, p.hunk)
		} else if data["hunks"], err = p.compressHunks(hunks); err != nil {
			return err
		}
	}
	differs := isDerived || view.Added != file.Added || view.Deleted != file.Deleted
	if file.Binary || !differs && !p.withContext[file] {
		return writeData(out, "content", data)
	}
	hunks, err := p.contents.Hunks(file)
	if err != nil {
		return err
	}
	if differs {
		if data["bytes"], err = p.compressHunks(hunks); err != nil {
			return err
		}
	}
	if p.withContext[file] {
		var text bytes.Buffer
		if err := p.contents.CopyNew(&text, file); err != nil {
			return err
		}
		data["context"] = p.compress(p.outside(hunks, text.Bytes()))
	}
	return writeData(out, "content", data)
}

func (p *page) layout() layout { return layout{words: true, stretches: !p.unfold} }

// outside gives the lines of a new text that no hunk has.
func (p *page) outside(hunks []report.Hunk, text []byte) (lines []byte) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		for len(hunks) > 0 && number >= hunks[0].NewStart+hunks[0].NewCount {
			hunks = hunks[1:]
		}
		if len(hunks) == 0 || number < hunks[0].NewStart {
			lines = append(safetext.Append(lines, p.layout().unchanged(line)), '\n')
		}
	}
	return lines
}

func (p *page) compressHunks(hunks []report.Hunk) ([]byte, error) {
	encoded, err := json.Marshal(mapped(hunks, p.hunk))
	return p.compress(encoded), err
}

// compress gives bytes, which JSON writes in base64. Neither a valid level nor a buffer can fail.
func (p *page) compress(data []byte) []byte {
	var packed bytes.Buffer
	writer, isReused := p.compressors.Get().(*flate.Writer)
	if !isReused {
		writer, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	defer p.compressors.Put(writer)
	writer.Reset(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

func (p *page) hunk(hunk report.Hunk) object {
	var rows []any
	walkHunk(hunk, p.layout(), func(r row) {
		if r.mark == remark {
			rows = append(rows, p.remark(r))
		} else {
			rows = append(rows, pageLine(r))
		}
	})
	return object{
		"from": [2]int{hunk.OldStart, hunk.NewStart}, "to": [2]int{hunk.OldStart + hunk.OldCount, hunk.NewStart + hunk.NewCount},
		"heading": safetext.Line(hunkHeading(hunk)), "rows": rows,
	}
}

func (p *page) remark(r row) object {
	switch {
	case r.also != nil:
		return object{"text": alsoAt(r.also), "spots": mapped(r.also.Places, p.spot)}
	case r.run != nil:
		run := object{"mark": string(r.run.Mark), "start": r.runStart, "lines": r.run.Lines, "twin": p.spot(r.run.Place)}
		return object{"text": safetext.Line(runSentence(r.run)), "run": run}
	}
	return object{"text": safetext.Line(strings.TrimSpace(string(r.text)))}
}

// pageLine gives [mark, old line, new line, column, text…], where every second text is changed words.
func pageLine(r row) []any {
	cells, at := []any{string(r.mark), r.old, r.current, r.column}, 0
	for _, word := range r.words {
		cells = append(cells, string(safetext.Append(nil, r.text[at:word.from])), string(safetext.Append(nil, word.of(r.text))))
		at = word.to
	}
	return append(cells, string(safetext.Append(nil, bytes.TrimSuffix(r.text[at:], []byte("\n")))))
}
