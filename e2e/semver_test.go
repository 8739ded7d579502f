//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/version"
)

// semverWriter draws from few numbers, so that versions often fall on a range's bounds.
type semverWriter struct{ *rand.Rand }

func (w semverWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w semverWriter) number() string { return w.pick("0", "0", "1", "2", "3", "10") }

func (w semverWriter) plain() string {
	label := w.pick("", "", "", "", "", "-0", "-2", "-10", "-alpha", "-alpha.1", "-beta.2", "-beta.10", "-RC-1")
	return w.number() + "." + w.number() + "." + w.number() + label
}

func (w semverWriter) loose() string {
	text := w.plain()
	switch w.IntN(12) {
	case 0:
		return "v" + text
	case 1:
		return text + "+build.5"
	case 2:
		return strings.Replace(text, "-beta", "beta", 1)
	case 3:
		return strings.Replace(text, "beta.", "beta.0", 1)
	}
	return text
}

func (w semverWriter) version() string {
	if w.IntN(10) == 0 {
		return w.pick("", "1", "1.2", "1.2.x", "1.2.3.4", "1.2.3-a..b", "1.2.3-é", "latest", "99999999999999999999.0.0")
	}
	return w.pick("", "", "", "", "=", " ") + w.pick(w.loose(), w.loose(), "0"+w.plain())
}

func (w semverWriter) bound() string {
	major, minor, wildcard := w.number(), w.number(), w.pick("x", "X", "*")
	if w.IntN(2) == 0 {
		return w.loose()
	}
	return w.pick(major, major+"."+minor, major+"."+wildcard, major+"."+minor+"."+wildcard, major+".x.x", "v"+major, wildcard)
}

func (w semverWriter) alternative() string {
	switch w.IntN(30) {
	case 0:
		return ""
	case 1, 2, 3:
		return w.bound() + " - " + w.bound()
	}
	words := make([]string, 1+w.IntN(3))
	for i := range words {
		words[i] = w.pick("", "=", "<", "<=", ">", ">=", ">=", "^", "^", "~", "~>") + w.pick("", "", "", " ") + w.bound()
		if w.IntN(15) == 0 {
			words[i] = w.pick("latest", "node", "&&", "!=1.0.0", ">=1.2,", "1.2-beta", "1.2.3.4")
		}
	}
	return strings.Join(words, " ")
}

func (w semverWriter) versionRange() string {
	return strings.Join(draw(1+w.IntN(3), w.alternative), w.pick(" || ", "||"))
}

func draw(count int, one func() string) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = one()
	}
	return all
}

// isShortcut marks the two places where node-semver's simplifying of a range changes its answer for a pre-release.
// It drops every alternative beside a "*", and it drops ">=0.0.0". pkgdiff reads both as they are written.
func isShortcut(text, simplified, probe string, nodeAdmits bool) bool {
	if nodeAdmits {
		return strings.HasPrefix(probe, "0.0.0-") && strings.Contains(text, " ")
	}
	return strings.Contains(probe, "-") && simplified == "*" && strings.Contains(text, "||")
}

func TestVersionsAndRangesAgreeWithNodeSemver(t *testing.T) {
	t.Parallel()
	w, scheme := semverWriter{rand.New(rand.NewPCG(1, 2))}, version.Semver{}
	versions, probes, ranges := draw(3000, w.version), draw(200, w.plain), draw(5000, w.versionRange)
	questions, _ := json.Marshal(map[string][]string{"versions": versions, "probes": probes, "ranges": ranges})
	u := newUser(t, nowhere)
	output := u.run("node", filepath.Join(root, "e2e/testdata/semver.cjs"), nodeTool("semver"), fixture.Save(u.home, "questions.json", questions))
	node := decode[struct {
		Ranks  []int
		Ranges []*struct {
			Simplified string
			Admits     []bool
		}
	}](t, output)

	var faults []string
	parsed := make([]version.Version, len(versions))
	for i, text := range versions {
		var valid bool
		parsed[i], valid = scheme.Parse(text)
		if valid != (node.Ranks[i] >= 0) {
			faults = append(faults, fmt.Sprintf("%q is a version: got %v", text, valid))
		}
		for k := range i {
			if got := parsed[i].Compare(parsed[k]); got != cmp.Compare(node.Ranks[i], node.Ranks[k]) {
				faults = append(faults, fmt.Sprintf("%q against %q: got %d", text, versions[k], got))
				break
			}
		}
	}

	admitted, shortcuts := 0, 0
	for i, text := range ranges {
		r, valid := scheme.ParseRange(text)
		theirs := node.Ranges[i]
		if valid != (theirs != nil) {
			faults = append(faults, fmt.Sprintf("%q is a range: got %v", text, valid))
		}
		if !valid || theirs == nil {
			continue
		}
		for k, probe := range probes {
			v, _ := scheme.Parse(probe)
			got, want := r.Contains(v, false), theirs.Admits[k]
			switch {
			case got != want && isShortcut(text, theirs.Simplified, probe, want):
				shortcuts++
			case got != want:
				faults = append(faults, fmt.Sprintf("%q contains %s: got %v", text, probe, got))
			case got:
				admitted++
			}
		}
	}
	t.Logf("%d matches tried, %d admitted, %d differ by node-semver's shortcuts", len(ranges)*len(probes), admitted, shortcuts)
	if len(faults) > 0 || admitted == 0 {
		t.Errorf("%d disagreements:\n%s", len(faults), strings.Join(faults[:min(len(faults), 30)], "\n"))
	}
}
