// Package safetext turns a package's text into text that a terminal or a log can only display.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hidden reports whether a character reorders text or takes no visible room.
func Hidden(r rune) bool {
	switch r {
	case 0x115F, 0x1160, 0x3164, 0xFFA0, 0x2028, 0x2029, 0x034F:
		return true
	}
	return r >= 0xAD && (unicode.Is(unicode.Cf, r) || r >= 0xE0000 && r <= 0xE01EF)
}

// Append adds text to dst with control, hidden and invalid characters as escapes. Tabs stay.
func Append(dst, text []byte) []byte {
	clean := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c >= ' ' && c < 0x7F && c != '[' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		escape := ""
		switch {
		case c == '[':
			// A CI runner obeys "##[" anywhere in a line of its log.
			if i >= 2 && text[i-1] == '#' && text[i-2] == '#' {
				escape = `\x5b`
			}
		case c == '\n':
			escape = `\n`
		case c == '\r':
			escape = `\r`
		case size == 1:
			escape = fmt.Sprintf(`\x%02x`, c)
		case r < 0xA0 || Hidden(r):
			escape = fmt.Sprintf(`\u{%04x}`, r)
		}
		if escape != "" {
			dst = append(append(dst, text[clean:i]...), escape...)
			clean = i + size
		}
		i += size
	}
	return append(dst, text[clean:]...)
}

// isPlain reports whether text is printable ASCII with no "#", which is safe anywhere but at the start of a line.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '#' {
			return false
		}
	}
	return true
}

// Line makes text safe to print as one line, or as the start of one.
func Line(text string) string {
	if isPlain(text) && !strings.Contains(text, "::") {
		return text
	}
	safe := Append(nil, []byte(text))
	for i, r := range string(safe) {
		if unicode.IsSpace(r) {
			continue
		}
		// A CI runner also obeys a line whose first visible characters are "::".
		if r == ':' && i+1 < len(safe) && safe[i+1] == ':' {
			return string(safe[:i]) + `\x3a` + string(safe[i+1:])
		}
		break
	}
	return string(safe)
}

// Pieces escapes one line piece by piece, so that no two pieces join into a command for a CI runner.
type Pieces struct {
	// before stands for the line so far. It keeps only what a later piece could complete to a command.
	before string
}

// Next makes the line's next piece safe to print.
func (p *Pieces) Next(text string) string {
	line := p.before + text
	safe := Line(line)[len(Line(p.before)):]
	if strings.TrimSpace(p.before) == ":" && strings.HasPrefix(text, ":") {
		// The first colon is already printed, so the second one takes the escape.
		safe = `\x3a` + string(Append(nil, []byte(text[1:])))
	}
	const anyText = "x"
	switch visible := strings.TrimSpace(line); {
	case visible == "" || visible == ":":
		p.before = line
	case strings.HasSuffix(line, "##"):
		p.before = anyText + "##"
	case strings.HasSuffix(line, "#"):
		p.before = anyText + "#"
	default:
		p.before = anyText
	}
	return safe
}

// Clip shortens text to about limit bytes, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// ClipPair is Clip for an old and a new text. It cuts from the start that they share, so that their first difference stays.
func ClipPair(old, current string, limit int) (string, string) {
	shared := 0
	for shared < min(len(old), len(current)) && old[shared] == current[shared] {
		shared++
	}
	tooLong, differsLate := max(len(old), len(current)) > limit, shared > limit/2 && old != current
	if tooLong && differsLate {
		from := shared - limit/8
		for !utf8.RuneStart(old[from]) && from > shared-limit/4 {
			from--
		}
		start := Clip(old, limit/8)
		old, current = start+old[from:], start+current[from:]
	}
	return Clip(old, limit), Clip(current, limit)
}
