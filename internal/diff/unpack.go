package diff

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/bytesize"
)

const (
	// A gzip file may unpack to maxRatio times its size, or to smallContent, so that many small bombs cost little.
	maxRatio     = 200
	smallContent = 256 << 10
	// A gzip header holds a time in the bytes [timeFrom, timeTo).
	timeFrom, timeTo = 4, 8
)

// IsGzip reports whether the change is between gzip files that are small enough to read.
func (c Change) IsGzip() bool {
	for _, file := range [2]*archive.File{c.Old, c.New} {
		if file != nil && (!strings.HasSuffix(file.Path, ".gz") || file.Size == 0 || file.Size > archive.MaxTextSize) {
			return false
		}
	}
	return true
}

// Unpack gives the content of both sides of a gzip file. The error says why not, in words for a report.
func Unpack(sides [2][]byte, options Options) (content [2][]byte, err error) {
	for i, packed := range sides {
		if len(packed) == 0 {
			continue
		}
		limit := min(max(maxRatio*int64(len(packed)), smallContent), archive.MaxTextSize, cmp.Or(options.MaxSize, archive.DefaultMaxSize))
		if content[i], err = gunzip(packed, limit); err != nil {
			return content, err
		}
	}
	return content, nil
}

// gunzip reads every member, and refuses bytes after the last.
func gunzip(packed []byte, limit int64) ([]byte, error) {
	var content bytes.Buffer
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = content.ReadFrom(io.LimitReader(reader, limit+1))
	}
	switch {
	case err != nil:
		return nil, errors.New("it is not valid gzip")
	case int64(content.Len()) > limit:
		return nil, fmt.Errorf("its content is over the limit of %s", bytesize.Format(limit))
	}
	return content.Bytes(), nil
}

// repacked reports whether two gzip files have the same content.
func repacked(change Change, options Options) (bool, error) {
	if change.Old == nil || change.New == nil || change.SameContent || !change.IsGzip() {
		return false, nil
	}
	sides, err := change.Sides()
	if err != nil {
		return false, err
	}
	if differOnlyInTime(sides[0], sides[1]) {
		return true, nil
	}
	content, problem := Unpack(sides, options)
	return problem == nil && bytes.Equal(content[0], content[1]), nil
}

// differOnlyInTime spares unpacking what was merely built again, which is most of what differs.
func differOnlyInTime(a, b []byte) bool {
	// With no header checksum, nothing else depends on the time.
	const magic, headerChecksum = "\x1f\x8b\x08", 2
	if min(len(a), len(b)) < timeTo || !bytes.HasPrefix(a, []byte(magic)) || a[len(magic)]&headerChecksum != 0 {
		return false
	}
	return bytes.Equal(a[:timeFrom], b[:timeFrom]) && bytes.Equal(a[timeTo:], b[timeTo:])
}
