package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

func (a *app) verifyCommand() *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use: "verify ECO PKG [VERSION] | PATH", Short: "Check one release against its digest, RECORD and registry manifest, and that it loads",
		ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			err := a.withRelease(command.Context(), args, true, func(artifact *source.Artifact) error {
				verification, err := inspect.Verify(artifact, strict)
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
	command.Flags().BoolVar(&strict, "strict", false, "also fail when something in the release does not load")
	return command
}
