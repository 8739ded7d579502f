package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

type checkFlags struct {
	pair    pairFlags
	gate    gateFlags
	against string
	each    bool
}

func (a *app) checkCommand() *cobra.Command {
	f := &checkFlags{}
	command := &cobra.Command{
		Use:   "check PAIR | ARTIFACT | --each [ARTIFACT...]",
		Short: "Fail CI on a change that the version does not announce",
		Long: "Fail CI on a change that the version does not announce, or that --fail-on names.\n" +
			"An ARTIFACT is a packed file, a schema or a project's folder. It is compared with the highest\n" +
			"published stable release at or below its version, or with what --against names.\n\n" + pairHelp,
		Example: `  pkgdiff check dist/my-sdk-1.4.1.tgz
  pkgdiff check . --against git:v1.4.0
  pkgdiff check --each dist/*
  pkgdiff check npm my-sdk 1.4.0 1.4.1 --fail-on risky`,
		ValidArgsFunction: a.complete,
		RunE:              func(command *cobra.Command, args []string) error { return a.check(command.Context(), args, f) },
	}
	f.pair.register(command.Flags())
	f.gate.register(command.Flags())
	command.Flags().StringVar(&f.against, "against", "", "compare an artifact with this `VERSION|PATH|git:REF`")
	command.Flags().BoolVar(&f.each, "each", false, "check each artifact, or each package of a monorepo, against its own baseline")
	return command
}

func (a *app) check(ctx context.Context, args []string, f *checkFlags) error {
	loader, err := a.loader(append(reportFormats(), render.Changelog)...)
	if err != nil {
		return err
	}
	defer loader.Finish()
	if args = source.ExpandGlobs(args); len(args) == 0 && f.each {
		args = []string{"."}
	}
	policy, err := a.policy(f.gate, gate.Semver, a.othersFolders(args, f))
	if err != nil {
		return err
	}
	options, err := a.analyses(ctx, &f.gate)
	if err != nil {
		return err
	}
	options.Fetch = f.pair.deps.fetch()
	checker := &compare.Checker{
		Loader: loader, Options: options, Against: f.against, Registry: f.pair.oldRegistry,
		OldVersion: f.pair.oldVersion, NewVersion: f.pair.newVersion, WorkDir: a.WorkDir,
	}
	defer checker.Close()
	var r *report.Report
	switch {
	case len(args) == 0 || f.each && source.NamesEcosystem(args):
		return errors.New("expected a PAIR, one artifact or folder such as ., or --each and several")
	case f.pair.oldRegistry != "" && strings.HasPrefix(f.against, source.GitPrefix):
		return errors.New("--old-registry and --against git: name two baselines; keep one")
	case f.each:
		batch, err := checker.Each(ctx, args)
		if err != nil {
			return err
		}
		if err := a.judgeBatch(ctx, policy, batch); err != nil {
			return err
		}
		return a.showReport(ctx, batch, options.Contents, render.Options{})
	case len(args) == 1 && !source.NamesEcosystem(args):
		r, err = checker.Artifact(ctx, args[0])
	case f.against != "":
		return errors.New("--against goes with one artifact; a PAIR already names its baseline")
	case len(args) > 2 && !source.NamesEcosystem(args):
		return errors.New("a pair is two paths; to check each artifact against its own baseline, use --each")
	default:
		var old, current *source.Artifact
		if old, current, err = f.pair.open(ctx, loader, args); err == nil {
			r, err = checker.Pair(ctx, old, current, !source.NamesEcosystem(args))
		}
	}
	if err == nil {
		err = a.judge(ctx, policy, r)
	}
	if err != nil {
		return err
	}
	return a.showReport(ctx, r, options.Contents, render.Options{})
}

// othersFolders lists the compared paths in which no policy is looked for.
// A project that the user checks from within is their own, unless it is an installed package.
func (a *app) othersFolders(args []string, f *checkFlags) []string {
	folders := strings.Split(filepath.ToSlash(a.WorkDir), "/")
	isInstalled := slices.Contains(folders, "node_modules") || slices.Contains(folders, "site-packages")
	if isProject := (f.each || len(args) == 1) && !source.NamesEcosystem(args); isProject && !isInstalled {
		return source.Paths([]string{f.against}, false)
	}
	return source.Paths(append([]string{f.against}, args...), !source.NamesEcosystem(args))
}
