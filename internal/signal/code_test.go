package signal

import (
	"strings"
	"testing"
)

func TestAGapIsFoundAtAnyColumn(t *testing.T) {
	for column := range 120 {
		for gap, want := range map[string]int{
			strings.Repeat(" ", offscreenGap): 1, strings.Repeat(" ", offscreenGap-1): 0, strings.Repeat("\t", 38): 1, strings.Repeat("\t", 37): 0,
		} {
			line := strings.Repeat("a b ", 30)[:column] + ";" + gap + "send()"
			if got, _ := offscreenCode([]byte(line)); got != want {
				t.Errorf("%q: got %d", line, got)
			}
		}
	}
}

func TestAHiddenCharacterIsFoundAtAnyColumn(t *testing.T) {
	for column := range 40 {
		if got, _ := hiddenCharacters([]byte(strings.Repeat("a", column) + "\u200b" + strings.Repeat("b", 20))); got != 1 {
			t.Errorf("column %d: got %d", column, got)
		}
	}
}

// A hint only spares the lexer, so it must never rule out what the lexer would find.
func TestHintsAgreeWithTheLexer(t *testing.T) {
	for capability, sources := range map[string][]string{
		spawning:   {`require("child_process")`, "import a from\n'node:child_process'", "import(`child_process`)", "require( // a,\n'child_process')", "Bun.spawn(a)"},
		evaluation: {"eval\n(a)", "(0, eval)(a)", "new Function /**/ (a)", `import "vm"`},
		network:    {`require(/* a, */ "dns/promises")`, `__require("tls")`, "fetch\u00a0(a)", "new WebSocket(a)", `export * from "http2"`},
	} {
		for _, source := range sources {
			if !javascript.hinted(capability, []byte(source)) || javascript.first(source, capability) == nil {
				t.Errorf("%s is missed in %q", capability, source)
			}
		}
	}
}

func TestAHintIsFoundAcrossStretches(t *testing.T) {
	for column := 128<<10 - 30; column < 128<<10+5; column++ {
		if !javascript.hinted(spawning, []byte(strings.Repeat(" ", column)+`require("child_process")`)) {
			t.Errorf("missed at column %d", column)
		}
	}
}
