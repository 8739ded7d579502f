package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/manifest/python"
	"pkgdiff/internal/source"
)

func TestPackagesCarryTheBinary(t *testing.T) {
	dist := t.TempDir()
	binary := fixture.Save(dist, "binary", []byte("machine code"))
	fixture.Files{
		"metadata.json":  `{"version": "1.0.0-dev1"}`,
		"artifacts.json": fmt.Sprintf(`[{"name": "pkgdiff", "path": %q, "goos": "darwin", "goarch": "arm64", "type": "Binary"}]`, binary),
		"checksums.txt":  "",
	}.Write(dist)
	if err := build(dist); err != nil {
		t.Fatal(err)
	}
	checksums, _ := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	for name, inside := range map[string]string{
		"pkgdiff-1.0.0-dev1.tgz":                            "darwin-arm64/pkgdiff",
		"pkgdiff-1.0.0.dev1-py3-none-macosx_12_0_arm64.whl": "pkgdiff-1.0.0.dev1.data/scripts/pkgdiff",
	} {
		path := filepath.Join(dist, name)
		data, _ := os.ReadFile(path)
		if !strings.Contains(string(checksums), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)) {
			t.Errorf("%s has no checksum", name)
		}
		opened, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: path})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(opened[0].Close)
		if file := opened[0].Tree.Find(inside); file == nil || !strings.HasSuffix(file.Mode, "755") {
			t.Errorf("%s has no executable %s", name, inside)
		}
		if _, mismatches, err := python.VerifyRecord(opened[0].Tree, opened[0].Manifest); err != nil || len(mismatches) > 0 {
			t.Errorf("%s: RECORD is wrong: %v, %v", name, mismatches, err)
		}
	}
}
