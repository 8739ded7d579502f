package archive

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
)

// Shared lets tars that are read at the same time keep one copy of a file that they have in common.
// Writing both copies and reading them back costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.48.0).
//
// No tar waits for another: the first to reach a name keeps the file, and the second compares its own bytes with those.
// The zero value is ready for use.
type Shared struct {
	lock sync.Mutex
	// unmet holds the files that only one tar has reached, by their names below the root folder.
	unmet map[string]File
	// spools stay open until the last of the trees is closed, since each tree may read from any of them.
	spools []*spool
	trees  int
}

// join adds a tar's spool, and gives its tree a hold on them all.
func (s *Shared) join(store *spool) io.Closer {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.trees == 0 {
		s.unmet = map[string]File{}
	}
	s.spools, s.trees = append(s.spools, store), s.trees+1
	return member{s}
}

// member is one tree's hold on the spools.
type member struct{ *Shared }

// Close drops the spools side by side, since dropping a large temporary file takes a while.
func (m member) Close() error {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.trees--; m.trees > 0 {
		return nil
	}
	problems := make([]error, len(m.spools))
	var closing sync.WaitGroup
	for i, store := range m.spools {
		closing.Go(func() { problems[i] = store.Close() })
	}
	closing.Wait()
	m.spools, m.unmet = nil, nil
	return errors.Join(problems...)
}

func belowRoot(name string) string { return name[strings.IndexByte(name, '/')+1:] }

// offer makes a file that has been kept known to the other tars.
func (s *Shared) offer(file *File) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.unmet[belowRoot(file.Path)] = *file
}

// take gives the offered file of a name, once.
func (s *Shared) take(name string) (File, bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	namesake, found := s.unmet[belowRoot(name)]
	delete(s.unmet, belowRoot(name))
	return namesake, found
}

// holds reports whether a file from a tar has the given content, which is at most a chunk.
func (f *File) holds(content []byte) bool {
	if f.Size != int64(len(content)) {
		return false
	}
	buffer := buffers.Get().(*[chunkSize]byte)
	defer buffers.Put(buffer)
	room := buffer[:]
	own, err := f.HeadIn(&room, chunkSize)
	return err == nil && bytes.Equal(own, content)
}
