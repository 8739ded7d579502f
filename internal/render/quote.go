package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/safetext"
)

// quotePath quotes as git does, when it must. Unless ascii is set, printable characters stay.
func quotePath(name string, ascii bool) string {
	var quoted []byte
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		command := !ascii && (strings.HasPrefix(name[i:], "##[") || strings.HasPrefix(name[i:], "::") && strings.TrimSpace(name[:i]) == "")
		switch at := strings.IndexRune("\"\\\a\b\t\n\v\f\r", r); {
		case at >= 0:
			quoted = append(quoted, '\\', `"\abtnvfr`[at])
		case r < ' ' || command || r >= 0x7F && (ascii || r < 0xA0 || size == 1 || safetext.Hidden(r)):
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
