package diff

import (
	"bytes"
	"strings"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

// Text is the line diff of one file, while its content is in memory.
type Text struct {
	Old, New linediff.Text
	Edits    []linediff.Edit
}

// smallFile is read whole before it is known to be text.
const smallFile = 64 << 10

// workspace is room for the work on one file, which is reused for the next.
// New memory for each costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.2.0).
type workspace struct {
	data   [2][]byte
	text   Text
	differ linediff.Differ
	lines  []report.Line
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// read gives up to limit bytes of each side.
func (w *workspace) read(change Change, limit int) (sides [2][]byte, err error) {
	for i, file := range [2]*archive.File{change.Old, change.New} {
		if file != nil && err == nil {
			sides[i], err = file.HeadIn(&w.data[i], limit)
		}
	}
	return sides, err
}

// cut gives the lines of two sides, with no edits yet.
func (w *workspace) cut(sides [2][]byte) *Text {
	w.text = Text{Old: linediff.LinesIn(w.text.Old.Starts, sides[0]), New: linediff.LinesIn(w.text.New.Starts, sides[1])}
	return &w.text
}

func (w *workspace) load(change Change) (*Text, error) {
	sides, err := w.read(change, archive.MaxTextSize)
	return w.cut(sides), err
}

// Sides reads the old and the new bytes. A side that does not exist is empty.
func (c Change) Sides() ([2][]byte, error) { return c.Heads(archive.MaxTextSize) }

// Heads is like Sides, but reads up to limit bytes of each.
func (c Change) Heads(limit int) ([2][]byte, error) { return new(workspace).read(c, limit) }

// isBinary looks for a NUL near the start, as git does. One NUL in a comment must not hide
// a script's changes, though, so a file that is otherwise plain text stays text.
func isBinary(change Change, sides [2][]byte) bool {
	for i, file := range [2]*archive.File{change.Old, change.New} {
		if LooksBinary(sides[i]) && !isScript(file.Path, start(sides[i])) {
			return true
		}
	}
	return false
}

// LooksBinary reports whether there is a NUL near the start.
func LooksBinary(data []byte) bool { return bytes.IndexByte(start(data), 0) >= 0 }

func start(data []byte) []byte { return data[:min(len(data), 8000)] }

func isScript(path string, head []byte) bool {
	switch path[strings.LastIndexByte(path, '.')+1:] {
	case "js", "cjs", "mjs", "jsx", "cts", "mts", "tsx", "py", "pth", "sh":
		return true
	case "ts":
		// This suffix is also a video format's.
		return bytes.Count(head, []byte{0}) < 8
	}
	return bytes.HasPrefix(head, []byte("#!"))
}

// Whole gives a file as if all of it were added.
func Whole(file *archive.File) (*Text, error) {
	text, err := new(workspace).load(Change{New: file})
	if err == nil {
		text.Edits = linediff.Diff(text.Old, text.New)
	}
	return text, err
}
