package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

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
