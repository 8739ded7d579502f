package render

import (
	"bufio"
	"cmp"
	"sync"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

const (
	chunkSize = 32 << 10
	// maxAhead bounds the output that waits for its turn.
	maxAhead = 16 << 20
)

// sequencer writes the output of numbered files in order, while later ones are already being rendered.
type sequencer struct {
	out     *bufio.Writer
	lock    sync.Mutex
	changed *sync.Cond
	// turn is the file that writes straight to out. Those after it leave their chunks in waiting.
	turn, ahead int
	waiting     [][][]byte
	done        []bool
	spare       [][]byte
	err         error
}

// inOrder renders files on every core, and writes them in order.
func inOrder(out *bufio.Writer, files []*report.File, render func(*bufio.Writer, *report.File) error) error {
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
	for p.index != p.turn && p.ahead+len(data) > maxAhead && p.err == nil {
		p.changed.Wait()
	}
	if p.index == p.turn {
		p.send(data)
	} else if p.err == nil {
		var chunk []byte
		if last := len(p.spare) - 1; last >= 0 && len(data) > chunkSize/2 {
			chunk, p.spare = p.spare[last], p.spare[:last]
		}
		p.waiting[p.index], p.ahead = append(p.waiting[p.index], append(chunk, data...)), p.ahead+len(data)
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
	for s.done[index], s.err = true, cmp.Or(s.err, err); s.done[s.turn] && s.turn+1 < len(s.done); {
		s.turn++
		for _, chunk := range s.waiting[s.turn] {
			s.send(chunk)
			if s.ahead -= len(chunk); cap(chunk) == chunkSize {
				s.spare = append(s.spare, chunk[:0])
			}
		}
		s.waiting[s.turn] = nil
	}
	return s.err
}
