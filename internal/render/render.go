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
	Text      = "text"
	Patch     = "patch"
	JSON      = "json"
	Markdown  = "markdown"
	GitHub    = "github"
	SARIF     = "sarif"
	HTML      = "html"
	Changelog = "changelog"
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
	// FromRoot respells a path of the working directory from the repository's root, for annotations and SARIF.
	FromRoot func(path string) string
}

func (o Options) fromRoot(path string) string {
	if o.FromRoot == nil {
		return path
	}
	return o.FromRoot(path)
}

// Contents is the source of what a report leaves out: the hunks and the bytes of the files that it lists.
// It is asked about one file at a time on each core, so memory follows the largest file and not the package.
type Contents interface {
	// Hunks is a file's byte diff, and Reading the views that a person reads.
	Hunks(file *report.File) ([]report.Hunk, error)
	Reading(r *report.Report, unfold bool) (*report.Reading, error)
	// LendHunks is like Hunks, but they are good only during the call of use.
	LendHunks(file *report.File, use func([]report.Hunk) error) error
	CopyOld(w io.Writer, file *report.File) error
	CopyNew(w io.Writer, file *report.File) error
}

// Write renders a report, a batch, or the result of any other command.
// Only a patch, a page and the Full view of the text and of Markdown need contents.
func Write(w io.Writer, result any, contents Contents, options Options) error {
	out := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(write(out, result, contents, options), out.Flush())
}

func write(out *bufio.Writer, result any, contents Contents, options Options) error {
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
		return writePatch(out, batch.Packages[0], contents)
	case Markdown:
		return writeMarkdown(out, batch, contents, options)
	case Changelog:
		return writeChangelog(out, batch)
	case GitHub:
		return writeAnnotations(out, batch, options)
	case HTML:
		return writeHTML(out, batch, contents, options.All)
	case SARIF:
		return writeJSON(out, sarifLog(batch, options))
	}
	p := &printer{out: out, contents: contents, palette: newPalette(options.Color), Options: options}
	return p.result(result)
}
