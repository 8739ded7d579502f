package diff

import (
	"bytes"
	"sync/atomic"

	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

// keptHunks bounds the bytes of all the hunks that stay in memory until they are printed.
const keptHunks = 12 << 20

// hunksOnDemand returns a function that gives a file's hunks. It keeps a copy of small ones, and else reads the file again.
func hunksOnDemand(change Change, text *Text, edits []linediff.Edit, options *Options, kept *atomic.Int64) func() ([]report.Hunk, error) {
	// Reading every file again for a few changes costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.2.0).
	if size := roughSize(text, edits, options.Context); size*2 < int64(len(text.New.Data)) && kept.Add(size) <= keptHunks {
		found := detached(hunks(text.Old, text.New, edits, options))
		return func() ([]report.Hunk, error) { return found, nil }
	}
	return func() ([]report.Hunk, error) {
		text, err := load(change)
		if err != nil {
			return nil, err
		}
		return hunks(text.Old, text.New, edits, options), nil
	}
}

// Between gives the hunks of two texts that are no files, such as the content of two gzip files.
func Between(sides [2][]byte, options Options) []report.Hunk {
	text := textOf(sides)
	before, after := text.Old, text.New
	if options.IgnoreSpace {
		before, after = before.WithoutSpace(), after.WithoutSpace()
	}
	return detached(hunks(text.Old, text.New, linediff.Diff(before, after), &options))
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

// detached copies the text of hunks, so that they no longer hold their whole files.
func detached(all []report.Hunk) []report.Hunk {
	for i := range all {
		hunk, size := &all[i], 0
		for _, line := range hunk.Lines {
			size += len(line.Text)
		}
		copied := make([]byte, 0, size)
		for k, line := range hunk.Lines {
			copied = append(copied, line.Text...)
			hunk.Lines[k].Text = copied[len(copied)-len(line.Text) : len(copied) : len(copied)]
		}
		hunk.Heading = bytes.Clone(hunk.Heading)
	}
	return all
}

// hunks groups edits whose context would touch.
func hunks(before, after linediff.Text, edits []linediff.Edit, options *Options) []report.Hunk {
	var (
		all      []report.Hunk
		heading  []byte
		searched int
	)
	scopes := scopeFinder{text: before}
	context := min(options.Context, before.Len())
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && int(edits[n].OldStart-edits[n-1].OldEnd) <= 2*context {
			n++
		}
		hunk := makeHunk(before, after, edits[:n], context)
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

func makeHunk(before, after linediff.Text, edits []linediff.Edit, context int) report.Hunk {
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(context, int(first.OldStart)), min(context, before.Len()-int(last.OldEnd))
	hunk := report.Hunk{
		OldStart: int(first.OldStart) - lead + 1, OldCount: int(last.OldEnd-first.OldStart) + lead + trail,
		NewStart: int(first.NewStart) - lead + 1, NewCount: int(last.NewEnd-first.NewStart) + lead + trail,
	}
	size := hunk.OldCount
	for _, edit := range edits {
		size += int(edit.NewEnd - edit.NewStart)
	}
	hunk.Lines = make([]report.Line, 0, size)
	add := func(mark byte, text linediff.Text, from, to int) {
		for i := from; i < to; i++ {
			hunk.Lines = append(hunk.Lines, report.Line{Mark: mark, Text: text.At(i)})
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
	return hunk
}
