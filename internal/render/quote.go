package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/safetext"
)

// quotePath quotes as git does, when it must. Unless ascii is set, printable characters stay.
func quotePath(name string, ascii bool) string {
	if !strings.ContainsFunc(name, mayNeedQuotes) {
		return name
	}
	var quoted []byte
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		unprintable := r < ' ' || r >= 0x7F && (r < 0xA0 || size == 1 || safetext.Hidden(r))
		switch at := strings.IndexRune("\"\\\a\b\t\n\v\f\r", r); {
		case at >= 0:
			quoted = append(quoted, '\\', `"\abtnvfr`[at])
		case unprintable, ascii && r >= utf8.RuneSelf, !ascii && startsCommand(name, i):
			for _, c := range []byte(name[i : i+size]) {
				quoted = fmt.Appendf(quoted, `\%03o`, c)
			}
		default:
			quoted = append(quoted, name[i:i+size]...)
		}
		i += size
	}
	if len(quoted) == len(name) {
		return name
	}
	return `"` + string(quoted) + `"`
}

func mayNeedQuotes(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == ':' || r == '#'
}

// startsCommand reports whether a CI runner would take the line for a command from this byte on.
func startsCommand(line string, at int) bool {
	if strings.HasPrefix(line[at:], "::") {
		return strings.TrimSpace(line[:at]) == ""
	}
	return strings.HasPrefix(line[at:], "##[")
}
