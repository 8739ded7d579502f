package archive

import (
	"bytes"
	"io"
	"slices"
)

// Entry is a file that is kept somewhere else, such as in a repository.
type Entry struct {
	Path, Mode string
	Size       int64
	Read       func() ([]byte, error)
}

func (e Entry) open() (io.ReadCloser, error) {
	data, err := e.Read()
	return io.NopCloser(bytes.NewReader(data)), err
}

// Listed makes the tree of a folder from its entries.
func Listed(entries []Entry, options Options) (*Tree, error) {
	return build(Directory, options, func(b *builder) error {
		for _, e := range entries {
			b.files = append(b.files, &File{Path: e.Path, Size: e.Size, Mode: e.Mode, stored: e})
			if err := b.admit(e.Path, e.Size); err != nil {
				return err
			}
		}
		return nil
	})
}

// Keep drops every other file from the tree, with what was odd about it.
func (t *Tree) Keep(keeps func(path string) bool) {
	t.Files = slices.DeleteFunc(t.Files, func(file *File) bool { return !keeps(file.Path) })
	t.Oddity = slices.DeleteFunc(t.Oddity, func(odd Oddity) bool { return !keeps(odd.Path) })
}
