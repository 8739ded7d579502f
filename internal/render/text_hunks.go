package render

import (
	"cmp"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

func (p *printer) file(file *report.File) error {
	hunks, err := file.Hunks()
	if err != nil || len(hunks) == 0 {
		return err
	}
	p.line()
	p.open(faint)
	p.out.WriteString(strings.Repeat("─", min(cmp.Or(p.Width, 80), 120)))
	p.close(faint)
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
	p.open(faint)
	numbers := p.out.AvailableBuffer()
	for _, n := range [2]int{r.old, r.current} {
		numbers = append(numbers, "            "[:width+1]...)
		for at := len(numbers) - 1; n > 0; n, at = n/10, at-1 {
			numbers[at] = byte('0' + n%10)
		}
	}
	p.out.Write(append(numbers, ' '))
	p.close(faint)
	s := plain
	switch r.mark {
	case '-':
		s = red
	case '+':
		s = green
	case remark:
		s = faint
	}
	p.open(s)
	p.out.WriteByte(r.mark)
	at := 0
	for i := 0; p.Color && i < len(r.words); i++ {
		p.escaped(r.text[at:r.words[i].from])
		p.out.WriteString("\x1b[7m")
		p.escaped(r.text[r.words[i].from:r.words[i].to])
		p.out.WriteString("\x1b[27m")
		at = r.words[i].to
	}
	p.escaped(r.text[at:])
	p.close(s)
	p.out.WriteByte('\n')
}

func (p *printer) escaped(text []byte) { p.out.Write(safetext.Append(p.out.AvailableBuffer(), text)) }
