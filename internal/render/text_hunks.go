package render

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// The rule above a file spans a terminal. In a log or a pipe it need only be seen.
const plainRule, longestRule = 20, 120

// views prints the hunks of the files that have some to show.
func (p *printer) views(all []*report.View) error {
	shown := slices.DeleteFunc(slices.Clone(all), func(view *report.View) bool { return view.Hunks == nil })
	return inOrder(p.out, shown, func(out *bufio.Writer, view *report.View) error {
		part := *p
		part.out = out
		return part.view(view)
	})
}

func (p *printer) view(view *report.View) error {
	hunks, err := view.Hunks()
	if err != nil || len(hunks) == 0 {
		return err
	}
	p.line()
	p.write(faint, strings.Repeat(lipgloss.NormalBorder().Top, min(cmp.Or(p.Width, plainRule), longestRule)))
	p.line()
	p.line(span{bold, displayPath(view.File)}, span{faint, "  " + string(view.File.Status) + "  "},
		span{green, "+" + number(view.Added)}, span{red, " -" + number(view.Deleted)})
	for _, note := range viewNotes(view) {
		p.say(faint, "  "+note)
	}
	p.hunks(view, hunks)
	return nil
}

func (p *printer) hunks(view *report.View, hunks []report.Hunk) {
	g, others := gutterFor(view, hunks), placeNamer{}
	for _, hunk := range hunks {
		p.line(span{cyan, hunkTitle(view, hunk)}, span{plain, labelled(" ", hunkHeading(hunk))})
		walkHunk(hunk, layout{words: p.Color, stretches: !p.All}, func(r row) {
			if r.also == nil {
				p.row(r, g)
				return
			}
			for _, line := range others.name(r.also) {
				p.row(row{mark: remark, text: []byte(" " + line)}, g)
			}
		})
	}
}

// hunkTitle leaves out the numbers of reprinted lines, which are not the file's.
func hunkTitle(view *report.View, hunk report.Hunk) string {
	if view.Reprinted {
		return "@@"
	}
	return hunkRange(hunk)
}

// placeNamer names the other places of a file's edits, without the same list for one edit after another.
type placeNamer struct{ last []*report.File }

func (n *placeNamer) name(also *report.Also) []string {
	files := filesOf(also.Places)
	if len(also.Places) > fewPlaces && len(files) > 1 && slices.Equal(files, n.last) {
		return []string{alsoAt(also) + count(len(also.Places), "place") + " in the same " + count(len(files), "file")}
	}
	n.last = files
	return otherPlaces(also)
}

// gutter is the columns before a row: its old and its new line, or the one line and column of a reprinted statement.
type gutter struct {
	width     int
	reprinted bool
}

func gutterFor(view *report.View, hunks []report.Hunk) gutter {
	last := hunks[len(hunks)-1]
	if !view.Reprinted {
		return gutter{width: len(strconv.Itoa(max(last.OldStart+last.OldCount, last.NewStart+last.NewCount)))}
	}
	g := gutter{reprinted: true}
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			g.width = max(g.width, len(position(line.Detail.Old)), len(position(line.Detail.New)))
		}
	}
	return g
}

func (g gutter) append(line []byte, r row) []byte {
	if !g.reprinted {
		return appendLineNumber(appendLineNumber(line, r.old, g.width), r.current, g.width)
	}
	at := ""
	if r.column > 0 {
		at = position(report.Position{Line: cmp.Or(r.current, r.old), Column: r.column})
	}
	return append(append(line, strings.Repeat(" ", 1+g.width-len(at))...), at...)
}

// row prints the gutter first, so that a package's text never starts a line.
// Changed words are in reverse video, which stands out on any background.
func (p *printer) row(r row, g gutter) {
	margin, text := p.palette.ink(faint), p.palette.ink(markStyle(r.mark))
	line := append(p.out.AvailableBuffer(), margin.open...)
	line = g.append(line, r)
	line = append(append(line, ' '), margin.close...)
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
