// Command floor inflates and hashes its tarballs or wheels at once, and does nothing else.
package main

import (
	"archive/zip"
	"bufio"
	"crypto/sha256"
	"io"
	"log"
	"os"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"pkgdiff/internal/parallel"
)

func main() {
	paths := os.Args[1:]
	err := parallel.Each(len(paths), func(i int) error {
		if strings.HasSuffix(paths[i], ".whl") {
			return hashWheel(paths[i])
		}
		return hashTarball(paths[i])
	})
	if err != nil {
		log.Fatal(err)
	}
}

func hashTarball(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(bufio.NewReaderSize(file, 128<<10))
	if err == nil {
		_, err = io.Copy(sha256.New(), inflated)
	}
	return err
}

// hashWheel keeps one inflater and one buffer, as pkgdiff does, so that the floor is not made higher than it need be.
func hashWheel(path string) error {
	wheel, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer wheel.Close()
	inflater, buffer := flate.NewReader(nil), make([]byte, 128<<10)
	wheel.RegisterDecompressor(zip.Deflate, func(compressed io.Reader) io.ReadCloser {
		_ = inflater.(flate.Resetter).Reset(compressed, nil)
		return io.NopCloser(inflater)
	})
	for _, file := range wheel.File {
		content, err := file.Open()
		if err == nil {
			_, err = io.CopyBuffer(sha256.New(), content, buffer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
