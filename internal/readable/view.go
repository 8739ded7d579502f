package readable

import (
	"slices"

	"pkgdiff/internal/report"
)

// fewLines is the most that a folded edit may have and still be printed between two shown ones, where a hole would confuse.
const fewLines = 4

// finish counts what the file shows and leaves out, and gives the view its hunks.
func (s *study) finish(context int) {
	listed := map[*report.File]bool{}
	for i := range s.edits {
		switch e := &s.edits[i]; {
		case s.isPrinted(i):
			s.countShown(e)
		case e.fold == report.FollowsRename:
			s.Follows++
		default:
			s.Repeats++
			if !listed[e.shownIn] {
				listed[e.shownIn], s.ShownIn = true, append(s.ShownIn, e.shownIn)
			}
		}
	}
	s.nameCopies()
	switch {
	case s.Added+s.Deleted > 0:
		s.Hunks = func() ([]report.Hunk, error) {
			all, err := s.load()
			if err != nil {
				return nil, err
			}
			return s.shownHunks(all, context), nil
		}
	case s.Repeats > 0:
		s.Fold = report.Repeated
	case s.Follows > 0:
		s.Fold = report.FollowsRename
	}
}

func (s *study) countShown(e *edit) {
	s.Added, s.Deleted = s.Added+len(e.lines)-e.deleted, s.Deleted+e.deleted
	for _, folded := range e.runs {
		if folded.Mark == '-' {
			s.Deleted -= folded.Lines
		} else {
			s.Added -= folded.Lines
		}
	}
}

func (s *study) isPrinted(i int) bool {
	e := &s.edits[i]
	shows := func(k int) bool {
		return k >= 0 && k < len(s.edits) && s.edits[k].hunk == e.hunk && s.edits[k].fold == ""
	}
	return e.fold == "" || len(e.lines) <= fewLines && shows(i-1) && shows(i+1)
}

// shownHunks makes a hunk of each series of printed edits within one of all.
func (s *study) shownHunks(all []report.Hunk, context int) (shown []report.Hunk) {
	// The lines of the current hunk before index counted are already in old and current.
	var counted, old, current int
	for i := 0; i < len(s.edits); i++ {
		first := &s.edits[i]
		whole := all[first.hunk]
		if i == 0 || s.edits[i-1].hunk != first.hunk {
			counted, old, current = 0, whole.OldStart, whole.NewStart
		}
		if !s.isPrinted(i) {
			continue
		}
		start := i
		for i+1 < len(s.edits) && s.edits[i+1].hunk == first.hunk && s.isPrinted(i+1) {
			i++
		}
		from, to := withContext(whole.Lines, first.from, s.edits[i].from+len(s.edits[i].lines), context)
		skippedOld, skippedNew := countSides(whole.Lines[counted:from])
		counted, old, current = from, old+skippedOld, current+skippedNew
		hunk := report.Hunk{OldStart: old, NewStart: current, Lines: s.shownLines(whole.Lines[:to], from, s.edits[start:i+1])}
		hunk.OldCount, hunk.NewCount = countSides(whole.Lines[from:to])
		if from == 0 {
			hunk.Heading, hunk.Scope = whole.Heading, whole.Scope
		}
		shown = append(shown, hunk)
	}
	return shown
}

// withContext widens the lines [from, to) by unchanged ones.
func withContext(lines []report.Line, from, to, context int) (int, int) {
	for n := 0; n < context && from > 0 && lines[from-1].Mark == ' '; n++ {
		from--
	}
	for n := 0; n < context && to < len(lines) && lines[to].Mark == ' '; n++ {
		to++
	}
	return from, to
}

func countSides(lines []report.Line) (old, current int) {
	for _, line := range lines {
		if line.Mark != '+' {
			old++
		}
		if line.Mark != '-' {
			current++
		}
	}
	return old, current
}

// shownLines copies lines from an index on, with a gap for each folded run and the other places of each edit.
func (s *study) shownLines(lines []report.Line, at int, edits []edit) []report.Line {
	shown := make([]report.Line, 0, len(lines)-at)
	// The edits from index together on repeat at the same places.
	together := 0
	for i := range edits {
		e := &edits[i]
		for k := range e.runs {
			folded := &e.runs[k]
			shown = append(shown, lines[at:e.from+folded.from]...)
			shown = append(shown, report.Line{Mark: report.Gap, Detail: &report.Detail{Run: &folded.Run}})
			at = e.from + folded.from + folded.Lines
		}
		shown = append(shown, lines[at:e.from+len(e.lines)]...)
		at = e.from + len(e.lines)
		if i+1 < len(edits) && repeatTogether(e, &edits[i+1]) {
			continue
		}
		if last := &shown[len(shown)-1]; len(e.also) > 0 {
			detail := report.Detail{}
			if last.Detail != nil {
				detail = *last.Detail
			}
			detail.Also, last.Detail = &report.Also{File: s.File, Edits: i + 1 - together, Places: edits[together].also}, &detail
		}
		together = i + 1
	}
	return append(shown, lines[at:]...)
}

// repeatTogether reports whether b follows a closely at each of a's other places, and stands at no more.
func repeatTogether(a, b *edit) bool {
	const nearLines, nearColumns = 50, 2000
	return len(a.also) > 0 && slices.EqualFunc(a.also, b.also, func(p, q report.Place) bool {
		near := max(q.Line-p.Line, p.Line-q.Line) <= len(a.lines)+nearLines && max(q.Column-p.Column, p.Column-q.Column) <= nearColumns
		return p.File == q.File && near
	})
}
