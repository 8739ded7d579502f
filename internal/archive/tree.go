// Package archive reads a tar, a zip, a directory or a lone file as one read-only tree, within limits.
// Nothing is ever written under its own path.
package archive

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// Format is the container that a tree was read from.
type Format string

// The formats.
const (
	Tar       Format = "tar"
	Zip       Format = "zip"
	Directory Format = "directory"
	Single    Format = "file"
)

// The modes of a file, as git writes them.
const (
	ModeRegular    = "100644"
	ModeExecutable = "100755"
	ModeLink       = "120000"
)

// Tree is what an installer would install, with whatever else the archive held.
type Tree struct {
	Format Format
	// Files is sorted by path.
	Files   []*File
	Oddity  []Oddity
	closers []io.Closer
}

// Oddity is an entry that an installer would skip, or that two readers would see differently.
type Oddity struct {
	Path      string
	Detail    string
	Duplicate bool
}

// Find returns the file at a path, or nil.
func (t *Tree) Find(path string) *File {
	i, found := slices.BinarySearchFunc(t.Files, path, func(f *File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found {
		return nil
	}
	return t.Files[i]
}

// Close releases the archive and its spool.
func (t *Tree) Close() error {
	var err error
	for _, closer := range t.closers {
		err = errors.Join(err, closer.Close())
	}
	t.closers = nil
	return err
}
