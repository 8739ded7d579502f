package check_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/typescript"
	"pkgdiff/internal/usage/check"
)

func read(t *testing.T, name, text string) (*code.Program, *check.Notes) {
	nothing := surface.ResolverFunc(func(string, string) (*surface.Package, error) { return nil, code.ErrNotInstalled })
	program, err := typescript.ReadProgram(&code.Project{
		Sources: []code.Source{{Path: name, Text: text}},
		Read:    func(string) (string, bool) { return "", false }, Glob: func(string) []string { return nil },
	}, code.Installed{Resolver: nothing, Direct: nothing})
	if err != nil {
		t.Skip(err)
	}
	return program, check.Program(program, func(int) bool { return true })[0]
}

// Each of these could be taken for something else.
var puzzles = map[string]string{
	"a.ts": `let {a, b: [c = 1, ...d]} = e; label: for (const x of y) continue label
a < b > c; f<A<B>>(1); a ? (b) : c => d; a ? (b): C => d : e; x = <T>y; x >>>= 1; x ??= y?.[0]?.(1)!.z
const g = async <T,>(v: T): Promise<T> => v, h = function* () { yield* g }; await using r = open()
@sealed() class K extends mix(L) implements M { static { init() } #p = 1; declare q: 1; accessor r = 2; constructor(@In() private s: S) { super() } }
switch (a) { case b ? 1 : 2: default: } do x++; while (--x) ; for (const k in o) {} new.target; import.meta.url; tag<T>` + "`a${b}c`" + `
export default { get a() { return 1 }, async *[b]() {}, c } satisfies D`,
	"a.tsx": `const f = <T extends A>(x: T) => <a.B<T> c="it's" {...d} e=<f/>>x > y // z {g}</a.B>; type H = <T>(x: T) => T; 1 <2`,
	"a.js":  `class A extends b["c"].D {}; x = y / 2 / z; if (a) /b/.test(c); ({a = 1} = b); module.exports.c = async x => x`,
}

func TestPuzzlesAreRead(t *testing.T) {
	for name, text := range puzzles {
		if program, _ := read(t, name, text); program.Files[0].Fault != "" {
			t.Errorf("%s:%d: %s", name, program.Files[0].FaultLine, program.Files[0].Fault)
		}
	}
}

// The same code against the same packages must get the same grades, or an upgrade would be blamed for the difference.
func FuzzTypeScript(f *testing.F) {
	names := []string{"a.ts", "a.tsx", "a.js", "a.vue"}
	for name, text := range puzzles {
		f.Add(uint8(slices.Index(names, name)), text)
	}
	cases, _ := os.ReadFile("../../upgrade/testdata/used-npm.txt")
	for i, c := range strings.Split(string(cases), "\n# ") {
		var text strings.Builder
		for line := range strings.Lines(c) {
			if (line[0] == ' ' || line[0] == '-') && !strings.HasPrefix(line, " import ") {
				text.WriteString(line[1:])
			}
		}
		f.Add(uint8(i%2), text.String())
	}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		name := names[int(kind)%len(names)]
		_, first := read(t, name, text)
		_, second := read(t, name, text)
		same := slices.EqualFunc(first.Sites, second.Sites, func(a, b check.Site) bool {
			return a.Key == b.Key && a.Grade == b.Grade && (a.Cause == nil || a.Cause() == b.Cause())
		})
		if !same {
			t.Errorf("two readings differ: %q", text)
		}
	})
}
