package diff

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/linediff"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

// Text is the line diff of one file, while its content is in memory.
type Text struct {
	Old, New linediff.Text
	Edits    []linediff.Edit
}

// Describe counts the changed lines of each file. It hands each text to inspect,
// on several goroutines, so that another analysis need not load and diff it again.
func Describe(ctx context.Context, changes []Change, options Options, inspect func(i int, text *Text)) ([]report.File, error) {
	files := make([]report.File, len(changes))
	// Starting with the largest keeps one core from finishing alone.
	order := make([]int, len(changes))
	for i := range order {
		order[i], files[i] = i, outline(changes[i])
	}
	slices.SortFunc(order, func(a, b int) int {
		return int(files[b].OldSize + files[b].NewSize - files[a].OldSize - files[a].NewSize)
	})
	var kept atomic.Int64
	err := parallel.Each(len(changes), func(k int) error {
		i := order[k]
		text, err := describe(&files[i], changes[i], options, &kept)
		if err != nil {
			return err
		}
		if text != nil && inspect != nil {
			inspect(i, text)
		}
		return ctx.Err()
	})
	return files, err
}

func outline(change Change) report.File {
	file := report.File{Path: change.Path(), Status: report.Modified, SameContent: change.SameContent}
	if old := change.Old; old != nil {
		file.Old, file.OldPath, file.OldSize, file.OldMode = old, old.Path, old.Size, old.Mode
	}
	if current := change.New; current != nil {
		file.New, file.NewSize, file.NewMode = current, current.Size, current.Mode
	}
	switch {
	case change.Old == nil:
		file.Status = report.Added
	case change.New == nil:
		file.Status = report.Deleted
	case change.Old.Path != change.New.Path:
		file.Status, file.Similarity = report.Renamed, change.Similarity
	}
	file.Hunks = func() ([]report.Hunk, error) { return nil, nil }
	return file
}

func describe(file *report.File, change Change, options Options, kept *atomic.Int64) (text *Text, err error) {
	if file.Binary, err = isBinary(change); err != nil || file.Binary || change.SameContent {
		return nil, err
	}
	if max(file.OldSize, file.NewSize) > archive.MaxTextSize {
		file.Binary, file.TooLarge = true, true
		return nil, nil
	}
	if text, err = load(change); err != nil {
		return nil, err
	}
	text.Edits = linediff.Diff(text.Old, text.New)
	shown := text.Edits
	if options.IgnoreSpace {
		shown = linediff.Diff(text.Old.WithoutSpace(), text.New.WithoutSpace())
	}
	for _, edit := range shown {
		file.Added += int(edit.NewEnd - edit.NewStart)
		file.Deleted += int(edit.OldEnd - edit.OldStart)
	}
	file.LineEndings = lineEndingChange(text)
	file.Noise = noise(change, text, options)
	// A few changes in a large file are cheaper to keep than to find again.
	if size := roughSize(text, shown, options.Context); size*2 < file.NewSize && kept.Add(size) <= keptHunks {
		found := detached(hunks(text.Old, text.New, shown, options.Context))
		file.Hunks = func() ([]report.Hunk, error) { return found, nil }
		return text, nil
	}
	file.Hunks = func() ([]report.Hunk, error) {
		text, err := load(change)
		if err != nil {
			return nil, err
		}
		return hunks(text.Old, text.New, shown, options.Context), nil
	}
	return text, nil
}

func load(change Change) (*Text, error) {
	var sides [2]linediff.Text
	for i, file := range []*archive.File{change.Old, change.New} {
		var data []byte
		if file != nil {
			var err error
			if data, err = file.Bytes(); err != nil {
				return nil, err
			}
		}
		sides[i] = linediff.Lines(data)
	}
	return &Text{Old: sides[0], New: sides[1]}, nil
}

// isBinary looks for a NUL near the start, as git does. One NUL in a comment must not hide
// a script's changes, though, so a file that is otherwise plain text stays text.
func isBinary(change Change) (bool, error) {
	for _, file := range []*archive.File{change.Old, change.New} {
		if file == nil {
			continue
		}
		head, err := file.Head(8000)
		if err != nil {
			return false, err
		}
		if bytes.IndexByte(head, 0) >= 0 && !isScript(file.Path, head) {
			return true, nil
		}
	}
	return false, nil
}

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
