//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// TestOrdinaryUpgrades holds the breaking findings to a labelled list, and the signals to their figure in the docs.
// An npm release is served
// with the manifest that npm view shows, so that the signals which need a registry count too.
func TestOrdinaryUpgrades(t *testing.T) {
	t.Parallel()
	registry := fixture.NewRegistry()
	defer registry.Close()
	upgrades := rows(t, "upgrades.txt")
	var breaking, labelled, signalled []string
	for _, row := range upgrades {
		for _, version := range row[2:] {
			if path := fetch(t, row[0], row[1], version); row[0] == "npm" {
				manifest := view(t, row[1], version)
				delete(manifest["dist"].(map[string]any), "tarball")
				registry.Publish(manifest, read(t, path))
			} else {
				registry.Upload(filepath.Base(path), read(t, path), nil)
			}
		}
		for _, f := range newUser(t, registry.URL).report(0, append([]string{"check", "--fail-on", "never"}, row...)...).Findings {
			if f.Level == report.Breaking {
				breaking = append(breaking, strings.Join([]string{row[1], f.Rule, strings.ReplaceAll(f.Symbol, " ", "_")}, " "))
			} else if f.Level == report.Risky && f.Kind == report.KindSupplyChain {
				signalled = append(signalled, row[1])
				t.Logf("%s: %s %s: %s", row[1], f.Rule, f.Symbol, f.Message)
			}
		}
	}
	verdicts := map[string]int{}
	for _, row := range rows(t, "breaking.txt") {
		labelled = append(labelled, strings.Join(row[1:4], " "))
		verdicts[row[0]]++
	}
	if unread, gone := onlyIn(breaking, labelled), onlyIn(labelled, breaking); len(unread)+len(gone) > 0 {
		t.Errorf("read and label in breaking.txt:\n%s\nno longer found:\n%s", strings.Join(unread, "\n"), strings.Join(gone, "\n"))
	}
	signalled = slices.Compact(signalled)
	if t.Logf("%d upgrades; breaking findings %v; %d with a risky signal", len(upgrades), verdicts, len(signalled)); len(signalled)*10 > len(upgrades) {
		t.Error("more than one in ten has a risky supply-chain finding")
	}
}

func TestKnownBreaks(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	pair := func(kind, name, old, current string, more ...string) []string {
		return append([]string{"check", fetch(t, kind, name, old), fetch(t, kind, name, current)}, more...)
	}
	u.contains(u.pkgdiff(1, pair("npm", "commander", "12.0.0", "12.1.0")...), "Option.fullDescription")
	// The first release of that major requires a production build that it does not ship.
	u.contains(u.pkgdiff(1, pair("npm", "immer", "9.0.21", "10.0.0")...), "immer.cjs.production.min.js", "fix the package")
	u.pkgdiff(0, pair("npm", "immer", "9.0.21", "10.0.1")...)
	u.pkgdiff(1, pair("npm", "immer", "9.0.21", "10.0.1", "--fail-on", "breaking")...)

	fixture.Files{
		"hurt/a.ts": "import * as immer from 'immer';\n\nimmer.enableES5();\n", "hurt/b.py": "import markupsafe\n\nmarkupsafe.soft_unicode('a')\n",
		"safe/a.ts": "import { isDraft } from 'immer';\nisDraft(1);\n", "safe/b.py": "from markupsafe import escape\nescape('a')\n",
	}.Write(u.home)
	for place, args := range map[string][]string{"hurt/a.ts:3": pair("npm", "immer", "9.0.21", "10.0.1"), "hurt/b.py:3": pair("pypi", "markupsafe", "2.0.1", "2.1.0")} {
		u.contains(u.pkgdiff(1, append(slices.Clone(args), "--fail-on", "breaking", "--used-by", "hurt")...), "used at "+place)
		for _, f := range u.report(0, append(args, "--fail-on", "breaking", "--used-by", "safe")...).Findings {
			if f.Used != nil && *f.Used {
				t.Errorf("%s counts as used", f.Symbol)
			}
		}
	}
}

func TestOneCauseIsSaidOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	text := u.pkgdiff(0, "api", fetch(t, "pypi", "pulumi-nomad", "2.4.0a1728107515"), fetch(t, "pypi", "pulumi-nomad", "2.4.0a1729057953"))
	if lines := strings.Count(text, "\n"); lines > 30 {
		t.Errorf("%d lines:\n%s", lines, text)
	}
	u.contains(text, "+ class ProviderHeaderArgsDict(TypedDict): name: pulumi.Input[str]; value: pulumi.Input[str]")
}
