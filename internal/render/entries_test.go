package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pkgdiff/internal/report"
)

func change(level report.Level, rule, symbol, message, old, current string, caveats ...string) report.Finding {
	return report.Finding{Kind: report.KindAPI, Level: level, Rule: rule, Symbol: symbol, Message: message, Old: old, New: current, Caveats: caveats}
}

func outline(findings []report.Finding, unfold bool) (lines []string) {
	for _, g := range groups(findings) {
		for _, e := range entries(g.findings, unfold) {
			line := fmt.Sprint(len(e.findings))
			for _, f := range e.examples {
				line += " " + f.Symbol
			}
			lines = append(lines, line+labelled(" also ", strings.Join(e.others, ", ")))
		}
	}
	return lines
}

func TestEntries(t *testing.T) {
	retyped := func(symbol, to string) report.Finding {
		return change(report.Breaking, "type-changed", symbol, "type changed", lastName(symbol)+": string", lastName(symbol)+": "+to)
	}
	removed := func(symbol string) report.Finding {
		return change(report.Breaking, "removed", symbol, "function removed", lastName(symbol)+"()", "")
	}
	widened := func(symbol, by string, caveats ...string) report.Finding {
		return change(report.Risky, "output-widened", symbol, "may give more values, now also "+by, "1", "1 | "+by, caveats...)
	}
	accepted, failing, used := retyped("B.id", "number"), retyped("C.id", "number"), retyped("D.id", "number")
	accepted.Accepted, failing.Failing, used.Uses = true, true, []report.Use{{File: "app.ts", Line: 3}}
	for name, c := range map[string]struct {
		findings []report.Finding
		want     []string
	}{
		"copies are led by the shortest path": {
			[]report.Finding{retyped("browser.A.id", "number"), retyped("A.id", "number")}, []string{"2 A.id also browser.A.id"},
		},
		"another edit is another cause": {
			[]report.Finding{retyped("A.id", "number"), retyped("B.id", "Date")}, []string{"1 A.id", "1 B.id"},
		},
		"only copies of a name are left out": {
			[]report.Finding{retyped("A.id", "X"), retyped("B.id", "X"), retyped("C.id", "X"), retyped("D.id", "X"), retyped("E.id", "X"), retyped("F.key", "X")},
			[]string{"6 A.id also B.id, C.id, D.id, F.key and 1 more"},
		},
		"a few removed names show their declarations": {[]report.Finding{removed("a"), removed("b")}, []string{"1 a", "1 b"}},
		"many removed names are all listed": {
			[]report.Finding{removed("m.a"), removed("m.b"), removed("m.c"), removed("m.d"), removed("m.e")}, []string{"5 m.a also m.{b, c, d, e}"},
		},
		"standings stay apart": {
			[]report.Finding{retyped("A.id", "number"), accepted, failing, used}, []string{"1 A.id", "1 B.id", "1 C.id", "1 D.id"},
		},
		"risky findings are sampled by their caveats": {
			[]report.Finding{widened("a", "2"), widened("b", "3"), widened("c", "4"), widened("d", "2", "new-variant")}, []string{"3 a b also c", "1 d"},
		},
	} {
		if got := outline(c.findings, false); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if got := outline(c.findings, true); len(got) != len(c.findings) {
			t.Errorf("%s: unfolded to %q", name, got)
		}
	}
}

func TestFormatsAgree(t *testing.T) {
	r := report.New("npm")
	r.New = &report.Side{Name: "sdk"}
	for i := range 20 {
		r.Findings = append(r.Findings,
			change(report.Risky, "removed", fmt.Sprint("gone", i), "function removed", "f()", "", "deep-import"),
			change(report.Risky, "type-changed", fmt.Sprint("other", i), "type changed", "a", "b", "deep-import"),
			change(report.Info, "deprecated", fmt.Sprint("aged", i), "now deprecated", "", ""))
	}
	r.Findings = append(r.Findings, change(report.Info, "not-inspected", "native", "a compiled module with no stub", "", ""))
	report.SortFindings(r.Findings)
	for _, format := range []string{Text, Markdown, HTML} {
		var out strings.Builder
		if err := Write(&out, r, nil, Options{Format: format}); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Risky (40)", "Info (21)", "20 findings", "and 16 more", "a compiled module with no stub"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
		if times := strings.Count(out.String(), "does not advertise"); times != 1 {
			t.Errorf("%s explains the caveat %d times", format, times)
		}
	}
}

func TestLongDeclarationsKeepEveryChange(t *testing.T) {
	filler := strings.Repeat(`"größe" | `, 80)
	f := change(report.Breaking, "type-changed", "T", "", "type T = "+filler+"first | "+filler+"second", "type T = "+filler+"third | "+filler+"fourth")
	old, current := declarations(&f, false)
	for text, words := range map[string][]string{old: {"type T", "first", "second"}, current: {"type T", "third", "fourth"}} {
		isLacking := slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
		if isLacking || len(text) > 250 || !utf8.ValidString(text) {
			t.Errorf("got %q, want a short text with %q", text, words)
		}
	}
}
