package render

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"pkgdiff/internal/linediff"
)

const (
	// maxWords caps the words of both sides that go-diff searches at once, since its work grows with their square.
	// No clock bounds the search, so every machine marks the same words.
	maxWords = 2048
	// maxSearched caps the bytes of both sides that are cut into words at once.
	maxSearched = 16 << 10
)

// wordDiff gathers the differing extents of an old and a new text, in pairs.
type wordDiff struct {
	before, after []byte
	changes       [][2]extent
}

// changedWords lists the differing extents of two texts, in pairs.
func changedWords(before, after []byte) [][2]extent {
	d := &wordDiff{before: before, after: after}
	old, current := d.trim(extent{0, len(before)}, extent{0, len(after)})
	if d.search(old, current) {
		return d.changes
	}
	// A text past the caps may be a whole minified file. The line diff narrows it down to the phrases that differ.
	a, b := phrases(old.of(before)), phrases(current.of(after))
	for _, edit := range linediff.Diff(a, b) {
		oldPart, newPart := d.trim(
			extent{old.from + int(a.Starts[edit.OldStart]), old.from + int(a.Starts[edit.OldEnd])},
			extent{current.from + int(b.Starts[edit.NewStart]), current.from + int(b.Starts[edit.NewEnd])},
		)
		if !d.search(oldPart, newPart) {
			d.add(oldPart, newPart)
		}
	}
	return d.changes
}

func (d *wordDiff) add(old, current extent) {
	if old.size()+current.size() > 0 {
		d.changes = append(d.changes, [2]extent{old, current})
	}
}

// trim takes off the whole words with which two extents start and end alike.
func (d *wordDiff) trim(old, current extent) (extent, extent) {
	head, tail := commonEnds(old.of(d.before), current.of(d.after))
	return extent{old.from + head, old.to - tail}, extent{current.from + head, current.to - tail}
}

// search adds the words that differ between two extents. It adds nothing, and returns false, if they are past a cap.
func (d *wordDiff) search(old, current extent) bool {
	if old.size() == 0 || current.size() == 0 {
		d.add(old, current)
		return true
	}
	if old.size()+current.size() > maxSearched {
		return false
	}
	a, b := sharedWords(d.before, d.after, old, current)
	if len(a.symbols)+len(b.symbols) > maxWords {
		return false
	}
	// All that lies between two words that go-diff matches is a change.
	i, j := 0, 0
	matcher := diffmatchpatch.DiffMatchPatch{DiffTimeout: 0}
	for _, run := range matcher.DiffMainRunes(a.symbols, b.symbols, false) {
		count := utf8.RuneCountInString(run.Text)
		switch run.Type {
		case diffmatchpatch.DiffDelete:
			i += count
		case diffmatchpatch.DiffInsert:
			j += count
		case diffmatchpatch.DiffEqual:
			for range count {
				d.add(extent{old.from, a.places[i].from}, extent{current.from, b.places[j].from})
				old.from, current.from = a.places[i].to, b.places[j].to
				i, j = i+1, j+1
			}
		}
	}
	d.add(old, current)
	return true
}

// wordList is words as go-diff takes them, one rune for each, with their places in the text.
type wordList struct {
	symbols []rune
	places  []extent
}

// sharedWords lists each side's words that the other side has too. No other word can match.
func sharedWords(before, after []byte, old, current extent) (a, b wordList) {
	oldWords, newWords := words(before, old), words(after, current)
	oldText := string(old.of(before))
	symbols, oldSymbols := map[string]rune{}, make([]rune, len(oldWords))
	for i, place := range oldWords {
		word := oldText[place.from-old.from : place.to-old.from]
		symbol, known := symbols[word]
		if !known {
			symbol = rune(len(symbols))
			symbols[word] = symbol
		}
		oldSymbols[i] = symbol
	}
	shared := make([]bool, len(symbols))
	b = wordList{make([]rune, 0, len(newWords)), newWords[:0]}
	for _, place := range newWords {
		if symbol, known := symbols[string(place.of(after))]; known {
			shared[symbol] = true
			b.symbols, b.places = append(b.symbols, symbol), append(b.places, place)
		}
	}
	a = wordList{oldSymbols[:0], oldWords[:0]}
	for i, symbol := range oldSymbols {
		if shared[symbol] {
			a.symbols, a.places = append(a.symbols, symbol), append(a.places, oldWords[i])
		}
	}
	return a, b
}
