package typescript_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

// TestOperators reads declarations, a line of dashes, and then lines of the form "LEFT SIGN RIGHT".
func TestOperators(t *testing.T) {
	// Each sign gives whether the left fits the right, and whether the right fits the left.
	signs := map[string][2]surface.Answer{
		" == ": {surface.Yes, surface.Yes}, " << ": {surface.Yes, surface.No}, " != ": {surface.No, surface.No},
		" <? ": {surface.Yes, surface.Maybe}, " ?? ": {surface.Maybe, surface.Maybe},
	}
	table, err := os.ReadFile("testdata/operators.txt")
	if err != nil {
		t.Fatal(err)
	}
	text, rest, _ := strings.Cut(string(table), "---\n")
	lines := strings.Split(strings.TrimSpace(rest), "\n")
	want := make([][2]surface.Answer, len(lines))
	for i, line := range lines {
		for sign, answers := range signs {
			if left, right, found := strings.Cut(line, sign); found {
				text += fmt.Sprintf("export declare function pair%d<T, P extends Pair, K extends keyof P>(a: %s, b: %s): void;\n", i, left, right)
				want[i] = answers
			}
		}
	}
	path := fixture.Save(t.TempDir(), "sdk.tgz", fixture.Files{"index.d.ts": text}.Tarball("sdk", "1.0.0"))
	artifacts, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	defer artifacts[0].Close()
	s, err := artifacts[0].Surface("sdk")
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]*surface.Type{}
	for _, export := range s.Modules[0].Root.Exports {
		values[export.Name] = export.Symbol.Value
	}
	r := relate.New(s.Language)
	for i, line := range lines {
		r.Begin()
		parameters := values["pair"+strconv.Itoa(i)].Shape.Calls[0].Parameters
		left, right := parameters[0].Value, parameters[1].Value
		if got := [2]surface.Answer{r.Fits(left, right), r.Fits(right, left)}; got != want[i] {
			t.Errorf("%s: got %v, want %v", line, got, want[i])
		}
	}
}
