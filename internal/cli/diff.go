package cli

import (
	"errors"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

const defaultContext = 3

type diffFlags struct {
	pairFlags
	options                             compare.Options
	stat, numstat, nameOnly, nameStatus bool
	exitCode                            bool
}

func (a *app) diffCommand() *cobra.Command {
	f := &diffFlags{options: compare.Options{Files: true, Signals: true, Contents: &compare.Contents{}}}
	command := &cobra.Command{
		Use:   "diff PAIR [-- PATH...]",
		Short: "Show the manifest changes, signals, stats and diffs of two releases",
		Long:  "Show the manifest changes, signals, stats and diffs of two releases.\n\n" + pairHelp,
		Example: `  pkgdiff npm @scope/pkg 1.4.0 1.4.1
  pkgdiff pypi my-sdk --stat
  pkgdiff npm my-sdk latest ./my-sdk-2.0.0.tgz -- lib '*.d.ts'`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error { return a.diff(command, args, f) },
	}
	flags := command.Flags()
	f.register(flags)
	flags.BoolVar(&f.stat, "stat", false, "stop after the per-file stats")
	flags.BoolVar(&f.numstat, "numstat", false, "print only added and deleted lines and the path")
	flags.BoolVar(&f.nameOnly, "name-only", false, "print only the paths")
	flags.BoolVar(&f.nameStatus, "name-status", false, "print only the status and the path")
	flags.IntVarP(&f.options.Diff.Context, "unified", "U", defaultContext, "show `N` lines of context")
	flags.BoolVarP(&f.options.Diff.IgnoreSpace, "ignore-all-space", "w", false, "ignore white space when comparing lines")
	flags.BoolVar(&f.options.Diff.NoRenames, "no-renames", false, "show a rename as a deletion and an addition")
	flags.StringArrayVar(&f.options.Filter.Exclude, "exclude", nil, "leave out the files that match a `glob`")
	flags.BoolVar(&f.options.Surface, "api", false, "add the changes to the public surface")
	flags.BoolVar(&f.exitCode, "exit-code", false, "exit 1 if anything differs")
	command.MarkFlagsMutuallyExclusive("stat", "numstat", "name-only", "name-status")
	return command
}

func (f *diffFlags) view() render.View {
	switch {
	case f.stat:
		return render.Stat
	case f.numstat:
		return render.Numstat
	case f.nameOnly:
		return render.NameOnly
	case f.nameStatus:
		return render.NameStatus
	}
	return render.Full
}

func (f *diffFlags) validate(format string) error {
	switch {
	case f.options.Diff.Context < 0:
		return errors.New("-U cannot be negative")
	case format == render.Patch && (f.options.Diff.IgnoreSpace || f.view() != render.Full):
		return errors.New("a patch must hold every change, so --format patch takes neither -w nor a list such as --stat")
	}
	return f.options.Filter.Validate()
}

func (a *app) diff(command *cobra.Command, args []string, f *diffFlags) error {
	if len(args) == 0 && !command.HasParent() {
		a.exit = exitTrouble
		command.SetOut(a.Stderr)
		return command.Help()
	}
	args, f.options.Filter.Include = splitAtDash(command, args)
	f.options.Fetch = f.deps.fetch()
	// A reader who names paths or asks for a list of names wants only those.
	f.options.ReleaseNotes = len(f.options.Filter.Include) == 0 && f.view() < render.Numstat && a.shared.format != render.Patch
	if err := f.validate(a.shared.format); err != nil {
		return err
	}
	loader, err := a.loader(append(reportFormats(), render.Patch)...)
	if err != nil {
		return err
	}
	defer loader.Finish()
	f.options.Diff.MaxSize = loader.MaxSize
	f.options.OnlyPatch = a.shared.format == render.Patch
	loader.NoLocalDigests = f.options.OnlyPatch
	if a.Alone && a.setup.Getenv("GOGC", "GOMEMLIMIT") == "" {
		delayFirstCollection()
	}
	old, current, err := f.open(command.Context(), loader, args)
	if err != nil {
		return err
	}
	defer source.Close(old, current)
	r, err := compare.Pair(command.Context(), old, current, f.options)
	if err != nil {
		return err
	}
	if f.exitCode && (r.Summary.Files > 0 || compare.OdditiesDiffer(old, current)) {
		a.exit = exitFailed
	}
	onlyNames := a.shared.format == render.Text && f.view() >= render.Numstat
	if onlyNames || a.shared.format == render.Patch {
		a.warn(r)
	}
	return a.showReport(command.Context(), r, f.options.Contents, render.Options{View: f.view()})
}

// delayFirstCollection lets the heap reach 16 MiB, and then leaves the collector as it was.
// Collecting from 4 MiB on costs a small diff over a tenth more (BenchmarkDiff, lodash).
func delayFirstCollection() {
	const usual = 100
	debug.SetGCPercent(4 * usual)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// warn prints the notes and risky signals on stderr, since a patch or a list of names cannot hold them.
func (a *app) warn(r *report.Report) {
	for _, note := range r.Notes {
		a.status.Printf("%s", note)
	}
	for _, finding := range r.Findings {
		if finding.Kind == report.KindSupplyChain && finding.Level == report.Risky {
			a.status.Printf("%s: %s [%s]", finding.Symbol, finding.Message, finding.Rule)
		}
	}
}
