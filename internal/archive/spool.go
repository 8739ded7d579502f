package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
)

// memoryBudget is how much of one tar is kept in memory before the rest goes to disk.
const memoryBudget = 8 << 20

// spool keeps a tar's contents: in memory while small, and in one unlinked file beyond that.
type spool struct {
	inMemory int64
	file     *os.File
	writer   *bufio.Writer
	written  int64
}

// SpoolError is a failure of the temporary file, and no fault of the archive.
type SpoolError struct{ cause error }

func (e *SpoolError) Error() string {
	return fmt.Sprintf("cannot write a temporary file (%v); free some space, or point TMPDIR at another disk", e.cause)
}

func (s *spool) keep(file *File, content io.Reader) error {
	if s.inMemory+file.Size <= memoryBudget {
		s.inMemory += file.Size
		file.data = make([]byte, file.Size)
		_, err := io.ReadFull(content, file.data)
		return err
	}
	if s.file == nil {
		temporary, err := Scratch()
		if err != nil {
			return err
		}
		s.file, s.writer = temporary, bufio.NewWriterSize(spoolWriter{temporary}, 256<<10)
	}
	file.stored = section{s.file, s.written, file.Size}
	n, err := s.writer.ReadFrom(content)
	s.written += n
	return err
}

func (s *spool) flush() error {
	if s.writer == nil {
		return nil
	}
	return s.writer.Flush()
}

func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

type spoolWriter struct{ file *os.File }

func (w spoolWriter) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	if err != nil {
		return n, &SpoolError{errors.Unwrap(err)}
	}
	return n, nil
}

// section is a range of bytes in a file that something else opens and closes.
type section struct {
	source       io.ReaderAt
	offset, size int64
}

func (s section) open() (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(s.source, s.offset, s.size)), nil
}
