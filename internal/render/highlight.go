package render

import (
	"slices"
	"unicode/utf8"

	"pkgdiff/internal/linediff"
	"pkgdiff/internal/report"
)

const (
	// stretchContext is the bytes shown on each side of a stretch.
	stretchContext = 40
	// maxHighlighted and maxHighlightedLines bound the block in which words are matched.
	maxHighlightedLines = 200
	maxHighlighted      = 16 << 10
	// scrap is the average length below which the stretches that two sides share are taken for chance.
	scrap = 6
)

// extent is the bytes [from, to) of a text.
type extent struct{ from, to int }

func (e extent) size() int { return e.to - e.from }

func (e extent) of(text []byte) []byte { return text[e.from:e.to] }

func takeRun(lines []report.Line, mark byte) (run, rest []report.Line) {
	n := 0
	for n < len(lines) && lines[n].Mark == mark {
		n++
	}
	return lines[:n], lines[n:]
}

func joinLines(lines []report.Line) []byte {
	if len(lines) == 1 {
		return lines[0].Text
	}
	var joined []byte
	for _, line := range lines {
		joined = append(joined, line.Text...)
	}
	return joined
}

// highlights gives the changed words of each line, unless the sides have too little in common for that to help.
func highlights(deleted, added []report.Line) (marks [2][][]extent) {
	if len(deleted) == 0 || len(added) == 0 || len(deleted)+len(added) > maxHighlightedLines {
		return marks
	}
	before, after := joinLines(deleted), joinLines(added)
	if len(before)+len(after) > maxHighlighted {
		return marks
	}
	pairs, kept := changedWords(before, after), len(before)
	for _, pair := range pairs {
		kept -= pair[0].size()
	}
	// A short text finds scraps of itself in any longer one.
	onlyScraps := kept*2 < max(len(before), len(after)) && kept < len(pairs)*scrap
	if kept*2 < min(len(before), len(after)) || onlyScraps {
		return marks
	}
	for side, lines := range [2][]report.Line{deleted, added} {
		marks[side] = make([][]extent, len(lines))
		start := 0
		for i, line := range lines {
			for _, pair := range pairs {
				word := extent{max(pair[side].from-start, 0), min(pair[side].to-start, len(line.Text))}
				if word.size() > 0 && word.size() < len(line.Text)-1 {
					marks[side][i] = append(marks[side][i], word)
				}
			}
			start += len(line.Text)
		}
	}
	return marks
}

// stretch is the part of a very long line that is shown: some changes close together, and a little context.
type stretch struct {
	shown extent
	words []extent
}

// findStretches returns nil unless both sides have very long lines, and their stretches are shorter than they are.
func findStretches(deleted, added []report.Line) (sides [2][]byte, all [][2]stretch) {
	long := func(line report.Line) bool { return len(line.Text) > linediff.LongLine }
	if !slices.ContainsFunc(deleted, long) || !slices.ContainsFunc(added, long) {
		return sides, nil
	}
	sides = [2][]byte{joinLines(deleted), joinLines(added)}
	for _, pair := range changedWords(sides[0], sides[1]) {
		if len(all) == 0 || pair[0].from-stretchContext > all[len(all)-1][0].shown.to {
			all = append(all, [2]stretch{})
		}
		for side, word := range pair {
			s := &all[len(all)-1][side]
			if s.words == nil {
				s.shown.from = runeStart(sides[side], word.from-stretchContext)
			}
			s.words, s.shown.to = append(s.words, word), runeStart(sides[side], word.to+stretchContext)
		}
	}
	shown := 0
	for _, pair := range all {
		shown += pair[1].shown.size()
	}
	if shown >= len(sides[1]) {
		return sides, nil
	}
	return sides, all
}

// runeStart moves an offset into the text, and back to the start of a character.
func runeStart(text []byte, at int) int {
	at = min(max(at, 0), len(text))
	for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
