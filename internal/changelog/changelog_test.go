package changelog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/version"
)

func gained(scheme version.Scheme, d document, oldText string) (lines []string) {
	notes := &report.ReleaseNotes{}
	fill(notes, step{scheme, "@acme/sdk", "1.0.0", "2.0.0"}.gained(d, oldText))
	for _, release := range notes.Releases {
		for _, note := range release.Entries {
			lines = append(lines, release.Version+"|"+note.Heading+"|"+note.Text+map[bool]string{true: "|breaking"}[note.Breaking])
		}
	}
	return lines
}

func TestWhatIsGained(t *testing.T) {
	cases := map[string]struct {
		text, old string
		embedded  bool
		want      []string
	}{
		"only the releases of the step": {
			text: "# Log\n## 3.0.0\n- later\n## [2.0.0](https://example.com/a) (2024-01-02)\n### Fixes\n* **io:** close ([#1](u)) ([abc1234](u))\n## v1.1\n- add\n## 1.0.0\n- first\n",
			want: []string{"2.0.0|Fixes|io: close (#1)", "1.1||add"},
		},
		"oldest first": {text: "## 1.0.0\n- first\n## 2.0.0-rc.1\n- second\n", want: []string{"2.0.0-rc.1||second"}},
		"what stands before a version": {
			text: "## @acme/sdk@2.0.0\n- a\n## 2024-03-01, Version 1.9.0\n- b\n## <small>1.8.0 (x)</small>\n- c\n## **1.7.0**\n- d\n### Upgrade to Node 1.2\n- e\n",
			want: []string{"2.0.0||a", "1.9.0||b", "1.8.0||c", "1.7.0||d", "1.7.0|Upgrade to Node 1.2|e"},
		},
		"reStructuredText": {
			text: "Changes\n=======\n\nVersion 2.0.0\n-------------\n\nReleased 2024-01-02\n\nBackward incompatible\n~~~~~~~~~~~~~~~~~~~~~\n\n-   Drop ``run``, see\n    `the guide <https://example.com>`_.\n\n.. _old:\n\nVersion 1.0.0\n-------------\n\n-   First.\n",
			want: []string{"2.0.0|Backward incompatible|Drop run, see the guide.|breaking"},
		},
		"plain text": {text: "2.0.0 - 2024\n  * a\n1.0.0\n  * b\n", want: []string{"2.0.0||a"}},
		"marks of a break": {
			text: "## 2.0.0\n- feat(io)!: a\n- **Breaking:** b\n- Breaking changes:\n  - c\n- no longer breaking lines\n### Non-breaking\n- d\n### ⚠ BREAKING CHANGES\n#### Types\n- e\n",
			want: []string{"2.0.0||feat(io)!: a|breaking", "2.0.0||Breaking: b|breaking", "2.0.0|Breaking changes|c|breaking", "2.0.0||no longer breaking lines", "2.0.0|Non-breaking|d", "2.0.0|Types|e|breaking"},
		},
		"code, images and credits": {
			text: "## 2.0.0\n- takes `Map<K>` ![badge](u)\n```sh\n# 1.5.0\n```\n- more\n### Contributors\n- someone\n",
			want: []string{"2.0.0||takes Map<K>", "2.0.0||more"},
		},
		"the new lines of Unreleased": {text: "## Unreleased\n- new\n- old\n## 1.0.0\n- a\n", old: "## Unreleased\n- old\n", want: []string{"||new"}},
		"no versions":                 {text: "- new\n- old\n", old: "- old\n", want: []string{"||new"}},
		"an unchanged file":           {text: "## 2.0.0\n- a\n", old: "## 2.0.0\n- a\n"},
		"within a description":        {text: "# sdk\nWords.\n## 2.0.0\n- a\n## Licence\nMIT\n", embedded: true, want: []string{"2.0.0||a"}},
		"the latest alone":            {text: "# sdk\n## Release Information\n### Fixed\n- a\n\n[Full changelog](u)\n", embedded: true, want: []string{"2.0.0|Fixed|a"}},
		"a description with no notes": {text: "# sdk\nNew words.\n", old: "# sdk\n", embedded: true},
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		if got := gained(version.Semver{}, document{text: c.text, embedded: c.embedded}, c.old); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
	if got := gained(version.PEP440{}, document{text: "2.0.0b1 (2024)\n====\n- a\n\n2.0.0.post1\n====\n- b\n"}, ""); !slices.Equal(got, []string{"2.0.0b1||a"}) {
		t.Errorf("PEP 440: got %q", got)
	}
}

func TestALongChangelogSaysThatItIsCut(t *testing.T) {
	notes := &report.ReleaseNotes{}
	if fill(notes, []section{{version: "2.0.0", body: strings.Repeat("- a note\n", maxRelease/8)}}); !notes.Cut || len(notes.Releases) != 1 {
		t.Errorf("cut is %t, with %d releases", notes.Cut, len(notes.Releases))
	}
}

func TestComparison(t *testing.T) {
	const hub = "https://github.com/acme/sdk"
	for _, c := range []struct{ address, folder, text, want string }{
		{"git+" + hub + ".git", "", "", hub + "/compare/v1.0.0...v2.0.0 guessed"},
		{"acme/sdk", "", hub + "/releases/tag/0.9.0", hub + "/compare/1.0.0...2.0.0"},
		{"git@github.com:acme/sdk.git", "io", hub + "/compare/io-v1.9.0...io-v2.0.0", hub + "/compare/io-v1.0.0...io-v2.0.0"},
		{hub, "io", "\n### Patch Changes\n", hub + "/compare/%40acme/io%401.0.0...%40acme/io%402.0.0 guessed"},
		{hub, "io", hub + "/compare/net-v3.0.0...net-v4.0.0", ""},
		{hub + "/tree/main/packages/io", "", "", ""},
		{"https://gitlab.com/acme/group/sdk/-/issues", "", "", "https://gitlab.com/acme/group/sdk/-/compare/v1.0.0...v2.0.0 guessed"},
		{"https://github.com.example.com/acme/sdk", "", "", ""},
		{"https://github.com/sponsors/acme", "", "", ""},
		{"https://user:secret@github.com/acme/sdk)[x](y", "", "", hub + "/compare/v1.0.0...v2.0.0 guessed"},
	} {
		m := &manifest.Manifest{Name: "@acme/io", Origin: manifest.Origin{Addresses: []string{c.address}, Folder: c.folder, UsualTag: "v"}}
		got, guessed := comparison(Release{Version: "1.0.0", Manifest: m}, Release{Version: "2.0.0", Manifest: m}, nil, []document{{text: c.text}})
		if got += map[bool]string{true: " guessed"}[guessed]; got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.address, c.text, got, c.want)
		}
	}
	built := func(number, digit string) Release {
		return Release{Version: number, Manifest: &manifest.Manifest{Origin: manifest.Origin{Addresses: []string{hub}, Folder: "io", Commit: strings.Repeat(digit, 40)}}}
	}
	if got, _ := comparison(built("1.0.0", "a"), built("2.0.0", "b"), nil, nil); got != fmt.Sprintf("%s/compare/%s...%s", hub, strings.Repeat("a", 40), strings.Repeat("b", 40)) {
		t.Errorf("with commits: got %q", got)
	}
}

func FuzzChangelog(f *testing.F) {
	f.Add("## [2.0.0](u)\n### Breaking\n- a `b`\n  - c:\n\n1.5.0\n=====\n```\n", "- a\n", "github:acme/sdk", false)
	f.Fuzz(func(t *testing.T, text, oldText, address string, embedded bool) {
		d := document{text: text, embedded: embedded}
		gained(version.Semver{}, d, oldText)
		m := &manifest.Manifest{Origin: manifest.Origin{Addresses: []string{address}}}
		link, _ := comparison(Release{Version: "1.0.0", Manifest: m}, Release{Version: oldText, Manifest: m}, nil, []document{d})
		if strings.ContainsAny(link, " \n()[]<>\"'`|\\") {
			t.Errorf("the link %q could end a link in Markdown", link)
		}
	})
}
