package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
)

// tarStream reads a tar until the context ends. It counts the bytes read, to find where the next block starts.
type tarStream struct {
	buffer        *bufio.Reader
	ctx           context.Context
	offset, limit int64
	header        tar.Header
	content       exactly
}

func (s *tarStream) Read(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	if s.offset > s.limit {
		return 0, &LimitError{"its headers are larger than the limit; raise it with --max-size"}
	}
	n, err := s.buffer.Read(data)
	s.offset += int64(n)
	return n, err
}

func (s *tarStream) skip(n int) error {
	skipped, err := s.buffer.Discard(n)
	s.offset += int64(skipped)
	return err
}

func (s *tarStream) align() error { return s.skip(int(-s.offset & (blockSize - 1))) }

// nextEntry reads a header. The content must be read before the next call.
func (s *tarStream) nextEntry() (*tar.Header, io.Reader, error) {
	block, _ := s.buffer.Peek(blockSize)
	if s.readPlainHeader(block) {
		s.content = exactly{s, s.header.Size}
		return &s.header, &s.content, s.skip(blockSize)
	}
	// A reader for each entry lets the caller see the empty blocks between them.
	entry := tar.NewReader(s)
	header, err := entry.Next()
	if errors.Is(err, tar.ErrInsecurePath) {
		err = nil
	}
	return header, entry, err
}

// readPlainHeader reads the ustar header of a regular file, which nearly every entry is.
// Leaving these to the tar package costs over a tenth more (BenchmarkDiff, @pulumi/aws 7.48.0).
func (s *tarStream) readPlainHeader(block []byte) bool {
	if !isTarHeader(block) {
		return false
	}
	// The star format has the same magic word, and differs by a mark at the block's end.
	ustar := string(block[257:263]) == "ustar\x00" && block[508] == 0
	if !ustar || block[156] != tar.TypeReg {
		return false
	}
	mode, validMode := octal(block[100:108])
	size, validSize := octal(block[124:136])
	name, _, _ := bytes.Cut(block[:100], []byte{0})
	s.header = tar.Header{Typeflag: tar.TypeReg, Name: string(name), Mode: mode, Size: size}
	if prefix, _, _ := bytes.Cut(block[345:500], []byte{0}); len(prefix) > 0 {
		s.header.Name = string(prefix) + "/" + s.header.Name
	}
	return validMode && validSize
}

func octal(field []byte) (int64, bool) {
	value, err := strconv.ParseUint(string(bytes.Trim(field, " \x00")), 8, 62)
	return int64(value), err == nil
}

// isTarHeader goes by the checksum, since the oldest tar format has no magic word.
func isTarHeader(block []byte) bool {
	if len(block) < blockSize {
		return false
	}
	declared, valid := octal(block[148:156])
	var sum int64
	for _, c := range block[:blockSize] {
		sum += int64(c)
	}
	// The checksum's own field counts as spaces.
	for _, c := range block[148:156] {
		sum += ' ' - int64(c)
	}
	return valid && sum == declared
}

// exactly reads a fixed number of bytes, and fails if the source ends sooner.
type exactly struct {
	source io.Reader
	left   int64
}

func (e *exactly) Read(data []byte) (int, error) {
	if e.left == 0 {
		return 0, io.EOF
	}
	n, err := e.source.Read(data[:min(int64(len(data)), e.left)])
	e.left -= int64(n)
	if errors.Is(err, io.EOF) && e.left > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
