// Package diff pairs the files of two trees, finds renames, makes hunks and marks noise.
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

// Options say how to compare, and what is known about the package.
type Options struct {
	Context     int
	IgnoreSpace bool
	NoRenames   bool
	// MovedFolder names an old and a new folder whose files are paired by name.
	MovedFolder [2]string
	// Versions lists spellings of the package's own version, each as old and new.
	Versions [][2]string
	// Noise gives the reason for files that the caller has proved to be noise, by new path.
	Noise map[string]string
	// NeverNoise is a file that must stay unfolded.
	NeverNoise string
}

// Change is a file that differs. Old or New is nil when the file is on one side only.
type Change struct {
	Old, New    *archive.File
	SameContent bool
	Similarity  int
}

// Path is the file's new path, or its old one if it was deleted.
func (c Change) Path() string {
	if c.New != nil {
		return c.New.Path
	}
	return c.Old.Path
}

// Pair lists the files that differ, sorted by path.
func Pair(ctx context.Context, before, after *archive.Tree, options Options) ([]Change, error) {
	pairs := pairByPath(before.Files, after.Files)
	if before.Format == archive.Single && after.Format == archive.Single {
		pairs = []Change{{Old: before.Files[0], New: after.Files[0]}}
	}
	err := parallel.Each(len(pairs), func(i int) (err error) {
		if pair := &pairs[i]; pair.Old != nil && pair.New != nil {
			if pair.SameContent, err = archive.Equal(pair.Old, pair.New); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	changes := slices.DeleteFunc(pairs, func(c Change) bool { return c.SameContent && c.Old.Mode == c.New.Mode })
	if !options.NoRenames {
		if changes, err = findRenames(ctx, changes, options.MovedFolder); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path(), b.Path()) })
	return changes, nil
}

func pairByPath(before, after []*archive.File) []Change {
	pairs := make([]Change, 0, max(len(before), len(after)))
	for len(before) > 0 || len(after) > 0 {
		var pair Change
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			pair.Old, before = before[0], before[1:]
		case len(before) == 0 || after[0].Path < before[0].Path:
			pair.New, after = after[0], after[1:]
		case (before[0].Mode == archive.ModeLink) != (after[0].Mode == archive.ModeLink):
			// A patch can only turn a file into a link by deleting it first.
			pair.Old, before = before[0], before[1:]
		default:
			pair.Old, before = before[0], before[1:]
			pair.New, after = after[0], after[1:]
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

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
