package reprint

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"sort"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

const (
	// prime follows an old name that would read like a new one, and is another variable.
	prime = "′"
	// maxIndent keeps deep code on the screen.
	maxIndent = 16
	// declarationLines and declarationBytes bound the part of a declaration that stands for it in another file.
	declarationLines, declarationBytes = 8, 1024
)

// Comparison is the difference between two texts.
type Comparison struct {
	// Hunks count reprinted lines. Each line has its position in the source.
	Hunks []report.Hunk
	// Keys has an entry for each line of each hunk.
	Keys [][]Key
	// Renamed counts the paired bindings whose names differ.
	Renamed int
	// Exposed is true if a new name that eval or with can see found no partner.
	Exposed bool
	// Lines is the length of the longer reprint.
	Lines int
}

// Key stands for a reprinted line, whose text does not tell which variables it means.
type Key struct {
	// Shape is equal for lines that differ at most in their names.
	Shape uint64
	// Bindings is equal for lines of one comparison whose names mean the same.
	Bindings uint64
	// Declarations is equal for lines of any files whose names are declared alike, and as many scopes away.
	Declarations uint64
}

// Compare pairs the bindings of two texts, and gives the lines that differ then.
func Compare(old, current *Text, context int, seed maphash.Seed) Comparison {
	m, edits := match(old, current)
	result := Comparison{Lines: max(old.code.Len(), current.code.Len())}
	for i, partner := range m.partners[0] {
		if partner >= 0 && old.bindings[i].name != current.bindings[partner].name {
			result.Renamed++
		}
	}
	h := &hunkMaker{matcher: m, seed: seed}
	for side, text := range [2]*Text{old, current} {
		h.sides[side] = &sideOf{Text: text, at: report.Position{Line: 1, Column: 1}, declarations: map[int32]uint64{}}
	}
	context = min(context, old.code.Len())
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && int(edits[n].OldStart-edits[n-1].OldEnd) <= 2*context {
			n++
		}
		h.make(edits[:n], int32(context))
		result.Hunks, result.Keys, edits = append(result.Hunks, h.hunk), append(result.Keys, h.keys), edits[n:]
	}
	for i := range current.bindings {
		result.Exposed = result.Exposed || current.bindings[i].exposed && m.partners[1][i] < 0
	}
	return result
}

// sideOf is a text while its lines are shown, from first to last.
type sideOf struct {
	*Text
	// at is the position of the source's byte at offset.
	offset int32
	at     report.Position
	// declarations holds what stands for a binding in other files.
	declarations map[int32]uint64
}

func (s *sideOf) position(line int32) report.Position {
	to := max(s.lines[line].offset, s.offset)
	passed := s.source[s.offset:to]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.at = report.Position{Line: s.at.Line + bytes.Count(passed, []byte("\n")), Column: 1}
		passed = passed[last+1:]
	}
	s.offset, s.at.Column = to, s.at.Column+utf8.RuneCount(passed)
	return s.at
}

// declaration stands for a binding by the shape of its declaration. No two bindings of one scope get the same.
func (s *sideOf) declaration(binding int32, seed maphash.Seed) uint64 {
	if key, known := s.declarations[binding]; known {
		return key
	}
	b := &s.bindings[binding]
	if b.global {
		s.declarations[binding] = maphash.String(seed, b.name)
		return s.declarations[binding]
	}
	twins, shapes := map[[2]uint64]uint64{}, map[int]uint64{}
	for i := b.first; i < b.end; i++ {
		sibling := &s.bindings[i]
		line := sort.Search(len(s.lines), func(k int) bool { return s.lines[k].firstUse > sibling.declaration }) - 1
		if _, known := shapes[line]; !known {
			shapes[line] = maphash.Bytes(seed, s.statementAt(line))
		}
		key := [2]uint64{shapes[line], uint64(sibling.declaration - s.lines[line].firstUse)}
		if sibling.pinned {
			key[1] = maphash.String(seed, sibling.name)
		}
		twins[key]++
		s.declarations[i] = maphash.Comparable(seed, [3]uint64{key[0], key[1], twins[key]})
	}
	return s.declarations[binding]
}

// statementAt gives a line and the first of those that are indented below it.
func (s *sideOf) statementAt(line int) []byte {
	end := line + 1
	for end < min(line+declarationLines, s.code.Len()) && s.lines[end].indent > s.lines[line].indent {
		end++
	}
	code := s.code.Span(int32(line), int32(end))
	return code[:min(len(code), declarationBytes)]
}

// hunkMaker turns edits into hunks.
type hunkMaker struct {
	*matcher
	sides [2]*sideOf
	seed  maphash.Seed
	hunk  report.Hunk
	keys  []Key
	// outdent is the least indentation in the hunk.
	outdent int32
	added   addedLines
}

// addedLines is what the deleted lines of an edit must not be mistaken for.
type addedLines struct {
	edit     linediff.Edit
	names    map[string]bool
	bindings map[int32]bool
	// byText gives the uses of the first line with each text.
	byText map[string][]use
	// respelled holds the new names that the deleted lines take in place of their own.
	respelled map[string]bool
}

func (h *hunkMaker) noteAdded(edit linediff.Edit) {
	h.added = addedLines{edit, map[string]bool{}, map[int32]bool{}, map[string][]use{}, map[string]bool{}}
	for _, u := range h.old.usesIn(edit.OldStart, edit.OldEnd) {
		if partner := h.partners[0][u.binding]; partner >= 0 && h.current.bindings[partner].name != h.old.bindings[u.binding].name {
			h.added.respelled[h.current.bindings[partner].name] = true
		}
	}
	for j := edit.NewEnd - 1; j >= edit.NewStart && edit.OldStart < edit.OldEnd; j-- {
		uses := h.current.usesIn(j, j+1)
		h.added.byText[string(h.spell(nil, 1, j, nil))] = uses
		for _, u := range uses {
			h.added.names[h.current.bindings[u.binding].name], h.added.bindings[u.binding] = true, true
		}
	}
}

// mistakable tells which uses in an old line read like an added or a respelled one that means another variable.
// A variable that the edit's own deleted lines declare is plain to see, unless the whole line reads the same.
func (h *hunkMaker) mistakable(line int32) func(k int, name string) bool {
	uses, twin := h.old.usesIn(line, line+1), h.added.byText[string(h.spell(nil, 0, line, nil))]
	from, to := h.old.lines[h.added.edit.OldStart].firstUse, h.old.lines[h.added.edit.OldEnd].firstUse
	return func(k int, name string) bool {
		label, b := h.label(0, uses[k].binding), &h.old.bindings[uses[k].binding]
		if h.partners[0][uses[k].binding] < 0 && h.added.respelled[name] {
			return true
		}
		if k < len(twin) {
			return twin[k].binding != label
		}
		declaredHere := !b.global && b.declaration >= from && b.declaration < to
		return !declaredHere && h.added.names[name] && !h.added.bindings[label]
	}
}

func (h *hunkMaker) make(edits []linediff.Edit, context int32) {
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(context, first.OldStart), min(context, int32(h.old.code.Len())-last.OldEnd)
	i, j := first.OldStart-lead, first.NewStart-lead
	h.keys, h.hunk = nil, report.Hunk{
		OldStart: int(i) + 1, OldCount: int(last.OldEnd + trail - i),
		NewStart: int(j) + 1, NewCount: int(last.NewEnd + trail - j),
	}
	h.outdent = min(h.old.leastIndent(i, last.OldEnd+trail), h.current.leastIndent(j, last.NewEnd+trail))
	if int(j) < h.current.code.Len() && h.current.lines[j].heading >= 0 {
		heading := h.spell(nil, 1, h.current.lines[j].heading, nil)
		h.hunk.Heading = bytes.TrimSpace(heading[:min(len(heading), wrapWidth)])
	}
	unchanged := func(to int32) {
		for ; j < to; i, j = i+1, j+1 {
			h.add(' ', 1, j, &report.Detail{Old: h.sides[0].position(i), New: h.sides[1].position(j)})
		}
	}
	for _, edit := range edits {
		unchanged(edit.NewStart)
		h.noteAdded(edit)
		for ; i < edit.OldEnd; i++ {
			h.add('-', 0, i, &report.Detail{Old: h.sides[0].position(i)})
		}
		for ; j < edit.NewEnd; j++ {
			h.add('+', 1, j, &report.Detail{New: h.sides[1].position(j)})
		}
	}
	unchanged(last.NewEnd + trail)
}

func (t *Text) leastIndent(from, to int32) int32 {
	least := int32(MaxSize)
	for _, l := range t.lines[from:to] {
		least = min(least, l.indent)
	}
	return least
}

func (h *hunkMaker) add(mark byte, side int, line int32, detail *report.Detail) {
	s := h.sides[side]
	indent := bytes.Repeat([]byte("  "), int(min(s.lines[line].indent-h.outdent, maxIndent)))
	var primed func(int, string) bool
	if side == 0 {
		primed = h.mistakable(line)
	}
	h.hunk.Lines = append(h.hunk.Lines, report.Line{Mark: mark, Text: h.spell(indent, side, line, primed), Detail: detail})
	var bindings, declarations []byte
	for _, u := range s.usesIn(line, line+1) {
		bindings = binary.LittleEndian.AppendUint32(bindings, uint32(h.label(side, u.binding)))
		declarations = binary.LittleEndian.AppendUint64(declarations, s.declaration(u.binding, h.seed))
		if b := &s.bindings[u.binding]; !b.global {
			declarations = binary.LittleEndian.AppendUint32(declarations, uint32(u.depth-b.depth))
		}
	}
	h.keys = append(h.keys, Key{maphash.Bytes(h.seed, s.code.At(int(line))), maphash.Bytes(h.seed, bindings), maphash.Bytes(h.seed, declarations)})
}

// spell adds a line with its names. An old line takes the new names of the bindings that are paired.
func (h *hunkMaker) spell(text []byte, side int, line int32, primed func(k int, name string) bool) []byte {
	s := h.sides[side]
	code := s.code.At(int(line))
	for k, u := range s.usesIn(line, line+1) {
		at := bytes.IndexByte(code, hole)
		name, label := s.bindings[u.binding].name, h.label(side, u.binding)
		if int(label) < len(h.current.bindings) {
			name = h.current.bindings[label].name
		}
		text = append(append(text, code[:at]...), strings.TrimPrefix(name, string(labelMark))...)
		if primed != nil && primed(k, name) {
			text = append(text, prime...)
		}
		code = code[at+1:]
	}
	return append(text, code...)
}
