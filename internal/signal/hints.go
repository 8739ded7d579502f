package signal

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A hint is a word that code must contain to have a capability. It has four forms:
//
//	word     the word, and not part of a longer name
//	word*    a name that starts with the word
//	word(    the word, before what may open a call
//	"word"   the name of an imported module

func hasHint(data []byte, hint string) bool {
	word, form := []byte(strings.Trim(hint, `*"(`)), hint[len(hint)-1]
	for at := 0; ; at++ {
		n := bytes.Index(data[at:], word)
		if n < 0 {
			return false
		}
		at += n
		if fits(data[:at], data[at+len(word):], form) {
			return true
		}
	}
}

func inName(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// fits checks the text around a word against the hint's form. In doubt it says yes:
// at the ends of the data, and beside what may be a comment.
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
