package usage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

func namesRead(t *testing.T, top string, language *Language, folders ...string) (names []string) {
	t.Helper()
	for i := range folders {
		folders[i] = filepath.Join(top, folders[i])
	}
	p, err := Read(t.Context(), folders, []*Language{language})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range p.sources[language] {
		names = append(names, strings.TrimPrefix(source.Path, filepath.ToSlash(top)+"/"))
	}
	slices.Sort(names)
	return names
}

func TestEveryFileOfCodeIsReadOnce(t *testing.T) {
	top := t.TempDir()
	fixture.Files{
		"a/main.py": "", "a/notes.ipynb": "{}", "a/run": "#!/usr/bin/env python3\n", "a/build": "#!/bin/sh\n", "a/LICENSE": "python",
		"a/venv/pyvenv.cfg": "", "a/venv/lib/other.py": "", "a/node_modules/other.py": "", "b/more.py": "", "linked/far.py": "", "c/unnamed.py": "",
	}.Write(top)
	for link, target := range map[string]string{"a/near": "../linked", "a/again": ".", "a/alias.py": "main.py", "a/nowhere": "missing"} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	got := namesRead(t, top, &Language{Extensions: []string{".py"}, Interpreter: "python", Notebooks: true}, "a", "b", "a/main.py")
	if want := []string{"a/main.py", "a/near/far.py", "a/notes.ipynb", "a/run", "b/more.py"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFolderWithNoCodeIsRefused(t *testing.T) {
	top := t.TempDir()
	fixture.Files{"code/a.py": "", "docs/a.md": "", "damaged/a.ipynb": "{"}.Write(top)
	languages := []*Language{{Extensions: []string{".py"}, Interpreter: "python", Notebooks: true}}
	for folder, want := range map[string]string{"docs": "name the folder of your own code", "absent": "absent", "damaged": "is no notebook"} {
		_, err := Read(t.Context(), []string{filepath.Join(top, "code"), filepath.Join(top, folder)}, languages)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
}

func TestNotebookKeepsItsLines(t *testing.T) {
	got, err := notebookCode("a.ipynb", `{"cells": [
 {"cell_type": "markdown", "source": ["import words"]},
 {"cell_type": "code", "source": [
  "%pip install sdk\n",
  "import sdk\n",
  "if sdk:\n",
  "  !ls"]},
 {"cell_type": "code", "source": ["%%bash\n", "import images"]},
 {"cell_type": "code", "source": "sdk.a()\nsdk.b()"}
]}`)
	if want := "\n\n\npass\nimport sdk\nif sdk:\n  pass\n\nsdk.a()\nsdk.b()\n"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
