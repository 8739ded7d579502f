package render

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"pkgdiff/internal/report"
)

func numbered(sizes ...int) (files []*report.File, all []byte) {
	for i, size := range sizes {
		files = append(files, &report.File{Path: fmt.Sprintln(i), Added: size})
		all = append(all, bytes.Repeat([]byte(files[i].Path), size)...)
	}
	return files, all
}

func repeatPath(out *bufio.Writer, file *report.File) error {
	for left := file.Added; left > 0; left -= 1000 {
		out.Write(bytes.Repeat([]byte(file.Path), min(left, 1000)))
	}
	return nil
}

func TestFilesAreWrittenInOrder(t *testing.T) {
	files, want := numbered(100_000, 0, maxAhead, 3, chunkSize, 1, maxAhead/2, 0)
	for _, cores := range []int{1, 2, 8} {
		previous := runtime.GOMAXPROCS(cores)
		var got bytes.Buffer
		out := bufio.NewWriter(&got)
		if err := errors.Join(inOrder(out, files, repeatPath), out.Flush()); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%d cores: %v, with %d of %d bytes", cores, err, got.Len(), len(want))
		}
		runtime.GOMAXPROCS(previous)
	}
}

func TestAFailureReleasesTheFilesThatWait(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	files, _ := numbered(0, maxAhead, maxAhead)
	failure, started := errors.New("unreadable"), make(chan bool, len(files))
	err := inOrder(bufio.NewWriter(&bytes.Buffer{}), files, func(out *bufio.Writer, file *report.File) error {
		if file == files[0] {
			<-started
			return failure
		}
		started <- true
		return repeatPath(out, file)
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
