package typescript

import (
	"sync"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
)

// scratch is the storage that one parser after another uses.
type scratch struct {
	tokens js.Stream
	// symbols and types hold the members and names of a body that is read only for its outline.
	// Without them, a quarter of all allocation is for those (BenchmarkAPI, @pulumi/aws).
	symbols  slab[surface.Symbol]
	types    slab[surface.Type]
	mentions distinct[mention]
	wrappers distinct[*surface.Type]
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// slab hands out values that can be taken back together, between begin and end. At other times they are ordinary ones.
type slab[T any] struct {
	items []T
	isOn  bool
}

const slabSize = 256

func (s *slab[T]) hold(value T) *T {
	if !s.isOn {
		return new(value)
	}
	if len(s.items) == cap(s.items) {
		s.items = make([]T, 0, slabSize)
	}
	s.items = append(s.items, value)
	return &s.items[len(s.items)-1]
}

// begin leaves what was not taken back to its holders.
func (s *slab[T]) begin() { s.items, s.isOn = s.items[len(s.items):], true }

func (s *slab[T]) end() { s.isOn = false }

// takeBack reuses the values since begin, to which nothing may point any more.
func (s *slab[T]) takeBack() { s.items = s.items[:0] }
