package render

import (
	"bufio"
	"fmt"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

// style is an SGR parameter. Only the terminal's own palette is used, so its theme decides the shades.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func levelStyle(level report.Level) style {
	return map[report.Level]style{report.Breaking: red, report.Risky: yellow, report.Additive: green, report.Info: faint}[level]
}

// span is raw text with a style. The printer escapes every span, so nothing else has to.
type span struct {
	style style
	text  string
}

// printer writes the text format.
type printer struct {
	out *bufio.Writer
	Options
}

func (p *printer) result(result any) error {
	switch result := result.(type) {
	case *report.Report:
		return p.report(result)
	case *report.Batch:
		return p.batch(result)
	case *report.Versions:
		p.versions(result)
	case *report.Details:
		p.details(result)
	case *report.Listing:
		p.listing(result)
	case *report.Verification:
		p.verification(result)
	case *report.History:
		p.history(result)
	case []*rule.Rule:
		p.rules(result)
	case []report.CacheEntry:
		p.cacheEntries(result)
	default:
		return fmt.Errorf("there is no text format for %T", result)
	}
	return nil
}

func (p *printer) open(s style) {
	if p.Color && s != plain {
		p.out.WriteString("\x1b[" + string(s) + "m")
	}
}

func (p *printer) close(s style) {
	if p.Color && s != plain {
		p.out.WriteString("\x1b[m")
	}
}

func (p *printer) line(spans ...span) {
	// Spans are escaped one by one, so two of them must not join into a CI command.
	const underWay = "x"
	last := ""
	for _, s := range spans {
		if s.text == "" {
			continue
		}
		text := s.text
		if last != underWay || !safetext.Plain(text) {
			text = safetext.Line(last + s.text)[len(safetext.Line(last)):]
			if last += s.text; strings.TrimSpace(last) != "" && strings.TrimSpace(last) != ":" {
				last = underWay + last[len(last)-min(len(last)-len(strings.TrimRight(last, "#")), 2):]
			}
		}
		p.open(s.style)
		p.out.WriteString(text)
		p.close(s.style)
	}
	p.out.WriteByte('\n')
}

func (p *printer) say(s style, text string) { p.line(span{s, text}) }

func (p *printer) heading(text string) {
	p.line()
	p.say(bold, text)
}

func (p *printer) notes(notes []string) {
	for _, note := range notes {
		p.line(span{yellow, "  note: "}, span{plain, note})
	}
}

// maxColumn keeps one long cell from pushing every row off the screen.
const maxColumn = 72

// table aligns rows, and leaves out columns that are empty. The listed columns align to the right.
func (p *printer) table(rows [][]span, right ...int) {
	var widths []int
	width := func(s span) int { return utf8.RuneCountInString(safetext.Line(s.text)) }
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(width(cell), maxColumn))
		}
	}
	for _, row := range rows {
		spans, gap := []span{{plain, "  "}}, 0
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			padding := max(widths[i]-width(cell), 0)
			for _, column := range right {
				if column == i {
					gap, padding = gap+padding, 0
				}
			}
			if cell.text != "" {
				spans, gap = append(spans, span{plain, strings.Repeat(" ", gap)}, cell), 0
			}
			gap += padding + 2
		}
		p.line(spans...)
	}
}
