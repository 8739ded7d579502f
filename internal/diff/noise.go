package diff

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"pkgdiff/internal/linediff"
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
	case onlyVersionChanged(text, options.Versions):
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

// withoutMappings cuts out the run of digits and separators that is most of a map, and slow to parse as JSON.
func withoutMappings(data []byte) []byte {
	before, rest, found := bytes.Cut(data, []byte(`"mappings":"`))
	if !found {
		return data
	}
	return slices.Concat(before, []byte(`"mappings":"`), rest[plainRun(rest):])
}

// plainRun counts the leading bytes that mean nothing special in a JSON string.
func plainRun(text []byte) int {
	for i, c := range text {
		if c <= '"' || c == '\\' {
			return i
		}
	}
	return len(text)
}

// isSourceMap accepts only the format's own keys, so that other data cannot hide in one.
func isSourceMap(data []byte) bool {
	var fields map[string]opening
	if json.Unmarshal(withoutMappings(data), &fields) != nil {
		return false
	}
	for key := range fields {
		if !slices.Contains(sourceMapKeys, key) {
			return false
		}
	}
	return fields["version"] == "3" && fields["mappings"]+fields["sections"] != ""
}

func onlyVersionChanged(text *Text, versions [][2]string) bool {
	for _, edit := range text.Edits {
		if edit.OldEnd-edit.OldStart != edit.NewEnd-edit.NewStart {
			return false
		}
		for i := range int(edit.OldEnd - edit.OldStart) {
			before, after := text.Old.At(int(edit.OldStart)+i), text.New.At(int(edit.NewStart)+i)
			if len(after) >= linediff.LongLine || !sameButForVersion(before, after, versions) {
				return false
			}
		}
	}
	return len(text.Edits) > 0
}

func sameButForVersion(before, after []byte, versions [][2]string) bool {
	i, j := 0, 0
next:
	for i < len(before) && j < len(after) {
		for _, version := range versions {
			if hasVersionAt(before, i, version[0]) && hasVersionAt(after, j, version[1]) {
				i, j = i+len(version[0]), j+len(version[1])
				continue next
			}
		}
		if before[i] != after[j] {
			return false
		}
		i, j = i+1, j+1
	}
	return i == len(before) && j == len(after)
}

// hasVersionAt refuses a match inside a longer number, such as 1.0.1 in the address 10.1.0.1.
func hasVersionAt(line []byte, at int, version string) bool {
	digit := func(i int) bool { return i >= 0 && i < len(line) && line[i] >= '0' && line[i] <= '9' }
	end := at + len(version)
	if !strings.Contains(version, ".") || end > len(line) || string(line[at:end]) != version {
		return false
	}
	numberBefore := digit(at-1) || digit(at-2) && line[at-1] == '.'
	numberAfter := digit(end) || digit(end+1) && line[end] == '.'
	return !numberBefore && !numberAfter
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
	before, after := lineEndings(text.Old.Data), lineEndings(text.New.Data)
	if before == after {
		return ""
	}
	return before + " → " + after
}

func lineEndings(data []byte) string {
	switch bytes.Count(data, []byte("\r\n")) {
	case 0:
		return "LF"
	case bytes.Count(data, []byte("\n")):
		return "CRLF"
	}
	return "mixed"
}
