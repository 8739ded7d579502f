package cli

import (
	"github.com/spf13/cobra"

	"pkgdiff/internal/diff"
	"pkgdiff/internal/inspect"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

func (a *app) lsCommand() *cobra.Command {
	var options render.Options
	command := &cobra.Command{
		Use: "ls ECO PKG [VERSION] | PATH [-- PATH...]", Short: "List the files of one release", ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			args, paths := splitAtDash(command, args)
			if err := (diff.Filter{Include: paths}).Validate(); err != nil {
				return err
			}
			return a.withRelease(command.Context(), args, false, func(artifact *source.Artifact) error {
				return a.show(command.Context(), inspect.Listing(artifact, paths), options)
			})
		},
	}
	command.Flags().BoolVar(&options.Tree, "tree", false, "show the files as a tree")
	return command
}
