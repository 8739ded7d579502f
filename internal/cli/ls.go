package cli

import (
	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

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
