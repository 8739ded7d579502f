package compare_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
	"pkgdiff/internal/usage"
)

// A case file holds cases that start with "# title". "? level rule symbol (caveats)" lines list every
// finding, "> path" opens a file, and its lines start with "-" (old), "+" (new) or a space.
// Files under app/ are the user's code, and a finding that reaches it ends in its lines.
type surfaceCase struct {
	title         string
	want          []string
	old, new, app fixture.Files
}

var placeholders = strings.NewReplacer(
	"<RLO>", "\u202e", "<BOM>", "\ufeff", "<ZWJ>", "\u200d", "<GAP>", strings.Repeat(" ", 200), "<MINIFIED>", strings.Repeat("a(1);", 210),
)

// readCases reads every case file whose name starts with a language's.
func readCases(t testing.TB, language, firstFile string) (cases []*surfaceCase) {
	paths, _ := filepath.Glob("testdata/" + language + "*.txt")
	for _, path := range paths {
		cases = append(cases, readCaseFile(t, path, firstFile)...)
	}
	return cases
}

func readCaseFile(t testing.TB, path, firstFile string) (cases []*surfaceCase) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var c *surfaceCase
	var file string
	for line := range strings.Lines(string(text)) {
		rest := placeholders.Replace(line[1:])
		switch line[0] {
		case '#':
			c, file = &surfaceCase{title: strings.TrimSpace(rest), old: fixture.Files{}, new: fixture.Files{}, app: fixture.Files{}}, firstFile
			cases = append(cases, c)
		case '?':
			c.want = append(c.want, strings.TrimSpace(rest))
		case '>':
			file = strings.TrimSpace(rest)
		case '-':
			c.old[file] += rest
		case '+':
			c.new[file] += rest
		case ' ':
			if name, isApp := strings.CutPrefix(file, "app/"); isApp {
				c.app[name] += rest
			} else {
				c.old[file], c.new[file] = c.old[file]+rest, c.new[file]+rest
			}
		}
	}
	return cases
}

var languages = []struct {
	name, firstFile string
	pack            func(files fixture.Files, version string) []byte
}{
	{"npm", "index.d.ts", func(files fixture.Files, version string) []byte { return files.Tarball("sdk", version) }},
	{"python", "sdk/__init__.py", func(files fixture.Files, version string) []byte {
		if files["setup.py"] != "" {
			return files.Sdist("sdk", version)
		}
		if files["untyped"] == "" && files["sdk/py.typed"] == "" && files["other/py.typed"] == "" {
			files = files.With(fixture.Files{"sdk/py.typed": ""})
		}
		return files.Wheel("sdk", version)
	}},
	{"pulumi", "schema", func(files fixture.Files, _ string) []byte { return []byte(`{"name": "sdk", ` + files["schema"] + "}") }},
}

func comparePair(t testing.TB, old, current []byte, options compare.Options) *report.Report {
	t.Helper()
	folder := t.TempDir()
	artifacts, err := (&source.Loader{}).Open(t.Context(),
		source.Ref{Path: fixture.Save(folder, "old/file", old)}, source.Ref{Path: fixture.Save(folder, "new/file", current)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { artifacts[0].Close(); artifacts[1].Close() })
	r, err := compare.Pair(t.Context(), artifacts[0], artifacts[1], options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func summarise(f report.Finding) string {
	text := strings.TrimSpace(string(f.Level) + " " + f.Rule + " " + f.Symbol)
	if len(f.Caveats) > 0 {
		text += " (" + strings.Join(f.Caveats, " ") + ")"
	}
	for _, use := range f.Uses {
		text += " " + filepath.Base(use.File) + ":" + string(rune('0'+use.Line))
	}
	return text
}

func TestFindings(t *testing.T) {
	covered := map[string]bool{}
	for _, language := range languages {
		for _, c := range readCases(t, language.name, language.firstFile) {
			for _, want := range c.want {
				covered[strings.Fields(want)[1]] = true
			}
			t.Run(language.name+"/"+c.title, func(t *testing.T) {
				t.Parallel()
				options := compare.Options{Files: true, Signals: true, Surface: true}
				if len(c.app) > 0 {
					folder := t.TempDir()
					c.app.Write(folder)
					options.UsedBy, _ = usage.Read(t.Context(), []string{folder}, ecosystem.Languages())
				}
				old, current := language.pack(c.old, "1.0.0"), language.pack(c.new, "1.0.1")
				var got []string
				for _, f := range comparePair(t, old, current, options).Findings {
					if got = append(got, summarise(f)); f.File == "" && f.Rule != rule.NoSurface.ID {
						t.Errorf("%s points at no file", summarise(f))
					}
				}
				slices.Sort(got)
				if slices.Sort(c.want); !slices.Equal(got, c.want) {
					t.Errorf("got  %q\nwant %q", got, c.want)
				}
				for _, f := range comparePair(t, current, current, options).Findings {
					if f.Level != report.Info && !rule.Blinds(f.Rule) {
						t.Errorf("a release differs from itself: %s", summarise(f))
					}
				}
			})
		}
	}
	// These need a registry, a lockfile or an odd archive, and are in the command tests.
	elsewhere := []*rule.Rule{
		rule.DuplicateEntry, rule.ArchiveOddity, rule.ManifestMismatch, rule.ProvenanceLost, rule.FirstRelease, rule.NativeBinary, rule.UseBroken,
		rule.LockChanged, rule.PeerUnmet, rule.PeerDuplicated, rule.PublisherChanged, rule.TooNew, rule.NoDate,
	}
	for _, r := range rule.All() {
		if !covered[r.ID] && !slices.Contains(elsewhere, r) {
			t.Errorf("no case shows the rule %s", r.ID)
		}
	}
}
