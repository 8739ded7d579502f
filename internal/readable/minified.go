package readable

import (
	"bytes"
	"cmp"
	"slices"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/readable/reprint"
	"pkgdiff/internal/report"
)

const (
	// A file is minified if over a third of it is in lines of at least packedLine bytes.
	packedLine = 250
	// reprintContext is the most unchanged statements around a changed one, unless more than the default are asked for.
	reprintContext, defaultContext = 2, 3
)

// improve reprints a minified file, and folds one that was only reformatted. Any other keeps its hunks.
func (r *reader) improve(file *report.File, found derived, read func() ([2][]byte, error)) (derived, error) {
	if r.unfold || !reprint.Supports(file.Path) {
		return found, nil
	}
	hasLongLine := slices.ContainsFunc(found.hunks, func(hunk report.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line report.Line) bool { return line.Mark != ' ' && len(line.Text) >= packedLine })
	})
	mayBeReformatted := len(found.hunks) > 0 && file.Status != report.Added && onlyLayoutDiffers(found.hunks)
	if !hasLongLine && !mayBeReformatted {
		return found, nil
	}
	sides, err := read()
	if err != nil {
		return found, err
	}
	if mayBeReformatted {
		if c, problem := r.compare(file, sides, true); problem == nil && len(c.Hunks)+c.Renamed == 0 {
			return derived{form: found.form, fold: report.Reformatted}, nil
		}
	}
	if !isMinified(sides[0]) && !isMinified(sides[1]) {
		return found, nil
	}
	c, problem := r.compare(file, sides, false)
	if problem != nil {
		found.form.Problem = "not reprinted: " + problem.Error()
		return found, nil //nolint:nilerr // The file is shown as it is, with the reason.
	}
	// The long lines may be strings in code that is readable as it is.
	if lines := max(bytes.Count(sides[0], []byte("\n")), bytes.Count(sides[1], []byte("\n"))); c.Lines < 2*lines && len(c.Hunks) > 0 {
		return found, nil
	}
	found.form.Reprinted, found.form.Renamed, found.hunks, found.keys = true, c.Renamed, c.Hunks, c.Keys
	found.form.Exposed = c.Exposed
	if len(c.Hunks) == 0 {
		if found.fold = report.Reformatted; c.Renamed > 0 {
			found.fold = report.Reminified
		}
	}
	return found, nil
}

// compare gives the difference of two reprints, or says why there are none.
func (r *reader) compare(file *report.File, sides [2][]byte, oneQuote bool) (reprint.Comparison, error) {
	var texts [2]*reprint.Text
	names := [2]string{cmp.Or(file.OldPath, file.Path), file.Path}
	problem := parallel.Each(len(sides), func(i int) (err error) {
		texts[i], err = reprint.Of(sides[i], reprint.Options{Name: names[i], OneQuote: oneQuote})
		return err
	})
	if problem != nil {
		return reprint.Comparison{}, problem
	}
	context := r.options.Context
	if context == defaultContext {
		context = reprintContext
	}
	return reprint.Compare(texts[0], texts[1], context, r.seed), nil
}

func isMinified(data []byte) bool {
	packed := 0
	for line := range bytes.Lines(data) {
		if len(line) >= packedLine {
			packed += len(line)
		}
	}
	return packed*3 > len(data)
}

// onlyLayoutDiffers reports whether the hunks' two sides are equal but for what a formatter changes. It only spares a parse.
func onlyLayoutDiffers(hunks []report.Hunk) bool {
	var sides [2][]byte
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Mark != '+' {
				sides[0] = appendSubstance(sides[0], line.Text)
			}
			if line.Mark != '-' {
				sides[1] = appendSubstance(sides[1], line.Text)
			}
			shared := min(len(sides[0]), len(sides[1]))
			if !bytes.Equal(sides[0][:shared], sides[1][:shared]) {
				return false
			}
			sides = [2][]byte{sides[0][shared:], sides[1][shared:]}
		}
	}
	return len(sides[0])+len(sides[1]) == 0
}

func appendSubstance(substance, text []byte) []byte {
	for _, c := range text {
		switch c {
		case ' ', '\t', '\r', '\n', ';', ',', '(', ')', '"', '\'':
		default:
			substance = append(substance, c)
		}
	}
	return substance
}
