package usage

import (
	"strings"
	"testing"

	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
)

func referencesOf(read func(*file, string), text string) string {
	f := &file{Program: surface.Program{Members: map[string][]report.Use{}}}
	read(f, text)
	var all []string
	for _, reference := range f.References {
		if text := strings.Join(append([]string{reference.Module}, reference.Path...), "."); strings.HasPrefix(text, "sdk") && reference.Escapes {
			all = append(all, text+"*")
		} else if strings.HasPrefix(text, "sdk") {
			all = append(all, text)
		}
	}
	return strings.Join(all, " ") + strings.Repeat("dynamic", len(f.Dynamic))
}

// A trailing * marks a use that may go on to anything within.
var examples = []struct {
	read       func(*file, string)
	text, want string
}{
	{readJavaScript, `import a, { type B, c as d } from "sdk"; d.e();`, "sdk sdk.default sdk.B sdk.c sdk.c.e"},
	{readJavaScript, `export { a } from "sdk"; export * from "sdk/b.js"`, "sdk sdk.a* sdk/b.js sdk/b.js* sdk/b sdk/b*"},
	{readJavaScript, `import s = require("sdk"); s?.["a"].b; s[key];`, "sdk sdk.a.b* sdk*"},
	{readJavaScript, `import("sdk").then(use); import("./" + own); // require("sdk")`, "sdk*"},
	{readJavaScript, `const { a, ...others } = require("sdk");`, "sdk sdk*"},
	{readJavaScript, "require(name)", "dynamic"},
	{readPython, "import sdk.a as b\nb.c(getattr(b, name))", "sdk.a sdk.a.c sdk.a*"},
	{readPython, "from sdk import *\nfrom . import own\nrun()", "sdk sdk.run"},
	{readPython, "import sdk\ndef f(x: 'sdk.T'): ...", "sdk sdk.T*"},
	{readPython, "importlib.import_module(name)", "dynamic"},
}

func TestReferences(t *testing.T) {
	for _, c := range examples {
		if got := referencesOf(c.read, c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, c := range examples {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func(*file, string){readJavaScript, readComponent, readPython} {
			if got := referencesOf(read, text); strings.Contains(got, "sdk") && !strings.ContainsAny(text, `s\`) {
				t.Errorf("found %s in %q", got, text)
			}
		}
	})
}
