package surface

// Pieces gives the surfaces of two releases a part at a time, so that memory follows the largest part and not the whole.
// A piece that shares no declaration with another is compared alone. All the others are tied together, and compared last.
type Pieces interface {
	Count() int
	// Open frees the piece before it, and gives one that stands alone so far, or else nil.
	// Both sides of a piece that has not changed are the same surface.
	Open(piece int) (*[2]*Surface, error)
	// Tied gives all the pieces that do not stand alone, once each has been opened.
	Tied() (*[2]*Surface, error)
	// IsTied may be true of a piece that stood alone when it was opened, if a later one leads to it.
	IsTied(piece int) bool
}

// SideError is a failure to read the old release, which is side 0, or the new one.
type SideError struct {
	Side int
	Err  error
}

func (e *SideError) Error() string { return e.Err.Error() }

func (e *SideError) Unwrap() error { return e.Err }

// OnSide wraps an error, unless it is nil.
func OnSide(side int, err error) error {
	if err == nil {
		return nil
	}
	return &SideError{side, err}
}
