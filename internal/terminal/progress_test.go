package terminal

import (
	"strings"
	"testing"
)

func TestTheBarFitsTheTerminalAndGivesWayToAMessage(t *testing.T) {
	bar := strings.Repeat("█", 6) + strings.Repeat("░", 18)
	for width, want := range map[int]string{
		0:  "",
		30: "\r" + bar + " comp\x1b[0K\r\x1b[0K",
		80: "\r" + bar + " compared 1 of 4\x1b[0K\r\x1b[0K",
	} {
		var screen strings.Builder
		status := &Status{Out: &screen, Width: width}
		status.Count(1, 4)
		status.Printf("hello")
		if screen.String() != want+"pkgdiff: hello\n" {
			t.Errorf("%d columns: got %q", width, screen.String())
		}
	}
}
