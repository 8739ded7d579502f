package upgrade

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// packageLock writes entries of the form "folder version [range of the peer host]".
func packageLock(entries ...string) string {
	for i, entry := range entries {
		words, peers := strings.Fields(entry), ""
		if len(words) > 2 {
			peers = fmt.Sprintf(`, "peerDependencies": {"host": %q}`, words[2])
		}
		entries[i] = fmt.Sprintf(`"node_modules/%s": {"version": %q%s}`, strings.ReplaceAll(words[0], "/", "/node_modules/"), words[1], peers)
	}
	return `{"lockfileVersion": 3, "packages": {` + strings.Join(entries, ",") + "}}"
}

func TestPeers(t *testing.T) {
	formats := map[string]string{
		"pnpm":  "lockfileVersion: '9.0'\npackages:\n  host@%s: {}\n  plug@1.0.0:\n    peerDependencies:\n      host: ^1\n",
		"berry": "__metadata:\n  version: 8\n\"host@npm:*\":\n  resolution: \"host@npm:%s\"\n\"plug@npm:*\":\n  resolution: \"plug@npm:1.0.0\"\n  peerDependencies:\n    host: ^1\n",
		"bun":   `{"lockfileVersion": 1, "workspaces": {}, "packages": {"host": ["host@%s", "", {}], "plug": ["plug@1.0.0", "", {"peerDependencies": {"host": "^1"}}]}}`,
	}
	const classic = "# yarn lockfile v1\nhost@*:\n  version \"2.0.0\"\nplug@*:\n  version \"%s\"\n"
	type peerCase struct {
		old, current string
		// found is what the comparison of plug's manifests gave.
		found *rule.Rule
		want  string
	}
	cases := map[string]peerCase{
		"narrowed and met":     {packageLock("host 2.0.0", "plug 1.0.0 >=1"), packageLock("host 2.0.0", "plug 2.0.0 >=2"), rule.PeerNarrowed, "plug peer-narrowed info"},
		"narrowed and not met": {packageLock("host 1.0.0", "plug 1.0.0 >=1"), packageLock("host 1.0.0", "plug 2.0.0 >=2"), rule.PeerNarrowed, "plug peer-narrowed breaking"},
		"never installed":      {packageLock("plug 1.0.0 >=1"), packageLock("plug 2.0.0 >=2"), rule.PeerNarrowed, "plug peer-narrowed info"},
		"new and met":          {packageLock("plug 1.0.0"), packageLock("host 2.0.0", "plug 2.0.0 >=2"), rule.PeerAdded, "plug peer-added info"},
		"new and missing":      {packageLock("plug 1.0.0"), packageLock("plug 2.0.0 >=2"), rule.PeerAdded, "plug peer-added breaking"},
		"an added package":     {packageLock("host 1.0.0"), packageLock("host 1.0.0", "plug 2.0.0 >=2"), nil, "plug peer-unmet breaking"},
		"the peer moves away":  {packageLock("host 1.0.0", "plug 1.0.0 ^1"), packageLock("host 2.0.0", "plug 1.0.0 ^1"), nil, "host peer-unmet breaking"},
		"it was unmet before":  {packageLock("host 2.0.0", "plug 1.0.0 ^1"), packageLock("host 3.0.0", "plug 1.1.0 ^1"), nil, ""},
		"a copy is added":      {packageLock("host 1.0.0", "plug 1.0.0 *"), packageLock("host 1.0.0", "a/host 2.0.0", "plug 1.0.0 *"), nil, "host peer-duplicated risky"},
		"a copy of no peer":    {packageLock("host 1.0.0"), packageLock("host 1.0.0", "a/host 2.0.0"), nil, ""},
		"Yarn classic, met":    {fmt.Sprintf(classic, "1.0.0"), fmt.Sprintf(classic, "2.0.0"), rule.PeerNarrowed, "plug peer-narrowed info"},
		"a copy that it cannot see": {
			packageLock("host 1.0.0", "a/host 2.0.0", "plug 1.0.0 >=1"), packageLock("host 1.0.0", "a/host 2.0.0", "plug 2.0.0 >=2"), rule.PeerNarrowed, "plug peer-narrowed breaking",
		},
	}
	for name, text := range formats {
		cases[name] = peerCase{fmt.Sprintf(text, "1.0.0"), fmt.Sprintf(text, "2.0.0"), nil, "host peer-unmet breaking"}
	}
	for name, c := range cases {
		read := func(text string) *lockfile.Lock {
			lock, err := lockfile.Read("lock", func(string) ([]byte, error) { return []byte(text), nil })
			if err != nil {
				t.Fatal(name, err)
			}
			return lock
		}
		moves, _ := Moves(ecosystem.Published("npm"), read(c.old), read(c.current))
		batch := &report.Batch{}
		for _, move := range moves {
			r, _ := outline(move)
			if c.found != nil && r.Subject().Name == "plug" {
				r.Findings = append(r.Findings, c.found.Finding("host", "changed"))
				r.Manifest = append(r.Manifest, report.ManifestChange{Field: "peerDependencies", Key: "host", New: ">=2"})
			}
			batch.Packages = append(batch.Packages, r)
		}
		JudgePeers(batch, moves)
		var got []string
		for _, r := range batch.Packages {
			for _, f := range r.Findings {
				got = append(got, fmt.Sprint(r.Subject().Name, " ", f.Rule, " ", f.Level))
			}
		}
		if slices.Sort(got); strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
