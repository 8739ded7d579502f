package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
)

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
func (f *File) Head(n int) ([]byte, error) { return f.HeadIn(new([]byte), n) }

// HeadIn is like Head, but reads into the caller's buffer, which it grows as needed.
func (f *File) HeadIn(buffer *[]byte, n int) ([]byte, error) {
	n = int(min(int64(n), f.Size))
	if f.stored == nil {
		return f.data[:n:n], nil
	}
	if cap(*buffer) < n {
		*buffer = make([]byte, n)
	}
	data := (*buffer)[:n:n]
	if at, spooled := f.inSpool(); spooled {
		if _, err := at.source.ReadAt(data, at.offset); err != nil {
			return nil, f.unreadable(err)
		}
		return data, nil
	}
	reader, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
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

// inSpool gives the place of a file that a spool holds.
func (f *File) inSpool() (at section, spooled bool) {
	at, _ = f.stored.(section)
	_, spooled = at.source.(*spool)
	return at, spooled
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

// buffers are reused, since new ones for each pair of files double the work (BenchmarkDiff, @pulumi/aws 7.48.0).
var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}
