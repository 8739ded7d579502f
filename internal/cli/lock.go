package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"pkgdiff/internal/gate"
	"pkgdiff/internal/render"
	"pkgdiff/internal/upgrade"
)

func (a *app) lockCommand() *cobra.Command {
	var flags gateFlags
	var base string
	var only []string
	command := &cobra.Command{
		Use:     "lock OLD_LOCK NEW_LOCK | --base GIT_REF [LOCK...]",
		Short:   "Review every package that a lockfile change moves",
		Example: "  pkgdiff lock --base main --used-by src --fail-on breaking",
		RunE: func(command *cobra.Command, args []string) error {
			return a.lock(command.Context(), args, base, only, flags)
		},
	}
	flags.register(command.Flags())
	command.Flags().StringVar(&base, "base", "", "compare the working tree's lockfiles with those of a git `ref`")
	command.Flags().StringArrayVar(&only, "only", nil, "review only the packages whose name matches a `glob`")
	return command
}

func findMoves(ctx context.Context, args []string, base string) (*upgrade.Changes, error) {
	switch {
	case base != "":
		return upgrade.SinceBase(ctx, base, args)
	case len(args) == 2:
		return upgrade.Between(args[0], args[1])
	}
	return nil, errors.New("expected two lockfiles, or --base and a git ref")
}

func (a *app) lock(ctx context.Context, args []string, base string, only []string, flags gateFlags) error {
	loader, err := a.loader(reportFormats()...)
	if err != nil {
		return err
	}
	defer loader.Finish()
	policy, err := a.policy(flags, gate.Never, nil)
	if err != nil {
		return err
	}
	changes, err := findMoves(ctx, args, base)
	if err != nil {
		return err
	}
	moves, leftOut, err := selectMoves(changes.Moves, only)
	if err != nil {
		return err
	}
	if len(leftOut) > 0 {
		changes.Notes = append(changes.Notes, "--only leaves these moved packages unreviewed: "+someOf(leftOut))
	}
	options, err := a.analyses(ctx, &flags)
	if err != nil {
		return err
	}
	options.ReleaseNotes = true
	if a.shared.format != render.HTML {
		// No other format shows hunks here, so each package can be closed once it is compared.
		options.Contents = nil
	}
	project := options.UsedBy
	options.UsedBy, options.Traces = nil, project != nil
	reviewer := &upgrade.Reviewer{Loader: loader, Options: options, UsedBy: project, Progress: a.status.Count}
	defer reviewer.Close()
	batch, err := reviewer.Review(ctx, moves)
	if err != nil {
		return err
	}
	batch.Notes, batch.LeftOut, batch.Unread = append(batch.Notes, changes.Notes...), leftOut, changes.Unread
	upgrade.JudgePeers(batch, moves)
	if err := a.judgeBatch(ctx, policy, batch); err != nil {
		return err
	}
	upgrade.Sort(batch)
	return a.showReport(ctx, batch, options.Contents, render.Options{})
}
