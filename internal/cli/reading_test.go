package cli_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// pair saves two releases of the package lib.
func (w *world) pair(old, current fixture.Files) []string {
	return []string{w.save("old.tgz", old.Tarball("lib", "1.0.0")), w.save("new.tgz", current.Tarball("lib", "1.0.1"))}
}

// reads runs a pair, and wants each text the given number of times.
func (w *world) reads(args []string, counts map[string]int) {
	w.Helper()
	got := w.run(args...)
	for text, want := range counts {
		if n := strings.Count(got.stdout, text); n != want || got.code != 0 {
			w.Errorf("%q stands %d times, want %d, in:\n%.6000s%s", text, n, want, got.stdout, got.stderr)
		}
	}
}

// numbered repeats a line, with its number for each %d.
func numbered(line string, n int) (text string) {
	for i := range n {
		text += strings.ReplaceAll(line, "%d", fmt.Sprint(i))
	}
	return text
}

func TestAnEditIsShownOnceWithItsPlaces(t *testing.T) {
	w := newWorld(t)
	code := func(indent, call string) string {
		return indent + "start();\n" + indent + call + ";\n" + indent + "end();\n"
	}
	old, current := fixture.Files{"gone.js": "farewell();\n"}, fixture.Files{}
	for name, indent := range map[string]string{"src/a.js": "", "dist/a.js": "", "dist/wrapped.js": "  ", "dist/odd.js": "", "a.py": "", "b.py": " "} {
		old[name], current[name] = code(indent, "connect(plainText)"), code(indent, "connect(encrypted)")
	}
	current["dist/odd.js"] = code("", "connect(encrypteD)")
	args := w.pair(old, current)
	w.reads(args, map[string]int{
		"+connect(encrypted)": 1, "+ connect(encrypted)": 1, "+connect(encrypteD)": 1, "also at src/a.js:2, dist/{a.js:2, wrapped.js:2}": 1,
		"farewell": 0, "gone.js": 1, "to read: 6 changed lines in 3 files": 1,
	})
	w.reads(append(args, "--all"), map[string]int{"connect(encrypted)": 5, "-farewell": 1, "also at": 0})
	w.reads(append(args, "--format", "patch"), map[string]int{"connect(encrypted)": 5})
	w.reads(append(args, "--format", "markdown"), map[string]int{"connect(encrypted)": 2, "also at": 1, "```diff": 3})
}

func TestSourceComesFirstAndCopiesTakeOneLine(t *testing.T) {
	w := newWorld(t)
	old, current := fixture.Files{}, fixture.Files{}
	for _, name := range strings.Fields("build/a.js build/b.js build/c.js build/d.js build/e.js src/z.js") {
		old[name], current[name] = "export const limit = 10;\n", "export const limit = 20;\n"
	}
	current["build/e.js*"] = current["build/e.js"]
	delete(current, "build/e.js")
	w.reads(w.pair(old, current), map[string]int{
		"src/z.js  modified": 1, "  modified": 1, "4 files in build/  (only edits that are shown elsewhere)": 1, "build/e.js  (now executable; shown in src/z.js)": 1,
	})
}

func TestAFileNamesItsCopiesOnce(t *testing.T) {
	w := newWorld(t)
	side := func(word string) fixture.Files {
		code := numbered("announce(%d, 'the "+word+" wording');\nstay(%d);\n", 4)
		first, _, _ := strings.Cut(code, "\n")
		return fixture.Files{"a.js": code + first + "\n", "b.js": code, "c.js": code + first + "\n", "d.js": first + "\n"}
	}
	w.reads(w.pair(side("former"), side("latter")), map[string]int{
		"each edit below is also in b.js, c.js\n": 1, "also at": 1, "also at line 9, c.js:1, c.js:9, d.js:1\n": 1,
	})
}

func TestAHunkNamesTheDeclarationsAroundIt(t *testing.T) {
	w := newWorld(t)
	python := "class Client:\n    def send(\n        self,\n    ):\n        if ready:\n" + numbered("            step(%d)\n", 5)
	types := "declare module 'x' {\n  namespace Billing {\n    interface Old {\n    }\n    interface Grant {\n" + numbered("      f%d: 1;\n", 5)
	args := w.pair(
		fixture.Files{"a.py": python, "b.py": python, "a.d.ts": types + "}}}\n", "a-1.dist-info/WHEEL": "1\n"},
		fixture.Files{"a.py": python + "            last()\n", "b.py": python + "\n    def close(self): ...\n", "a.d.ts": types + "      g: 2;\n}}}\n", "a-1.dist-info/WHEEL": "2\n"},
	)
	w.reads(args, map[string]int{"@@ class Client › def send\n": 1, "@@ class Client\n": 1, "@@ namespace Billing › interface Grant\n": 1})
	w.reads(append(args, "--format", "patch"), map[string]int{"@@ class Client:\n": 2, "›": 0})
	if text := w.run(args...).stdout; strings.Index(text, "WHEEL") < strings.Index(text, "b.py") {
		t.Errorf("a wheel's metadata comes before its code:\n%s", text)
	}
}

func TestLongRunsAreShownOnce(t *testing.T) {
	w := newWorld(t)
	moved, stays, fresh := numbered("moved(%d);\n", 20), numbered("stays(%d);\n", 40), numbered("fresh(%d);\n", 30)
	w.reads(w.pair(
		fixture.Files{"a.js": moved + stays, "d.js": "{\n" + numbered("deeper(%d);\n", 20) + "}\n"},
		fixture.Files{
			"a.js": stays + moved, "b.js": "import 'x';\n" + fresh, "c.js": "require('x');\n" + strings.Replace(fresh, "(20)", "(2O)", 1),
			"d.js": "if (a) {\n" + numbered("  deeper(%d);\n", 20) + "}\n",
		},
	), map[string]int{
		"16 lines moved unchanged to line 43": 1, "16 lines moved unchanged from old line 3": 1, "moved(10)": 0,
		"fresh(10)": 1, "16 lines, the same as added at b.js:4": 1, " 22 +fresh(2O)": 1, "indented differently": 2,
	})
}

// bundle is minified code with a function's three locals as given.
func bundle(names, result string) string {
	code := numbered("export function f%d(A,B){let C=A.item%d||B.other;if(C===%d)return A.next(C+1);return C&&B.last}", 12)
	code += "export function last(A,B){let C=A.size;return " + result + "}\n"
	return strings.NewReplacer("A", names[:1], "B", names[1:2], "C", names[2:]).Replace(code)
}

func TestMinifiedBuildsShowOneEditWhateverTheirLetters(t *testing.T) {
	w := newWorld(t)
	old := bundle("abc", "C")
	w.reads(w.pair(
		fixture.Files{"a.mjs": old, "b.mjs": old, "c.mjs": old, "same.mjs": old, "broken.mjs": old},
		fixture.Files{
			"a.mjs": bundle("xyz", "subtract(A,B,C)"), "b.mjs": bundle("zxy", "subtract(A,B,C)"), "c.mjs": bundle("yxz", "subtract(B,A,C)"),
			"same.mjs": bundle("cab", "C"), "broken.mjs": bundle("abc", "C)"),
		},
	), map[string]int{
		"return subtract(x, y, z);": 2, "also at b.mjs:1:": 1, "c.mjs  modified": 1, "same.mjs  (the same code with other local names)": 1,
		"not reprinted: it does not parse": 2, "return c)}": 1,
	})
}

func TestRenamedChunksPairUpAndTheirImportsFold(t *testing.T) {
	w := newWorld(t)
	importers := func(chunk string) fixture.Files {
		return fixture.Files{"a.js": "import './" + chunk + ".js';\n", "a.d.ts": "export * from './" + chunk + ".js';\n", chunk + ".d.ts": "export {};\n"}
	}
	old := importers("chunk-AB12CD34").With(fixture.Files{
		"chunk-AB12CD34.js": bundle("abc", "C"), "b.js": "import './chunk-AB12CD34.js';\n", "c.js": "import { a } from './chunk-AB12CD34.js';\n",
	})
	current := importers("chunk-EF56GH78").With(fixture.Files{
		"chunk-EF56GH78.js": bundle("xyz", "-C"), "b.js": "import './chunk-EF56GH79.js';\n", "c.js": "import { b } from './chunk-EF56GH78.js';\n",
	})
	w.reads(w.pair(old, current), map[string]int{
		"chunk-AB12CD34.js → chunk-EF56GH78.js  renamed  +1 -1": 1, "2 files (only imports of renamed files)": 1, "b.js  modified": 1, "c.js  modified": 1,
	})
}

func TestTextInsideOtherEncodings(t *testing.T) {
	w := newWorld(t)
	packed := func(text string, time byte) string {
		data := fixture.Gzip([]byte(text))
		data[4] = time
		return string(data)
	}
	wide := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	bomb := strings.Repeat("a", 4<<20)
	args := w.pair(
		fixture.Files{
			"a.txt.gz": packed("one\n", 1), "time.gz": packed("same\n", 1), "parts.gz": packed("same\n", 1), "tail.gz": packed("same\n", 1),
			"bomb.gz": packed(bomb, 1), "wide.txt": wide("left\n"), "saved.txt": "kept\n", "odd.txt": "\xff\xfe\x00\xd8",
		},
		fixture.Files{
			"a.txt.gz": packed("two\n", 2), "time.gz": packed("same\n", 2), "parts.gz": packed("sa", 1) + packed("me\n", 1), "tail.gz": packed("same\n", 1) + "hidden",
			"bomb.gz": packed(bomb+"b", 1), "wide.txt": wide("right\n"), "saved.txt": wide("kept\n"), "odd.txt": "\xff\xfe\x01\xd8",
		},
	)
	w.reads(args, map[string]int{
		"+two": 1, "+right": 1, "noise: same content once unpacked": 2, "not unpacked: it is not valid gzip": 1, "not unpacked: its content is over the limit": 1,
		"saved.txt  (the same text in another encoding)": 1, "odd.txt  (binary": 1,
	})
	w.reads(append(args, "--all"), map[string]int{"+two": 1, "+right": 1})
	w.reads(append(args, "--numstat"), map[string]int{"-\t-\t": 8})
}

func TestOnlyThePackagesOwnVersionIsNoise(t *testing.T) {
	w := newWorld(t)
	for text, isNoise := range map[string]bool{
		`exports.version = "V";`: true, `__version__ = version = 'V'`: true, ` * lib vV`: true, "setup(\n    name='lib',\n    version='V',\n)": true,
		`setup(name="lib", version="V")`: true, `install("other@V")`: false, `install("other", "V")`: false, `install("@evil/lib@V")`: false,
		`install("my-lib@V")`: false, `const otherVersion = "V";`: false, `get({ name: "other", version: "V" })`: false,
		"[[package]]\nname = \"other\"\nversion = \"V\"": false, `fetch("https://example.com/V/run")`: false, `"other": "V",`: false,
	} {
		at := strings.LastIndexByte(text, 'V')
		with := func(version string) fixture.Files {
			return fixture.Files{"a.txt": text[:at] + version + text[at+1:] + "\n"}
		}
		got := w.run(w.pair(with("1.0.0"), with("1.0.1"))...)
		if shown := strings.Contains(got.stdout, "a.txt  modified"); shown == isNoise {
			t.Errorf("%s is taken wrongly:\n%s", text, got.stdout)
		}
	}
}

func TestALongManifestSectionCollapses(t *testing.T) {
	w := newWorld(t)
	manifest := func(version string) fixture.Files {
		return fixture.Files{"package.json": `{"name": "lib", "devDependencies": {` + numbered(`"tool%d": "`+version+`", `, 19) + `"z": "1"}}`}
	}
	args := append(w.pair(manifest("1"), manifest("2")), "--stat")
	w.reads(args, map[string]int{"1 → 2": 3, "and 16 more": 1})
	w.reads(append(args, "--all"), map[string]int{"1 → 2": 19})
}

func TestPlantedChangesShow(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(1, 2))
	spaced := strings.NewReplacer(";", ";\n", "{", "{\n")
	style, data := numbered(".a%d>b{margin:%dpx;color:red}", 20), "["+numbered(`{"id":%d,"tags":["a","b"]},`, 20)
	for _, c := range [][3]string{
		{".mjs", bundle("abc", "C"), bundle("cab", "A.first+B.second-C.third")},
		{".js", spaced.Replace(bundle("abc", "C")), spaced.Replace(bundle("abc", "A.first+B.second-C.third"))},
		{".css", style, style + "p{top:0}"}, {".json", data + "0]", data + `"end"]`},
	} {
		p := fixture.Plant(random, c[0], c[1], c[2], 60)
		got := w.run(w.pair(p.Old, p.New)...).stdout
		if unseen := p.Unseen(got); len(unseen) > 0 || len(p.Plants) < 60 || strings.Contains(got, p.Control+"  modified") {
			t.Errorf("of %d plants, these do not show: %q, in:\n%.3000s", len(p.Plants), unseen, got)
		}
	}
}

func TestNewLineEndingsHideNoOtherChange(t *testing.T) {
	w := newWorld(t)
	text := numbered("line %d\n", 20)
	windows := strings.ReplaceAll(strings.Replace(text, "line 10", "line ten", 1), "\n", "\r\n")
	w.reads(w.pair(fixture.Files{"a.txt": text, "mixed.txt": text}, fixture.Files{"a.txt": windows, "mixed.txt": windows + "last\n"}), map[string]int{
		"a.txt  modified  +1 -1": 1, "every line's ending changed, LF → CRLF": 1, "mixed.txt  modified  +21 -20": 1,
	})
}

func TestAMovedFolderTakesOneLine(t *testing.T) {
	w := newWorld(t)
	old, current := fixture.Files{"lib/tool": "run"}, fixture.Files{"dist/cjs/tool*": "run"}
	for _, name := range strings.Fields("a b c deep/d") {
		old["lib/"+name], current["dist/cjs/"+name] = name, name
	}
	w.reads(w.pair(old, current), map[string]int{"4 files in {lib → dist/cjs}/  (moved unchanged)": 1, "/tool  (now executable)": 1})
}
