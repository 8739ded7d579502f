package compare_test

import (
	"bytes"
	"testing"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/compare"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

func artifactOf(t *testing.T, e *ecosystem.Ecosystem, files fixture.Files) *source.Artifact {
	data := files.Tar("root")
	tree, err := archive.Read(t.Context(), "file", bytes.NewReader(data), int64(len(data)), archive.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := e.ReadManifest(tree)
	if err != nil {
		t.Fatal(err)
	}
	return &source.Artifact{Ecosystem: e, Tree: tree, Manifest: m}
}

// fuzzFile varies one file of a package through every analysis. A release must never differ from itself.
func fuzzFile(f *testing.F, language int, seedFile, file string, others fixture.Files) {
	for _, c := range readCases(f, languages[language].name, languages[language].firstFile) {
		if old, current := c.old[seedFile], c.new[seedFile]; seedFile == "schema" {
			f.Add("{"+old+"}", "{"+current+"}")
		} else if old+current != "" {
			f.Add(old, current)
		}
	}
	f.Fuzz(func(t *testing.T, old, current string) {
		e, options := ecosystem.All()[language], compare.Options{Files: true, Signals: true, Surface: true}
		open := func(text string) *source.Artifact { return artifactOf(t, e, others.With(fixture.Files{file: text})) }
		if _, err := compare.Pair(t.Context(), open(old), open(current), options); err != nil {
			t.Fatal(err)
		}
		r, _ := compare.Pair(t.Context(), open(current), open(current), options)
		for _, finding := range r.Findings {
			if finding.Level != report.Info && !rule.Blinds(finding.Rule) {
				t.Errorf("a release differs from itself: %+v", finding)
			}
		}
	})
}

var (
	npmFiles   = fixture.Files{"package.json": "{}", "index.js": "", "dist/a.d.ts": "export const a: 1;"}
	wheelFiles = fixture.Files{"sdk-1.dist-info/METADATA": "Name: sdk\nVersion: 1\n", "sdk/_core.py": "class Client: ...\n"}
)

func FuzzTypeScript(f *testing.F) { fuzzFile(f, 0, "index.d.ts", "index.d.ts", npmFiles) }

func FuzzTypeScriptSource(f *testing.F) {
	fuzzFile(f, 0, "src/index.ts", "a.ts", fixture.Files{"package.json": `{"types": "a.ts"}`})
}

func FuzzJavaScript(f *testing.F) { fuzzFile(f, 0, "index.js", "index.js", npmFiles) }

func FuzzPackageJSON(f *testing.F) { fuzzFile(f, 0, "package.json", "package.json", npmFiles) }

func FuzzPython(f *testing.F) { fuzzFile(f, 1, "sdk/__init__.py", "sdk/__init__.py", wheelFiles) }

func FuzzMetadata(f *testing.F) { fuzzFile(f, 1, "METADATA", "sdk-1.dist-info/METADATA", wheelFiles) }

func FuzzRecord(f *testing.F) { fuzzFile(f, 1, "RECORD", "sdk-1.dist-info/RECORD", wheelFiles) }

func FuzzEntryPoints(f *testing.F) {
	fuzzFile(f, 1, "entry_points.txt", "sdk-1.dist-info/entry_points.txt", wheelFiles)
}

func FuzzPulumi(f *testing.F) { fuzzFile(f, 2, "schema", "schema.json", nil) }

// FuzzSdist varies the two files that say what an sdist needs.
func FuzzSdist(f *testing.F) {
	f.Add("[project]\nname = 'sdk'\nrequires-python = '>=3.9'\ndependencies = ['a[b]>=1; os_name == \"nt\"']\n[project.optional-dependencies]\nx = ['c @ file:c']\n"+
		"[build-system]\nrequires = ['d']\nbackend-path = ['.']\n", "a>=1\n\n[x:python_version < '3.11']\nb\n")
	f.Fuzz(func(t *testing.T, project, requires string) {
		files := fixture.Files{"pyproject.toml": project, "sdk.egg-info/requires.txt": requires, "sdk.py": "a = 1\n"}
		open := func() *source.Artifact { return artifactOf(t, ecosystem.Published("pypi"), files) }
		if r, err := compare.Pair(t.Context(), open(), open(), compare.Options{Files: true, Signals: true}); err != nil || len(r.Manifest) > 0 {
			t.Errorf("a release differs from itself: %+v, %v", r, err)
		}
	})
}
