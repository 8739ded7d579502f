//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// application is a project in testdata/apps that its type checker accepts with the old dependencies, and not with the new.
type application struct {
	name, lockfile string
	install        func(side, *fixture.Registry)
	checker        func(side) []string
	// rejects is the checker's exit code when it has found errors.
	rejects int
	// errorLine captures a file, a line and a message. importStatement captures the names that are bound.
	errorLine, importStatement *regexp.Regexp
}

func TestBrokenLinesOfTypeScriptApplication(t *testing.T) {
	t.Parallel()
	application{
		name: "typescript", lockfile: "package-lock.json", install: installWithNpm, rejects: 2,
		checker:         func(side) []string { return []string{"node", nodeTool("typescript/bin/tsc"), "--pretty", "false"} },
		errorLine:       regexp.MustCompile(`(?m)^(\S+)\((\d+),\d+\): error (.*)`),
		importStatement: regexp.MustCompile(`^import (.*) from `),
	}.examine(t)
}

func TestBrokenLinesOfPythonApplication(t *testing.T) {
	t.Parallel()
	application{
		name: "python", lockfile: "requirements.txt", install: installWithPip, rejects: 1,
		checker: func(s side) []string {
			return []string{pythonTool("mypy"), "--python-executable", s.beside("venv/bin/python"), "--cache-dir", s.beside("mypy")}
		},
		errorLine:       regexp.MustCompile(`(?m)^(\S+):(\d+): error: (.*)`),
		importStatement: regexp.MustCompile(`^from \S+ import (.*)`),
	}.examine(t)
}

type sourceLine struct {
	file   string
	number int
}

func (l sourceLine) String() string { return fmt.Sprintf("%s:%d", l.file, l.number) }

func (l sourceLine) text(sources fixture.Files) string {
	lines := strings.Split(sources[l.file], "\n")
	if l.number < 1 || l.number > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[l.number-1])
}

// remarks holds what the checker, or pkgdiff, says of each line.
type remarks map[sourceLine][]string

func (r remarks) lines() []sourceLine {
	return slices.SortedFunc(maps.Keys(r), func(a, b sourceLine) int { return cmp.Or(cmp.Compare(a.file, b.file), a.number-b.number) })
}

func (a application) examine(t *testing.T) {
	registry := fixture.NewRegistry()
	defer registry.Close()
	old, upgraded := newSide(t, a.name, 0), newSide(t, a.name, 1)
	a.install(old, registry)
	a.install(upgraded, registry)
	old.run(a.checker(old)...)
	broken := remarks{}
	for _, match := range a.errorLine.FindAllStringSubmatch(upgraded.exits(a.rejects, a.checker(upgraded)...), -1) {
		number, _ := strconv.Atoi(match[2])
		line := sourceLine{match[1], number}
		broken[line] = append(broken[line], match[3])
	}
	if len(broken) < 25 {
		t.Fatalf("the checker rejects only %d lines: %v", len(broken), broken)
	}

	u := newUser(t, registry.URL)
	u.dir = upgraded.dir
	lock := []string{"lock", filepath.Join(old.dir, a.lockfile), a.lockfile, "--used-by", "."}
	cited := citedLines(decode[report.Batch](t, u.pkgdiff(0, append(lock, "--format", "json")...)))
	checkRecall(t, upgraded.sources, broken, cited)
	a.checkPrecision(t, upgraded.sources, broken, cited)

	if length := strings.Count(u.pkgdiff(0, lock...), "\n"); length >= 250 {
		t.Errorf("the default text has %d lines, want under 250", length)
	}
	// Markdown may escape the punctuation of a path.
	markdown := strings.ReplaceAll(u.pkgdiff(0, append(lock, "--format", "markdown")...), `\`, "")
	absent := slices.DeleteFunc(cited.lines(), func(line sourceLine) bool { return hasWord(markdown, line.String()) })
	if len(absent) > 0 {
		t.Errorf("the Markdown lacks %d cited lines: %v", len(absent), absent)
	}
}

func citedLines(batch report.Batch) remarks {
	cited := remarks{}
	for _, moved := range batch.Packages {
		for _, finding := range moved.Findings {
			if finding.Level != report.Breaking {
				continue
			}
			for _, use := range finding.Uses {
				line := sourceLine{use.File, use.Line}
				cited[line] = append(cited[line], fmt.Sprint(moved.Subject().Name, " ", finding.Rule, " ", finding.Symbol))
			}
		}
	}
	return cited
}

// implicitAny is tsc's complaint about a parameter that took its type from something on another, broken line.
var implicitAny = regexp.MustCompile(`^TS70(06|19|31)`)

func checkRecall(t *testing.T, sources fixture.Files, broken, cited remarks) {
	var found, knockOns, foundKnockOns int
	for _, line := range broken.lines() {
		isKnockOn := !slices.ContainsFunc(broken[line], func(message string) bool { return !implicitAny.MatchString(message) })
		label := "missed"
		if isKnockOn {
			label = "missed knock-on"
			knockOns++
		}
		if cited[line] == nil {
			t.Logf("%s %s: %s\n%.200s", label, line, line.text(sources), broken[line][0])
			continue
		}
		found++
		if isKnockOn {
			foundKnockOns++
		}
	}
	t.Logf("%d of %d broken lines are cited; of those that are only knock-ons, %d of %d", found, len(broken), foundKnockOns, knockOns)
	if found*100 < len(broken)*85 {
		t.Error("under 85% of the broken lines are cited")
	}
}

func (a application) checkPrecision(t *testing.T, sources fixture.Files, broken, cited remarks) {
	lost, right := a.lostNames(sources, broken), 0
	for _, line := range cited.lines() {
		text := line.text(sources)
		if broken[line] != nil || slices.ContainsFunc(lost[line.file], func(name string) bool { return hasWord(text, name) }) {
			right++
		} else {
			t.Logf("wrongly cited %s: %s\n%.200s", line, text, cited[line][0])
		}
	}
	t.Logf("%d of %d cited lines are broken, or use a name whose import is", right, len(cited))
	if right*100 < len(cited)*80 {
		t.Error("under 80% of the cited lines are broken")
	}
}

// lostNames gives, for each file, the names whose import the checker rejects. The applications keep each import on one line.
func (a application) lostNames(sources fixture.Files, broken remarks) map[string][]string {
	lost := map[string][]string{}
	for line, messages := range broken {
		statement := a.importStatement.FindStringSubmatch(line.text(sources))
		if statement == nil {
			continue
		}
		said := strings.Join(messages, "\n")
		for i, binding := range strings.Split(statement[1], ",") {
			words := strings.Fields(strings.NewReplacer("{", "", "}", "", "type ", "").Replace(binding))
			isNamed := regexp.MustCompile(`(member|named|attribute) ['"]` + regexp.QuoteMeta(words[0]) + `['"]`).MatchString(said)
			isDefault := i == 0 && strings.Contains(said, "has no default export")
			if isNamed || isDefault {
				lost[line.file] = append(lost[line.file], words[len(words)-1])
			}
		}
	}
	return lost
}

// hasWord finds a word that is neither part of a longer one nor a member of something else.
func hasWord(text, word string) bool {
	return regexp.MustCompile(`(^|[^\w.])` + regexp.QuoteMeta(word) + `\b`).MatchString(text)
}
