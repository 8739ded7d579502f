package render

import (
	"bufio"
	"fmt"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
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
	out      *bufio.Writer
	contents Contents
	palette  *palette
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

// write prints text that is already safe.
func (p *printer) write(s style, text string) {
	ink := p.palette.ink(s)
	p.out.WriteString(ink.open)
	p.out.WriteString(text)
	p.out.WriteString(ink.close)
}

func (p *printer) line(spans ...span) {
	var line safetext.Pieces
	for _, s := range spans {
		if s.text != "" {
			p.write(s.style, line.Next(s.text))
		}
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
