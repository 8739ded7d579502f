//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/source"
)

// findingsOf runs the comparison in this process, since no flag turns the shortcuts on or off.
func findingsOf(t *testing.T, old, current string, shortcuts compare.Shortcuts) (lines []string) {
	t.Helper()
	artifacts, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: old}, source.Ref{Path: current})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close(artifacts...)
	r, err := compare.Pair(t.Context(), artifacts[0], artifacts[1], compare.Options{Surface: true, Shortcuts: shortcuts})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range r.Findings {
		line, _ := json.Marshal(f)
		lines = append(lines, string(line))
	}
	return append(lines, r.Notes...)
}

func sameWithShortcuts(t *testing.T, old, current string) (findings int) {
	t.Helper()
	plain, short := findingsOf(t, old, current, compare.ShortcutsNever), findingsOf(t, old, current, compare.ShortcutsAlways)
	if !slices.Equal(plain, short) {
		t.Errorf("%s: only without shortcuts:\n%.2000s\nonly with them:\n%.2000s", current, strings.Join(onlyIn(plain, short), "\n"), strings.Join(onlyIn(short, plain), "\n"))
	}
	return len(plain)
}

func TestShortcutsChangeNoFinding(t *testing.T) {
	t.Parallel()
	large := [][]string{{"npm", "@pulumi/aws", "7.47.0", "7.48.0"}, {"pypi", "pulumi-aws", "6.83.0", "7.2.0"}}
	findings := 0
	for _, row := range slices.Concat(rows(t, "upgrades.txt"), large) {
		findings += sameWithShortcuts(t, fetch(t, row[0], row[1], row[2]), fetch(t, row[0], row[1], row[3]))
	}
	if findings < 10_000 {
		t.Errorf("only %d findings were compared", findings)
	}
}

func TestALargeSDKUnderACap(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	output, err := u.capped(60, 768, "api", fetch(t, "pypi", "pulumi-aws", "6.83.0"), fetch(t, "pypi", "pulumi-aws", "7.2.0")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.1000s", err, output)
	}
	u.contains(string(output), "needs a major bump, and this is a major")
}
