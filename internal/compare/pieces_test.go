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

// sameInPieces compares a pair whole and in pieces, and gives its findings.
func sameInPieces(t *testing.T, old, current fixture.Files) []report.Finding {
	t.Helper()
	var findings [2][]report.Finding
	var lines [2][]string
	pack := languages[1].pack
	before, after := pack(old, "1.0.0"), pack(current, "1.0.1")
	for i, shortcuts := range []compare.Shortcuts{compare.ShortcutsNever, compare.ShortcutsAlways} {
		r := comparePair(t, before, after, compare.Options{Surface: true, Shortcuts: shortcuts})
		for _, f := range r.Findings {
			line, _ := json.Marshal(f)
			lines[i] = append(lines[i], string(line))
		}
		findings[i] = r.Findings
	}
	if !slices.Equal(lines[0], lines[1]) {
		only := func(a, b []string) string {
			return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "\n")
		}
		t.Errorf("only whole:\n%s\nonly in pieces:\n%s\nold: %q\nnew: %q", only(lines[0], lines[1]), only(lines[1], lines[0]), old, current)
	}
	return findings[1]
}

func TestEveryPythonCaseIsTheSameInPieces(t *testing.T) {
	t.Parallel()
	for _, c := range readCases(t, "python", languages[1].firstFile) {
		t.Run(c.title, func(t *testing.T) { sameInPieces(t, c.old, c.new) })
	}
}

func TestAChangeReachesAnUnchangedPiece(t *testing.T) {
	t.Parallel()
	const user = "from ..%s\ndef send(value: %s) -> None: ...\n"
	for name, c := range map[string]struct{ user, file, old, new, want string }{
		"a default": {
			"from .. import _limits\ndef send(size=_limits.SIZE): ...\n",
			"sdk/_limits.py", "SIZE = 1\n", "SIZE = 2\n", "default-changed sdk.b.send.size",
		},
		"an alias": {fmt.Sprintf(user, "_types import Id", "Id"), "sdk/_types.py", "Id = int | str\n", "Id = int | None\n", "type-changed sdk.b.send.value"},
		"a name that is passed on": {
			fmt.Sprintf(user, "c import Id", "Id"), "sdk/c/__init__.py", "from uuid import UUID as Id\n", "from builtins import int as Id\n", "sdk.b.send.value",
		},
		"a base": {
			"from .._base import Base\nclass Client(Base): ...\n",
			"sdk/_base.py", "class Base:\n    def close(self): ...\n", "class Base: ...\n", "removed sdk.b.Client.close",
		},
	} {
		files := fixture.Files{"sdk/__init__.py": "from . import _limits\n", "sdk/_limits.py": "", "sdk/b/__init__.py": c.user}
		findings := sameInPieces(t, files.With(fixture.Files{c.file: c.old}), files.With(fixture.Files{c.file: c.new}))
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return strings.Contains(summarise(f), c.want) }) {
			t.Errorf("%s: no %s in %v", name, c.want, findings)
		}
	}
}

// sdkWriter writes a package of several folders, most of which stand alone, and some of which use each other.
type sdkWriter struct {
	*rand.Rand
	modules []string
}

func (w sdkWriter) one(choices ...string) string { return choices[w.IntN(len(choices))] }

// statement may name any module that is near, and now and then one that is not.
func (w sdkWriter) statement(module string) string {
	other := w.one(w.modules...)
	if home := module[:strings.LastIndexByte(module, '.')+1]; w.IntN(6) > 0 {
		other = w.one(slices.DeleteFunc(slices.Clone(w.modules), func(m string) bool { return m[:strings.LastIndexByte(m, '.')+1] != home })...)
	}
	other = strings.TrimSuffix(other, ".__init__")
	name := w.one("A", "B", "run", "SIZE", "b")
	kind := func() string {
		return fmt.Sprintf(w.one("%s", "%s", "%s | None", "Box[%s]", "list[%s]"), w.one("int", "str", "bool", "A", "B", "far.A", "far.B"))
	}
	switch w.IntN(16) {
	case 0:
		return fmt.Sprintf("from %s import %s\n", other, w.one("*", name))
	case 1, 2:
		return fmt.Sprintf("import %s as %s\n", other, w.one("far", "far", "_far", "b"))
	case 3, 4, 5:
		return fmt.Sprintf("class %s(TypedDict):\n    id: %s\n    %s: %s\n", w.one("A", "B"), kind(), w.one("x", "y"), kind())
	case 6, 7:
		return fmt.Sprintf("class %s(%s):\n    def %s(self, v: %s) -> %s: ...\n", w.one("A", "B"), w.one("", "", "far.A"), w.one("x", "y"), kind(), kind())
	case 8, 9, 10:
		return fmt.Sprintf("def %s(v: %s, size=%s) -> %s: ...\n", w.one("run", "b"), kind(), w.one("1", "SIZE", "far.SIZE"), kind())
	case 11:
		return "SIZE = " + w.one("1", "2") + "\n"
	case 12:
		return fmt.Sprintf("__all__ = [%q, %q]\n", name, w.one("A", "far"))
	case 13:
		return fmt.Sprintf("def _later():\n    from %s import %s\n", other, name)
	case 14:
		return w.one("A = far.A\n", "B = int | str\n", "B = list[int]\n", "def __getattr__(name):\n    if name == 'A':\n        return 1\n")
	}
	return w.one("", "", "", "", "def (:\n", "globals().update(x)\n")
}

func (w sdkWriter) module(name string) string {
	text := w.one("", "", "", "\"\"\"Internal module.\"\"\"\n") + "from typing import TypedDict\nfrom elsewhere import Box\n"
	for range w.IntN(5) {
		text += w.statement(name)
	}
	return text
}

func TestRandomPackagesAreTheSameInPieces(t *testing.T) {
	t.Parallel()
	modules := strings.Fields("sdk.__init__ sdk._core sdk.top sdk.a.__init__ sdk.a.one sdk.a._two sdk.b.__init__ sdk.b.one " +
		"sdk.b.v1.__init__ sdk.b.v1.one sdk._c.__init__ sdk._c.one sdk.space.d.__init__ sdk.space.d.one")
	pathOf := func(module string) string { return strings.ReplaceAll(module, ".", "/") + ".py" }
	inUnchangedFiles := 0
	for seed := uint64(500); seed < 750; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, old := sdkWriter{rand.New(rand.NewPCG(seed, 18)), modules}, fixture.Files{}
			for _, module := range modules {
				old[pathOf(module)] = w.module(module)
			}
			current := maps.Clone(old)
			for range 1 + w.IntN(3) {
				switch module := w.one(modules[1:]...); w.IntN(10) {
				case 0:
					gone := strings.TrimSuffix(pathOf(module), "__init__.py")
					maps.DeleteFunc([]fixture.Files{old, current}[w.IntN(2)], func(path, _ string) bool { return strings.HasPrefix(path, gone) })
				case 1:
					current["sdk/__init__.py"] = w.module(modules[0])
				case 2, 3, 4:
					current[pathOf(module)] = w.module(module)
				default:
					current[pathOf(module)] += w.statement(module)
				}
			}
			for _, f := range sameInPieces(t, old, current) {
				if f.Kind == report.KindAPI && f.Level != report.Info && f.Rule != "unreadable" && old[f.File] == current[f.File] {
					inUnchangedFiles++
				}
			}
		})
		if t.Failed() {
			return
		}
	}
	if inUnchangedFiles < 20 {
		t.Errorf("only %d findings lie in unchanged files", inUnchangedFiles)
	}
}

func TestPiecesListTheirSymbols(t *testing.T) {
	t.Parallel()
	wheel := languages[1].pack(fixture.Files{
		"sdk/__init__.py": "from ._core import Client\n", "sdk/_core.py": "class Client:\n    def close(self): ...\n",
		"sdk/a/__init__.py": "def run(): ...\n", "sdk/b/__init__.py": "from .._core import Client\ndef make() -> Client: ...\n",
	}, "1.0.0")
	got := slices.Collect(comparePair(t, wheel, wheel, compare.Options{Surface: true, Shortcuts: compare.ShortcutsAlways}).Symbols)
	for _, want := range []string{"sdk.Client.close", "sdk.a.run", "sdk.b.make"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %s in %v", want, got)
		}
	}
}
