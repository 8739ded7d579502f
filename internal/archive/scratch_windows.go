package archive

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// deleteOnClose is FILE_FLAG_DELETE_ON_CLOSE, which os.OpenFile hands to CreateFile.
const deleteOnClose = 0x04000000

// Scratch opens a temporary file that vanishes when it is closed, however the process ends.
func Scratch() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "pkgdiff-"+rand.Text())
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
	if err != nil {
		return nil, &SpoolError{err}
	}
	return file, nil
}
