// Command floor inflates and hashes its tarballs at once, and does nothing else.
package main

import (
	"bufio"
	"crypto/sha256"
	"io"
	"log"
	"os"

	"github.com/klauspost/compress/gzip"

	"pkgdiff/internal/parallel"
)

func main() {
	paths := os.Args[1:]
	err := parallel.Each(len(paths), func(i int) error {
		file, err := os.Open(paths[i])
		if err != nil {
			return err
		}
		defer file.Close()
		inflated, err := gzip.NewReader(bufio.NewReaderSize(file, 128<<10))
		if err == nil {
			_, err = io.Copy(sha256.New(), inflated)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
