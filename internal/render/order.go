package render

import (
	"bufio"
	"bytes"
	"cmp"
	"sync"

	"pkgdiff/internal/parallel"
)

const (
	chunkSize = 32 << 10
	// maxAhead bounds the output that waits for its turn.
	maxAhead = 16 << 20
	// longWrite waits for its turn, since a copy takes a tenth more memory (BenchmarkDiff, @pulumi/aws 7.48.0).
	longWrite = 1 << 20
)

// sequencer writes the output of numbered files in order, while later ones are already being rendered.
type sequencer struct {
	out     *bufio.Writer
	lock    sync.Mutex
	changed *sync.Cond
	// turn is the file that writes straight to out. Those after it leave their chunks in waiting.
	turn int
	// ahead counts the bytes in waiting.
	ahead   int
	waiting [][][]byte
	done    []bool
	err     error
}

// inOrder renders files on every core, and writes them in order.
func inOrder[File any](out *bufio.Writer, files []File, render func(*bufio.Writer, File) error) error {
	s := &sequencer{out: out, waiting: make([][][]byte, len(files)), done: make([]bool, len(files))}
	s.changed = sync.NewCond(&s.lock)
	buffers := sync.Pool{New: func() any { return bufio.NewWriterSize(nil, chunkSize) }}
	return parallel.Each(len(files), func(i int) error {
		buffered := buffers.Get().(*bufio.Writer)
		defer buffers.Put(buffered)
		buffered.Reset(part{s, i})
		return s.finish(i, cmp.Or(render(buffered, files[i]), buffered.Flush()))
	})
}

// part is the output of one file.
type part struct {
	*sequencer
	index int
}

func (p part) Write(data []byte) (int, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for p.index != p.turn && (len(data) > longWrite || p.ahead+len(data) > maxAhead) && p.err == nil {
		p.changed.Wait()
	}
	if p.index == p.turn {
		p.send(data)
	} else if p.err == nil {
		p.waiting[p.index] = append(p.waiting[p.index], bytes.Clone(data))
		p.ahead += len(data)
	}
	return len(data), p.err
}

// send remembers a failed write, which stops the work after a closed pipe.
func (s *sequencer) send(data []byte) {
	if s.err == nil {
		_, s.err = s.out.Write(data)
	}
}

// finish passes the turn on, past every file that is done.
func (s *sequencer) finish(index int, err error) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	defer s.changed.Broadcast()
	s.done[index] = true
	s.err = cmp.Or(s.err, err)
	for s.done[s.turn] && s.turn+1 < len(s.done) {
		s.turn++
		for _, chunk := range s.waiting[s.turn] {
			s.send(chunk)
			s.ahead -= len(chunk)
		}
		s.waiting[s.turn] = nil
	}
	return s.err
}
