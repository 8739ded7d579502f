package diff

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/linediff"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

// File is a changed file as a report lists it, with the means to read it while its trees are open.
type File struct {
	report.File
	Change Change
	// Options are those of the whole comparison.
	Options *Options
	// edits are those to show, and kept is their hunks if they stay in memory.
	edits []linediff.Edit
	kept  []report.Hunk
}

// Describe counts the changed lines of each file. It hands each text to inspect,
// on several goroutines, so that another analysis need not load and diff it again.
// The text is good only during that call.
func Describe(ctx context.Context, changes []Change, options Options, inspect func(i int, text *Text)) ([]File, error) {
	files := make([]File, len(changes))
	order := make([]int, len(changes))
	for i := range order {
		order[i] = i
		files[i] = File{File: outline(changes[i]), Change: changes[i], Options: &options}
	}
	size := func(i int) int64 { return files[i].OldSize + files[i].NewSize }
	slices.SortStableFunc(order, func(a, b int) int { return LargerFirst(size(a), size(b)) })
	var kept atomic.Int64
	err := parallel.Each(len(changes), func(k int) error {
		i, space := order[k], workspaces.Get().(*workspace)
		defer workspaces.Put(space)
		text, shown, err := describe(&files[i].File, changes[i], options, space)
		if err != nil {
			return err
		}
		if text != nil {
			files[i].edits = shown
			files[i].keepHunks(text, space, &kept)
		}
		if text != nil && inspect != nil {
			inspect(i, text)
		}
		return ctx.Err()
	})
	return files, err
}

// LargerFirst orders work by its bytes, since starting with the largest keeps one core from finishing alone.
// Small files count as equal, so that they are read in the order in which they lie.
func LargerFirst(a, b int64) int { return cmp.Compare(b/smallFile, a/smallFile) }

func outline(change Change) report.File {
	file := report.File{Path: change.Path(), Status: report.Modified, SameContent: change.SameContent}
	if old := change.Old; old != nil {
		file.OldPath, file.OldSize, file.OldMode = old.Path, old.Size, old.Mode
	}
	if current := change.New; current != nil {
		file.NewSize, file.NewMode = current.Size, current.Mode
	}
	switch {
	case change.Old == nil:
		file.Status = report.Added
	case change.New == nil:
		file.Status = report.Deleted
	case change.Old.Path != change.New.Path:
		file.Status, file.Similarity = report.Renamed, change.Similarity
	}
	return file
}

// describe fills a file's counts, and gives its text with the edits to show, or nil if it has none.
func describe(file *report.File, change Change, options Options, space *workspace) (text *Text, shown []linediff.Edit, err error) {
	sides, err := space.read(change, smallFile)
	file.Binary = isBinary(change, sides)
	if err != nil || change.SameContent {
		return nil, nil, err
	}
	seeksNoise := options.NoiseOnlyIn == nil || options.NoiseOnlyIn[file.Path]
	if file.Binary && !seeksNoise {
		return nil, nil, nil
	}
	if file.Binary {
		same, err := repacked(change, options)
		if same {
			file.Noise = NoiseRepacked
		}
		return nil, nil, err
	}
	if max(file.OldSize, file.NewSize) > archive.MaxTextSize {
		file.Binary, file.TooLarge = true, true
		return nil, nil, nil
	}
	if max(file.OldSize, file.NewSize) > smallFile {
		if sides, err = space.read(change, archive.MaxTextSize); err != nil {
			return nil, nil, err
		}
	}
	text = space.cut(sides)
	text.Edits = space.differ.Diff(text.Old, text.New)
	shown = text.Edits
	if options.IgnoreSpace {
		shown = space.differ.Diff(text.Old.WithoutSpace(), text.New.WithoutSpace())
	}
	for _, edit := range shown {
		file.Added += int(edit.NewEnd - edit.NewStart)
		file.Deleted += int(edit.OldEnd - edit.OldStart)
	}
	if seeksNoise {
		file.LineEndings, file.Noise = lineEndingChange(text), noise(change, text, options)
	}
	return text, shown, nil
}
