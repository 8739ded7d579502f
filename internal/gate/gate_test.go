package gate

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

const example = "fail-on = \"risky\"\n\n[rules]\ndefault-changed = \"info\"\n\n[[accept]]\nrule = \"removed\"\nsymbol = \"legacy.*\"\nuntil = 2027-06-30\n"

func TestAPolicyReadsTheSameHoweverItIsSaved(t *testing.T) {
	want := Policy{
		FailOn: Risky, Levels: rule.Overrides{Rules: map[string]report.Level{"default-changed": report.Info}, Caveats: map[string]report.Level{}},
		Acceptances: []*Acceptance{{Rule: "removed", Symbol: "legacy.*", Until: "2027-06-30", Source: "p:6"}},
	}
	for name, data := range fixture.Savings(example) {
		if got, err := Parse("p", textfile.Decode(data)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAdoptingKeepsAFilesBytesAndItsLineEndings(t *testing.T) {
	savings := fixture.Savings(example)
	savings["a comment that is not UTF-8"] = []byte("# caf\xe9\n" + example)
	for name, data := range savings {
		policy := Policy{FailOn: Breaking}
		got, _, err := policy.Adopt("p", data, []*report.Report{judged(policy, "2027-01-01", "gone")}, time.Time{})
		read, readErr := Parse("p", textfile.Decode(got))
		if err != nil || readErr != nil || len(read.Acceptances) != 2 {
			t.Fatalf("%s: got %q, %v, %v", name, got, err, readErr)
		}
		isUTF16, hadReturns := bytes.IndexByte(data, 0) >= 0, bytes.Contains(data, []byte("\r"))
		if !isUTF16 && !bytes.HasPrefix(got, data) || bytes.Contains(got, []byte("\"gone\"\r")) != hadReturns {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"fail-on", "fail_on", `p:1: unknown key "fail_on"; the nearest is "fail-on"`},
		{`"risky"`, `"risk"`, `p:1: unknown mode "risk"; the nearest is "risky"`},
		{"default-changed", "default-change", `p:4: unknown rule "default-change"; the nearest is "default-changed"`},
		{`"removed"`, `"remove"`, `p:7: unknown rule "remove"; the nearest is "removed"`},
		{"symbol", "symbols", `p:8: unknown key "symbols"; the nearest is "symbol"`},
		{"2027-06-30", `"soon"`, "p:9: until must be a date"},
		{"[[accept]]", "[accept]", "p:6: accept must be a list"},
		{"[rules]\ndefault-changed", "[caveats]\nnot-red", `p:4: unknown caveat "not-red"; the nearest is "not-read"`},
		{"[rules]\ndefault-changed = \"info\"", "[caveats]\nnot-read = \"of\"", `p:4: unknown level "of"`},
		{"default-changed", "not-read", "p:4: not-read is a caveat: put it under [caveats]"},
		{"[rules]\ndefault-changed = \"info\"", "[caveats]\nnot-read = \"off\"", "p:4: to switch a caveat off"},
		{"[rules]", "[[caveats]]", "p:3: caveats must be a table"},
		{"2027-06-30", "2027-06-30\nversioning = \"calendar\"", "p:10: versioning belongs at the top of the file"},
		{"default-changed", "min-age", "p:4: min-age belongs at the top of the file"},
		{"[rules]\ndefault-changed", "[surface]\nprivate", `p:4: unknown key "private"; choose from public, internal`},
		{`"info"`, `info`, "p:4: "},
	} {
		if _, err := Parse("p", strings.Replace(example, c[0], c[1], 1)); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s: got %v", c[1], err)
		}
	}
}

func judged(policy Policy, day string, symbols ...string) *report.Report {
	r := &report.Report{New: &report.Side{}}
	for _, symbol := range symbols {
		r.Findings = append(r.Findings, rule.Removed.Finding(symbol, "removed"))
	}
	now, _ := time.Parse(time.DateTime, day+" 23:59:59")
	policy.Judge(r, now)
	return r
}

func TestAnAcceptanceCountsThroughItsLastDay(t *testing.T) {
	policy, _ := Parse("p", example)
	if !*judged(policy, "2027-06-30", "legacy.a.b").OK || *judged(policy, "2027-07-01", "legacy.a").OK || *judged(policy, "2027-01-01", "legacy").OK {
		t.Error("the acceptance counts on the wrong day, or for the wrong symbol")
	}
}

func FuzzSuggestionsAcceptExactlyTheirFinding(f *testing.F) {
	f.Add("a*[\"b\\\n\u202e?")
	f.Fuzz(func(t *testing.T, symbol string) {
		policy, err := Parse("p", judged(Policy{FailOn: Breaking}, "2027-01-01", symbol).Verdict.Accept)
		policy.FailOn = Breaking
		if err != nil || !*judged(policy, "2027-01-01", symbol).OK || symbol != "" && *judged(policy, "2027-01-01", symbol+"x").OK {
			t.Errorf("the suggestion for %q does not fit: %v", symbol, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(example)
	f.Add("accept = [{rule = 1}, 2]\nrules.a.b = []")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("p", text); err != nil && !strings.HasPrefix(err.Error(), "p:") {
			t.Errorf("%v names no line", err)
		}
	})
}

func TestAPolicyMovesTheCeilingOfACaveat(t *testing.T) {
	for _, c := range []struct {
		policy  string
		caveats rule.Caveats
		want    report.Level
	}{
		{"", rule.NotRead, report.Risky},
		{"caveats.not-read = 'breaking'", rule.NotRead, report.Breaking},
		{"caveats.not-read = 'breaking'", rule.NotRead | rule.DeepImport, report.Risky},
		{"caveats.not-read = 'info'", rule.NotRead, report.Info},
		{"caveats.not-read = 'info'", 0, report.Breaking},
		{"rules.removed = 'breaking'", rule.NotRead, report.Breaking},
		{"rules.removed = 'breaking'\ncaveats.not-read = 'info'", rule.NotRead | rule.DeepImport, report.Info},
		{"rules.removed = 'info'\ncaveats.not-read = 'breaking'", rule.NotRead, report.Info},
	} {
		policy, err := Parse("p", "fail-on = 'breaking'\n"+c.policy)
		if err != nil {
			t.Fatal(err)
		}
		r := &report.Report{New: &report.Side{}, Findings: []report.Finding{rule.Removed.Qualified("a", "removed", c.caveats)}}
		policy.Judge(r, time.Time{})
		if got := r.Findings[0].Level; got != c.want || *r.OK == (got == report.Breaking) {
			t.Errorf("%q with %v: got %s and ok %v, want %s", c.policy, r.Findings[0].Caveats, got, *r.OK, c.want)
		}
	}
}

func TestCodeThatCouldNotBeCheckedDoesNotPass(t *testing.T) {
	for caveats, wantBlind := range map[rule.Caveats]bool{0: true, rule.BundlerOnly: false} {
		r := &report.Report{New: &report.Side{}, Findings: []report.Finding{rule.LoadUnchecked.Qualified("a", "cannot be checked", caveats)}}
		(&Policy{FailOn: Breaking}).Judge(r, time.Time{})
		if r.Verdict.Blind != wantBlind || *r.OK == wantBlind {
			t.Errorf("with %v: got %+v", r.Findings[0].Caveats, r.Verdict)
		}
	}
}
