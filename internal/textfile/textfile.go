// Package textfile reads text as editors really save it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Read returns a file's decoded text.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return Decode(data), err
}

// Decode gives UTF-8 with LF line endings, from UTF-8, UTF-16 or Latin-1, with or without a byte-order mark.
// The text may share the memory of data, which must not change afterwards.
func Decode(data []byte) string {
	var text string
	switch data = bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF")); {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		text = fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		text = fromUTF16(data[2:], binary.BigEndian)
	case utf8.Valid(data):
		text = unsafe.String(unsafe.SliceData(data), len(data))
	default:
		text = fromMixed(data)
	}
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// fromMixed reads each byte that is not UTF-8 as Latin-1.
func fromMixed(data []byte) string {
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 {
			r = rune(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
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
