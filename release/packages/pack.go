package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"io/fs"
)

const (
	plain      fs.FileMode = 0o644
	executable fs.FileMode = 0o755
)

// file is an entry of an archive. It has no date, so that a build can be repeated byte for byte.
type file struct {
	path    string
	mode    fs.FileMode
	content []byte
}

// packTarball puts the files under "package/", where npm expects them.
func packTarball(files []file) ([]byte, error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	w := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{Name: "package/" + f.path, Mode: int64(f.mode), Size: int64(len(f.content))}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := cmp.Or(w.Close(), compressor.Close())
	return buffer.Bytes(), err
}

func packZip(files []file) ([]byte, error) {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.path, Method: zip.Deflate}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return buffer.Bytes(), err
}
