package reprint

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"pkgdiff/internal/linediff"
)

const (
	// longName is the length from which a function's or a class's name is taken for a person's choice. Code can read it, so a change shows.
	longName = 5
	// maxWeight caps what one line says about its names, and neighbourhood is the bytes beside a name that stand for its place.
	maxWeight     = 40
	neighbourhood = 6
)

// matcher pairs old bindings with new ones, one to one. Any such pairing gives a true diff, and a good one gives a short diff.
type matcher struct {
	old, current *Text
	// partners gives each side's bindings the number of their partners, or -1.
	partners [2][]int32
	// votes holds for each old binding the new one that most often stands in its place.
	votes []vote
}

type vote struct{ candidate, weight int32 }

// match pairs the bindings, and gives the edits that remain.
func match(old, current *Text) (*matcher, []linediff.Edit) {
	m := &matcher{old: old, current: current, votes: make([]vote, len(old.bindings))}
	m.partners = [2][]int32{slices.Repeat([]int32{-1}, len(old.bindings)), slices.Repeat([]int32{-1}, len(current.bindings))}
	edits := linediff.Diff(old.code, current.code)
	if len(old.bindings) == 0 || len(current.bindings) == 0 {
		// No line with a name can equal a line of the other side.
		return m, edits
	}
	m.pairGlobals()
	// Lines first align by their shapes, and then by the names that are paired too.
	m.voteAligned(old.code, current.code, edits)
	m.elect()
	before, after := m.labelled(false)
	if edits = linediff.Diff(before, after); m.allPaired() {
		return m, edits
	}
	m.voteAligned(before, after, edits)
	m.elect()
	for _, edit := range edits {
		m.voteByNeighbourhood(edit)
	}
	m.elect()
	return m, linediff.Diff(m.labelled(true))
}

// allPaired reports whether one side has no binding left. The other side's then equal nothing.
func (m *matcher) allPaired() bool {
	return !slices.Contains(m.partners[0], -1) || !slices.Contains(m.partners[1], -1)
}

func (m *matcher) pairGlobals() {
	globals := map[string]int32{}
	for i := range m.old.bindings {
		if b := &m.old.bindings[i]; b.global {
			globals[b.name] = int32(i)
		}
	}
	for i := range m.current.bindings {
		if b := &m.current.bindings[i]; b.global {
			if old, shared := globals[b.name]; shared {
				m.partners[0][old], m.partners[1][i] = int32(i), old
			}
		}
	}
}

// cast counts one place where two unpaired bindings stand alike. The candidate with a majority of the weight is left.
func (m *matcher) cast(old, current, weight int32) {
	if m.partners[0][old] >= 0 || m.partners[1][current] >= 0 {
		return
	}
	a, b := &m.old.bindings[old], &m.current.bindings[current]
	isChosen := (a.named || b.named) && min(len(a.name), len(b.name)) >= longName
	switch {
	case a.global || b.global:
		return
	case a.name == b.name:
		weight *= 2
	case a.pinned || b.pinned || isChosen || kindOf(a.name) != kindOf(b.name):
		return
	}
	v := &m.votes[old]
	if v.candidate == current {
		v.weight += weight
	} else if v.weight -= weight; v.weight < 0 {
		*v = vote{current, -v.weight}
	} else {
		// A tie goes to the earlier place, which is usually the declaration.
		v.weight = max(v.weight, 1)
	}
}

// kindOf tells labels and private names from variables.
func kindOf(name string) byte {
	if name[0] == labelMark || name[0] == '#' {
		return name[0]
	}
	return 0
}

// elect pairs each old binding with its candidate, the surest first.
func (m *matcher) elect() {
	// rival gives each new binding the old one with the most weight for it, plus one.
	rival := make([]int32, len(m.current.bindings))
	for old, v := range m.votes {
		if best := &rival[v.candidate]; v.weight > 0 && (*best == 0 || m.votes[*best-1].weight < v.weight) {
			*best = int32(old) + 1
		}
	}
	for current, best := range rival {
		if best > 0 {
			m.partners[0][best-1], m.partners[1][current] = int32(current), best-1
		}
	}
	clear(m.votes)
}

// voteLines counts the names of two lines of one shape. A longer line is less likely to be aligned by chance.
func (m *matcher) voteLines(i, j int32) {
	before, after := m.old.usesIn(i, i+1), m.current.usesIn(j, j+1)
	weight := min(m.old.code.Starts[i+1]-m.old.code.Starts[i], maxWeight)
	for k := range before {
		m.cast(before[k].binding, after[k].binding, weight)
	}
}

func (m *matcher) voteAligned(before, after linediff.Text, edits []linediff.Edit) {
	var i, j int32
	for _, edit := range append(edits[:len(edits):len(edits)], linediff.Edit{OldStart: int32(before.Len())}) {
		for ; i < edit.OldStart; i, j = i+1, j+1 {
			m.voteLines(i, j)
		}
		i, j = edit.OldEnd, edit.NewEnd
	}
	m.voteMoved(before, after, edits)
}

// voteMoved counts the names of code that moved: a line that the edits delete once and add once, and the equal lines around it.
func (m *matcher) voteMoved(before, after linediff.Text, edits []linediff.Edit) {
	type seen struct{ deleted, added, line int32 }
	counts := map[string]*seen{}
	for _, edit := range edits {
		for i := edit.OldStart; i < edit.OldEnd; i++ {
			s := counts[string(before.At(int(i)))]
			if s == nil {
				s = &seen{line: i}
				counts[string(before.At(int(i)))] = s
			}
			s.deleted++
		}
	}
	var added []int32
	for _, edit := range edits {
		for j := edit.NewStart; j < edit.NewEnd; j++ {
			if s := counts[string(after.At(int(j)))]; s != nil {
				s.added, added = s.added+1, append(added, j)
			}
		}
	}
	same := func(i, j int32) bool {
		return i >= 0 && int(i) < before.Len() && int(j) < after.Len() && bytes.Equal(before.At(int(i)), after.At(int(j)))
	}
	done := int32(0)
	for _, j := range added {
		s := counts[string(after.At(int(j)))]
		if j < done || s.deleted != 1 || s.added != 1 {
			continue
		}
		i := s.line
		for j > done && same(i-1, j-1) {
			i, j = i-1, j-1
		}
		for ; same(i, j); i, j = i+1, j+1 {
			m.voteLines(i, j)
		}
		done = j
	}
}

// voteByNeighbourhood pairs names that stand only in changed lines, by the text before or after them.
func (m *matcher) voteByNeighbourhood(edit linediff.Edit) {
	if edit.OldStart == edit.OldEnd || edit.NewStart == edit.NewEnd {
		return
	}
	before, after := m.places(0, edit.OldStart, edit.OldEnd), m.places(1, edit.NewStart, edit.NewEnd)
	byText := func(a, b place) int { return cmp.Or(a.side-b.side, bytes.Compare(a.text, b.text)) }
	slices.SortStableFunc(before, byText)
	slices.SortStableFunc(after, byText)
	for len(before) > 0 && len(after) > 0 {
		order := byText(before[0], after[0])
		if order == 0 {
			m.cast(before[0].binding, after[0].binding, 1)
		}
		if order <= 0 {
			before = before[1:]
		}
		if order >= 0 {
			after = after[1:]
		}
	}
}

// place is the text on one side of an unpaired name.
type place struct {
	side    int
	text    []byte
	binding int32
}

func (m *matcher) places(side int, from, to int32) (all []place) {
	text := [2]*Text{m.old, m.current}[side]
	code, at := text.code.Span(from, to), 0
	for _, u := range text.usesIn(from, to) {
		at += bytes.IndexByte(code[at:], hole) + 1
		if m.partners[side][u.binding] < 0 {
			all = append(all, place{0, code[max(at-1-neighbourhood, 0):at], u.binding}, place{1, code[at:min(at+neighbourhood, len(code))], u.binding})
		}
	}
	return all
}

// label gives a binding a number that only its partner shares.
func (m *matcher) label(side int, binding int32) int32 {
	switch {
	case side == 1:
		return binding
	case m.partners[0][binding] >= 0:
		return m.partners[0][binding]
	}
	return int32(len(m.current.bindings)) + binding
}

// labelled gives both texts with the labels of a line's names after it. Unless it is final, all unpaired bindings look alike.
func (m *matcher) labelled(final bool) (before, after linediff.Text) {
	var sides [2]linediff.Text
	for side, text := range [2]*Text{m.old, m.current} {
		data := make([]byte, 0, len(text.code.Data)+4*len(text.uses))
		starts := make([]int32, 1, len(text.code.Starts))
		for i := range int32(text.code.Len()) {
			data = append(data, text.code.At(int(i))...)
			for _, u := range text.usesIn(i, i+1) {
				label := int32(-1)
				if final || m.partners[side][u.binding] >= 0 {
					label = m.label(side, u.binding)
				}
				data = binary.LittleEndian.AppendUint32(data, uint32(label))
			}
			starts = append(starts, int32(len(data)))
		}
		sides[side] = linediff.Text{Data: data, Starts: starts}
	}
	return sides[0], sides[1]
}
