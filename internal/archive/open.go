package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"pkgdiff/internal/report"
)

// Options tune how a tree is read.
type Options struct {
	// MaxSize caps the unpacked bytes. Zero means DefaultMaxSize.
	MaxSize int64
	// RootMarkers are the file names that show a package's root folder.
	RootMarkers []string
	// Skips, if set, is asked about each folder within a folder that is read.
	Skips func(folder string) bool
	// Shared, if set, is also given to the other archives that are read at the same time.
	Shared *Shared
}

// OpenDirectory reads a folder.
func OpenDirectory(ctx context.Context, path string, options Options) (*Tree, error) {
	return build(Directory, options, func(b *builder) error { return b.readDirectory(ctx, path, options.Skips) })
}

// Read reads an archive that stays open for the life of the tree.
// Anything that is no archive becomes a tree of one file with the given name.
func Read(ctx context.Context, name string, source io.ReaderAt, size int64, options Options) (*Tree, error) {
	head := make([]byte, blockSize)
	n, _ := source.ReadAt(head, 0)
	head = head[:n]
	whole := io.NewSectionReader(source, 0, size)
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return build(Zip, options, func(b *builder) error { return b.readZip(source, size) })
	case compression(head) != "", isTarHeader(head):
		return build(Tar, options, func(b *builder) error { return b.readTar(ctx, whole, compression(head), options.Shared) })
	}
	return build(Single, options, func(b *builder) error {
		b.files = append(b.files, &File{Path: name, Size: size, Mode: report.ModeRegular, stored: section{source, 0, size}})
		return b.admit(name, size)
	})
}

// builder gathers a tree's entries under the names that the archive gives them.
type builder struct {
	budget
	files   []*File
	oddity  []Oddity
	closers []io.Closer
}

func (b *builder) odd(path, detail string) {
	b.oddity = append(b.oddity, Oddity{Path: path, Detail: detail})
}

func build(format Format, options Options, read func(*builder) error) (*Tree, error) {
	b := &builder{budget: budget{maxSize: cmp.Or(options.MaxSize, DefaultMaxSize)}}
	err := read(b)
	if err == nil {
		err = b.settle(format, options.RootMarkers)
	}
	tree := &Tree{Format: format, Files: b.files, Oddity: b.oddity, closers: b.closers}
	if err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	return tree, nil
}

func modeOf(permissions int64) string {
	if permissions&0o100 != 0 {
		return report.ModeExecutable
	}
	return report.ModeRegular
}
