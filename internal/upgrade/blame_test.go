package upgrade_test

import (
	"strings"
	"testing"
)

func TestBlameOfLinesThatNoFindingExplains(t *testing.T) {
	for _, c := range readUpgrades(t, "testdata/blame-python.txt") {
		batch, _ := c.review(t, true)
		blamed := map[int]string{}
		for _, r := range batch.Packages {
			for _, f := range r.Findings {
				for _, use := range f.Uses {
					blamed[use.Line] += r.Subject().Name + " " + f.Symbol
				}
			}
		}
		for i, line := range strings.Split(c.project["app/a.py"], "\n") {
			if _, want, _ := strings.Cut(line, "# "); blamed[i+1] != want {
				t.Errorf("%s: got %q", line, blamed[i+1])
			}
		}
	}
}
