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
	// maxHighlighted bounds the block in which words are matched.
	maxHighlighted = 16 << 10
)

// extent is the bytes [from, to) of a text.
type extent struct{ from, to int }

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

// changedWords lists the differing extents of two texts, in pairs.
func changedWords(before, after []byte) [][2]extent {
	head, tail := linediff.CommonEnds(before, after)
	old, current := linediff.Words(before[head:len(before)-tail]), linediff.Words(after[head:len(after)-tail])
	edits := linediff.Diff(old, current)
	pairs := make([][2]extent, len(edits))
	for i, edit := range edits {
		a := extent{head + int(old.Starts[edit.OldStart]), head + int(old.Starts[edit.OldEnd])}
		b := extent{head + int(current.Starts[edit.NewStart]), head + int(current.Starts[edit.NewEnd])}
		pairs[i] = [2]extent{a, b}
	}
	return pairs
}

// highlights gives the changed words of each line, unless the sides have too little in common for that to help.
func highlights(deleted, added []report.Line) (marks [2][][]extent) {
	if len(deleted) == 0 || len(added) == 0 || len(deleted)+len(added) > 200 {
		return marks
	}
	before, after := joinLines(deleted), joinLines(added)
	if len(before)+len(after) > maxHighlighted {
		return marks
	}
	pairs, kept := changedWords(before, after), len(before)
	for _, pair := range pairs {
		kept -= pair[0].to - pair[0].from
	}
	if kept*2 < min(len(before), len(after)) {
		return marks
	}
	for side, lines := range [2][]report.Line{deleted, added} {
		marks[side] = make([][]extent, len(lines))
		start := 0
		for i, line := range lines {
			for _, pair := range pairs {
				word := extent{max(pair[side].from-start, 0), min(pair[side].to-start, len(line.Text))}
				if word.from < word.to && word.to-word.from < len(line.Text)-1 {
					marks[side][i] = append(marks[side][i], word)
				}
			}
			start += len(line.Text)
		}
	}
	return marks
}

// stretch is one side of some nearby changes, with their context.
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
		shown += pair[1].shown.to - pair[1].shown.from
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
