// Package archive reads a tar, a zip, a directory or a lone file as one read-only tree, within limits.
// Nothing is ever written under its own path.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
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

// File is one file of a tree. The content of a link is its target.
type File struct {
	Path string
	Size int64
	Mode string

	// The content is in data, unless stored is set.
	data   []byte
	stored storage
}

type storage interface {
	open() (io.ReadCloser, error)
}

// Open streams the content.
func (f *File) Open() (io.ReadCloser, error) {
	if f.stored == nil {
		return io.NopCloser(bytes.NewReader(f.data)), nil
	}
	reader, err := f.stored.open()
	if err != nil {
		return nil, f.unreadable(err)
	}
	return reader, nil
}

// Bytes returns the whole content, which the caller must not change.
func (f *File) Bytes() ([]byte, error) {
	if f.Size > MaxTextSize {
		return nil, fmt.Errorf("%s is over the 256 MiB limit for a file read as text", f.Path)
	}
	return f.Head(int(f.Size))
}

// Head returns up to n bytes from the start, which the caller must not change.
func (f *File) Head(n int) ([]byte, error) {
	n = int(min(int64(n), f.Size))
	if f.stored == nil {
		return f.data[:n:n], nil
	}
	reader, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, n)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, f.unreadable(err)
	}
	if int64(n) == f.Size {
		// A zip entry's checksum and true size are known only at its end.
		if extra, err := reader.Read(make([]byte, 1)); extra > 0 || !errors.Is(err, io.EOF) {
			return nil, f.unreadable(errors.Join(err, errLongerThanDeclared))
		}
	}
	return data, nil
}

// CopyTo streams the content into a writer, such as a hash.
func (f *File) CopyTo(w io.Writer) error {
	if f.stored == nil {
		_, err := w.Write(f.data)
		return err
	}
	reader, err := f.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	buffer := buffers.Get().(*[chunkSize]byte)
	defer buffers.Put(buffer)
	for {
		n, err := reader.Read(buffer[:])
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return f.unreadable(err)
		}
	}
}

var errLongerThanDeclared = errors.New("its size or checksum is not the declared one")

func (f *File) unreadable(err error) error {
	return &DamagedError{Cause: fmt.Errorf("cannot read %s: %w", f.Path, err)}
}

const chunkSize = 128 << 10

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// Equal compares two files by their bytes: a publisher can forge any checksum.
func Equal(a, b *File) (bool, error) {
	if a.Size != b.Size {
		return false, nil
	}
	if a.stored == nil && b.stored == nil {
		return bytes.Equal(a.data, b.data), nil
	}
	if sameCompressedBytes(a, b) {
		return true, nil
	}
	left, err := a.Open()
	if err != nil {
		return false, err
	}
	defer left.Close()
	right, err := b.Open()
	if err != nil {
		return false, err
	}
	defer right.Close()
	same, err := equalStreams(left, right)
	if err != nil {
		return false, b.unreadable(err)
	}
	return same, nil
}

func equalStreams(left, right io.Reader) (bool, error) {
	a, b := buffers.Get().(*[chunkSize]byte), buffers.Get().(*[chunkSize]byte)
	defer buffers.Put(a)
	defer buffers.Put(b)
	for {
		n, errLeft := fill(left, a[:])
		m, errRight := fill(right, b[:])
		if err := errors.Join(errLeft, errRight); err != nil || !bytes.Equal(a[:n], b[:m]) {
			return false, err
		}
		if n < chunkSize {
			return true, nil
		}
	}
}

// fill is io.ReadFull that tells a clean end from a truncated stream.
func fill(reader io.Reader, buffer []byte) (int, error) {
	n := 0
	for n < len(buffer) {
		read, err := reader.Read(buffer[n:])
		n += read
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return n, err
		}
	}
	return n, nil
}
