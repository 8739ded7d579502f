// Package archive reads a tar, a zip, a directory or a lone file as one read-only tree, within limits.
// Nothing is ever written under its own path.
package archive

import (
	"errors"
	"io"
	"sort"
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
	if rest := t.from(path); len(rest) > 0 && rest[0].Path == path {
		return rest[0]
	}
	return nil
}

// WithPrefix lists the files whose paths start with a text.
func (t *Tree) WithPrefix(prefix string) []*File {
	rest := t.from(prefix)
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Path, prefix) })]
}

// Within gives a view of one folder, whose name ends in a slash. It can be read while the tree is open.
func (t *Tree) Within(folder string) *Tree {
	inner := &Tree{Format: t.Format}
	for _, file := range t.WithPrefix(folder) {
		moved := *file
		moved.Path = file.Path[len(folder):]
		inner.Files = append(inner.Files, &moved)
	}
	return inner
}

func (t *Tree) from(path string) []*File {
	return t.Files[sort.Search(len(t.Files), func(i int) bool { return t.Files[i].Path >= path }):]
}

// Size is the bytes of all the files.
func (t *Tree) Size() (size int64) {
	for _, file := range t.Files {
		size += file.Size
	}
	return size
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
