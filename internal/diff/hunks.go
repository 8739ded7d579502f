package diff

import (
	"bytes"
	"slices"
	"sync/atomic"

	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

// keptHunks bounds the bytes of all the hunks that stay in memory until they are printed.
const keptHunks = 12 << 20

// keepHunks keeps a copy of hunks that are a small part of their file.
// Reading every file again for a few changes costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.2.0).
func (f *File) keepHunks(text *Text, space *workspace, kept *atomic.Int64) {
	if size := roughSize(text, f.edits, f.Options.Context); size*2 < int64(len(text.New.Data)) && kept.Add(size) <= keptHunks {
		f.kept = detached(space.hunks(f.edits, f.Options))
	}
}

// Hunks gives the changed lines with their context. Unless they were kept, it reads the file again.
func (f *File) Hunks() ([]report.Hunk, error) {
	// The workspace now belongs to the hunks. Taking a spare one keeps it from lying idle beside a new one.
	return f.hunksIn(workspaces.Get().(*workspace))
}

// LendHunks is like Hunks, but they are good only during the call of use, and their memory then serves the next file.
func (f *File) LendHunks(use func([]report.Hunk) error) error {
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	all, err := f.hunksIn(space)
	if err != nil {
		return err
	}
	return use(all)
}

func (f *File) hunksIn(space *workspace) ([]report.Hunk, error) {
	if f.kept != nil || len(f.edits) == 0 {
		return f.kept, nil
	}
	if _, err := space.load(f.Change); err != nil {
		return nil, err
	}
	return space.hunks(f.edits, f.Options), nil
}

// Between gives the hunks of two texts that are no files, such as the content of two gzip files.
func Between(sides [2][]byte, options Options) []report.Hunk {
	space := new(workspace)
	text := space.cut(sides)
	before, after := text.Old, text.New
	if options.IgnoreSpace {
		before, after = before.WithoutSpace(), after.WithoutSpace()
	}
	return detached(space.hunks(linediff.Diff(before, after), &options))
}

// roughSize is about the memory that the hunks of some edits take.
func roughSize(text *Text, edits []linediff.Edit, context int) (size int64) {
	const perLine = 40
	context = min(context, text.New.Len())
	for _, edit := range edits {
		from, to := max(edit.NewStart-int32(context), 0), min(edit.NewEnd+int32(context), int32(text.New.Len()))
		lines := to - from + edit.OldEnd - edit.OldStart
		size += int64(len(text.New.Span(from, to))+len(text.Old.Span(edit.OldStart, edit.OldEnd))) + perLine*int64(lines)
	}
	return size
}

// detached copies the lines of hunks, so that they no longer need their workspace.
func detached(all []report.Hunk) []report.Hunk {
	for i := range all {
		hunk, size := &all[i], 0
		for _, line := range hunk.Lines {
			size += len(line.Text)
		}
		hunk.Lines = slices.Clone(hunk.Lines)
		copied := make([]byte, 0, size)
		for k, line := range hunk.Lines {
			copied = append(copied, line.Text...)
			hunk.Lines[k].Text = copied[len(copied)-len(line.Text) : len(copied) : len(copied)]
		}
		hunk.Heading = bytes.Clone(hunk.Heading)
	}
	return all
}

// hunks groups the edits of the workspace's text whose context would touch.
func (w *workspace) hunks(edits []linediff.Edit, options *Options) []report.Hunk {
	var (
		all      []report.Hunk
		heading  []byte
		searched int
	)
	before, after := w.text.Old, w.text.New
	scopes := scopeFinder{text: before}
	context := min(options.Context, before.Len())
	w.lines = slices.Grow(w.lines[:0], countLines(edits, context, before.Len()))
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && int(edits[n].OldStart-edits[n-1].OldEnd) <= 2*context {
			n++
		}
		hunk := w.hunk(edits[:n], context)
		for line := hunk.OldStart - 2; line >= searched; line-- {
			if text := before.At(line); opensDeclaration(text[0]) {
				heading = bytes.TrimRight(text[:min(len(text), 80)], " \t\r\n")
				break
			}
		}
		hunk.Heading, searched = heading, hunk.OldStart-1
		if !options.NoScopes {
			hunk.Scope = scopes.around(after, edits[0], hunk.OldStart-1)
		}
		all, edits = append(all, hunk), edits[n:]
	}
	return all
}

func opensDeclaration(c byte) bool { return c == '_' || c == '$' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// countLines counts the lines in the hunks of some edits of an old text.
func countLines(edits []linediff.Edit, context, oldLines int) (count int) {
	room, end := context, 0
	for _, edit := range edits {
		count += min(room, int(edit.OldStart)-end) + int(edit.OldEnd-edit.OldStart+edit.NewEnd-edit.NewStart)
		room, end = 2*context, int(edit.OldEnd)
	}
	return count + min(context, oldLines-end)
}

func (w *workspace) hunk(edits []linediff.Edit, context int) report.Hunk {
	before, after, lines := w.text.Old, w.text.New, w.lines
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(context, int(first.OldStart)), min(context, before.Len()-int(last.OldEnd))
	hunk := report.Hunk{
		OldStart: int(first.OldStart) - lead + 1, OldCount: int(last.OldEnd-first.OldStart) + lead + trail,
		NewStart: int(first.NewStart) - lead + 1, NewCount: int(last.NewEnd-first.NewStart) + lead + trail,
	}
	add := func(mark byte, text linediff.Text, from, to int) {
		for i := from; i < to; i++ {
			lines = append(lines, report.Line{Mark: mark, Text: text.At(i)})
		}
	}
	at := hunk.NewStart - 1
	for _, edit := range edits {
		add(' ', after, at, int(edit.NewStart))
		add('-', before, int(edit.OldStart), int(edit.OldEnd))
		add('+', after, int(edit.NewStart), int(edit.NewEnd))
		at = int(edit.NewEnd)
	}
	add(' ', after, at, at+trail)
	hunk.Lines, w.lines = slices.Clip(lines[len(w.lines):]), lines
	return hunk
}
