package render

import (
	"bufio"
	"bytes"
	"cmp"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

const (
	// batchBytes bounds the content that is rendered ahead of the output.
	batchBytes = 8 << 20
	// secondFileBytes lets one larger file keep a second core busy.
	secondFileBytes = 24 << 20
)

// inOrder renders small files on every core and writes them in order. The first of each batch streams.
func inOrder(out *bufio.Writer, files []*report.File, render func(*bufio.Writer, *report.File) error) error {
	for len(files) > 0 {
		n, size := 0, int64(0)
		for ; n < len(files) && (n == 0 || size+files[n].OldSize+files[n].NewSize <= batchBytes || n == 1 && files[1].OldSize+files[1].NewSize <= secondFileBytes); n++ {
			size += files[n].OldSize + files[n].NewSize + 512
		}
		rendered := make([]bytes.Buffer, n)
		err := parallel.Each(n, func(i int) error {
			if i == 0 {
				return render(out, files[0])
			}
			buffered := bufio.NewWriterSize(&rendered[i], 1024)
			return cmp.Or(render(buffered, files[i]), buffered.Flush())
		})
		for i := 0; i < n && err == nil; i++ {
			// A failed write is remembered, so this also stops the work after a closed pipe.
			_, err = out.Write(rendered[i].Bytes())
		}
		if err != nil {
			return err
		}
		files = files[n:]
	}
	return nil
}
