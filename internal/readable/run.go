package readable

import (
	"hash/maphash"
	"slices"

	"pkgdiff/internal/report"
)

const (
	// minRun is the fewest lines that are folded for standing elsewhere. Shorter runs are quicker read than looked up.
	minRun = 12
	// runMargin lines stay at each end of a folded run, to say what it is.
	runMargin = 2
	// gram is the number of lines by which a run is looked up. Every run holds a whole indexed one.
	gram = 4
)

// run is folded lines, which start at index from of an edit's.
type run struct {
	from int
	report.Run
}

// stretch is the lines [from, to) of an edit, all on one side.
type stretch struct {
	file     *report.File
	edit     *edit
	from, to int
}

// runIndex finds the earlier stretch that has the same lines as part of a later one.
type runIndex struct {
	seed maphash.Seed
	// hash is what two lines must share.
	hash      func(line) uint64
	stretches []stretch
	grams     map[uint64]gramAt
}

// gramAt is a line of one of the index's stretches.
type gramAt struct{ stretch, line int32 }

func newRunIndex(seed maphash.Seed) *runIndex {
	return &runIndex{seed: seed, hash: func(l line) uint64 { return l.text }, grams: map[uint64]gramAt{}}
}

func (x *runIndex) gramOf(mark byte, lines []line) uint64 {
	key := [gram + 1]uint64{gram: uint64(mark)}
	for i, l := range lines[:gram] {
		key[i] = x.hash(l)
	}
	return maphash.Comparable(x.seed, key)
}

func (x *runIndex) add(s stretch) {
	if s.to-s.from < minRun {
		return
	}
	for i := s.from; i+gram <= s.to; i += gram {
		key := x.gramOf(s.edit.mark(i), s.edit.lines[i:])
		if _, known := x.grams[key]; !known {
			x.grams[key] = gramAt{int32(len(x.stretches)), int32(i)}
		}
	}
	x.stretches = append(x.stretches, s)
}

// next finds the first long run of s that the index has among lines with a mark. It gives both, and where the index has it.
func (x *runIndex) next(s stretch, mark byte) (here, there stretch, source int32, found bool) {
	for i := s.from; i+gram <= s.to && s.to-s.from >= minRun; i++ {
		at, known := x.grams[x.gramOf(mark, s.edit.lines[i:])]
		if !known {
			continue
		}
		if here, there = x.grow(s, x.stretches[at.stretch], i, int(at.line)); here.to-here.from >= minRun {
			return here, there, at.stretch, true
		}
	}
	return here, there, 0, false
}

// grow gives the equal lines around line i of a and line j of b. In a script, all may be indented by one amount.
func (x *runIndex) grow(a, b stretch, i, j int) (here, there stretch) {
	shift, settled := int32(0), !ignoresIndentation(a.file.Path)
	same := func(p, q line) bool {
		if x.hash(p) != x.hash(q) || p.indent < 0 || q.indent < 0 {
			return x.hash(p) == x.hash(q)
		}
		if !settled {
			shift, settled = p.indent-q.indent, true
		}
		return p.indent-q.indent == shift
	}
	down, up := 0, 0
	for i+down < a.to && j+down < b.to && same(a.edit.lines[i+down], b.edit.lines[j+down]) {
		down++
	}
	for i-up > a.from && j-up > b.from && same(a.edit.lines[i-up-1], b.edit.lines[j-up-1]) {
		up++
	}
	return stretch{a.file, a.edit, i - up, i + down}, stretch{b.file, b.edit, j - up, j + down}
}

// fold leaves out the inside of a stretch, and points to the same lines in another.
func (s stretch) fold(reason report.Reason, other stretch) {
	sameIndent := func(a, b line) bool { return max(a.indent, 0) == max(b.indent, 0) }
	s.edit.runs = append(s.edit.runs, run{s.from + runMargin, report.Run{
		Reason: reason, Mark: s.edit.mark(s.from), Lines: s.to - s.from - 2*runMargin,
		Place:   other.edit.placeOf(other.file, other.from+runMargin),
		Shifted: !slices.EqualFunc(s.edit.lines[s.from:s.to], other.edit.lines[other.from:other.to], sameIndent),
	}})
}

func (e *edit) sortRuns() { slices.SortFunc(e.runs, func(a, b run) int { return a.from - b.from }) }

// unfolded lists the stretches of an edit that no run leaves out.
func (e *edit) unfolded(file *report.File) (all []stretch) {
	from := 0
	upTo := func(to int) {
		if from < e.deleted && e.deleted < to {
			all, from = append(all, stretch{file, e, from, e.deleted}), e.deleted
		}
		all = append(all, stretch{file, e, from, to})
	}
	for _, folded := range e.runs {
		upTo(folded.from)
		from = folded.from + folded.Lines
	}
	upTo(len(e.lines))
	return all
}

// foldShown folds the runs of an edit that earlier edits show, and adds the rest to the index.
func (x *runIndex) foldShown(file *report.File, e *edit) {
	if len(e.lines) < minRun {
		return
	}
	var shown []stretch
	for _, rest := range e.unfolded(file) {
		for rest.from < rest.to {
			here, there, _, found := x.next(rest, e.mark(rest.from))
			if !found {
				break
			}
			here.fold(report.Repeated, there)
			shown = append(shown, stretch{file, e, rest.from, here.from})
			rest.from = here.to
		}
		shown = append(shown, rest)
	}
	for _, s := range shown {
		x.add(s)
	}
	e.sortRuns()
}

// foldMoves folds the long runs of lines that a file loses at one place and gains at another.
func foldMoves(file *report.File, edits []edit, seed maphash.Seed) {
	deleted := newRunIndex(seed)
	deleted.hash = func(l line) uint64 { return l.identity }
	for i := range edits {
		deleted.add(stretch{file, &edits[i], 0, edits[i].deleted})
	}
	// A deleted line moves only once. A second copy of it is new.
	taken := make([][]bool, len(deleted.stretches))
	for i := 0; i < len(edits) && len(taken) > 0; i++ {
		rest := stretch{file, &edits[i], edits[i].deleted, len(edits[i].lines)}
		for {
			here, there, source, found := deleted.next(rest, '-')
			if !found {
				break
			}
			if taken[source] == nil {
				taken[source] = make([]bool, there.edit.deleted)
			}
			if inside := taken[source][there.from+runMargin : there.to-runMargin]; !slices.Contains(inside, true) {
				for k := range inside {
					inside[k] = true
				}
				here.fold(report.Moved, there)
				there.fold(report.Moved, here)
			}
			rest.from = here.to
		}
	}
	for i := range edits {
		edits[i].sortRuns()
	}
}
