package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/safetext"
)

const (
	redrawEvery = 80 * time.Millisecond
	barCells    = 24
)

// Status owns stderr: it prints messages, and on a terminal keeps a progress bar below them.
type Status struct {
	Out io.Writer
	// Live is true when Out is a terminal.
	Live bool

	lock      sync.Mutex
	downloads map[string][2]int64
	counting  bool
	drawn     time.Time
	visible   bool
}

// Printf prints one line. Its arguments may hold a package's text.
func (s *Status) Printf(format string, args ...any) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.erase()
	fmt.Fprintln(s.Out, "pkgdiff: "+safetext.Line(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "; ")))
}

// Download shows the sum of all downloads, unless packages are being counted.
func (s *Status) Download(name string, done, total int64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.Live || s.counting {
		return
	}
	if s.downloads == nil {
		s.downloads = map[string][2]int64{}
	}
	s.downloads[name] = [2]int64{done, max(total, done)}
	done, total = 0, 0
	for _, download := range s.downloads {
		done, total = done+download[0], total+download[1]
	}
	s.draw(done, total, "downloading "+bytesize.Format(done)+" of "+bytesize.Format(total))
}

// Count shows how many packages are done.
func (s *Status) Count(done, total int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.counting = true; s.Live {
		s.draw(int64(done), int64(total), fmt.Sprintf("compared %d of %d", done, total))
	}
}

func (s *Status) draw(done, total int64, label string) {
	if now := time.Now(); now.Sub(s.drawn) >= redrawEvery {
		full := int(barCells * done / max(total, 1))
		fmt.Fprintf(s.Out, "\r%s%s %s\x1b[K", strings.Repeat("█", full), strings.Repeat("░", barCells-full), label)
		s.drawn, s.visible = now, true
	}
}

// Clear takes the bar off the screen.
func (s *Status) Clear() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.erase()
}

func (s *Status) erase() {
	if s.visible {
		fmt.Fprint(s.Out, "\r\x1b[K")
		s.visible = false
	}
}
