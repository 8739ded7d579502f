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

func patchBinary(out *bufio.Writer, file *report.File) error {
	oldID, errOld := blobID(file.Old, file.OldSize)
	newID, errNew := blobID(file.New, file.NewSize)
	if err := cmp.Or(errOld, errNew); err != nil {
		return err
	}
	fmt.Fprintf(out, "index %s..%s\nGIT binary patch\nliteral %d\n", oldID, newID, file.NewSize)
	lines := &base85Lines{out: out}
	deflated, err := zlib.NewWriterLevel(lines, zlib.BestSpeed)
	if err != nil {
		return err
	}
	err = cmp.Or(copyContent(deflated, file.New), deflated.Close())
	lines.flush()
	return cmp.Or(err, out.WriteByte('\n'))
}

func copyContent(w io.Writer, content report.Content) error {
	if content == nil {
		return nil
	}
	reader, err := content.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	_, err = io.Copy(w, reader)
	return err
}

func blobID(content report.Content, size int64) (string, error) {
	if content == nil {
		return strings.Repeat("0", 2*sha1.Size), nil
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", size)
	err := copyContent(hash, content)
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
		if b.size, rest = b.size+n, rest[n:]; b.size == len(b.pending) {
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
