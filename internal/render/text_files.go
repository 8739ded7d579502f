package render

import (
	"fmt"
	"math"
	"strings"

	"pkgdiff/internal/report"
)

const barWidth = 20

// reading gives the views of a report's files, or nil if the text shows no hunks.
func (p *printer) reading(r *report.Report) (*report.Reading, error) {
	if p.View != Full || len(r.Files) == 0 {
		return nil, nil
	}
	return p.contents.Reading(r, p.All)
}

// amountToRead follows the totals, which are about bytes.
func (p *printer) amountToRead(reading *report.Reading) {
	if reading == nil || p.All {
		return
	}
	amount, folds := toRead(reading)
	if amount == "" {
		return
	}
	p.line(span{plain, "  to read: "}, span{bold, amount}, span{faint, "; --all unfolds the rest"})
	for i, line := range wrapList(folds) {
		p.say(faint, []string{"  folded:  ", "           "}[min(i, 1)]+line)
	}
}

func (p *printer) fileList(entries []listEntry) {
	p.heading("Files")
	largest, widths := 1, [2]int{}
	for _, entry := range entries {
		if entry.views[0].Fold == "" {
			largest = max(largest, entry.added+entry.deleted)
		}
		widths = [2]int{max(widths[0], len(number(entry.added))), max(widths[1], len(number(entry.deleted)))}
	}
	for _, entry := range entries {
		first := entry.views[0]
		added, deleted, name := span{green, "+" + number(entry.added)}, span{red, "-" + number(entry.deleted)}, plain
		plus, minus := bar(entry.added, entry.deleted, largest)
		if first.Fold != "" {
			added.style, deleted.style, name, plus, minus = faint, faint, faint, 0, 0
		}
		if first.File.Binary && entry.added+entry.deleted == 0 {
			added.text, deleted.text = "", ""
		}
		added.text, deleted.text = fmt.Sprintf(" %*s", widths[0]+1, added.text), fmt.Sprintf(" %*s ", widths[1]+1, deleted.text)
		note := ""
		if len(entry.remarks) > 0 {
			note = "  (" + strings.Join(entry.remarks, "; ") + ")"
		}
		p.line(span{name, "  " + entry.status()}, added, deleted,
			span{green, strings.Repeat("+", plus)}, span{red, strings.Repeat("-", minus)},
			span{name, strings.Repeat(" ", min(largest, barWidth)-plus-minus+1) + entry.name}, span{faint, note})
		for _, line := range entry.names {
			p.say(faint, "      "+line)
		}
	}
}

// bar scales by the square root, so that one huge file does not flatten all the others.
func bar(added, deleted, largest int) (plus, minus int) {
	total := added + deleted
	if largest <= barWidth || total == 0 {
		return added, deleted
	}
	width := min(total, max(2, int(barWidth*math.Sqrt(float64(total)/float64(largest)))))
	plus = min(max(width*added/total, min(added, 1)), width-min(deleted, 1))
	return plus, width - plus
}
