package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

func (a *app) historyCommand() *cobra.Command {
	h := &compare.Historian{Options: compare.Options{Files: true, Signals: true, Surface: true}, Progress: a.status.Count}
	command := &cobra.Command{
		Use: "history ECO PKG [FROM [TO]] [-- PATH...]", Short: "Show what each release in a range changed", ValidArgsFunction: a.complete,
		Long:    "Show what each release in a range changed. TO is the latest unless it is given, and without FROM the last ten releases are shown.",
		Example: "  pkgdiff history npm my-sdk 1.0.0 latest --symbol Client.send",
		RunE: func(command *cobra.Command, args []string) (err error) {
			args, h.Options.Filter.Include = splitAtDash(command, args)
			if !source.NamesEcosystem(args) || len(args) < 2 || len(args) > 4 {
				return errors.New("expected ECO PKG [FROM [TO]]")
			}
			from, to, pairErr := source.ParsePair(args)
			if pairErr == nil && (from.Name != to.Name || from.Name == "") {
				return errors.New("a history is of one published package; expected ECO PKG [FROM [TO]]")
			}
			h.Loader, err = a.loader()
			if err := cmp.Or(pairErr, err, h.Options.Filter.Validate()); err != nil {
				return err
			}
			defer h.Loader.Finish()
			if err := h.Loader.Pin(&from, &to); err != nil {
				return err
			}
			history, err := h.History(command.Context(), from, to)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(history.Releases, func(step report.Step) bool { return step.Error != "" }) {
				a.exit = exitTrouble
			}
			return a.show(command.Context(), history, render.Options{})
		},
	}
	command.Flags().StringVar(&h.Symbol, "symbol", "", "show only the releases that changed this `name`")
	command.Flags().BoolVar(&h.Prereleases, "pre", false, "include pre-releases")
	return command
}
