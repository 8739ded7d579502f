//go:build !windows

package archive

import (
	"errors"
	"os"
)

// Scratch opens a temporary file that vanishes when it is closed, however the process ends.
func Scratch() (*os.File, error) {
	file, err := os.CreateTemp("", "pkgdiff-")
	if err != nil {
		return nil, &SpoolError{err}
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, &SpoolError{errors.Join(err, file.Close())}
	}
	return file, nil
}
