package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const blockSize = 512

func compression(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		return "gzip"
	case bytes.HasPrefix(head, []byte("BZh")):
		return "bzip2"
	}
	return ""
}

func isZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

// guessSize believes the unpacked size with which a gzip file ends. No limit depends on it.
func guessSize(source *io.SectionReader, compressed string) int64 {
	var end [4]byte
	if _, err := source.ReadAt(end[:], source.Size()-int64(len(end))); err != nil || compressed != "gzip" {
		return source.Size()
	}
	return int64(binary.LittleEndian.Uint32(end[:]))
}

func (b *builder) readTar(ctx context.Context, source *io.SectionReader, compressed string, shared *Shared) error {
	store := newSpool(guessSize(source, compressed), shared)
	if shared == nil {
		b.closers = append(b.closers, store)
	} else {
		b.closers = append(b.closers, shared.join(store))
	}
	err := b.walkTar(ctx, source, compressed, store)
	if err == nil {
		err = store.finish()
	}
	var limit *LimitError
	var disk *SpoolError
	if err == nil || errors.As(err, &limit) || errors.As(err, &disk) || ctx.Err() != nil {
		return err
	}
	return &DamagedError{Cause: err}
}

func (b *builder) walkTar(ctx context.Context, source io.Reader, compressed string, store *spool) error {
	source = bufio.NewReaderSize(source, 128<<10)
	switch compressed {
	case "gzip":
		inflated, err := gzip.NewReader(source)
		if err != nil {
			return err
		}
		source = inflated
	case "bzip2":
		source = bzip2.NewReader(source)
	}
	// The buffer holds only a header, so that content is not copied through it.
	stream := &tarStream{buffer: bufio.NewReaderSize(source, blockSize), ctx: ctx, limit: b.maxSize + MaxEntries*2*blockSize}
	// zeros counts the empty blocks in a row; two of them end the archive for npm.
	zeros, ended := 0, false
	for {
		block, err := stream.buffer.Peek(blockSize)
		switch {
		case err != nil:
			return b.endTar(block, err, zeros > 0 || ended, compressed != "")
		case isZero(block):
			zeros++
			ended = ended || zeros == 2
			if err := errors.Join(b.spendPadding(zeros), stream.skip(blockSize)); err != nil {
				return err
			}
		case ended && !isTarHeader(block):
			return b.readTrailer(stream)
		default:
			if zeros == 1 && !ended {
				b.odd("", "has an empty block between entries, where some tar readers stop and npm does not")
			}
			zeros = 0
			if err := b.readTarEntry(stream, store, ended); err != nil {
				return err
			}
		}
	}
}

// spendPadding counts empty blocks against the size limit, once there are more than an ordinary tar ends with.
func (b *builder) spendPadding(blocks int) error {
	if blocks <= 64 {
		return nil
	}
	return b.spend(blockSize)
}

// endTar judges the error that ended a tar. marked says that an empty block came first,
// and checksummed that a compressed stream vouches for the length.
func (b *builder) endTar(rest []byte, err error, marked, checksummed bool) error {
	switch {
	case errors.Is(err, gzip.ErrHeader) && marked:
		b.odd("", "has other data after its gzip stream")
	case !errors.Is(err, io.EOF):
		return err
	case !marked && (len(rest) > 0 || !checksummed || b.entries == 0):
		return io.ErrUnexpectedEOF
	case !isZero(rest):
		b.odd("", fmt.Sprintf("has %d bytes of other data after the tar's end marker", len(rest)))
	}
	return nil
}

func (b *builder) readTrailer(stream *tarStream) error {
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(stream, b.maxSize-b.size+1))
	b.odd("", fmt.Sprintf("has other data after the tar's end marker (%d bytes, sha256 %.6x)", size, hash.Sum(nil)))
	return errors.Join(err, b.spend(size))
}

func (b *builder) readTarEntry(stream *tarStream, store *spool, afterEnd bool) error {
	header, entry, err := stream.nextEntry()
	if err != nil {
		return err
	}
	if err := b.admit(header.Name, header.Size); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		file := &File{Path: header.Name, Size: header.Size, Mode: modeOf(header.Mode)}
		if err := store.keep(file, entry); err != nil {
			return err
		}
		if afterEnd {
			return errors.Join(b.leaveOut(file, "comes after the tar's end marker"), stream.align())
		}
		if !strings.HasSuffix(file.Path, "/") || file.Size > 0 {
			b.files = append(b.files, file)
		}
	case tar.TypeDir:
	case tar.TypeXGlobalHeader:
		if header.PAXRecords["path"] != "" || header.PAXRecords["size"] != "" {
			b.odd("", "has a global header that sets a path or a size, which tar readers apply differently")
		}
	case tar.TypeSymlink:
		b.odd(header.Name, "is a symbolic link to "+header.Linkname)
	case tar.TypeLink:
		b.odd(header.Name, "is a hard link to "+header.Linkname)
	default:
		b.odd(header.Name, fmt.Sprintf("is a device or another special entry (type %q)", header.Typeflag))
	}
	if header.Typeflag != tar.TypeReg {
		if _, err := io.Copy(io.Discard, entry); err != nil {
			return err
		}
	}
	return stream.align()
}
