// Package textfile reads text as editors really save it.
package textfile

import (
	"os"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's decoded text.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return Decode(data), err
}

// Decode gives UTF-8 with LF line endings. The data is UTF-8, unless a byte-order mark says UTF-16.
// Bytes that are not valid become U+FFFD, since the TOML and YAML parsers would refuse them.
// The text may share the memory of data, which must not change afterwards.
func Decode(data []byte) string {
	// Nearly every file comes through unchanged, and is then never copied.
	text := unsafe.String(unsafe.SliceData(data), len(data))
	// These decoders replace what they cannot read, and never fail.
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

// LineAt is the number of the line that holds an offset.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:max(min(offset, len(text)), 0)], "\n")
}

// LineOf finds each needle after the one before, and gives the line of the last one found.
func LineOf(text string, needles ...string) int {
	offset := 0
	for _, needle := range needles {
		offset += max(strings.Index(text[offset:], needle), 0)
	}
	return LineAt(text, offset)
}
