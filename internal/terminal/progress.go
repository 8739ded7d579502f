package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/safetext"
)

const (
	redrawEvery = 80 * time.Millisecond
	barCells    = 24
	eraseToEnd  = termenv.CSI + termenv.EraseLineRightSeq
)

// Status owns stderr: it prints messages, and on a terminal keeps a progress bar below them.
type Status struct {
	Out io.Writer
	// Width is the number of columns if Out is a terminal that can redraw a line, and else zero.
	Width int

	lock      sync.Mutex
	downloads map[string][2]int64
	counting  bool
	drawn     time.Time
	visible   bool
	renderer  *lipgloss.Renderer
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
	if s.Width == 0 || s.counting {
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
	s.counting = true
	if s.Width > 0 {
		s.draw(int64(done), int64(total), fmt.Sprintf("compared %d of %d", done, total))
	}
}

func (s *Status) draw(done, total int64, label string) {
	if time.Since(s.drawn) < redrawEvery {
		return
	}
	if s.renderer == nil {
		// With its profile given, lipgloss asks the terminal nothing.
		s.renderer = lipgloss.NewRenderer(io.Discard)
		s.renderer.SetColorProfile(termenv.Ascii)
	}
	full := strings.Repeat("█", int(barCells*done/max(total, 1)))
	bar := s.renderer.PlaceHorizontal(barCells, lipgloss.Left, full, lipgloss.WithWhitespaceChars("░"))
	// A line that wrapped could not be erased.
	line := s.renderer.NewStyle().MaxWidth(s.Width-1).Render(bar, label)
	fmt.Fprint(s.Out, "\r"+line+eraseToEnd)
	s.drawn, s.visible = time.Now(), true
}

// Clear takes the bar off the screen.
func (s *Status) Clear() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.erase()
}

func (s *Status) erase() {
	if s.visible {
		fmt.Fprint(s.Out, "\r"+eraseToEnd)
		s.visible = false
	}
}
