package render

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

func (p *printer) file(file *report.File) error {
	hunks, err := file.Hunks()
	if err != nil || len(hunks) == 0 {
		return err
	}
	p.line()
	p.say(faint, strings.Repeat("─", min(cmp.Or(p.Width, 80), 120)))
	p.line(span{bold, displayPath(file)}, span{faint, "  " + string(file.Status) + "  "},
		span{green, "+" + number(file.Added)}, span{red, " -" + number(file.Deleted)})
	last := hunks[len(hunks)-1]
	g := gutter{printer: p, width: len(strconv.Itoa(max(last.OldStart+last.OldCount, last.NewStart+last.NewCount)))}
	for _, hunk := range hunks {
		p.line(span{cyan, hunkRange(hunk)}, span{plain, strings.TrimSuffix(" "+strings.ToValidUTF8(string(hunk.Heading), ""), " ")})
		g.old, g.current = hunk.OldStart, hunk.NewStart
		for lines := hunk.Lines; len(lines) > 0; {
			if lines[0].Mark == ' ' {
				g.context(lines[0].Text)
				lines = lines[1:]
				continue
			}
			var deleted, added []report.Line
			deleted, lines = takeRun(lines, '-')
			added, lines = takeRun(lines, '+')
			g.block(deleted, added)
		}
	}
	return nil
}

// gutter prints lines behind both of their numbers.
type gutter struct {
	*printer
	width        int
	old, current int
	scratch      []byte
}

func (g *gutter) numbers(old, current int) {
	g.scratch = g.scratch[:0]
	for _, n := range [2]int{old, current} {
		end := len(g.scratch) + g.width + 1
		g.scratch = append(g.scratch, "            "[:g.width+2]...)[:end]
		for at := end - 1; n > 0; n, at = n/10, at-1 {
			g.scratch[at] = byte('0' + n%10)
		}
	}
	g.open(faint)
	g.out.Write(g.scratch)
	g.close(faint)
	g.out.WriteByte(' ')
}

func (g *gutter) text(text []byte) {
	g.scratch = safetext.Append(g.scratch[:0], text)
	g.out.Write(g.scratch)
}

func (g *gutter) context(text []byte) {
	g.numbers(g.old, g.current)
	g.out.WriteByte(' ')
	if text = withoutEnding(text, true); len(text) > longLine && !g.All {
		g.text(text[:runeStart(text, stretchContext*2)])
		g.say(faint, "… ("+bytesize.Format(int64(len(text)))+", unchanged)")
	} else {
		g.text(text)
		g.out.WriteByte('\n')
	}
	g.old++
	g.current++
}

// withoutEnding keeps a carriage return visible where it may be the change.
func withoutEnding(text []byte, crlf bool) []byte {
	if text, ended := bytes.CutSuffix(text, []byte("\n")); ended && crlf {
		return bytes.TrimSuffix(text, []byte("\r"))
	}
	return bytes.TrimSuffix(text, []byte("\n"))
}

func allCRLF(lines []report.Line) bool {
	for _, line := range lines {
		if bytes.HasSuffix(line.Text, []byte("\n")) && !bytes.HasSuffix(line.Text, []byte("\r\n")) {
			return false
		}
	}
	return true
}

func (g *gutter) block(deleted, added []report.Line) {
	if !g.All && g.stretches(deleted, added) {
		g.old, g.current = g.old+len(deleted), g.current+len(added)
		return
	}
	var marks [2][][]extent
	if g.Color {
		marks = highlights(deleted, added)
	}
	crlf := allCRLF(deleted) && allCRLF(added)
	for side, lines := range [2][]report.Line{deleted, added} {
		for i, line := range lines {
			var changed []extent
			if marks[side] != nil {
				changed = marks[side][i]
			}
			if side == 0 {
				g.numbers(g.old, 0)
				g.old++
			} else {
				g.numbers(0, g.current)
				g.current++
			}
			g.changed(line.Mark, withoutEnding(line.Text, crlf), changed)
			if line.Text[len(line.Text)-1] != '\n' {
				g.numbers(0, 0)
				g.say(faint, noFinalNewline)
			}
		}
	}
}

// changed shows the changed words in reverse video, which stands out on any background.
func (g *gutter) changed(mark byte, text []byte, words []extent) {
	s := green
	if mark == '-' {
		s = red
	}
	g.open(s)
	g.out.WriteByte(mark)
	at := 0
	for _, word := range words {
		from, to := min(word.from, len(text)), min(word.to, len(text))
		if g.Color && from < to {
			g.text(text[at:from])
			g.out.WriteString("\x1b[7m")
			g.text(text[from:to])
			g.out.WriteString("\x1b[27m")
			at = to
		}
	}
	g.text(text[at:])
	g.close(s)
	g.out.WriteByte('\n')
}

// stretches shows a change within very long lines as the changed stretches with a little context.
func (g *gutter) stretches(deleted, added []report.Line) bool {
	sides, all := findStretches(deleted, added)
	if all == nil {
		return false
	}
	g.numbers(0, 0)
	g.say(faint, fmt.Sprintf(" long lines (%s → %s): %s shown; --all prints them whole",
		bytesize.Format(int64(len(sides[0]))), bytesize.Format(int64(len(sides[1]))), count(len(all), "changed part")))
	line, counted := [2]int{g.old, g.current}, [2]int{}
	for _, stretch := range all {
		for side, data := range sides {
			shown := stretch[side].shown
			line[side] += bytes.Count(data[counted[side]:shown.from], []byte("\n"))
			counted[side] = shown.from
			g.numbers(line[0]*(1-side), line[1]*side)
			var text []byte
			if shown.from > 0 {
				text = append(text, "…"...)
			}
			words := make([]extent, len(stretch[side].words))
			for i, word := range stretch[side].words {
				words[i] = extent{word.from - shown.from + len(text), word.to - shown.from + len(text)}
			}
			if text = append(text, data[shown.from:shown.to]...); shown.to < len(data) {
				text = append(text, "…"...)
			} else if bytes.HasSuffix(sides[1-side], []byte("\n")) {
				text = withoutEnding(text, false)
			}
			g.changed("-+"[side], text, words)
		}
	}
	return true
}
