package render

import (
	"unicode/utf8"

	"pkgdiff/internal/linediff"
)

// longestWord keeps a change within a blob of letters from being shown as the whole blob.
const longestWord = 64

// words cuts part of a text into words, runs of spaces and single marks.
func words(text []byte, part extent) []extent {
	all := make([]extent, 0, part.size()/3+1)
	start := part.from
	for i := start + 1; i <= part.to; i++ {
		if i == part.to || !sameWord(text[i-1], text[i]) {
			all = append(all, extent{start, i})
			start = i
		}
	}
	return all
}

func sameWord(previous, c byte) bool {
	return isWordByte(previous) && isWordByte(c) || previous == ' ' && c == ' '
}

func isWordByte(c byte) bool {
	letter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= utf8.RuneSelf
	return letter || c >= '0' && c <= '9' || c == '_' || c == '$'
}

// commonEnds counts the bytes of whole words with which two texts start and end alike.
func commonEnds(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for limit := max(head-longestWord, 0); head > limit && isWordByte(a[head-1]); {
		head--
	}
	head = runeStart(a, head)
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for limit := max(tail-longestWord, 0); tail > limit && isWordByte(a[len(a)-tail]); {
		tail--
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}

// phrases cuts a long text between words, about every 30 bytes. A hash of the last few bytes
// chooses the places, so an edit moves only the cuts near it.
func phrases(text []byte) linediff.Text {
	const shortest, longest = 8, 1024
	starts := make([]int32, 1, len(text)/32+2)
	var recent uint32
	last := 0
	for i, c := range text {
		length := i - last
		chosen := recent*0x9E3779B1>>28 == 0 && length >= shortest
		if chosen || length >= longest {
			splitsWord := length < longestWord && sameWord(text[i-1], c)
			if !splitsWord && utf8.RuneStart(c) {
				starts = append(starts, int32(i))
				last = i
			}
		}
		recent = recent<<4 + uint32(c)
	}
	return linediff.Text{Data: text, Starts: append(starts, int32(len(text)))}
}
