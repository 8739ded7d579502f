package cli

import (
	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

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
