package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
)

// tarStream knows its offset, to find the next block, and stops when the context does.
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

// readPlainHeader reads a regular file's ustar header, which nearly all are, several times faster than the tar package.
func (s *tarStream) readPlainHeader(block []byte) bool {
	if !isTarHeader(block) || block[156] != tar.TypeReg || string(block[257:263]) != "ustar\x00" || block[508] != 0 {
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
	// Four sums of 16 bits run side by side. The checksum's own field counts as spaces.
	const lanes = 0x00FF00FF00FF00FF
	var sums uint64
	for at := 0; at < blockSize; at += 8 {
		word := binary.LittleEndian.Uint64(block[at:])
		sums += word&lanes + word>>8&lanes
	}
	sum := int64(sums&0xFFFF + sums>>16&0xFFFF + sums>>32&0xFFFF + sums>>48)
	for _, c := range block[148:156] {
		sum += ' ' - int64(c)
	}
	return valid && sum == declared
}

// exactly reads a number of bytes, and takes an earlier end for a fault.
type exactly struct {
	source io.Reader
	left   int64
}

func (e *exactly) Read(data []byte) (int, error) {
	if e.left == 0 {
		return 0, io.EOF
	}
	n, err := e.source.Read(data[:min(int64(len(data)), e.left)])
	if e.left -= int64(n); errors.Is(err, io.EOF) && e.left > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
