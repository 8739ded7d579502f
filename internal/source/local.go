package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/report"
)

func (l *Loader) archiveOptions() archive.Options {
	return archive.Options{MaxSize: l.MaxSize, RootMarkers: ecosystem.RootMarkers()}
}

func (l *Loader) openPath(ctx context.Context, ref Ref, shared *archive.Shared) (*Artifact, error) {
	info, err := os.Stat(ref.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file or folder %s", ref.Path)
	} else if err != nil {
		return nil, err
	}
	artifact := &Artifact{Side: report.Side{Artifact: filepath.Base(ref.Path), Path: ref.Path}}
	if info.IsDir() {
		artifact.Side.Artifact = filepath.ToSlash(filepath.Clean(ref.Path))
		artifact.Tree, err = archive.OpenDirectory(ctx, ref.Path, l.archiveOptions())
	} else {
		err = l.readFile(ctx, artifact, ref.Path, info, shared)
	}
	if err == nil {
		err = artifact.identify(ref.Ecosystem)
	}
	if err != nil {
		artifact.Close()
		return nil, fmt.Errorf("cannot read %s: %w", ref.Path, err)
	}
	return artifact, nil
}

func (l *Loader) readFile(ctx context.Context, artifact *Artifact, path string, info fs.FileInfo, shared *archive.Shared) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	size := info.Size()
	if !info.Mode().IsRegular() {
		if file, size, err = l.drain(file); err != nil {
			return err
		}
	}
	artifact.release, artifact.Side.Size = func() { _ = file.Close() }, size
	options := l.archiveOptions()
	options.Shared = shared
	if artifact.Tree, err = archive.Read(ctx, filepath.Base(path), file, size, options); err != nil {
		return err
	}
	artifact.Ecosystem = ecosystem.Of(artifact.Tree)
	if l.NoLocalDigests {
		return nil
	}
	digest, err := artifact.Ecosystem.Notation.Of(io.NewSectionReader(file, 0, size))
	artifact.Side.Digest = string(digest)
	return err
}

// drain copies a pipe, such as a shell's <(…), to a file that can be read in any order.
func (l *Loader) drain(pipe *os.File) (*os.File, int64, error) {
	defer pipe.Close()
	file, err := archive.Scratch()
	if err != nil {
		return nil, 0, err
	}
	size, err := io.Copy(file, io.LimitReader(pipe, cmp.Or(l.MaxSize, archive.DefaultMaxSize)+1))
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, size, nil
}
