package readable

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/readable/reprint"
	"pkgdiff/internal/report"
)

// maxKept bounds the bytes of derived hunks that wait in memory to be printed. Others are derived again.
const maxKept = 64 << 20

// derived is all the hunks of a file, in the form in which it is best read.
type derived struct {
	form report.Form
	// fold is set if the two sides turned out to mean the same.
	fold  report.Reason
	hunks []report.Hunk
	// keys is set for reprinted hunks.
	keys [][]reprint.Key
}

// derive takes the hunks of the file's bytes, and gives them back unless there is a better form.
func (r *reader) derive(file *diff.File, hunks []report.Hunk) (_ derived, err error) {
	switch {
	case file.SameContent || file.TooLarge:
		return derived{}, nil
	case file.Binary:
		return r.deriveFromBinary(file)
	case len(hunks) == 0:
		return derived{}, nil
	}
	found := derived{hunks: hunks}
	if changesEveryEnding(&file.File, hunks) {
		if found, err = r.withoutEndings(file, found); err != nil {
			return found, err
		}
	}
	return r.improve(&file.File, found, file.Change.Sides)
}

// deriveFromBinary finds the text in a gzip or UTF-16 file.
func (r *reader) deriveFromBinary(file *diff.File) (found derived, err error) {
	isGzip := file.Change.IsGzip()
	if !isGzip && !startsAsUTF16(file.Change) {
		return found, nil
	}
	sides, err := file.Change.Sides()
	if err != nil {
		return found, err
	}
	if isGzip {
		var problem error
		if sides, problem = diff.Unpack(sides, r.options); problem != nil {
			return derived{form: report.Form{Problem: "not unpacked: " + problem.Error()}}, nil //nolint:nilerr // The file is listed as binary, with the reason.
		}
	}
	found.form.Unpacked = isGzip
	for i, data := range sides {
		if hasUTF16Mark(data) {
			// A byte that is not valid becomes U+FFFD, and a change of it would not show.
			sides[i], _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
			if found.form.Decoded = true; bytes.ContainsRune(sides[i], utf8.RuneError) {
				return derived{}, nil
			}
		}
		if diff.LooksBinary(sides[i]) {
			return derived{}, nil
		}
	}
	if found.form.Decoded && len(sides[0]) > 0 && bytes.Equal(sides[0], sides[1]) {
		found.fold = report.Reencoded
	}
	found.hunks = diff.Between(sides, r.options)
	return r.improve(&file.File, found, func() ([2][]byte, error) { return sides, nil })
}

func startsAsUTF16(change diff.Change) bool {
	heads, err := change.Heads(2)
	return err == nil && (hasUTF16Mark(heads[0]) || hasUTF16Mark(heads[1]))
}

func hasUTF16Mark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// loader returns a function that gives a file's hunks again. It does not hold on to those of the bytes, which may be on loan.
func (r *reader) loader(file *diff.File, found derived) func() ([]report.Hunk, error) {
	if found.form == (report.Form{Problem: found.form.Problem}) {
		return file.Hunks
	}
	const perLine = 100
	size := 0
	for _, hunk := range found.hunks {
		for _, line := range hunk.Lines {
			size += len(line.Text) + perLine
		}
	}
	if hunks := found.hunks; r.kept.Add(int64(size)) <= maxKept {
		return func() ([]report.Hunk, error) { return hunks, nil }
	}
	return func() ([]report.Hunk, error) {
		hunks, err := file.Hunks()
		if err != nil {
			return nil, err
		}
		again, err := r.derive(file, hunks)
		return again.hunks, err
	}
}
