package archive

import (
	"fmt"

	"pkgdiff/internal/bytesize"
)

// The limits, all above what people really publish.
const (
	DefaultMaxSize = 16 << 30
	MaxEntries     = 1_000_000
	MaxTextSize    = 256 << 20
	MaxPathLength  = 4096
)

// LimitError says which limit an archive is past.
type LimitError struct{ message string }

func (e *LimitError) Error() string { return e.message }

// DamagedError says that an archive's bytes do not follow its format.
type DamagedError struct{ Cause error }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the archive is damaged or cut short (%v); download or build it again", e.Cause)
}

func (e *DamagedError) Unwrap() error { return e.Cause }

// budget counts entries and bytes against the limits, before they are read.
type budget struct {
	maxSize, size int64
	entries       int
}

func (b *budget) admit(path string, size int64) error {
	if len(path) > MaxPathLength {
		return &LimitError{fmt.Sprintf("a path of %d bytes is over the limit of %d", len(path), MaxPathLength)}
	}
	b.entries++
	if b.entries > MaxEntries {
		return &LimitError{"it has more entries than the limit of 1,000,000"}
	}
	return b.spend(size)
}

func (b *budget) spend(size int64) error {
	if size < 0 || size > b.maxSize-b.size {
		return &LimitError{fmt.Sprintf("it unpacks to more than the limit of %s; raise it with --max-size", bytesize.Format(b.maxSize))}
	}
	b.size += size
	return nil
}
