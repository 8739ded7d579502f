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
func Lines(data []byte) Text { return LinesIn(nil, data) }

// LinesIn is like Lines, but uses the memory of an earlier text's Starts if that is enough.
func LinesIn(room []int32, data []byte) Text {
	starts := sized(room, bytes.Count(data, []byte{'\n'})+2)[:1]
	starts[0] = 0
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

// sized gives a slice of n items with any values, in room if that is large enough.
func sized[T any](room []T, n int) []T {
	if cap(room) < n {
		return make([]T, n)
	}
	return room[:n]
}

// zeroed is like sized, but the items are zero.
func zeroed[T any](room []T, n int) []T {
	if cap(room) < n {
		return make([]T, n)
	}
	clear(room[:n])
	return room[:n]
}

// Differ keeps its working memory from one diff for the next. The zero value is ready for use.
type Differ struct {
	// a and b number the items between the texts' common ends.
	a, b              []int32
	table             []slot
	deleted, inserted []bool
	shared            []bool
	search            search
}

// slot is a distinct item of the old text.
type slot struct {
	hash uint32
	// first is one more than the index in a of the item's first occurrence.
	first int32
}

// Diff returns the edits that turn one text into the other, in order.
func Diff(before, after Text) []Edit { return new(Differ).Diff(before, after) }

// Diff is like the function of that name.
func (d *Differ) Diff(before, after Text) []Edit {
	n, m := before.Len(), after.Len()
	head, tail := 0, 0
	for head < n && head < m && bytes.Equal(before.At(head), after.At(head)) {
		head++
	}
	for tail < n-head && tail < m-head && bytes.Equal(before.At(n-1-tail), after.At(m-1-tail)) {
		tail++
	}
	switch old, current := n-head-tail, m-head-tail; {
	case old+current == 0:
		return nil
	case old == 0, current == 0, old == 1 && current == 1:
		return slide([]Edit{{int32(head), int32(n - tail), int32(head), int32(m - tail)}}, before, after)
	}
	d.markChanges(d.intern(before, after, head, tail))
	return slide(collect(d.deleted, d.inserted, head), before, after)
}

// intern numbers the old text's distinct items. A new item that the old text lacks gets -1.
func (d *Differ) intern(before, after Text, head, tail int) (distinct int) {
	d.a, d.b = sized(d.a, before.Len()-head-tail), sized(d.b, after.Len()-head-tail)
	d.table = zeroed(d.table, 1<<bits.Len(uint(len(d.a)+len(d.a)/2)))
	a, b, table, seed := d.a, d.b, d.table, maphash.MakeSeed()
	find := func(item []byte, hash uint32) *slot {
		for at := hash; ; at++ {
			s := &table[at&uint32(len(table)-1)]
			if s.first == 0 || s.hash == hash && bytes.Equal(before.At(head+int(s.first)-1), item) {
				return s
			}
		}
	}
	// Each item's hash stands in a until the item has its number.
	for i := range a {
		a[i] = int32(maphash.Bytes(seed, before.At(head+i)))
	}
	for i, hash := range a {
		if s := find(before.At(head+i), uint32(hash)); s.first == 0 {
			*s, a[i] = slot{uint32(hash), int32(i + 1)}, int32(distinct)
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
		} else if s := find(item, uint32(maphash.Bytes(seed, item))); s.first == 0 {
			b[j] = -1
		} else {
			b[j], next = a[s.first-1], int(s.first)
		}
	}
	return distinct
}

// markChanges sets aside the items found on one side only, and searches the rest.
func (d *Differ) markChanges(distinct int) {
	d.deleted, d.inserted, d.shared = sized(d.deleted, len(d.a)), sized(d.inserted, len(d.b)), zeroed(d.shared, distinct)
	shared, s := d.shared, &d.search
	for _, id := range d.b {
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
	s.reset(keep(d.a, d.deleted), keep(d.b, d.inserted), distinct)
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
	spread(s.deleted, d.deleted)
	spread(s.inserted, d.inserted)
}

// collect makes edits of the marks, which start at item head of both texts.
func collect(deleted, inserted []bool, head int) []Edit {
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
			edits = append(edits, Edit{int32(head + fromI), int32(head + i), int32(head + fromJ), int32(head + j)})
		}
	}
	return edits
}
