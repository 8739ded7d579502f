package python_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
)

func extract(t *testing.T, files fixture.Files) *surface.Surface {
	t.Helper()
	path := fixture.Save(t.TempDir(), "file", files.Wheel("sdk", "1.0.0"))
	artifacts, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(artifacts[0].Close)
	s, err := artifacts[0].Surface("sdk")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// marked lists the modules and the public names that have a mark.
func marked(s *surface.Surface, module func(*surface.Module) bool, name func(surface.Export) bool) string {
	var paths []string
	for _, m := range s.Modules {
		if module != nil && module(m) {
			paths = append(paths, m.Name)
		}
		for _, e := range m.Root.Exports {
			if e.Visibility == surface.Public && name(e) {
				paths = append(paths, m.Name+"."+e.Name)
			}
		}
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func TestWhatIsNotOffered(t *testing.T) {
	curated := fixture.Files{
		"sdk/__init__.py": "from .oven import Oven\ndef light(): ...",
		"sdk/oven.py":     "from .heat import warm\nclass Oven: ...",
		"sdk/heat.py":     "def warm(): ...",
	}
	for title, c := range map[string]struct {
		files fixture.Files
		want  string
	}{
		"a helper below a curated top level": {curated, "sdk.heat sdk.heat.warm"},
		"a docstring":                        {curated.With(fixture.Files{"sdk/heat.py": "def warm():\n 'Warm it.'\ndef cool(): ..."}), "sdk.heat.cool"},
		"a list":                             {curated.With(fixture.Files{"sdk/heat.py": "__all__ = ['warm']\ndef warm(): ..."}), ""},
		"an exception":                       {curated.With(fixture.Files{"sdk/heat.py": "class Burnt(ValueError): ..."}), ""},
		"a generated module":                 {curated.With(fixture.Files{"sdk/heat.py": "# Do not edit.\ndef warm(): ..."}), ""},
		"the description":                    {curated.With(fixture.Files{"METADATA": "\n    from sdk.heat import warm\n"}), ""},
		"a re-exported module":               {curated.With(fixture.Files{"sdk/__init__.py": "from .oven import Oven\nfrom . import heat"}), ""},
		"a module that only users import":    {curated.With(fixture.Files{"sdk/oven.py": "class Oven: ..."}), ""},
		"an empty top level":                 {curated.With(fixture.Files{"sdk/__init__.py": "__version__ = '1'"}), ""},
		"a helper among documented names": {
			fixture.Files{"sdk/__init__.py": "", "sdk/heat.py": "def a():\n 'A.'\n step()\ndef b():\n 'B.'\nclass C:\n 'C.'\ndef step(): ...\ndef spare(): ..."},
			"sdk.heat.step",
		},
		"plain imports from outside": {
			fixture.Files{"sdk/__init__.py": "from decimal import Decimal\nfrom fuel_kit import Gas", "METADATA": "Requires-Dist: Fuel-Kit\n"},
			"sdk.Decimal",
		},
	} {
		got := marked(extract(t, c.files), func(m *surface.Module) bool { return m.Unoffered }, func(e surface.Export) bool { return e.Unoffered })
		if got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func TestWhatIsInternal(t *testing.T) {
	s := extract(t, fixture.Files{
		"sdk/__init__.py": `"""This package is experimental."""
def a(): "Internal helper for parsing."
def b(): "Parse. Not part of the public API."
def c(): """Parse.

    :meta private:
    """
@experimental
def d(): ...
def e(): "(experimental) Parse."
def key(): "Private key of the account."
def error(): "Internal server error."
def network(): """Make a network.

    :param hidden: for internal use
    """
`,
		"sdk/glue/__init__.py":   `"""This module is private."""`,
		"sdk/glue/pot.py":        "",
		"sdk/unstable/new.py":    "",
		"sdk/experimental/ai.py": "",
		"sdk/testing/client.py":  "",
		"sdk/test/test_a.py":     "",
		"docs/conf.py":           "",
		"METADATA":               "\nimport sdk.experimental.ai\n",
	})
	got := marked(s, func(m *surface.Module) bool { return m.Internal }, func(e surface.Export) bool { return e.Symbol.Has(surface.Internal) })
	want := "docs docs.conf sdk.a sdk.b sdk.c sdk.d sdk.e sdk.glue sdk.glue.pot sdk.test sdk.test.test_a sdk.unstable sdk.unstable.new"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWhatAFrameworkCalls(t *testing.T) {
	s := extract(t, fixture.Files{"sdk/__init__.py": `import functools, cli, web
from tester import fixture as setup
app = web.App()
def validator(f): ...
@cli.command()
def a(x): ...
@app.get("/items")
def b(x): ...
@setup
def c(x): ...
@functools.cache
def cached(x): ...
@validator
def email(x): ...
@web.patch("os.getcwd")
def patched(x): ...
`})
	got := marked(s, nil, func(e surface.Export) bool {
		return e.Symbol.Kind == surface.Function && e.Symbol.Value.Shape.Calls[0].Flags&surface.FrameworkCalled != 0
	})
	if want := "sdk.a sdk.b sdk.c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClientsBuiltFromData(t *testing.T) {
	files := fixture.Files{"sdk/__init__.py": "def load(name): ..."}
	for service := range 20 {
		files["sdk/models/"+strconv.Itoa(service)+".json"] = "{}"
	}
	if problems := extract(t, files).Problems; len(problems) > 0 {
		t.Errorf("data that builds nothing: %+v", problems)
	}
	files["sdk/__init__.py"] = "def client(name): return type(name, (), load(name))"
	if problems := extract(t, files).Problems; len(problems) != 1 || problems[0].Symbol != "sdk/models" {
		t.Errorf("got %+v, want the folder of models", problems)
	}
}
