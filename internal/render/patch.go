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

// writePatch writes git's format, with nothing folded or escaped.
func writePatch(out *bufio.Writer, r *report.Report) error {
	// git apply works in order, and a path must be free before something else takes it.
	var files []*report.File
	for _, deleted := range []bool{true, false} {
		for i := range r.Files {
			if (r.Files[i].Status == report.Deleted) == deleted {
				files = append(files, &r.Files[i])
			}
		}
	}
	return inOrder(out, files, patchFile)
}

func patchFile(out *bufio.Writer, file *report.File) error {
	oldName, newName := quotePath("a/"+cmp.Or(file.OldPath, file.Path), true), quotePath("b/"+file.Path, true)
	fmt.Fprintf(out, "diff --git %s %s\n", oldName, newName)
	switch {
	case file.Status == report.Added:
		oldName = "/dev/null"
		fmt.Fprintf(out, "new file mode %s\n", file.NewMode)
	case file.Status == report.Deleted:
		newName = "/dev/null"
		fmt.Fprintf(out, "deleted file mode %s\n", file.OldMode)
	case file.OldMode != file.NewMode:
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", file.OldMode, file.NewMode)
	}
	if file.Status == report.Renamed {
		fmt.Fprintf(out, "similarity index %d%%\nrename from %s\nrename to %s\n", file.Similarity, quotePath(file.OldPath, true), quotePath(file.Path, true))
	}
	if file.Binary && !file.SameContent {
		return patchBinary(out, file)
	}
	hunks, err := file.Hunks()
	if len(hunks) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", endName(oldName), endName(newName))
	}
	for _, hunk := range hunks {
		out.WriteString(hunkRange(hunk))
		if len(hunk.Heading) > 0 {
			fmt.Fprintf(out, " %s", hunk.Heading)
		}
		out.WriteByte('\n')
		for _, line := range hunk.Lines {
			out.WriteByte(line.Mark)
			out.Write(line.Text)
			if line.Text[len(line.Text)-1] != '\n' {
				out.WriteString("\n" + noFinalNewline + "\n")
			}
		}
	}
	return err
}

const noFinalNewline = `\ No newline at end of file`

// endName marks where a name with spaces ends.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

func hunkRange(hunk report.Hunk) string {
	span := func(start, count int) string {
		switch count {
		case 0:
			return fmt.Sprintf("%d,0", start-1)
		case 1:
			return fmt.Sprint(start)
		}
		return fmt.Sprintf("%d,%d", start, count)
	}
	return "@@ -" + span(hunk.OldStart, hunk.OldCount) + " +" + span(hunk.NewStart, hunk.NewCount) + " @@"
}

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
