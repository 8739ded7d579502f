package ini

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string][]Setting{
		"[s]\nlist =\n  a\n\n# old\n  b\n": {{"s", "list", "a\nb"}},
		"  [s]\n  a = 1\n  b: 2\n":         {{"s", "a", "1"}, {"s", "b", "2"}},
		"[s]\na = `1\nb = 2`\n":            {{"s", "a", "`1"}, {"s", "b", "2`"}},
		"[s]\nstray\na = x:y#z\\\nb = 2":   {{"s", "a", `x:y#z\`}, {"s", "b", "2"}},
	} {
		if got := Parse(text, "=:"); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
