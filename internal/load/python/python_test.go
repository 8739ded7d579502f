package python

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/load"
	pymanifest "pkgdiff/internal/manifest/python"
)

func open(t testing.TB, packed []byte) *load.Release {
	options := archive.Options{RootMarkers: pymanifest.RootMarkers()}
	tree, err := archive.Read(t.Context(), "file", bytes.NewReader(packed), int64(len(packed)), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tree.Close() })
	m, err := pymanifest.Read(tree)
	if err != nil {
		t.Fatal(err)
	}
	return &load.Release{Tree: tree, Manifest: m}
}

func summarise(t *testing.T, outcome load.Outcome, err error) string {
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range outcome.Findings {
		lines = append(lines, string(f.Level)+" "+f.Rule+" "+f.Symbol)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestOldestPython(t *testing.T) {
	for source, want := range map[string]string{
		"a = f'{1}'": "", "a = f'{1=}'": "3.8", "a = f'{1==1}{1:=5}'": "", `a = f"{"b"}"`: "3.12", `a = f"{'b'}\n{{"`: "", `a = f"{'\n'}"`: "3.12",
		`a = f"""{"b"}"""`: "", "a = t'b'": "3.14", "def f():\n if (a := 1): pass": "3.8", "def f(a, /): pass": "3.8", "a = (1, 2 / 3)": "",
		"try: pass\nexcept* OSError: pass": "3.11", "try: pass\nexcept OSError, KeyError: pass": "3.14", "match = 1\ntype = 2": "",
		"type A = int": "3.12", "def f[T](a: T): pass": "3.12", "class A[T = int]: pass": "3.13", "def f(a): return a[*a]": "3.11",
		"def f(a): return [*a]": "", "def f(a): return *a, 1": "3.8", "def f(a):\n with (a as b, a as c): pass": "3.9",
		"a: list[int] = []": "3.9", "def f():\n a: list[int] = []": "", "class A:\n b: int | None": "3.10", "a: 'int | None'": "",
		"from __future__ import annotations\na: int | None": "3.7", "from __future__ import annotations\nA = int | None": "3.10",
		"a = 1 | int('2')": "", "list = [1]\na = list[0]": "", "class A:\n type = [1]\n b = type[0]": "", "a = lambda: list[int]": "",
		"from collections import abc\nA = abc.Sized[int]": "3.9", "from typing import Self": "3.11", "import typing as t\nA = t.Never": "3.11",
		"import typing\nA = typing.Self if 0 else 1": "", "import zoneinfo": "3.9", "import importlib.metadata": "3.8",
		"try: import tomllib\nexcept ImportError: pass": "", "try: import tomllib\nfinally: pass": "3.11",
		"import sys\nif sys.version_info >= (3, 9): from typing import Self":                        "3.11",
		"import sys\nNEW = sys.version_info[:2] >= (3, 11)\nif not NEW: pass\nelse: import tomllib": "",
		"import sys\nif sys.version_info < (3, 11): raise ImportError\nimport tomllib":              "",
	} {
		release := open(t, fixture.Files{"a.py": source + "\n", "METADATA": "Requires-Python: >=3.6\n"}.Wheel("a", "1"))
		result, err := New()(release, nil)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, fault := range result.Faults {
			if fault.Needs == "" {
				t.Errorf("%q: %s", source, fault.Message)
			} else if load.CompareVersions(fault.Needs, got) > 0 {
				got = fault.Needs
			}
		}
		if got != want {
			t.Errorf("%q needs %q, want %q", source, got, want)
		}
	}
}

func TestOneRelease(t *testing.T) {
	type files = fixture.Files
	wheel := func(f files) []byte { return f.Wheel("a", "1") }
	sdist := func(f files) []byte { return f.Sdist("a", "1") }
	for title, c := range map[string]struct {
		packed []byte
		want   string
	}{
		"a compiled module":     {wheel(files{"a/__init__.py": "from ._c import b\nimport a._c.d", "a/_c.abi3.so": "x"}), ""},
		"a shared namespace":    {wheel(files{"n/a/__init__.py": "from n import b\nfrom ..c import d", "METADATA": "Requires-Dist: n-core\n"}), ""},
		"a namespace, alone":    {wheel(files{"n/a/__init__.py": "from n import b"}), "breaking undeclared-import n.a n.b"},
		"an extended path":      {wheel(files{"n/__init__.py": "__path__ = __import__('pkgutil').extend_path(__path__, __name__)", "n/a.py": "import n.b", "METADATA": "Requires-Dist: n-b\n"}), ""},
		"another name":          {wheel(files{"a.py": "import kettle", "METADATA": "Requires-Dist: boiler\n"}), "info undeclared-import a kettle"},
		"a wheel's own Python":  {wheel(files{"a.py": "import tomllib", "METADATA": "Requires-Python: >=3.8\n", "WHEEL": "Tag: cp311-cp311-any\n"}), ""},
		"a carriage return":     {wheel(files{"a-1.data/scripts/b": "#!/bin/sh\r\n"}), "breaking command-broken b"},
		"a line that is redone": {wheel(files{"a-1.data/scripts/b": "#!python\r\n"}), ""},
		"an sdist":              {sdist(files{"src/a/__init__.py": "from .b import c", "docs/conf.py": "import kettle"}), "breaking missing-file a a.b"},
		"an sdist to compile":   {sdist(files{"a/__init__.py": "from ._b import c", "native/b.c": ""}), ""},
		"a version to write":    {sdist(files{"a/__init__.py": "from ._version import c"}), ""},
		"a resource":            {wheel(files{"a/__init__.py": "import pkgutil\nb = pkgutil.get_data('a', 'b.txt')"}), "breaking missing-data a b.txt"},
		"another's resource":    {wheel(files{"a/__init__.py": "import pkgutil\nb = pkgutil.get_data('c.d', 'b.txt')"}), ""},
		"a computed name":       {wheel(files{"a/__init__.py": "b = open(__file__ + '.txt')"}), ""},
		"a file that is cut":    {wheel(files{"a.py": "b = (1,"}), "breaking invalid-syntax a"},
		"a walrus in a default": {wheel(files{"a.py": "def f(b=(c := 1)): pass\nd = c"}), ""},
	} {
		outcome, err := load.All(New(), open(t, c.packed), 0)
		if got := summarise(t, outcome, err); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestADependencyIsDropped(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"kettle", "", "breaking undeclared-import a kettle"},
		{"boiler", "", "breaking undeclared-import a kettle"},
		{"kettle", "kettle; extra == 'tea'", "breaking undeclared-import a kettle"},
		{"kettle", "stove", "risky undeclared-import a kettle"},
		{"kettle", "kettle>=2", ""},
		{"boiler", "boiler>=2", ""},
	} {
		side := func(requirement string) *load.Release {
			files := fixture.Files{"a.py": "import kettle"}
			if requirement != "" {
				files["METADATA"] = "Requires-Dist: " + requirement + "\n"
			}
			return open(t, files.Wheel("a", "1"))
		}
		outcome, err := load.Compare(New(), side(c.old), side(c.new))
		if got := summarise(t, outcome, err); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.new, got, c.want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for saving, data := range fixture.Savings("import os\nfrom . import \\\n  b\n") {
		outcome, err := load.All(New(), open(t, fixture.Files{"a/__init__.py": string(data)}.Wheel("a", "1")), 0)
		if got := summarise(t, outcome, err); got != "breaking missing-file a a.b" || outcome.Findings[0].Line != 3 {
			t.Errorf("%s: got %+v", saving, outcome.Findings)
		}
	}
}

// FuzzInspect wants no crash, and no finding between a release and itself.
func FuzzInspect(f *testing.F) {
	f.Add("from .b import *\nfrom . import c, b\nclass A(b.B): x: list[int] | None = f'{c=}'\n", "__all__ = ['B']\ndef __getattr__(n):\n if n in ('B',): return 1\n")
	f.Add("import sys\nif sys.version_info[:2] < (3, 9) or not A: import imp\nopen(__file__ + 'a.txt')\n", "sys.modules['a.c'] = globals()\ndef f[T](*a: *T): pass")
	f.Fuzz(func(t *testing.T, first, second string) {
		packed := fixture.Files{"a/__init__.py": first, "a/b.py": second, "a/b.pyi": first, "METADATA": "Requires-Python: >=3.7\n"}.Wheel("a", "1")
		outcome, err := load.Compare(New(), open(t, packed), open(t, packed))
		if got := summarise(t, outcome, err); got != "" {
			t.Error(got)
		}
	})
}
