package render

import (
	"bufio"
	"bytes"
	"cmp"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

// batchBytes bounds the content that is rendered ahead of the output.
const batchBytes = 8 << 20

// inOrder renders small files on every core and writes them in order. A large file streams by itself.
func inOrder(out *bufio.Writer, files []*report.File, render func(*bufio.Writer, *report.File) error) error {
	for len(files) > 0 {
		n, size := 0, int64(0)
		for ; n < len(files) && (n == 0 || size+files[n].OldSize+files[n].NewSize <= batchBytes); n++ {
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
