package safetext

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEveryByteIsJudgedAlikeInEveryPosition(t *testing.T) {
	for c := range 256 {
		alone := string(Append(nil, []byte{byte(c)}))
		if plain := c >= ' ' && c < 0x7F || c == '\t'; (len(alone) == 1) != plain {
			t.Errorf("%#x gives %q", c, alone)
		}
		for at := range 16 {
			const text = "abcdefghijklmnop"
			if got := string(Append(nil, []byte(text[:at]+string([]byte{byte(c)})+text[at:]))); got != text[:at]+alone+text[at:] {
				t.Errorf("%#x at %d gives %q", c, at, got)
			}
		}
	}
}

func TestCommandsForARunnerAreDefused(t *testing.T) {
	for text, want := range map[string]string{
		"  ::error::x": `  \x3a:error::x`, "a::b": "a::b", "some text ##[error] more text": `some text ##\x5berror] more text`, "é\u202e": `é\u{202e}`,
	} {
		if got := Line(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestClippingKeepsTheFirstDifference(t *testing.T) {
	for shared := range 300 {
		start, end := "f("+strings.Repeat("é", shared), strings.Repeat("z", 200)
		old, current := ClipPair(start+"OLD"+end, start+"NEW"+end, 100)
		if !strings.HasPrefix(old, "f(") || !strings.Contains(old, "OLD") || !strings.Contains(current, "NEW") || len(old) > 103 || !utf8.ValidString(old) {
			t.Errorf("got %q and %q", old, current)
		}
	}
}

func TestPiecesOfALineDoNotJoinIntoACommand(t *testing.T) {
	for pieces, want := range map[string]string{
		" |::a": ` \x3a:a`, " :|:a": ` :\x3aa`, "a|::b": "a::b", "a#|#|[b]": `a##\x5bb]`, "#|[": "#[", "##| |[": "## [",
	} {
		var line Pieces
		got := ""
		for piece := range strings.SplitSeq(pieces, "|") {
			got += line.Next(piece)
		}
		if got != want {
			t.Errorf("%q gives %q", pieces, got)
		}
	}
}
