package lockfile

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pkgdiff/internal/fixture"
)

func samples(t testing.TB) fixture.Files {
	archive, err := txtar.ParseFile("testdata/formats.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := fixture.Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func readFrom(files fixture.Files, name string) (*Lock, error) {
	return Read(name, func(path string) ([]byte, error) {
		if content, found := files[path]; found {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	})
}

func describe(lock *Lock) (text string) {
	for _, pin := range lock.Pins {
		words := []string{pin.Name, pin.Version}
		if pin.Foreign != "" {
			words = append(words, pin.Foreign)
		}
		if pin.Direct {
			words = append(words, "direct")
		}
		for _, alias := range pin.Aliases {
			words = append(words, "as="+alias)
		}
		for _, d := range pin.Digests {
			words = append(words, string(d))
		}
		text += fmt.Sprintf("%s line=%d\n", strings.Join(words, " "), pin.Line)
	}
	return text
}

func TestFormats(t *testing.T) {
	files := samples(t)
	for name, want := range files {
		name, isWanted := strings.CutSuffix(name, ".want")
		for saving, data := range fixture.Savings(files[name]) {
			if lock, err := readFrom(files.With(fixture.Files{name: string(data)}), name); isWanted && err != nil {
				t.Errorf("%s, %s: %v", name, saving, err)
			} else if isWanted && describe(lock) != want {
				t.Errorf("%s, %s: got\n%swant\n%s", name, saving, describe(lock), want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a==1\n<<<<<<< HEAD\n":                                   "x:2 has a merge-conflict marker",
		`{"lockfileVersion": 5}`:                                 "unknown version 5",
		"lockfileVersion: '12.0'\n":                              "unknown version 12.0",
		"__metadata:\n  version: 99\n":                           "unknown version 99",
		"version = 2\n":                                          "unknown version 2",
		"lock-version = \"2.0\"\n":                               "unknown version 2.0",
		"# yarn lockfile v2\n":                                   "unknown version 2",
		"this is some prose, and no lockfile\n":                  "no lockfile that pkgdiff knows",
		"-r /run/secrets/token\n":                                "not named as a requirements file",
		"lockfileVersion: &v 9\nb: *v\n":                         "line 2 has a YAML alias",
		`{"lockfileVersion": 2, "packages": {"a": ["a@1.0.0"]}}`: "line 1 is no package's entry",
		"-r absent.txt\n":                                        "includes a file that cannot be read",
	} {
		if _, err := readFrom(fixture.Files{"x": text}, "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAPackageLockIsReadAsNpmInstallsItWhateverItsVersion(t *testing.T) {
	for _, text := range []string{
		`{"lockfileVersion": 3, "dependencies": {"a": {"version": "2.0.0"}}}`,
		`{"lockfileVersion": 1, "dependencies": {"a": {"version": "1.0.0"}}, "packages": {"node_modules/a": {"version": "2.0.0"}}}`,
	} {
		if lock, err := readFrom(fixture.Files{"x": text}, "x"); err != nil || describe(lock) != "a 2.0.0 line=1\n" {
			t.Errorf("%s: got %+v, %v", text, lock, err)
		}
	}
}

func TestOnlyAListOfRequirementsMayBeEmpty(t *testing.T) {
	for name, refused := range map[string]bool{"package-lock.json": true, "requirements.txt": false} {
		if _, err := readFrom(fixture.Files{name: ""}, name); (err != nil) != refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if lock, err := readFrom(fixture.Files{"x": text}, "x"); err == nil && lock.Ecosystem == "" && len(lock.Pins) > 0 {
			t.Error("there are pins of no ecosystem")
		}
	})
}

func TestBerrysArchiveAddressIsTheSource(t *testing.T) {
	text := "__metadata:\n  version: 10\n\"a@npm:1\":\n  resolution: \"a@npm:1.0.0::__archiveUrl=https%3A%2F%2Fregistry.example.com%2Fa.tgz\"\n"
	lock, err := readFrom(fixture.Files{"x": text}, "x")
	if err != nil || lock.Pins[0].Source != "https://registry.example.com/a.tgz" || lock.Pins[0].Version != "1.0.0" {
		t.Errorf("got %+v, %v", lock, err)
	}
}
