package render

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

func (p *printer) file(file *report.File) error {
	hunks, err := p.contents.Hunks(file)
	if err != nil || len(hunks) == 0 {
		return err
	}
	p.line()
	p.write(faint, strings.Repeat(lipgloss.NormalBorder().Top, min(cmp.Or(p.Width, 80), 120)))
	p.line()
	p.line(span{bold, displayPath(file)}, span{faint, "  " + string(file.Status) + "  "},
		span{green, "+" + number(file.Added)}, span{red, " -" + number(file.Deleted)})
	last := hunks[len(hunks)-1]
	width := len(strconv.Itoa(max(last.OldStart+last.OldCount, last.NewStart+last.NewCount)))
	for _, hunk := range hunks {
		p.line(span{cyan, hunkRange(hunk)}, span{plain, labelled(" ", strings.ToValidUTF8(string(hunk.Heading), ""))})
		walkHunk(hunk, layout{words: p.Color, stretches: !p.All}, func(r row) { p.row(r, width) })
	}
	return nil
}

// row prints both line numbers first, so that a package's text never starts a line.
// Changed words are in reverse video, which stands out on any background.
func (p *printer) row(r row, width int) {
	gutter, text := p.palette.ink(faint), p.palette.ink(markStyle(r.mark))
	line := append(p.out.AvailableBuffer(), gutter.open...)
	line = appendLineNumber(line, r.old, width)
	line = appendLineNumber(line, r.current, width)
	line = append(append(line, ' '), gutter.close...)
	line = append(append(line, text.open...), r.mark)
	at := 0
	for i := 0; p.Color && i < len(r.words); i++ {
		word, marked := r.words[i], p.palette.ink(markStyle(r.mark)|reverse)
		line = append(safetext.Append(line, r.text[at:word.from]), marked.open...)
		line = append(safetext.Append(line, word.of(r.text)), marked.close...)
		line = append(line, text.open...)
		at = word.to
	}
	line = append(safetext.Append(line, r.text[at:]), text.close...)
	p.out.Write(append(line, '\n'))
}

func markStyle(mark byte) style {
	switch mark {
	case '-':
		return red
	case '+':
		return green
	case remark:
		return faint
	}
	return plain
}

// appendLineNumber adds a space and a number aligned to the right. Zero leaves the column blank.
func appendLineNumber(line []byte, number, width int) []byte {
	line = append(line, "            "[:width+1]...)
	for at := len(line) - 1; number > 0; at-- {
		line[at] = byte('0' + number%10)
		number /= 10
	}
	return line
}
