package linediff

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
		startsCharacter := c&0xC0 != 0x80
		if length := i - last; startsCharacter && (length >= 8 && rolling*0x9E3779B1>>27 == 0 || length >= longest) {
			starts, last = append(starts, int32(i)), i
		}
		rolling = rolling<<4 + uint32(c)
	}
	return Text{line, append(starts, int32(len(line)))}
}
