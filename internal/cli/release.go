package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

// withRelease opens the one release that the arguments name. With fresh, the registry is asked even if it is cached.
func (a *app) withRelease(ctx context.Context, args []string, fresh bool, use func(*source.Artifact) error) error {
	ref, err := source.ParseRelease(args)
	if err != nil {
		return err
	}
	loader, err := a.loader()
	if err != nil {
		return err
	}
	defer loader.Finish()
	loader.Fresh = fresh
	artifacts, err := loader.Open(ctx, ref)
	if err != nil {
		return err
	}
	defer artifacts[0].Close()
	return use(artifacts[0])
}

func (a *app) infoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "info ECO PKG [VERSION] | PATH", Short: "Describe one release", ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			return a.withRelease(command.Context(), args, true, func(artifact *source.Artifact) error {
				return a.show(command.Context(), inspect.Details(artifact), render.Options{})
			})
		},
	}
}

func (a *app) lsCommand() *cobra.Command {
	var options render.Options
	command := &cobra.Command{
		Use: "ls ECO PKG [VERSION] | PATH", Short: "List the files of one release", ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			return a.withRelease(command.Context(), args, false, func(artifact *source.Artifact) error {
				return a.show(command.Context(), inspect.Listing(artifact), options)
			})
		},
	}
	command.Flags().BoolVar(&options.Tree, "tree", false, "show the files as a tree")
	return command
}

func (a *app) catCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cat ECO PKG VERSION FILE | PATH FILE", Short: "Print the exact bytes of one file", ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) < 2 || a.shared.format != render.Text {
				return errors.New("expected ECO PKG VERSION FILE, or PATH FILE, and no --format")
			}
			return a.withRelease(command.Context(), args[:len(args)-1], false, func(artifact *source.Artifact) error {
				write, err := inspect.Content(artifact, args[len(args)-1])
				if err != nil {
					return err
				}
				return a.emit(command.Context(), false, a.escapedOnTerminal(write))
			})
		},
	}
}

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "verify ECO PKG [VERSION] | PATH", Short: "Check one release against its digest, RECORD and registry manifest",
		ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			err := a.withRelease(command.Context(), args, true, func(artifact *source.Artifact) error {
				verification, err := inspect.Verify(artifact)
				if err != nil {
					return err
				}
				if !verification.OK {
					a.exit = exitFailed
				}
				return a.show(command.Context(), verification, render.Options{})
			})
			if mismatch := (*registry.MismatchError)(nil); errors.As(err, &mismatch) {
				ref, _ := source.ParseRelease(args)
				a.exit = exitFailed
				return a.show(command.Context(), inspect.Mismatch(ref, mismatch), render.Options{})
			}
			return err
		},
	}
}
