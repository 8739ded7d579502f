// Package linediff finds a short edit script between two sequences.
// Its effort is bounded by work and not by the clock, so every machine gives the same script.
package linediff

import (
	"bytes"
	"hash/maphash"
	"math/bits"
)

// LongLine is the length from which a line is taken for minified code.
const LongLine = 1000

// Edit replaces the old items [OldStart, OldEnd) with the new items [NewStart, NewEnd).
type Edit struct {
	OldStart, OldEnd int32
	NewStart, NewEnd int32
}

// Text is data cut into items: lines, or the phrases of a minified file.
type Text struct {
	Data []byte
	// Starts holds the offset of each item, and then len(Data).
	Starts []int32
}

// Lines cuts data after each newline.
func Lines(data []byte) Text {
	starts := make([]int32, 1, bytes.Count(data, []byte{'\n'})+2)
	for at := 0; at < len(data); {
		if n := bytes.IndexByte(data[at:], '\n'); n >= 0 {
			at += n + 1
		} else {
			at = len(data)
		}
		starts = append(starts, int32(at))
	}
	return Text{data, starts}
}

// Len is the number of items.
func (t Text) Len() int { return len(t.Starts) - 1 }

// At returns an item, with its line ending if it has one.
func (t Text) At(i int) []byte { return t.Data[t.Starts[i]:t.Starts[i+1]] }

// Span returns the items [from, to) as one stretch.
func (t Text) Span(from, to int32) []byte { return t.Data[t.Starts[from]:t.Starts[to]] }

// WithoutSpace returns the same number of items, each stripped of all white space.
func (t Text) WithoutSpace() Text {
	bare := Text{make([]byte, 0, len(t.Data)), make([]int32, 1, len(t.Starts))}
	for i := range t.Len() {
		for _, c := range t.At(i) {
			if c != ' ' && (c < '\t' || c > '\r') {
				bare.Data = append(bare.Data, c)
			}
		}
		bare.Starts = append(bare.Starts, int32(len(bare.Data)))
	}
	return bare
}

// Diff returns the edits that turn one text into the other, in order.
func Diff(before, after Text) []Edit {
	n, m := before.Len(), after.Len()
	head, tail := 0, 0
	for head < n && head < m && bytes.Equal(before.At(head), after.At(head)) {
		head++
	}
	for tail < n-head && tail < m-head && bytes.Equal(before.At(n-1-tail), after.At(m-1-tail)) {
		tail++
	}
	deleted, inserted := make([]bool, n), make([]bool, m)
	a, b, distinct := intern(before, after, head, tail)
	markChanges(a, b, distinct, deleted[head:n-tail], inserted[head:m-tail])
	return slide(collect(deleted, inserted), before, after)
}

// intern numbers the old text's distinct items. A new item that the old text lacks gets -1.
func intern(before, after Text, head, tail int) (a, b []int32, distinct int) {
	a, b = make([]int32, before.Len()-head-tail), make([]int32, after.Len()-head-tail)
	type slot struct {
		check uint32
		// first is one more than the index in a of the item's first occurrence.
		first int32
	}
	table := make([]slot, 1<<bits.Len(uint(len(a)+len(a)/2)))
	seed := maphash.MakeSeed()
	find := func(item []byte) (*slot, uint32) {
		hash := maphash.Bytes(seed, item)
		check := uint32(hash >> 32)
		for at := hash; ; at++ {
			s := &table[at&uint64(len(table)-1)]
			if s.first == 0 || s.check == check && bytes.Equal(before.At(head+int(s.first)-1), item) {
				return s, check
			}
		}
	}
	for i := range a {
		item := before.At(head + i)
		if s, check := find(item); s.first == 0 {
			*s, a[i] = slot{check, int32(i + 1)}, int32(distinct)
			distinct++
		} else {
			a[i] = a[s.first-1]
		}
	}
	// Most new items follow the old item that the last one matched, and need no look-up.
	next := 0
	for j := range b {
		item := after.At(head + j)
		if next < len(a) && bytes.Equal(before.At(head+next), item) {
			b[j] = a[next]
			next++
		} else if s, _ := find(item); s.first == 0 {
			b[j] = -1
		} else {
			b[j], next = a[s.first-1], int(s.first)
		}
	}
	return a, b, distinct
}

// markChanges sets aside the items found on one side only, and searches the rest.
func markChanges(a, b []int32, distinct int, deleted, inserted []bool) {
	shared := make([]bool, distinct)
	for _, id := range b {
		if id >= 0 {
			shared[id] = true
		}
	}
	keep := func(ids []int32, changed []bool) []int32 {
		kept := ids[:0]
		for i, id := range ids {
			changed[i] = id < 0 || !shared[id]
			if !changed[i] {
				kept = append(kept, id)
			}
		}
		return kept
	}
	s := newSearch(keep(a, deleted), keep(b, inserted), distinct)
	s.compare(region{0, len(s.a), 0, len(s.b)}, anchorRounds)
	spread := func(found, changed []bool) {
		next := 0
		for i := range changed {
			if !changed[i] {
				changed[i] = found[next]
				next++
			}
		}
	}
	spread(s.deleted, deleted)
	spread(s.inserted, inserted)
}

func collect(deleted, inserted []bool) []Edit {
	var edits []Edit
	for i, j := 0, 0; i < len(deleted) || j < len(inserted); i, j = i+1, j+1 {
		fromI, fromJ := i, j
		for i < len(deleted) && deleted[i] {
			i++
		}
		for j < len(inserted) && inserted[j] {
			j++
		}
		if i > fromI || j > fromJ {
			edits = append(edits, Edit{int32(fromI), int32(i), int32(fromJ), int32(j)})
		}
	}
	return edits
}
