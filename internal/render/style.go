package render

import (
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// style is a set of attributes, as in bold|red.
type style uint8

const plain style = 0

const (
	bold style = 1 << iota
	faint
	reverse
	red
	green
	yellow
	cyan
)

// ink is the escape sequences that lipgloss puts around a text.
type ink struct{ open, close string }

// palette makes each style once. It keeps a style's ink, since calling Render for every line
// takes a third of the time of coloured text (BenchmarkDiff, @pulumi/aws 7.2.0).
type palette struct {
	base lipgloss.Style
	inks [cyan << 1]struct {
		made sync.Once
		ink
	}
}

// newPalette is told whether to colour, so lipgloss asks neither the terminal nor the environment.
func newPalette(color bool) *palette {
	profile := termenv.Ascii
	if color {
		profile = termenv.ANSI
	}
	renderer := lipgloss.NewRenderer(io.Discard, termenv.WithProfile(profile))
	renderer.SetColorProfile(profile)
	return &palette{base: renderer.NewStyle().Inline(true).TabWidth(lipgloss.NoTabConversion)}
}

// style uses only the terminal's own colours, so its theme decides the shades.
func (p *palette) style(s style) lipgloss.Style {
	look := p.base.Bold(s&bold != 0).Faint(s&faint != 0).Reverse(s&reverse != 0)
	switch {
	case s&red != 0:
		return look.Foreground(lipgloss.ANSIColor(termenv.ANSIRed))
	case s&green != 0:
		return look.Foreground(lipgloss.ANSIColor(termenv.ANSIGreen))
	case s&yellow != 0:
		return look.Foreground(lipgloss.ANSIColor(termenv.ANSIYellow))
	case s&cyan != 0:
		return look.Foreground(lipgloss.ANSIColor(termenv.ANSICyan))
	}
	return look
}

func (p *palette) ink(s style) *ink {
	entry := &p.inks[s]
	entry.made.Do(func() {
		const sample = "x"
		entry.open, entry.close, _ = strings.Cut(p.style(s).Render(sample), sample)
	})
	return &entry.ink
}
