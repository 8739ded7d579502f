package render

import (
	"bufio"
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zlib"

	"pkgdiff/internal/report"
)

func patchBinary(out *bufio.Writer, file *report.File, contents Contents) error {
	absent := strings.Repeat("0", 2*sha1.Size)
	oldID, newID := absent, absent
	var errOld, errNew error
	if file.Status != report.Added {
		oldID, errOld = blobID(file.OldSize, func(w io.Writer) error { return contents.CopyOld(w, file) })
	}
	if file.Status != report.Deleted {
		newID, errNew = blobID(file.NewSize, func(w io.Writer) error { return contents.CopyNew(w, file) })
	}
	if err := cmp.Or(errOld, errNew); err != nil {
		return err
	}
	fmt.Fprintf(out, "index %s..%s\nGIT binary patch\nliteral %d\n", oldID, newID, file.NewSize)
	lines := &base85Lines{out: out}
	deflated, err := zlib.NewWriterLevel(lines, zlib.BestSpeed)
	if err != nil {
		return err
	}
	if file.Status != report.Deleted {
		err = contents.CopyNew(deflated, file)
	}
	err = cmp.Or(err, deflated.Close())
	lines.flush()
	return cmp.Or(err, out.WriteByte('\n'))
}

// blobID is git's name for the bytes that write gives.
func blobID(size int64, write func(io.Writer) error) (string, error) {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", size)
	err := write(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// base85Lines writes git's lines: a letter for the length, then up to 52 bytes in git's own alphabet.
type base85Lines struct {
	out     *bufio.Writer
	pending [52]byte
	size    int
}

func (b *base85Lines) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := copy(b.pending[b.size:], rest)
		b.size += n
		rest = rest[n:]
		if b.size == len(b.pending) {
			b.flush()
		}
	}
	return len(data), nil
}

func (b *base85Lines) flush() {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	if b.size == 0 {
		return
	}
	clear(b.pending[b.size:])
	line := append(b.out.AvailableBuffer(), alphabet[9+b.size])
	for i := 0; i < b.size; i += 4 {
		v := uint32(b.pending[i])<<24 | uint32(b.pending[i+1])<<16 | uint32(b.pending[i+2])<<8 | uint32(b.pending[i+3])
		line = append(line, alphabet[v/(85*85*85*85)], alphabet[v/(85*85*85)%85], alphabet[v/(85*85)%85], alphabet[v/85%85], alphabet[v%85])
	}
	b.out.Write(append(line, '\n'))
	b.size = 0
}
