// Package readable derives the views that a person reads from a byte diff, which stays the truth.
//
// A fold is a proof: a view leaves out only what another view shows, or what provably means the same.
// An edit is one run of deleted and added lines. Each file is first studied alone, on every core.
// The files are then gone through in the order of reading, and the first place of each edit shows it.
package readable

import (
	"hash/maphash"
	"slices"
	"sync/atomic"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

// File is a file of a report, with the means to read it.
type File struct {
	Listed *report.File
	Source *diff.File
}

// reader holds what the study of each file needs.
type reader struct {
	options diff.Options
	unfold  bool
	// renames maps old paths to new ones.
	renames map[string]string
	// seed is random, so no package can be made to have two lines with one hash.
	seed maphash.Seed
	// kept counts the bytes of derived hunks that stay in memory.
	kept atomic.Int64
}

// study is one file on its way to a view.
type study struct {
	*report.View
	source *diff.File
	// load gives all of the file's hunks, the same each time.
	load  func() ([]report.Hunk, error)
	edits []edit
	// kind is its place in the order of reading.
	kind int
}

// Read makes the views of a report's files. With unfold, nothing is folded, reprinted or put in another order.
func Read(files []File, options diff.Options, unfold bool) (*report.Reading, error) {
	r := &reader{options: options, unfold: unfold, renames: map[string]string{}, seed: maphash.MakeSeed()}
	studies := make([]*study, len(files))
	for i, file := range files {
		studies[i] = &study{View: &report.View{File: file.Listed, Rehashed: file.Source.Change.Rehashed()}, source: file.Source}
		if file.Listed.Status == report.Renamed {
			r.renames[file.Listed.OldPath] = file.Listed.Path
		}
	}
	bySize := slices.Clone(studies)
	slices.SortStableFunc(bySize, func(a, b *study) int { return diff.LargerFirst(a.File.NewSize, b.File.NewSize) })
	if err := parallel.Each(len(bySize), func(i int) error { return r.study(bySize[i]) }); err != nil {
		return nil, err
	}
	if !unfold {
		sortForReading(studies)
		foldRepeats(studies, r.seed)
		parallel.Do(len(studies), func(i int) { studies[i].finish(options.Context) })
	}
	reading := &report.Reading{Views: make([]*report.View, len(studies))}
	for i, s := range studies {
		reading.Views[i] = s.View
	}
	return reading, nil
}

func (r *reader) study(s *study) error {
	if r.unfold {
		return r.studyWhole(s)
	}
	if s.Fold = evidentFold(s.File); s.Fold != "" {
		return nil
	}
	return s.source.LendHunks(func(hunks []report.Hunk) error {
		found, err := r.derive(s.source, hunks)
		if err != nil {
			return err
		}
		s.Form, s.Fold, s.load = found.form, found.fold, r.loader(s.source, found)
		s.edits = r.cut(s.File, found)
		foldMoves(s.File, s.edits, r.seed)
		addKeys(s.edits, r.seed)
		return nil
	})
}

func (r *reader) studyWhole(s *study) error {
	if !s.File.Binary {
		if s.Added, s.Deleted = s.File.Added, s.File.Deleted; s.Added+s.Deleted > 0 {
			s.Hunks = s.source.Hunks
		}
		return nil
	}
	found, err := r.derive(s.source, nil)
	if s.Form = found.form; len(found.hunks) > 0 {
		s.Hunks = r.loader(s.source, found)
	}
	for _, e := range r.cut(s.File, found) {
		s.Added, s.Deleted = s.Added+len(e.lines)-e.deleted, s.Deleted+e.deleted
	}
	return err
}

// evidentFold is the reason to fold a file that needs no look at its text.
func evidentFold(file *report.File) report.Reason {
	switch {
	case file.Noise != "":
		return report.Reason(file.Noise)
	case file.LineEndings != "":
		return report.LineEndingsOnly
	case file.Status == report.Deleted:
		return report.BodyDeleted
	}
	return ""
}
