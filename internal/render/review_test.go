package render

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

func moved(name string, findings ...report.Finding) *report.Report {
	r, ok := report.New("npm"), true
	r.Old, r.New = &report.Side{Name: name, Version: "1.0.0"}, &report.Side{Name: name, Version: "2.0.0"}
	r.Locked = &report.Locked{File: "package-lock.json", Line: 3, Command: "pkgdiff npm " + name + " 1.0.0 2.0.0"}
	r.Findings, r.OK, r.Verdict = findings, &ok, &report.Verdict{FailOn: "never", Reason: "this gate only reports"}
	r.Bump = &report.Bump{Required: report.BumpMajor, Declared: report.BumpMajor}
	for i := range findings {
		findings[i].Place = report.Use{File: r.Locked.File, Line: r.Locked.Line}
		if findings[i].Used != nil {
			r.UsedBy = "src"
		}
	}
	report.SortFindings(r.Findings)
	return r
}

func batchOf(reports ...*report.Report) *report.Batch {
	return &report.Batch{Packages: reports, OK: true, Verdict: &report.Verdict{FailOn: "never", Reason: "this gate only reports"}}
}

func narrowed(symbol string) report.Finding {
	return change(report.Breaking, "input-narrowed", symbol, "takes fewer values than "+symbol+" did", symbol+"(key: string)", symbol+"(key: Key)")
}

// reaching marks a finding as read against the user's code, which uses it on some lines.
func reaching(f report.Finding, uses ...report.Use) report.Finding {
	used := len(uses) > 0
	f.Used, f.Uses = &used, uses
	return f
}

func at(file string, line int) report.Use {
	return report.Use{File: file, Line: line, Text: fmt.Sprintf("call(%q, %d)", file, line)}
}

func hook() report.Finding {
	f := rule.InstallScript.At("package.json", 1, "postinstall", "new script that runs on install")
	f.New = "node fetch.js"
	return f
}

func rendered(t testing.TB, result any, format string) string {
	var out strings.Builder
	if err := Write(&out, result, nil, Options{Format: format}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q in:\n%s", what, part, text[:min(len(text), 3000)])
		}
	}
}

// smallUpgrade has a line that two packages break, a cause on two lines, a cause of a line's own, and doubts.
func smallUpgrade() *report.Batch {
	own := at("src/b.ts", 7)
	own.Cause = "passes no key"
	maybe := reaching(change(report.Risky, "removed", "Client.close", "method removed", "close()", ""))
	*maybe.Used, maybe.PossibleUses = true, []report.Use{at("src/a.ts", 2), at("src/c.ts", 5)}
	return batchOf(
		moved("view", reaching(narrowed("open"), at("src/b.ts", 7), at("src/a.ts", 10), at("src/a.ts", 2)), maybe, reaching(narrowed("idle"))),
		moved("core", reaching(narrowed("open"), at("src/a.ts", 2)), reaching(narrowed("read"), own), hook()),
	)
}

func TestTheReviewersOrder(t *testing.T) {
	_, got, _ := strings.Cut(rendered(t, smallUpgrade(), Text), "pkgdiff npm core 1.0.0 2.0.0\n")
	const want = `
3 broken lines in 2 files
  src/a.ts
     2  call("src/a.ts", 2)
          open: takes fewer values than open did  [view, input-narrowed]
          now open(key: Key)
    10  call("src/a.ts", 10)  ← open, as above
  src/b.ts
     7  call("src/b.ts", 7)  ← open, as above
          read: passes no key  [core, input-narrowed]
          now read(key: Key)

1 line to check
  src/c.ts:5  Client.close: method removed  [view, removed]

Signals
  core 1.0.0 → 2.0.0: risky  package-lock.json:3
    postinstall: new script that runs on install  [install-script] package.json:1
      + node fetch.js

The rest: not reached: 1 breaking. --all lists them, and --only GLOB picks packages.
`
	if got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

func TestFormatsAgreeOnCounts(t *testing.T) {
	const view, core, all = "3 broken lines; 1 breaking, 1 risky; 1 not reached", "2 broken lines; 2 breaking, 1 risky", "3 broken lines in 2 files"
	for _, format := range []string{Text, Markdown, HTML} {
		wantAll(t, format, rendered(t, smallUpgrade(), format), view, core, all)
	}
	pair := smallUpgrade().Packages[0]
	pair.Locked = nil
	for _, format := range []string{Text, Markdown, HTML, GitHub} {
		text := rendered(t, pair, format)
		if wantAll(t, "a pair's "+format, text, view); strings.Contains(text, "2 breaking") {
			t.Errorf("%s counts what is not reached:\n%s", format, text)
		}
	}
	annotations := rendered(t, smallUpgrade(), GitHub)
	wantAll(t, GitHub, annotations, all, "file=src/a.ts,line=2,", "file=src/a.ts,line=10,", "file=src/b.ts,line=7,", "passes no key")
	if got := strings.Count(annotations, "file=src/"); got != 3 {
		t.Errorf("%d lines are annotated", got)
	}
	sarif := rendered(t, smallUpgrade(), SARIF)
	if got := strings.Count(sarif, `"uri": "src/`); got != 3 || !json.Valid([]byte(sarif)) {
		t.Errorf("%d lines have a result", got)
	}
}

func TestEqualLinesHaveTheirOwnAlerts(t *testing.T) {
	twice := []report.Use{{File: "a.ts", Line: 1, Text: "open()"}, {File: "a.ts", Line: 2, Text: "open()"}}
	prints := regexp.MustCompile(`"finding/v1": "\w+"`).FindAllString(rendered(t, batchOf(moved("view", reaching(narrowed("open"), twice...))), SARIF), -1)
	if len(prints) != 2 || prints[0] == prints[1] {
		t.Errorf("the fingerprints are %v", prints)
	}
}

// largeUpgrade moves 35 packages, each with signals, notes, doubts and 100 findings that nobody uses.
func largeUpgrade(lines, causes, files int) *report.Batch {
	uses := make([][]report.Use, causes)
	for i := range lines {
		uses[i%causes] = append(uses[i%causes], at(fmt.Sprintf("src/file%d.ts", i%files), i+1))
	}
	batch := batchOf()
	for n := range 35 {
		findings := []report.Finding{rule.RuntimeFloorRaised.At("package.json", 1, "node", "needs node >=18")}
		for i := range 100 {
			findings = append(findings, reaching(narrowed(fmt.Sprint("idle", i))))
		}
		for i := n; i < causes; i += 35 {
			findings = append(findings, reaching(narrowed(fmt.Sprint("used", i)), uses[i]...))
		}
		findings = append(findings, reaching(change(report.Risky, "output-widened", "kind", "may give more", "1", "2"), at("src/doubt.ts", n+1)))
		if n == 34 {
			findings = append(findings, hook())
		}
		r := moved(fmt.Sprint("package", n), findings...)
		r.Verdict.Accept = "[[accept]]\nrule = \"removed\"\npackage = \"p\"\nreason = \"why\"\n"
		r.ReleaseNotes = &report.ReleaseNotes{File: "CHANGELOG.md", Releases: []report.NotedRelease{{Version: "2.0.0"}}}
		for range 200 {
			r.ReleaseNotes.Releases[0].Entries = append(r.ReleaseNotes.Releases[0].Entries, report.Note{Text: "The default is another one.", Breaking: true})
		}
		batch.Packages = append(batch.Packages, r)
	}
	return batch
}

func TestALargeUpgradeIsShortAndWhole(t *testing.T) {
	for _, size := range [][3]int{{35, 20, 9}, {35, 35, 35}, {100, 10, 20}, {100, 45, 30}, {100, 100, 100}} {
		batch := largeUpgrade(size[0], size[1], size[2])
		for _, format := range []string{Text, Markdown} {
			text := rendered(t, batch, format)
			for i := range size[0] {
				wantAll(t, fmt.Sprint(format, size), text, at(fmt.Sprintf("src/file%d.ts", i%size[2]), i+1).Text)
			}
			wantAll(t, fmt.Sprint(format, size), text, "postinstall", "used0(key: Key)", "pkgdiff npm package34 ", "3,500 breaking")
			if lines := strings.Count(text, "\n"); format == Text && lines >= reviewLines || len(text) > commentLimit {
				t.Errorf("%s of %v has %d lines and %d bytes", format, size, lines, len(text))
			}
		}
	}
}

func manyFindings(n int) (findings []report.Finding) {
	for i := range n {
		findings = append(findings, narrowed(fmt.Sprint("name", i)))
	}
	return findings
}

func manyUses(n int) report.Finding {
	var uses []report.Use
	for i := range n {
		uses = append(uses, at(fmt.Sprintf("src/file%d.ts", i/50), i%50+1))
	}
	return reaching(narrowed("open"), uses...)
}

func TestMarkdownSharesItsRoom(t *testing.T) {
	risk := change(report.Risky, "output-widened", "mild", "may give more", "1", "2")
	batch := batchOf(moved("huge", manyFindings(3000)...), moved("large", manyFindings(3000)...), moved("small", risk), moved("hooked", hook()), moved("quiet"))
	text := rendered(t, batch, Markdown)
	wantAll(t, Markdown, text, "| `quiet` |", "`node fetch.js`", "`mild`", "Cut to fit")
	if first, second, _ := strings.Cut(text, "### `large"); len(text) > commentLimit || min(len(first), len(second)) < commentLimit/3 {
		t.Errorf("two equal packages have %d and %d bytes", len(first), len(second))
	}
	pair := moved("huge", append(manyFindings(3000), hook())...)
	pair.Locked = nil
	wantAll(t, "a pair's Markdown", rendered(t, pair, Markdown), "`node fetch.js`")
	if lines := strings.Count(rendered(t, batch, Text), "\n"); lines >= reviewLines {
		t.Errorf("the text has %d lines", lines)
	}
}

func TestMarkdownNumbersTheLinesThatItCannotQuote(t *testing.T) {
	text := rendered(t, batchOf(moved("view", manyUses(5000))), Markdown)
	wantAll(t, Markdown, text, "5,000 broken lines in 100 files", "- `src/file99.ts`: 1, 2, 3,", ", 49, 50\n")
	if len(text) > commentLimit || strings.Contains(text, "did not fit") {
		t.Errorf("%d bytes, or a cut", len(text))
	}
}

func TestTextNumbersTheLinesThatItCannotQuote(t *testing.T) {
	batch := batchOf(moved("view", manyUses(1000)))
	for i := range 60 {
		direct := moved(fmt.Sprint("package", i))
		direct.Locked.Direct, batch.Packages = true, append(batch.Packages, direct)
	}
	text := rendered(t, batch, Text)
	wantAll(t, Text, text, `src/file0.ts:1  call("src/file0.ts", 1)`, "src/file0.ts:2, 3,", "src/file19.ts:31, 32,", ", 50  ← open, as above")
	if lines := strings.Count(text, "\n"); lines >= reviewLines {
		t.Errorf("the text has %d lines", lines)
	}
}

func TestMarkdownKeepsALongTableAndEveryLine(t *testing.T) {
	batch := batchOf(moved("view", manyUses(1000)))
	for i := range 500 {
		batch.Packages = append(batch.Packages, moved(fmt.Sprint("@scope/package", i)))
	}
	text := rendered(t, batch, Markdown)
	if wantAll(t, Markdown, text, "| `@scope/package499` |", "- `src/file19.ts`: 1, 2,"); strings.Contains(text, "did not fit") {
		t.Error("something was cut")
	}
}

func TestALongTableNamesEveryPackage(t *testing.T) {
	batch := batchOf(moved("hooked", hook()))
	batch.Packages[0].Old = nil
	for i := range 100 {
		r := moved(fmt.Sprint("quiet", i))
		if batch.Packages = append(batch.Packages, r); i%2 == 0 {
			r.Old = nil
		} else {
			r.New = nil
		}
	}
	text := rendered(t, batch, Text)
	wantAll(t, Text, text, "pkgdiff npm hooked", "nothing risky: quiet0 2.0.0,", "removed: quiet1 1.0.0,")
	if names, lines := strings.Count(text, "quiet"), strings.Count(text, "\n"); names != 100 || lines > 30 {
		t.Errorf("%d names on %d lines", names, lines)
	}
}

func TestANoteIsSaidOnce(t *testing.T) {
	batch := smallUpgrade()
	for _, r := range batch.Packages {
		r.Notes = []string{"2.0.0 is deprecated"}
	}
	for _, format := range []string{Text, Markdown} {
		wantAll(t, format, rendered(t, batch, format), "view, core: 2.0.0 is deprecated")
	}
}

func TestOnlyAGatePasses(t *testing.T) {
	batch := smallUpgrade()
	for _, mode := range []string{"never", "breaking"} {
		batch.Verdict.FailOn = mode
		for _, format := range []string{Text, Markdown, GitHub} {
			if says := strings.Contains(rendered(t, batch, format), "PASS"); says != (mode == "breaking") {
				t.Errorf("%s with --fail-on %s: PASS is %t", format, mode, says)
			}
		}
	}
}

func TestSourceAndNotesStayText(t *testing.T) {
	const hostile = "\x1b[2J\n::error::x ##[y] \u202e </details><img src=x> `` @all"
	use := report.Use{File: hostile, Line: 1, Text: hostile, Cause: hostile}
	r := moved("view", reaching(narrowed("open"), use))
	r.ReleaseNotes = &report.ReleaseNotes{File: hostile, Releases: []report.NotedRelease{{Version: hostile, Entries: []report.Note{{Heading: hostile, Text: hostile}}}}}
	for _, format := range []string{Text, Markdown, GitHub, SARIF, HTML, JSON} {
		text := rendered(t, batchOf(r), format)
		if format == Markdown {
			text = regexp.MustCompile("``` .*? ```").ReplaceAllString(text, "")
		}
		isMarkup := (format == Markdown || format == HTML) && strings.Contains(text, "<img")
		if isMarkup || regexp.MustCompile("\x1b|\u202e|##\\[|(?m:^\\s*::error::x)").MatchString(text) {
			t.Errorf("%s lets it through:\n%s", format, text)
		}
	}
}

// BenchmarkReview shows that ten times the findings or the uses take ten times as long.
func BenchmarkReview(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		shared := manyFindings(n)
		for i := range shared {
			shared[i] = reaching(shared[i], at("src/a.ts", 1), at("src/b.ts", i+1))
		}
		for name, findings := range map[string][]report.Finding{"findings": manyFindings(n), "uses": {manyUses(n)}, "one line": shared} {
			batch := batchOf(moved("view", findings...))
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					for _, format := range []string{Text, Markdown, GitHub, SARIF, HTML} {
						rendered(b, batch, format)
					}
				}
			})
		}
	}
}

func TestManyRaisedFloorsAreSummedUp(t *testing.T) {
	var packages []*report.Report
	for i, version := range []string{"3.9", "3.10", "3.9", "3.8", "3.12"} {
		f := rule.RuntimeFloorRaised.At("METADATA", 1, "requires-python", "needs Python >="+version)
		f.Failing = version == "3.12"
		packages = append(packages, moved(fmt.Sprint("p", i), f))
	}
	own, summed, _ := strings.Cut(rendered(t, batchOf(packages...), "text"), "Newer runtimes")
	wantAll(t, "the sum", summed, "needs Python >=3.10: p1  [runtime-floor-raised]\n  risky  needs Python >=3.9: p0, p2  [runtime-floor-raised]\n  risky  needs Python >=3.8: p3 ")
	if strings.Count(own, "needs Python") != 1 || !strings.Contains(own, ">=3.12") {
		t.Errorf("only the floor that fails the gate should have its own row:\n%s", own)
	}
	if few := rendered(t, batchOf(packages[:3]...), "text"); strings.Count(few, "requires-python: needs Python") != 3 {
		t.Errorf("each of a few floors should have its own row:\n%s", few)
	}
}

func TestALongTableKeepsTheRowsThatNeedReading(t *testing.T) {
	risky := func() report.Finding { return rule.NewCapability.At("a.js", 1, "network", "now uses the network") }
	failing, unreadable, direct := risky(), rule.Unreadable.At("a.d.ts", 1, "a.d.ts", "cannot be read"), moved("direct")
	failing.Failing, direct.Locked.Direct = true, true
	batch := batchOf(direct, moved("hooked", hook()), moved("failing", failing), moved("broken", narrowed("a")), moved("unread", unreadable))
	for i := range 50 {
		batch.Packages = append(batch.Packages, moved(fmt.Sprint("quiet", i)), moved(fmt.Sprint("risky", i), risky()))
	}
	text := rendered(t, batch, Text)
	wantAll(t, Text, text, "npm direct", "npm hooked", "npm failing", "npm broken", "npm unread",
		"at most risky: risky0 1.0.0 → 2.0.0,", "risky49 1.0.0 → 2.0.0\n  moved, with nothing risky: quiet0 1.0.0 → 2.0.0,", "quiet49 1.0.0")
	if rows := strings.Count(text, "pkgdiff npm "); rows != 5 {
		t.Errorf("%d packages have a row", rows)
	}
	batch.Packages = batch.Packages[:longTable+10]
	wantAll(t, "a table that one fold makes short", rendered(t, batch, Text), "pkgdiff npm risky0 ", "nothing risky: quiet0 ")
}
