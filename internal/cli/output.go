package cli

import (
	"cmp"
	"context"
	"io"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/terminal"
)

// reportFormats are the formats of a report, beside text and json.
func reportFormats() []string {
	return []string{render.Markdown, render.GitHub, render.SARIF, render.HTML}
}

func (a *app) checkOutput(formats ...string) error {
	return cmp.Or(
		oneOf("--format", a.shared.format, append([]string{render.Text, render.JSON}, formats...)...),
		oneOf("--color", a.shared.color, "auto", "always", "never"),
	)
}

func (a *app) dumbTerminal() bool { return a.setup.Getenv("TERM") == "dumb" }

func (a *app) usesColor(onTerminal bool) bool {
	if a.shared.color != "auto" {
		return a.shared.color == "always"
	}
	return onTerminal && a.setup.Getenv("NO_COLOR") == "" && !a.dumbTerminal()
}

// show renders a result that lists no changed files.
func (a *app) show(ctx context.Context, result any, options render.Options) error {
	return a.showReport(ctx, result, &compare.Contents{}, options)
}

// showReport renders a result to where the flags say, and takes the hunks of its files from contents.
func (a *app) showReport(ctx context.Context, result any, contents render.Contents, options render.Options) error {
	f := a.shared
	options.Format, options.All, options.Version = f.format, f.all, a.Version
	if f.output == "" {
		options.Width = terminal.Width(a.Stdout)
	}
	options.Color = a.usesColor(options.Width > 0)
	if f.format == render.GitHub || f.format == render.SARIF {
		for _, r := range reportsIn(result) {
			compare.Place(r, a.WorkDir)
		}
		fromRoot := compare.FromRepositoryRoot(a.WorkDir)
		options.FromRoot = func(name string) string {
			spelled, _ := fromRoot(name)
			return spelled
		}
	}
	return a.emit(ctx, f.format == render.Text, func(w io.Writer) error { return render.Write(w, result, contents, options) })
}

func reportsIn(result any) []*report.Report {
	if batch, isBatch := result.(*report.Batch); isBatch {
		return batch.Packages
	}
	return []*report.Report{result.(*report.Report)}
}

func (a *app) emit(ctx context.Context, page bool, write func(io.Writer) error) error {
	a.status.Clear()
	switch {
	case a.shared.output != "" && a.shared.output != "-":
		return terminal.ToFile(ctx, a.shared.output, write)
	case page && !a.shared.noPager && terminal.Width(a.Stdout) > 0 && !a.dumbTerminal():
		return terminal.ToPager(ctx, cmp.Or(a.setup.Getenv("PKGDIFF_PAGER", "PAGER"), "less"), a.Environ, a.Stdout, write)
	}
	return terminal.ToStream(ctx, a.Stdout, write)
}

// escapedOnTerminal keeps a file's bytes exact in a pipe or a file, and harmless on a screen.
func (a *app) escapedOnTerminal(write func(io.Writer) error) func(io.Writer) error {
	if a.shared.output != "" || terminal.Width(a.Stdout) == 0 {
		return write
	}
	return func(w io.Writer) error { return terminal.Escaped(w, write) }
}
