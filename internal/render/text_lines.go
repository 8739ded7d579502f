package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/safetext"
)

// maxBrokenLines is how many broken lines the text lists without --all.
const maxBrokenLines = 200

// usersLines lists the user's broken lines by file, and then briefly those to check.
func (p *printer) usersLines(d density, reports ...*report.Report) {
	c := countsOf(reports...)
	if c.broken > 0 {
		p.line()
		p.say(bold|red, c.brokenTitle())
		p.brokenLines(brokenLines(reports...), d)
	}
	if c.doubtful > 0 {
		p.line()
		p.say(bold|yellow, c.doubtfulTitle())
		p.doubts(doubts(reports...), c.doubtful, d)
	}
}

func (p *printer) brokenLines(lines []*brokenLine, d density) {
	if d.numbered {
		p.numberedLines(lines, d)
		return
	}
	shown := lines
	if !p.All {
		shown = lines[:min(len(lines), maxBrokenLines)]
	}
	width := 0
	for _, line := range shown {
		width = max(width, len(strconv.Itoa(line.line)))
	}
	for i, line := range shown {
		lead := span{faint, fmt.Sprintf("    %*d  ", width, line.line)}
		if d.fileOnLine {
			lead = span{cyan, "  " + line.String() + "  "}
		} else if i == 0 || shown[i-1].file != line.file {
			p.say(cyan, "  "+line.file)
		}
		p.brokenLine(line, lead, fmt.Sprintf("%*s", width+8, ""), d)
	}
	p.more("  ", len(lines)-len(shown))
}

// numberedLines quotes the lines that bring a new cause, and gives the others of each file one row.
func (p *printer) numberedLines(lines []*brokenLine, d density) {
	const maxNumbers = 30
	var numbers, causes []string
	rows := 0
	for i, line := range lines {
		if slices.ContainsFunc(line.blames, func(b blame) bool { return !b.repeated }) {
			p.brokenLine(line, span{cyan, "  " + line.String() + "  "}, "", d)
			rows++
		} else {
			numbers = append(numbers, strconv.Itoa(line.line))
			if cause := line.earlier(); !slices.Contains(causes, cause) {
				causes = append(causes, cause)
			}
		}
		isLast := i == len(lines)-1 || lines[i+1].file != line.file || rows >= maxBrokenLines
		if len(numbers) == maxNumbers || isLast && len(numbers) > 0 {
			p.line(span{cyan, "  " + line.file + ":" + strings.Join(numbers, ", ")}, span{faint, "  ← " + firstFew(causes) + ", as above"})
			numbers, causes, rows = nil, nil, rows+1
		}
		if rows >= maxBrokenLines {
			p.more("  ", len(lines)-i-1)
			return
		}
	}
}

// brokenLine gives a cause in full the first time, and later only by its symbol.
func (p *printer) brokenLine(line *brokenLine, lead span, indent string, d density) {
	rows := [][]span{{lead, {plain, p.clipTo(line.text, longSource)}}}
	if names := line.earlier(); names != "" {
		rows[0] = append(rows[0], span{faint, "  ← " + names + ", as above"})
	}
	// add starts a row if the density allows that many under a line, and else goes on with the last row.
	add := func(depth int, joint string, spans ...span) {
		if depth <= d.depth {
			rows = append(rows, append([]span{{plain, indent}}, spans...))
		} else {
			rows[len(rows)-1] = append(append(rows[len(rows)-1], span{faint, joint}), spans...)
		}
	}
	for _, b := range line.blames {
		if b.repeated {
			continue
		}
		add(1, "  ← ", span{bold | red, subject(b.finding)}, span{red, p.clipTo(b.cause, longRemark)}, span{faint, "  [" + b.origin() + "]"})
		if declaration := b.declaration(p.All); declaration != "" {
			add(2, "  ", span{green, "now " + declaration})
		}
	}
	rows[len(rows)-1] = append(rows[len(rows)-1], span{faint, unlessZero(line.more, "  and "+count(line.more, "more cause"))})
	for _, row := range rows {
		p.line(row...)
	}
}

func (p *printer) doubts(all []doubt, lines int, d density) {
	for _, one := range all[:min(len(all), d.doubts)] {
		p.line(span{plain, "  "}, span{cyan, placeList(one.places, p.All) + "  "}, span{bold, subject(one.finding)},
			span{plain, p.clipTo(one.cause, longRemark)}, span{faint, "  [" + one.origin() + "]"})
		lines -= len(one.places)
	}
	p.more("  ", lines)
}

func (p *printer) more(indent string, left int) {
	if left > 0 {
		p.say(faint, indent+"and "+number(left)+" more; --all lists them")
	}
}

func (p *printer) clipTo(text string, limit int) string {
	if p.All {
		return text
	}
	return safetext.Clip(text, limit)
}
