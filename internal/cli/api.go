package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/source"
)

func (a *app) apiCommand() *cobra.Command {
	var pair pairFlags
	var flags gateFlags
	var symbols []string
	command := &cobra.Command{
		Use:   "api PAIR",
		Short: "Show the changes to the public surface, and the version bump that they need",
		Long:  "Show the changes to the public surface, and the version bump that they need.\nWith --fail-on it is also a gate.\n\n" + pairHelp,
		Example: `  pkgdiff api npm my-sdk 1.4.0 1.4.1
  pkgdiff api old/schema.json new/schema.json
  pkgdiff api pypi my-sdk 1.4.0 --used-by src`,
		ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			return a.api(command.Context(), args, symbols, pair, flags)
		},
	}
	pair.register(command.Flags())
	flags.register(command.Flags())
	command.Flags().StringArrayVar(&symbols, "symbol", nil, "keep only the findings whose symbol matches a `glob`")
	return command
}

func (a *app) api(ctx context.Context, args, symbols []string, pair pairFlags, flags gateFlags) error {
	loader, err := a.loader(append(reportFormats(), render.Changelog)...)
	if err != nil {
		return err
	}
	defer loader.Finish()
	var policy *policy
	if flags.failOn != "" || flags.minAge != "" || flags.config != "" || len(flags.accept) > 0 || flags.writeAccepts {
		if policy, err = a.policy(flags, gate.Semver, source.Paths(args, !source.NamesEcosystem(args))); err != nil {
			return err
		}
	}
	options, err := a.analyses(ctx, &flags)
	if err != nil {
		return err
	}
	options.Fetch = pair.deps.fetch()
	// Every format but text lists the changed files too.
	options.Files, options.Signals = a.shared.format != render.Text && a.shared.format != render.Changelog, false
	old, current, err := pair.open(ctx, loader, args)
	if err != nil {
		return err
	}
	defer source.Close(old, current)
	if old.Tree.Size()+current.Tree.Size() < smallPair {
		a.collectLessOften(400)
	}
	r, err := compare.Pair(ctx, old, current, options)
	if err != nil {
		return err
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f report.Finding) bool {
		isMinor := f.Kind == report.KindManifest && f.Level == report.Info && f.Rule != rule.RuntimeNeedRaised.ID
		return f.Kind == report.KindSupplyChain || isMinor
	})
	whole := *r.Bump
	selectSymbols(r, symbols)
	if policy != nil {
		if err := a.judge(ctx, policy, r); err != nil {
			return err
		}
	}
	if len(symbols) > 0 {
		// The release needs the same bump, whichever of its findings are shown.
		r.Bump = &whole
	}
	return a.showReport(ctx, r, options.Contents, render.Options{})
}
