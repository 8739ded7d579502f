package signal

import (
	"bytes"
	"math/bits"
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

type hint struct {
	word []byte
	form byte
}

// hintSet looks for up to 64 hints in one pass. A set of them is a number with a bit for each.
type hintSet struct {
	hints []hint
	// of holds the hints of each capability, and first and second those with a byte at that place of their word.
	of            map[string]uint64
	first, second [256]uint64
}

func newHintSet(byCapability map[string][]string) *hintSet {
	s := &hintSet{of: map[string]uint64{}}
	for capability, all := range byCapability {
		for _, text := range all {
			word, bit := []byte(strings.Trim(text, `*"(`)), uint64(1)<<len(s.hints)
			s.hints = append(s.hints, hint{word, text[len(text)-1]})
			s.of[capability] |= bit
			s.first[word[0]] |= bit
			s.second[word[1]] |= bit
		}
	}
	return s
}

// find gives those of the wanted hints that the data has.
func (s *hintSet) find(data []byte, wanted uint64) (found uint64) {
	for at := s.next(data, 0, wanted); at >= 0; at = s.next(data, at+1, wanted&^found) {
		for rest := s.first[data[at]] & s.second[data[at+1]] & wanted; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest)
			if after, has := bytes.CutPrefix(data[at:], s.hints[i].word); has && fits(data[:at], after, s.hints[i].form) {
				found |= 1 << i
			}
		}
	}
	return found
}

// next finds the next two bytes with which a wanted hint starts, or gives -1.
func (s *hintSet) next(data []byte, from int, wanted uint64) int {
	var started uint64
	for i, c := range data[from:] {
		if started&s.second[c] != 0 {
			return from + i - 1
		}
		started = s.first[c] & wanted
	}
	return -1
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
