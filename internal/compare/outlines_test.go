package compare_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// sameInOutline compares a pair of npm packages in full and with outlines, and gives its findings.
func sameInOutline(t *testing.T, old, current fixture.Files) (findings []report.Finding) {
	t.Helper()
	var lines [2][]string
	before, after := old.Tarball("sdk", "1.0.0"), current.Tarball("sdk", "1.0.1")
	for i, shortcuts := range []compare.Shortcuts{compare.ShortcutsNever, compare.ShortcutsAlways} {
		r := comparePair(t, before, after, compare.Options{Surface: true, Traces: true, Shortcuts: shortcuts})
		for _, f := range r.Findings {
			line, _ := json.Marshal(f)
			lines[i] = append(lines[i], fmt.Sprint(string(line), f.Trace))
		}
		if findings = r.Findings; r.Symbols != nil {
			lines[i] = append(lines[i], strings.Join(slices.Collect(r.Symbols), " "))
		}
	}
	if !slices.Equal(lines[0], lines[1]) {
		t.Errorf("in full:\n%s\nwith outlines:\n%s\nold: %q\nnew: %q", strings.Join(lines[0], "\n"), strings.Join(lines[1], "\n"), old, current)
	}
	return findings
}

func TestEveryNpmCaseIsTheSameInOutline(t *testing.T) {
	t.Parallel()
	for _, c := range readCases(t, "npm", languages[0].firstFile) {
		t.Run(c.title, func(t *testing.T) { sameInOutline(t, c.old, c.new) })
	}
}

func TestAChangeReachesAnUnchangedBody(t *testing.T) {
	t.Parallel()
	const index = "import { Id } from './id';\nexport interface Order {\n  id: Id;\n}\nexport declare class Shop {\n  send(order: Order): void;\n}\n"
	for name, c := range map[string]struct{ old, new, want string }{
		"a private alias":     {"export type Id = string | number;", "export type Id = string;", "breaking input-narrowed Order.id"},
		"a private interface": {"export interface Id { a: 1 }", "export interface Id { a: 1; b: 2 }", "breaking input-required Order.id.b"},
		"a name that is passed on": {
			"interface A { a: 1 }\ninterface B { a: 2 }\nexport { A as Id };", "interface A { a: 1 }\ninterface B { a: 2 }\nexport { B as Id };", "Order.id.a",
		},
		"an augmentation": {
			"export type Id = 1;", "export type Id = 1;\ndeclare module './index' { interface Order { size: 1 } }", "breaking input-required Order.size",
		},
		"a fault in both": {"export interface Id { a: < }", "export interface Id { a: < }", "unreadable id.d.ts"},
	} {
		findings := sameInOutline(t, fixture.Files{"index.d.ts": index, "id.d.ts": c.old}, fixture.Files{"index.d.ts": index, "id.d.ts": c.new})
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return strings.Contains(summarise(f), c.want) }) {
			t.Errorf("%s: no %s in %v", name, c.want, findings)
		}
	}
}

// declarationWriter writes files of declarations that name each other.
type declarationWriter struct{ *rand.Rand }

func (w declarationWriter) one(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w declarationWriter) name() string { return w.one("A", "B", "C", "D", "E") }

func (w declarationWriter) named() string { return w.one("", "", "one.", "two.", "N.") + w.name() }

func (w declarationWriter) kind() string {
	form := w.one("%s", "%s", "%s", "%s", "%s[]", "%s | null", "Box<%s>", "Box<%s>", "Partial<%s>", "(v: %s) => void")
	if w.IntN(20) == 0 {
		return w.one("this", "typeof two", "typeof N", "import('./one').A", w.named()+"['x']", "Pick<"+w.named()+", 'x'>", "keyof "+w.named())
	}
	return fmt.Sprintf(form, w.one("string", "number", w.named(), w.named(), w.named()))
}

func (w declarationWriter) body() string {
	text := "{\n"
	for _, name := range []string{"x", "y", "z"}[:w.IntN(4)] {
		text += fmt.Sprintf(w.one("%s: %s;\n", "%s?: %s;\n", "readonly %s: %s;\n", "%s(v: %s): void;\n", "/** @internal */ %s(): %s;\n"), name, w.kind())
	}
	return text + "}\n"
}

func (w declarationWriter) statement(name string) string {
	export, base := w.one("export ", "export ", ""), w.one("", "", "", " extends "+w.named())
	switch w.IntN(16) {
	case 0, 1, 2:
		return export + "declare class " + name + base + " " + w.body()
	case 3:
		return export + "type " + name + " = " + w.kind() + ";\n"
	case 4:
		return export + "declare namespace N {\nconst v: " + w.kind() + ";\ninterface " + name + " " + w.body() + "}\n"
	case 5:
		return fmt.Sprintf("export { %s as %s } from './%s';\n", w.name(), name, w.one("one", "two"))
	case 6:
		return w.one("declare module './one' { interface "+name+" "+w.body()+"}\n", "export * from './two';\n", "interface "+name+" { x: ; }\n")
	}
	return export + "interface " + name + base + " " + w.body()
}

func (w declarationWriter) file() (statements []string) {
	for _, name := range []string{"A", "B", "C", "D", "E", w.name()} {
		statements = append(statements, w.statement(name))
	}
	return append(statements, fmt.Sprintf("export declare function run(v: %s): %s;\n", w.kind(), w.kind()))
}

func TestRandomPackagesAreTheSameInOutline(t *testing.T) {
	t.Parallel()
	const imports = "import * as one from './one';\nimport * as two from './two';\nimport { Box } from 'elsewhere';\nexport {};\n"
	names := []string{"index.d.ts", "one.d.ts", "two.d.ts", "deep.d.ts"}
	inUnchangedFiles := 0
	for seed := uint64(0); seed < 300 && !t.Failed(); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, old, statements := declarationWriter{rand.New(rand.NewPCG(seed, 7))}, fixture.Files{}, map[string][]string{}
			for _, name := range names {
				statements[name] = w.file()
				old[name] = imports + strings.Join(statements[name], "")
			}
			current := maps.Clone(old)
			for range 1 + w.IntN(2) {
				name := w.one(names...)
				at := w.IntN(len(statements[name]))
				statements[name][at] = w.file()[at]
				current[name] = imports + strings.Join(statements[name], "")
			}
			if w.IntN(10) == 0 {
				delete(current, w.one(names[1:]...))
			}
			for _, f := range sameInOutline(t, old, current) {
				if f.Kind == report.KindAPI && f.Level != report.Info && f.Rule != "unreadable" && old[f.File] == current[f.File] {
					inUnchangedFiles++
				}
			}
		})
	}
	if inUnchangedFiles < 20 && !t.Failed() {
		t.Errorf("only %d findings lie in unchanged files", inUnchangedFiles)
	}
}
