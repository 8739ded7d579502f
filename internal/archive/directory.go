package archive

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"pkgdiff/internal/report"
)

type diskFile string

func (path diskFile) open() (io.ReadCloser, error) { return os.Open(string(path)) }

// readDirectory lists a folder without following its links. Its own .git is no part of it.
func (b *builder) readDirectory(ctx context.Context, root string, skips func(string) bool) error {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, err := filepath.Rel(root, path)
		switch {
		case err != nil:
			return err
		case relative == ".git" && entry.IsDir(), skips != nil && relative != "." && entry.IsDir() && skips(path):
			return filepath.SkipDir
		case entry.IsDir():
			return ctx.Err()
		}
		return b.addDiskFile(path, filepath.ToSlash(relative), entry)
	})
}

func (b *builder) addDiskFile(path, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	file := &File{Path: name, Size: info.Size(), Mode: modeOf(int64(info.Mode().Perm())), stored: diskFile(path)}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		file = &File{Path: name, Size: int64(len(target)), Mode: report.ModeLink, data: []byte(target)}
	} else if !info.Mode().IsRegular() {
		b.odd(name, "is a device or another special file")
		return nil
	}
	b.files = append(b.files, file)
	return b.admit(name, file.Size)
}
