package diff

import (
	"slices"

	"pkgdiff/internal/archive"
)

const (
	maxChunk = 64
	// maxSketched is how much of a file is cut into chunks. The rest counts only toward its digest.
	maxSketched = 16 << 20
	fnvOffset   = 14695981039346656037
	fnvPrime    = 1099511628211
)

// sketch summarises a file by its short chunks. It only proposes renames, and proves nothing.
type sketch struct {
	file    *archive.File
	chunks  []chunk
	merged  bool
	digest  uint64
	matched bool

	pending     uint64
	pendingSize uint32
	sketched    int64
}

// chunk is a distinct line, or piece of a long line, with the bytes that its occurrences take.
// The hash is the high half, so chunks sort by it.
type chunk uint64

func (c chunk) hash() uint32  { return uint32(c >> 32) }
func (c chunk) bytes() uint32 { return uint32(c) }

func (s *sketch) read() error {
	s.pending = fnvOffset
	s.chunks = make([]chunk, 0, min(s.file.Size, maxSketched)/32+1)
	if err := s.file.CopyTo(s); err != nil {
		return err
	}
	if s.pendingSize > 0 {
		s.endChunk(s.pending, s.pendingSize)
	}
	return nil
}

// merge sorts the chunks, and leaves one for each hash. Only a file with no equal needs it.
func (s *sketch) merge() {
	if s.merged {
		return
	}
	slices.Sort(s.chunks)
	merged := s.chunks[:0]
	for _, c := range s.chunks {
		if last := len(merged) - 1; last >= 0 && merged[last].hash() == c.hash() {
			merged[last] += chunk(c.bytes())
		} else {
			merged = append(merged, c)
		}
	}
	s.chunks, s.merged = merged, true
}

func (s *sketch) Write(data []byte) (int, error) {
	hash, size := s.pending, s.pendingSize
	for _, c := range data {
		hash = (hash ^ uint64(c)) * fnvPrime
		size++
		if c == '\n' || size == maxChunk {
			s.endChunk(hash, size)
			hash, size = fnvOffset, 0
		}
	}
	s.pending, s.pendingSize = hash, size
	return len(data), nil
}

func (s *sketch) endChunk(hash uint64, size uint32) {
	s.digest = (s.digest ^ hash) * fnvPrime
	if s.sketched < maxSketched {
		s.sketched += int64(size)
		s.chunks = append(s.chunks, chunk(hash^hash>>32)<<32|chunk(size))
	}
}

// similarity is the share of the larger file that the other also has, in percent. Both must be merged.
func similarity(a, b *sketch) int {
	var shared int64
	for x, y := a.chunks, b.chunks; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0].hash() < y[0].hash():
			x = x[1:]
		case x[0].hash() > y[0].hash():
			y = y[1:]
		default:
			shared += int64(min(x[0].bytes(), y[0].bytes()))
			x, y = x[1:], y[1:]
		}
	}
	return int(shared * 100 / max(a.sketched, b.sketched, 1))
}
