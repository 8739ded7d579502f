package linediff

import "unicode/utf8"

// longestWord keeps a change within a blob of letters from being shown as the whole blob.
const longestWord = 64

// maxWords bounds the memory of a word diff. A longer line is cut into longer items.
const maxWords = 1 << 20

// Words cuts a line into words, runs of spaces and single marks.
func Words(line []byte) Text {
	if len(line) > maxWords {
		return phrases(line)
	}
	starts := make([]int32, 1, len(line)/3+2)
	for i := 1; i <= len(line); i++ {
		if i == len(line) || !continues(line[i-1], line[i]) {
			starts = append(starts, int32(i))
		}
	}
	return Text{line, starts}
}

// CommonEnds counts the bytes of whole words with which two lines start and end alike.
func CommonEnds(a, b []byte) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for limit := head - longestWord; head > max(limit, 0) && isWordByte(a[head-1]) || head > 0 && head < len(a) && !utf8.RuneStart(a[head]); {
		head--
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for limit := tail - longestWord; tail > max(limit, 0) && isWordByte(a[len(a)-tail]) || tail > 0 && !utf8.RuneStart(a[len(a)-tail]); {
		tail--
	}
	return head, tail
}

func continues(previous, c byte) bool {
	return isWordByte(previous) && isWordByte(c) || previous == ' ' && c == ' '
}

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// phrases cuts where the last few bytes say so, and so an edit moves only the cuts near it.
func phrases(line []byte) Text {
	const longest = 1024
	starts := make([]int32, 1, len(line)/32+2)
	var rolling uint32
	last := 0
	for i, c := range line {
		if length := i - last; (rolling*0x9E3779B1>>27 == 0 && length >= 8 || length >= longest) && utf8.RuneStart(c) {
			starts, last = append(starts, int32(i)), i
		}
		rolling = rolling<<4 + uint32(c)
	}
	return Text{line, append(starts, int32(len(line)))}
}
