// Package render writes a report in each format. It knows only the report.
package render

import (
	"bufio"
	"cmp"
	"io"

	"pkgdiff/internal/report"
)

// The formats.
const (
	Text     = "text"
	Patch    = "patch"
	JSON     = "json"
	Markdown = "markdown"
	GitHub   = "github"
	SARIF    = "sarif"
	HTML     = "html"
)

// View is how much of the files the text format shows.
type View int

// The views.
const (
	FindingsOnly View = iota
	Full
	Stat
	Numstat
	NameOnly
	NameStatus
)

// Options say how to render.
type Options struct {
	Format string
	View   View
	// All unfolds noise and long lists.
	All, Color bool
	// Width is the terminal's, or zero.
	Width int
	// Tree shows a listing as a tree.
	Tree bool
	// Version is pkgdiff's own.
	Version string
}

// Write renders a report, a batch, or the result of any other command.
func Write(w io.Writer, result any, options Options) error {
	out := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(write(out, result, options), out.Flush())
}

func write(out *bufio.Writer, result any, options Options) error {
	var batch *report.Batch
	switch result := result.(type) {
	case *report.Batch:
		batch = result
	case *report.Report:
		batch = &report.Batch{Packages: []*report.Report{result}, OK: result.OK == nil || *result.OK}
	}
	switch options.Format {
	case JSON:
		return writeJSON(out, result)
	case Patch:
		return writePatch(out, batch.Packages[0])
	case Markdown:
		return writeMarkdown(out, batch, options)
	case GitHub:
		return writeAnnotations(out, batch)
	case HTML:
		return writeHTML(out, batch)
	case SARIF:
		return writeJSON(out, sarifLog(batch, options.Version))
	}
	return (&printer{out: out, Options: options}).result(result)
}
