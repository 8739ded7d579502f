package npm

import (
	"slices"
	"testing"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/fixture"
	"pkgdiff/internal/manifest"
)

func TestPublishesWhatFilesLists(t *testing.T) {
	folder := t.TempDir()
	fixture.Files{".gitignore": "made.js", "made.js": "", "own.js": "", "lib/a.js": ""}.Write(folder)
	tree, err := archive.OpenDirectory(t.Context(), folder, archive.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	for files, want := range map[string][]string{
		`null`: {"lib/a.js", "own.js"}, `[]`: nil, `["lib"]`: {"lib/a.js"}, `["*.js"]`: {"made.js", "own.js"}, `["./"]`: {"lib/a.js", "made.js", "own.js"},
	} {
		var got []string
		project := Project(tree, &manifest.Manifest{Text: `{"files": ` + files + `}`}, nil)
		for _, file := range tree.Files {
			if project.Publishes(file.Path) {
				got = append(got, file.Path)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("files %s publishes %q, want %q", files, got, want)
		}
	}
}
