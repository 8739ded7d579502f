package render

import (
	"bufio"
	"math/rand/v2"
	"strings"
	"testing"

	"pkgdiff/internal/safetext"
)

func tableText(color bool, rows [][]span, right ...int) string {
	var text strings.Builder
	p := &printer{out: bufio.NewWriter(&text), palette: newPalette(color)}
	p.table(rows, right...)
	_ = p.out.Flush()
	return text.String()
}

func TestATableAlignsByWidthOnTheScreen(t *testing.T) {
	long := strings.Repeat("long ", 30) + "end"
	got := tableText(false, [][]span{
		{{plain, "1"}, {}, {plain, "日本語"}, {plain, "a\tb"}},
		{{plain, "100"}, {}, {plain, "abc"}, {plain, long}},
		{{plain, "::x"}, {}, {plain, "\x1b"}, {}},
	}, 0)
	want := "       1  日本語  a\tb\n     100  abc     " + long + "\n  \\x3a:x  \\x1b\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestColourWrapsACellAndLeavesItsTabs(t *testing.T) {
	if got := tableText(true, [][]span{{{bold | red, "a"}, {faint, "b\tc"}}}); got != "  \x1b[1;31ma\x1b[0m  \x1b[2mb\tc\x1b[0m\n" {
		t.Errorf("got %q", got)
	}
}

func TestATableLosesNoText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "-", " ", "\t", "\n", "語", "\u0301", "\ufe0f", "\u0903", "\u0d4e", "\u00a0", "🇩", "👍🏽", "\xff", standIn, strings.Repeat("w", 40)}
	for range 500 {
		rows := make([][]span, 1+random.IntN(3))
		for i := range rows {
			rows[i] = []span{{plain, "row"}, {}, {}, {}}
			for range random.IntN(12) {
				rows[i][1+random.IntN(3)].text += pieces[random.IntN(len(pieces))]
			}
		}
		lines := strings.Split(strings.TrimSuffix(tableText(false, rows, 2), "\n"), "\n")
		if len(lines) != len(rows) {
			t.Fatalf("%+v gives %q", rows, lines)
		}
		for i, row := range rows {
			want := safetext.Line(row[0].text + row[1].text + row[2].text + row[3].text)
			if strings.ReplaceAll(lines[i], " ", "") != strings.ReplaceAll(want, " ", "") {
				t.Fatalf("%+q gives %+q", want, lines[i])
			}
		}
	}
}
