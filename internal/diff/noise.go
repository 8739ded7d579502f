package diff

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
)

// The reasons for which a change may be skipped.
const (
	NoiseSourceMap = "source map"
	NoiseVersion   = "version only"
	NoiseRepacked  = "same content once unpacked"
)

func noise(change Change, text *Text, options Options) string {
	path := change.Path()
	switch {
	case path == options.NeverNoise:
		return ""
	case options.Noise[path] != "":
		return options.Noise[path]
	case strings.HasSuffix(path, ".map") && onlySourceMaps(change, text):
		return NoiseSourceMap
	case onlyVersionChanged(text, options):
		return NoiseVersion
	}
	return ""
}

func onlySourceMaps(change Change, text *Text) bool {
	if change.Old != nil && !isSourceMap(text.Old.Data) {
		return false
	}
	return change.New == nil || isSourceMap(text.New.Data)
}

// opening is the start of a JSON value whose other content does not matter.
type opening string

func (o *opening) UnmarshalJSON(value []byte) error {
	*o = opening(value[:min(len(value), 2)])
	return nil
}

var sourceMapKeys = []string{
	"version", "file", "sourceRoot", "sources", "sourcesContent", "names", "mappings", "sections",
	"ignoreList", "x_google_ignoreList", "debugId", "debug_id", "lineCount", "scopes", "rangeMappings",
}

// longString is longer than any spelling of one of those keys.
const longString = 128

// withoutLongStrings empties the long strings that are most of a map, and leaves JSON as valid or invalid as it was.
// Leaving them to the json package costs over a tenth more (BenchmarkDiff, date-fns as text).
func withoutLongStrings(data []byte) (short []byte) {
	for {
		open := bytes.IndexByte(data, '"')
		if open < 0 {
			return append(short, data...)
		}
		short, data = append(short, data[:open+1]...), data[open+1:]
		size := contentSize(data)
		if size == len(data) || data[size] != '"' {
			return append(short, data...)
		}
		if size < longString {
			short = append(short, data[:size]...)
		}
		short, data = append(short, '"'), data[size+1:]
	}
}

// contentSize counts the leading bytes that are valid inside a JSON string.
func contentSize(text []byte) int {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c > '"' && c != '\\':
		case c < ' ' || c == '"':
			return i
		case c != '\\':
		case i+1 < len(text) && strings.IndexByte(`"\/bfnrt`, text[i+1]) >= 0:
			i++
		case !isUnicodeEscape(text[i:]):
			return i
		}
	}
	return len(text)
}

func isUnicodeEscape(text []byte) bool {
	if len(text) < len(`\u0000`) || text[1] != 'u' {
		return false
	}
	var code [2]byte
	_, err := hex.Decode(code[:], text[2:6])
	return err == nil
}

// isSourceMap accepts only the format's own keys, so that other data cannot hide in one.
func isSourceMap(data []byte) bool {
	var fields map[string]opening
	if json.Unmarshal(withoutLongStrings(data), &fields) != nil {
		return false
	}
	for key := range fields {
		if !slices.Contains(sourceMapKeys, key) {
			return false
		}
	}
	return fields["version"] == "3" && fields["mappings"]+fields["sections"] != ""
}

// lineEndingChange names a change of line endings, if that is the only change.
func lineEndingChange(text *Text) string {
	if text.Old.Len() != text.New.Len() || len(text.Edits) == 0 {
		return ""
	}
	bare := func(line []byte) []byte {
		if rest, found := bytes.CutSuffix(line, []byte("\n")); found {
			return bytes.TrimSuffix(rest, []byte("\r"))
		}
		return line
	}
	for i := range text.Old.Len() {
		if !bytes.Equal(bare(text.Old.At(i)), bare(text.New.At(i))) {
			return ""
		}
	}
	before, after := LineEndings(text.Old.Data), LineEndings(text.New.Data)
	if before == after {
		return ""
	}
	return before + " → " + after
}

// MixedEndings is what LineEndings gives for a text with both kinds.
const MixedEndings = "mixed"

// LineEndings names the endings of a text's lines.
func LineEndings(data []byte) string {
	switch bytes.Count(data, []byte("\r\n")) {
	case 0:
		return "LF"
	case bytes.Count(data, []byte("\n")):
		return "CRLF"
	}
	return MixedEndings
}
