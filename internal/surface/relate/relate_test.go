package relate_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

// release is a package as the real extractor reads it.
type release struct {
	language *surface.Language
	names    map[string]*surface.Symbol
}

func extract(t *testing.T, archive []byte) release {
	t.Helper()
	artifacts, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: fixture.Save(t.TempDir(), "file", archive)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(artifacts[0].Close)
	s, err := artifacts[0].Surface("sdk")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]*surface.Symbol{}
	for _, export := range s.Modules[0].Root.Exports {
		names[export.Name] = export.Symbol
	}
	return release{s.Language, names}
}

func typescript(t *testing.T, text string) release {
	return extract(t, fixture.Files{"index.d.ts": text}.Tarball("sdk", "1.0.0"))
}

func python(t *testing.T, text string) release {
	return extract(t, fixture.Files{"sdk/__init__.py": text, "sdk/py.typed": ""}.Wheel("sdk", "1.0.0"))
}

func (p release) relation() *relate.Relation {
	r := relate.New(p.language)
	r.Begin()
	return r
}

var words = map[surface.Answer]string{surface.No: "no", surface.Maybe: "unknown", surface.Yes: "yes"}

// fit is a line of a table: "ANSWER FROM -> TO". Where Serves differs from Fits, the answer is "FITS/SERVES".
type fit struct{ want, from, to string }

// readTable gives the declarations before a line of dashes, and the fits after it.
func readTable(t *testing.T, name string) (declarations string, fits []fit) {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	declarations, table, _ := strings.Cut(string(text), "\n---\n")
	for line := range strings.Lines(table) {
		if want, types, _ := strings.Cut(strings.TrimSpace(line), " "); want != "" && want != "#" {
			from, to, _ := strings.Cut(types, " -> ")
			fits = append(fits, fit{want, from, to})
		}
	}
	return declarations + "\n", fits
}

// check asks one relation for every fit, forwards and then backwards, since no answer may depend on the order.
func check(t *testing.T, p release, fits []fit) {
	r := p.relation()
	ask := func(i int, f fit) {
		r.Begin()
		parameters := p.names["pair"+strconv.Itoa(i)].Value.Shape.Calls[0].Parameters
		from, to := parameters[0].Value, parameters[1].Value
		got := strings.Join(slices.Compact([]string{words[r.Fits(from, to)], words[r.Serves(from, to)]}), "/")
		if got != f.want {
			t.Errorf("%s -> %s: got %s, want %s", f.from, f.to, got, f.want)
		}
	}
	for i, f := range fits {
		ask(i, f)
	}
	if r = p.relation(); !t.Failed() {
		for i, f := range slices.Backward(fits) {
			ask(i, f)
		}
	}
}

func TestTypeScriptFits(t *testing.T) {
	text, fits := readTable(t, "typescript.txt")
	for i, f := range fits {
		text += fmt.Sprintf("export declare function pair%d<T, P extends Point, K extends keyof P>(a: %s, b: %s): void;\n", i, f.from, f.to)
	}
	check(t, typescript(t, text), fits)
}

func TestPythonFits(t *testing.T) {
	text, fits := readTable(t, "python.txt")
	for i, f := range fits {
		text += fmt.Sprintf("def pair%d(a: %s, b: %s): ...\n", i, f.from, f.to)
	}
	check(t, python(t, text), fits)
}

func TestALanguageWithNoLibrary(t *testing.T) {
	r := release{language: &surface.Language{Supertypes: map[string][]string{"Array": nil, "integer": {"number"}}}}.relation()
	integer, number := surface.Named(surface.Primitive, "integer"), surface.Named(surface.Primitive, "number")
	object := &surface.Type{Op: surface.Object, Shape: &surface.Shape{Members: []*surface.Symbol{{Name: "port", Flags: surface.Optional, Value: number}}}}
	list := func(item *surface.Type) *surface.Type { return surface.Named(surface.External, "Array", item) }
	got := []surface.Answer{r.Fits(list(integer), list(number)), r.Fits(number, integer), r.Fits(list(object), object), r.Fits(object, list(object))}
	if want := []surface.Answer{surface.Yes, surface.No, surface.No, surface.No}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
