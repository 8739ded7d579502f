package diff

import (
	"bytes"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/linediff"
)

// Text is the line diff of one file, while its content is in memory.
type Text struct {
	Old, New linediff.Text
	Edits    []linediff.Edit
}

// smallFile is read whole before it is known to be text.
const smallFile = 64 << 10

// buffers is room for the two sides of a file, which a worker reuses for the next file.
// New memory for each costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.2.0).
type buffers [2][]byte

// read gives up to limit bytes of each side.
func (b *buffers) read(change Change, limit int) (sides [2][]byte, err error) {
	for i, file := range [2]*archive.File{change.Old, change.New} {
		if file != nil && err == nil {
			sides[i], err = file.HeadIn(&b[i], limit)
		}
	}
	return sides, err
}

func textOf(sides [2][]byte) *Text {
	return &Text{Old: linediff.Lines(sides[0]), New: linediff.Lines(sides[1])}
}

func load(change Change) (*Text, error) {
	sides, err := change.Sides()
	return textOf(sides), err
}

// Sides reads the old and the new bytes. A side that does not exist is empty.
func (c Change) Sides() ([2][]byte, error) { return c.Heads(archive.MaxTextSize) }

// Heads is like Sides, but reads up to limit bytes of each.
func (c Change) Heads(limit int) ([2][]byte, error) { return new(buffers).read(c, limit) }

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
	text, err := load(Change{New: file})
	if err == nil {
		text.Edits = linediff.Diff(text.Old, text.New)
	}
	return text, err
}
