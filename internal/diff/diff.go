// Package diff pairs the files of two trees, finds renames, makes hunks and marks noise.
package diff

import (
	"context"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

// Options say how to compare, and what is known about the package.
type Options struct {
	Context     int
	IgnoreSpace bool
	NoRenames   bool
	// MaxSize bounds the content of a gzip file. Zero is the default for an archive.
	MaxSize int64
	// MovedFolder names an old and a new folder whose files are paired by name.
	MovedFolder [2]string
	// Name is the package's, and Versions lists spellings of its version, each as old and new.
	Name     string
	Versions [][2]string
	// Noise gives the reason for files that the caller has proved to be noise, by new path.
	Noise map[string]string
	// NeverNoise is a file that must stay unfolded.
	NeverNoise string
	// NoiseOnlyIn, unless it is nil, holds the only new paths that are looked at for noise.
	NoiseOnlyIn map[string]bool
	// NoScopes leaves out the declarations around each hunk.
	NoScopes bool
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
		case (before[0].Mode == report.ModeLink) != (after[0].Mode == report.ModeLink):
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
