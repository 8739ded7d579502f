package archive

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"sync"
)

const (
	// memoryBudget is how much of one tar is kept in memory before the rest goes to disk.
	memoryBudget = 8 << 20
	// writeSize is gathered for each write but the last.
	writeSize = 4 * chunkSize
	tinyFile  = 4 << 10
)

// spool keeps a tar's contents: in memory while small, and in one unlinked file beyond that.
// One goroutine fills it, and any may read what it has kept so far.
type spool struct {
	// shared is nil for a tar that is read alone.
	shared *Shared
	memory []allowance

	// lock guards the fields below against readers. The goroutine that fills the spool needs it only to change them.
	lock    sync.RWMutex
	file    *os.File
	written int64
	// pending follows the bytes that are written.
	pending []byte
}

// allowance is the memory that is left for the files of some sizes.
type allowance struct{ least, most, room int64 }

// newSpool takes a guess at the tar's unpacked size.
func newSpool(size int64, shared *Shared) *spool {
	if shared != nil && size > memoryBudget {
		// Such a tar needs the file anyway, so its memory goes where it saves most.
		return &spool{shared: shared, memory: []allowance{
			// A diff would read a large file back whole, for a tenth more of peak memory (BenchmarkDiff, @pulumi/aws 7.2.0).
			{least: chunkSize, most: math.MaxInt64, room: 2 * memoryBudget},
			// Reading each tiny file back takes a tenth more time (BenchmarkDiff, date-fns).
			{most: tinyFile, room: memoryBudget / 2},
		}}
	}
	return &spool{shared: shared, memory: []allowance{{most: math.MaxInt64, room: memoryBudget}}}
}

// SpoolError is a failure of the temporary file, and no fault of the archive.
type SpoolError struct{ cause error }

func (e *SpoolError) Error() string {
	return fmt.Sprintf("cannot write a temporary file (%v); free some space, or point TMPDIR at another disk", e.cause)
}

func (s *spool) keep(file *File, content io.Reader) error {
	if s.shared != nil && file.Size <= chunkSize {
		return s.keepOnce(file, content)
	}
	if s.admitToMemory(file.Size) {
		file.data = make([]byte, file.Size)
		_, err := io.ReadFull(content, file.data)
		return err
	}
	file.stored = s.next(file.Size)
	for left := file.Size; left > 0; left -= chunkSize {
		piece, err := s.receive(content, min(left, chunkSize))
		if err != nil {
			return err
		}
		s.accept(piece)
	}
	return nil
}

// keepOnce keeps a small file, unless another tar has the same bytes under its name.
func (s *spool) keepOnce(file *File, content io.Reader) error {
	whole, err := s.receive(content, file.Size)
	if err != nil {
		return err
	}
	namesake, met := s.shared.take(file.Path)
	switch {
	case met && namesake.holds(whole):
		file.data, file.stored = namesake.data, namesake.stored
	case s.admitToMemory(file.Size):
		file.data = slices.Clone(whole)
	default:
		file.stored = s.next(file.Size)
		s.accept(whole)
	}
	if !met {
		s.shared.offer(file)
	}
	return nil
}

func (s *spool) admitToMemory(size int64) bool {
	for i := range s.memory {
		if a := &s.memory[i]; a.least <= size && size <= min(a.most, a.room) {
			a.room -= size
			return true
		}
	}
	return false
}

// next is where the next bytes that are accepted will be.
func (s *spool) next(size int64) section { return section{s, s.written + int64(len(s.pending)), size} }

// receive reads up to a chunk into the room behind pending. The next call overwrites it, unless it is accepted.
func (s *spool) receive(content io.Reader, size int64) ([]byte, error) {
	if s.pending == nil {
		s.setPending(make([]byte, 0, writeSize+chunkSize))
	} else if len(s.pending) >= writeSize {
		if err := s.write(writeSize); err != nil {
			return nil, err
		}
	}
	piece := s.pending[len(s.pending):][:size]
	_, err := io.ReadFull(content, piece)
	return piece, err
}

func (s *spool) accept(piece []byte) { s.setPending(s.pending[:len(s.pending)+len(piece)]) }

func (s *spool) setPending(pending []byte) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.pending = pending
}

// write moves the first n pending bytes to the file, which it opens when it is first needed.
func (s *spool) write(n int) (err error) {
	file := s.file
	if file == nil {
		if file, err = Scratch(); err != nil {
			return err
		}
	}
	_, err = file.Write(s.pending[:n])
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.file = file; err != nil {
		return &SpoolError{errors.Unwrap(err)}
	}
	s.written, s.pending = s.written+int64(n), append(s.pending[:0], s.pending[n:]...)
	return nil
}

// finish writes the rest, and frees the room for it.
func (s *spool) finish() error {
	if len(s.pending) > 0 {
		if err := s.write(len(s.pending)); err != nil {
			return err
		}
	}
	s.setPending(nil)
	return nil
}

// ReadAt reads bytes that were accepted, whether or not they are written yet.
func (s *spool) ReadAt(data []byte, offset int64) (int, error) {
	s.lock.RLock()
	file, onDisk := s.file, int(min(max(s.written-offset, 0), int64(len(data))))
	if onDisk < len(data) {
		copy(data[onDisk:], s.pending[max(offset-s.written, 0):])
	}
	s.lock.RUnlock()
	if onDisk > 0 {
		if n, err := file.ReadAt(data[:onDisk], offset); err != nil {
			return n, err
		}
	}
	return len(data), nil
}

func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

// section is a range of bytes in a file that something else opens and closes.
type section struct {
	source       io.ReaderAt
	offset, size int64
}

func (s section) open() (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(s.source, s.offset, s.size)), nil
}
