package upgrade_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/cli"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// The files testdata/used-npm*.txt and testdata/used-python*.txt hold whole upgrades. A case starts with "# title".
// "> path" opens a file, whose lines start with "-" (old), "+" (new) or a space. Each deps/NAME/ is a package that the
// lockfile moves from 1.0.0 to 2.0.0, or adds or removes if it has files on one side only. Each same/NAME/ stays at 1.0.0.
// VERSION in a package stands for its own. All other files are the user's project. "? text" must be in a note.
//
// A line of the project that ends in "breaks" must be cited under a breaking finding, with the rule in brackets if one is
// given, as in "breaks (removed)". One that ends in "may break" must be a possible use. No other line may be either,
// unless it ends in "may be listed". "! text" must be in what is said of some broken line.
type upgradeCase struct {
	title    string
	notes    []string
	causes   []string
	packages [2]map[string]fixture.Files
	moves    map[string]bool
	project  fixture.Files
}

var (
	packagePath = regexp.MustCompile(`^(deps|same)/((?:@[^/]+/)?[^/]+)/(.+)$`)
	verdict     = regexp.MustCompile(`(breaks|may break|may be listed)(?: \(([a-z-]+)\))?\W*$`)
)

func readUpgrades(t *testing.T, pattern string) (cases []*upgradeCase) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var c *upgradeCase
		var file string
		for line := range strings.Lines(string(text)) {
			switch rest := strings.TrimSpace(line[1:]); line[0] {
			case '#':
				c = &upgradeCase{title: rest, packages: [2]map[string]fixture.Files{{}, {}}, moves: map[string]bool{}, project: fixture.Files{}}
				cases = append(cases, c)
			case '?':
				c.notes = append(c.notes, rest)
			case '!':
				c.causes = append(c.causes, rest)
			case '>':
				file = rest
			case '-', '+', ' ':
				c.add(file, line)
			}
		}
	}
	return cases
}

func (c *upgradeCase) add(file, line string) {
	parts := packagePath.FindStringSubmatch(file)
	if parts == nil {
		c.project[file] += line[1:]
		return
	}
	name := parts[2]
	c.moves[name] = parts[1] == "deps"
	for side, other := range []byte{'+', '-'} {
		if line[0] != other {
			if c.packages[side][name] == nil {
				c.packages[side][name] = fixture.Files{}
			}
			c.packages[side][name][parts[3]] += strings.ReplaceAll(line[1:], "VERSION", c.version(name, side))
		}
	}
}

func (c *upgradeCase) version(name string, side int) string {
	if side == 1 && c.moves[name] {
		return "2.0.0"
	}
	return "1.0.0"
}

// publish serves one side's packages, and gives its lockfile.
func (c *upgradeCase) publish(registry *fixture.Registry, side int, python bool) (name, text string) {
	direct, entries := map[string]string{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(c.packages[side])) {
		files, version := c.packages[side][name], c.version(name, side)
		if text += name + "==" + version + "\n"; python && (side == 0 || c.moves[name]) {
			registry.Upload(strings.ReplaceAll(name, "-", "_")+"-"+version+"-py3-none-any.whl", files.Wheel(name, version), nil)
		} else if !python {
			tarball := files.Tarball(name, version)
			registry.Publish(fixture.Manifest(tarball), tarball)
			direct[name], entries["node_modules/"+name] = version, map[string]any{"version": version}
		}
	}
	if python {
		return "requirements.txt", text
	}
	entries[""] = map[string]any{"dependencies": direct}
	lock, _ := json.Marshal(map[string]any{"lockfileVersion": 3, "packages": entries})
	return "package-lock.json", string(lock)
}

func (c *upgradeCase) review(t *testing.T, python bool) (batch report.Batch, project string) {
	registry, home := fixture.NewRegistry(), t.TempDir()
	defer registry.Close()
	project = filepath.Join(home, "project")
	c.project.Write(project)
	args := []string{"lock", "--used-by", project, "--format", "json"}
	for side, folder := range []string{home, project} {
		name, text := c.publish(registry, side, python)
		args = append(args, fixture.Save(folder, name, []byte(text)))
	}
	var stdout, stderr strings.Builder
	cli.Run(t.Context(), cli.Process{Args: args, Environ: fixture.Environ(home, registry.URL), Stdout: &stdout, Stderr: &stderr, WorkDir: project, Now: time.Now})
	if err := json.Unmarshal([]byte(stdout.String()), &batch); err != nil {
		t.Fatalf("%v: %s", err, stderr.String())
	}
	return batch, filepath.ToSlash(project)
}

func (c *upgradeCase) check(t *testing.T, python bool) {
	batch, project := c.review(t, python)
	broken, possible := map[string]string{}, map[string]string{}
	for _, r := range batch.Packages {
		if r.Locked.Error != "" {
			t.Error(r.Locked.Error)
		}
		for _, f := range r.Findings {
			describe := func(table map[string]string, uses []report.Use) {
				for _, use := range uses {
					table[fmt.Sprint(use.File, ":", use.Line)] += fmt.Sprintf("(%s) %s: %s %s; ", f.Rule, f.Symbol, f.Message, use.Cause)
				}
			}
			if describe(possible, f.PossibleUses); f.Level == report.Breaking {
				describe(broken, f.Uses)
			}
			if f.Level == report.Breaking && f.Kind == report.KindAPI && len(f.Uses) == 0 && !f.Unused() {
				t.Errorf("%s %s counts, and has no line", f.Rule, f.Symbol)
			}
		}
	}
	for file, text := range c.project {
		for i, line := range strings.Split(text, "\n") {
			at, want := fmt.Sprint(project, "/", file, ":", i+1), append(verdict.FindStringSubmatch(line), "", "", "")
			got := ""
			if broken[at] != "" {
				got = "breaks"
			} else if possible[at] != "" {
				got = "may break"
			}
			isAllowed := got == want[1] || want[1] == "may be listed" && got != "breaks"
			if !isAllowed || want[2] != "" && !strings.Contains(broken[at]+possible[at], "("+want[2]+")") {
				t.Errorf("%s:%d: %s\n\tgot %q %s%s", file, i+1, strings.TrimSpace(line), got, broken[at], possible[at])
			}
		}
	}
	said := strings.Join(slices.Sorted(maps.Values(broken)), "\n")
	for _, want := range c.causes {
		if !strings.Contains(said, want) {
			t.Errorf("want the cause %q, got %q", want, said)
		}
	}
	notes := strings.Join(batch.Notes, "\n")
	if slices.ContainsFunc(c.notes, func(want string) bool { return !strings.Contains(notes, want) }) || len(c.notes) == 0 && notes != "" {
		t.Errorf("want the notes %q, got %q", c.notes, notes)
	}
}

func TestBrokenLines(t *testing.T) {
	for _, language := range []string{"npm", "python"} {
		for _, c := range readUpgrades(t, "testdata/used-"+language+"*.txt") {
			t.Run(language+"/"+c.title, func(t *testing.T) {
				t.Parallel()
				c.check(t, language == "python")
			})
		}
	}
}
