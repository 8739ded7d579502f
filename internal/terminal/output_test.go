package terminal

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"pkgdiff/internal/fixture"
)

func TestAFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	for name, fail := range map[string]func(io.Writer) error{
		"a full disk":  func(io.Writer) error { return syscall.ENOSPC },
		"an interrupt": func(w io.Writer) error { interrupt(); _, err := io.WriteString(w, "rest"); return err },
	} {
		folder := t.TempDir()
		err := ToFile(ctx, fixture.Save(folder, "out", []byte("old")), func(w io.Writer) error {
			_, _ = io.WriteString(w, "half")
			return fail(w)
		})
		if left := fixture.ReadFolder(folder); err == nil || !maps.Equal(left, fixture.Files{"out": "old"}) {
			t.Errorf("%s: got %v, and left %v", name, err, left)
		}
	}
}

func TestAClosedPipeIsQuiet(t *testing.T) {
	reader, writer, _ := os.Pipe()
	defer writer.Close()
	_ = reader.Close()
	var failure error
	if err := ToStream(t.Context(), writer, func(w io.Writer) error { _, failure = io.WriteString(w, "x"); return failure }); err != nil || failure == nil {
		t.Errorf("got %v after %v", err, failure)
	}
}

func TestAReplacedFileKeepsItsModeWhateverTheUmask(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shared")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o666)); err != nil {
		t.Fatal(err)
	}
	err := ToFile(t.Context(), path, func(io.Writer) error { return nil })
	if info, _ := os.Stat(path); err != nil || info.Mode().Perm() != 0o666 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}
