package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"pkgdiff/internal/safetext"
)

func writeJSON(out *bufio.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := out.Write(escapeJSON(encoded.Bytes()))
	return err
}

// escapeJSON escapes what the encoder leaves raw and a terminal or a CI log would act on.
func escapeJSON(data []byte) []byte {
	data = bytes.ReplaceAll(data, []byte("##["), []byte(`##\u005b`))
	var safe []byte
	clean := 0
	for i := 0; i < len(data); i++ {
		if data[i] < 0x7F {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r < 0xA0 || safetext.Hidden(r) {
			safe, clean = append(safe, data[clean:i]...), i+size
			for _, unit := range utf16.AppendRune(nil, r) {
				safe = fmt.Appendf(safe, `\u%04x`, unit)
			}
		}
		i += size - 1
	}
	if clean == 0 {
		return data
	}
	return append(safe, data[clean:]...)
}
