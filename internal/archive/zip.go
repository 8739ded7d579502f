package archive

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"
)

const (
	localHeaderSize = 30
	// maxDescriptorSize is the most that may follow an entry's data before the next header.
	maxDescriptorSize = 24
	methodBzip2       = 12
	flagEncrypted     = 0x1
	flagDescriptor    = 0x8
	extraUnicodePath  = 0x7075
)

type zipEntry struct {
	file       *zip.File
	compressed section
	// start is the offset of the local header.
	start int64
}

func (e *zipEntry) open() (io.ReadCloser, error) { return e.file.Open() }

func (b *builder) readZip(source io.ReaderAt, size int64) error {
	reader, err := zip.NewReader(source, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return &DamagedError{Cause: err}
	}
	reader.RegisterDecompressor(zip.Deflate, newInflater)
	reader.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	entries := make([]*zipEntry, 0, len(reader.File))
	for _, file := range reader.File {
		if err := b.admit(file.Name, int64(file.UncompressedSize64)); err != nil {
			return err
		}
		entry, err := b.locate(source, size, file)
		if err != nil {
			return &DamagedError{Cause: fmt.Errorf("%s: %w", file.Name, err)}
		}
		entries = append(entries, entry)
		b.addZipFile(entry)
	}
	return b.checkLayout(source, entries)
}

func (b *builder) addZipFile(entry *zipEntry) {
	name, size := entry.file.Name, int64(entry.file.UncompressedSize64)
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	}
	// Python's zip reader ends a name at a NUL, so pip installs the file under the shorter name.
	if short, _, cut := strings.Cut(name, "\x00"); cut {
		b.odd(short, "has a NUL byte in its name")
		name = short
	}
	if strings.HasSuffix(name, "/") {
		if size > 0 {
			b.odd(name, fmt.Sprintf("is a folder that holds %d bytes of data", size))
		}
		return
	}
	if entry.file.Mode()&fs.ModeType != 0 {
		b.odd(name, "is marked as a link or a device; pip installs it as the plain file shown")
	}
	mode := modeOf(int64(entry.file.ExternalAttrs >> 16))
	b.files = append(b.files, &File{Path: name, Size: size, Mode: mode, stored: entry})
}

// locate finds an entry's local header, and reports where it contradicts the central directory.
func (b *builder) locate(source io.ReaderAt, size int64, file *zip.File) (*zipEntry, error) {
	if file.Flags&flagEncrypted != 0 {
		return nil, errors.New("it is encrypted")
	}
	offset, err := file.DataOffset()
	if err != nil {
		return nil, err
	}
	if offset > size || file.CompressedSize64 > uint64(size-offset) {
		return nil, io.ErrUnexpectedEOF
	}
	header := localHeader(source, offset, int64(localHeaderSize+len(file.Name)+64))
	if header == nil {
		// The name and the extra field may each take 64 KiB.
		header = localHeader(source, offset, localHeaderSize+2<<16)
	}
	if header == nil {
		return nil, zip.ErrFormat
	}
	little := binary.LittleEndian
	name := string(header[localHeaderSize:][:little.Uint16(header[26:])])
	switch {
	case name != file.Name:
		b.odd(file.Name, "is named "+name+" in its local header, so zip readers disagree on it")
	case !describesSameData(header, file):
		b.odd(file.Name, "has another size or checksum in its local header, so zip readers disagree on it")
	}
	if other := unicodePath(file.Extra); other != "" && other != file.Name && utf8.ValidString(file.Name) {
		b.odd(file.Name, "is named "+other+" in an extra field, so zip readers disagree on it")
	}
	return &zipEntry{file, section{source, offset, int64(file.CompressedSize64)}, offset - int64(len(header))}, nil
}

// describesSameData compares a local header's method, checksum and sizes with the central directory's.
func describesSameData(header []byte, file *zip.File) bool {
	little := binary.LittleEndian
	flags, method := little.Uint16(header[6:]), little.Uint16(header[8:])
	checksum, compressed, size := little.Uint32(header[14:]), little.Uint32(header[18:]), little.Uint32(header[22:])
	if method != file.Method {
		return false
	}
	// Such a header leaves its sizes to a descriptor after the data, or to a zip64 field.
	if flags&flagDescriptor != 0 || size == 0xFFFFFFFF {
		return true
	}
	return checksum == file.CRC32 && uint64(compressed) == file.CompressedSize64 && uint64(size) == file.UncompressedSize64
}

// localHeader searches the bytes before an entry's data, since the zip package does not say where the header starts.
func localHeader(source io.ReaderAt, dataOffset, window int64) []byte {
	before := make([]byte, min(window, dataOffset))
	if _, err := source.ReadAt(before, dataOffset-int64(len(before))); err != nil {
		return nil
	}
	for {
		at := bytes.Index(before, []byte("PK\x03\x04"))
		if at < 0 || len(before)-at < localHeaderSize {
			return nil
		}
		header := before[at:]
		nameSize, extraSize := binary.LittleEndian.Uint16(header[26:]), binary.LittleEndian.Uint16(header[28:])
		if localHeaderSize+int(nameSize)+int(extraSize) == len(header) {
			return header
		}
		before = header[1:]
	}
}

func unicodePath(extra []byte) string {
	for len(extra) >= 4 {
		id, size := binary.LittleEndian.Uint16(extra), min(int(binary.LittleEndian.Uint16(extra[2:])), len(extra)-4)
		if id == extraUnicodePath && size > 5 {
			return string(extra[9 : 4+size])
		}
		extra = extra[4+size:]
	}
	return ""
}

// checkLayout refuses entries that share bytes, as a zip bomb's do, and reports bytes that no entry owns.
func (b *builder) checkLayout(source io.ReaderAt, entries []*zipEntry) error {
	slices.SortFunc(entries, func(a, b *zipEntry) int { return cmp.Compare(a.start, b.start) })
	var end int64
	for _, entry := range entries {
		if entry.start < end {
			return &DamagedError{Cause: fmt.Errorf("%s overlaps another entry", entry.file.Name)}
		}
		if gap := entry.start - end; gap > maxDescriptorSize {
			b.odd(entry.file.Name, fmt.Sprintf("follows %d bytes that the zip's directory does not list", gap))
		}
		end = entry.compressed.offset + entry.compressed.size
	}
	after := make([]byte, maxDescriptorSize+4)
	n, _ := source.ReadAt(after, end)
	if len(entries) > 0 && !bytes.Contains(after[:n], []byte("PK\x01\x02")) {
		b.odd("", "has data after its last entry that the zip's directory does not list")
	}
	return nil
}

var inflaters sync.Pool

// inflater goes back to the pool when closed. A wheel has thousands of small entries,
// and a new one for each costs over a half more (BenchmarkDiff, botocore).
type inflater struct{ io.ReadCloser }

func newInflater(compressed io.Reader) io.ReadCloser {
	if reader, ok := inflaters.Get().(io.ReadCloser); ok && reader.(flate.Resetter).Reset(compressed, nil) == nil {
		return &inflater{reader}
	}
	return &inflater{flate.NewReader(compressed)}
}

func (i *inflater) Close() error {
	if i.ReadCloser != nil {
		inflaters.Put(i.ReadCloser)
		i.ReadCloser = nil
	}
	return nil
}
