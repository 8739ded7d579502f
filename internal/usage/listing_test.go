package usage

import (
	"os"
	"path/filepath"
	"testing"

	"pkgdiff/internal/fixture"
)

func TestListingsRuleOutOnlyWhatIsNotThere(t *testing.T) {
	top := t.TempDir()
	fixture.Files{"src/App.ts": "", "src/deep/a.py": "", "src/é.ts": ""}.Write(top)
	if err := os.Symlink("src", filepath.Join(top, "link")); err != nil {
		t.Skip(err)
	}
	t.Chdir(filepath.Join(top, "src"))
	var listed listings
	for path, want := range map[string]bool{
		"App.ts": false, "deep/a.py": false, "../link/deep/a.py": false, top + "/src/App.ts": false, "../../" + filepath.Base(top) + "/src/App.ts": false,
		// Another file system would find these.
		"app.ts": false, "É.ts": false,
		"App.tsx": true, "deep/b.py": true, "gone/deeper/a.py": true, "../link/b.py": true, top + "/App.ts": true,
	} {
		if got := listed.lacks(filepath.FromSlash(path)); got != want {
			t.Errorf("lacks(%q) = %v", path, got)
		}
	}
}
