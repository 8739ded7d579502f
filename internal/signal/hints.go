package signal

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A hint is a word that is not part of a longer name. It ends in * for any ending, and
// in ( for whatever may open a call. Between quotes it is the name of an imported module.

// commonLetters is ordered from the rarest in code.
const commonLetters = "kwvbghfmpudlcsoarinte"

// hasHint looks at about the bytes [from, to), and sees all of the data around them.
func hasHint(data []byte, from, to int, hint string) bool {
	word, form := []byte(strings.Trim(hint, `*"(`)), hint[len(hint)-1]
	// A search stops at each copy of its first byte, so it starts at the word's rarest.
	skip := 0
	for i := range len(word) - 1 {
		if strings.IndexByte(commonLetters, word[i]) < strings.IndexByte(commonLetters, word[skip]) {
			skip = i
		}
	}
	for at := from; ; at++ {
		n := bytes.Index(data[at:min(to+len(word), len(data))], word[skip:])
		if n < 0 {
			return false
		}
		at += n
		if before, whole := bytes.CutSuffix(data[:at], word[:skip]); whole && fits(before, data[at+len(word)-skip:], form) {
			return true
		}
	}
}

func inName(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// fits errs toward true: at the ends of the data, and beside what may be a comment.
func fits(before, after []byte, form byte) bool {
	if len(before) > 0 && inName(before[len(before)-1]) {
		return false
	}
	if form == '(' {
		after = bytes.TrimLeftFunc(after, unicode.IsSpace)
	}
	switch {
	case form == '*' || len(after) == 0:
		return true
	case form == '"':
		return (isQuote(after[0]) || after[0] == '/') && mayBeImported(bytes.TrimSuffix(before, []byte("node:")))
	case form == '(':
		return strings.IndexByte("()/", after[0]) >= 0 || after[0] >= utf8.RuneSelf
	}
	return !inName(after[0])
}

// mayBeImported takes the text up to a string's content, and rules out an item of a list.
func mayBeImported(before []byte) bool {
	if len(before) == 0 || !isQuote(before[len(before)-1]) {
		return false
	}
	const nearby = 200
	code := bytes.TrimRight(before[:len(before)-1], " \t\r\n")
	lineStart := max(len(code)-nearby, 0)
	lineStart += bytes.LastIndexByte(code[lineStart:], '\n') + 1
	wholeLine := len(code)-lineStart < nearby
	return !bytes.HasSuffix(code, []byte(",")) || !wholeLine || bytes.Contains(code[lineStart:], []byte("//"))
}
