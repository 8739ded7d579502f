package cli

import (
	"github.com/spf13/cobra"

	"pkgdiff/internal/inspect"
	"pkgdiff/internal/render"
	"pkgdiff/internal/source"
)

func (a *app) versionsCommand() *cobra.Command {
	var prereleases bool
	command := &cobra.Command{
		Use: "versions ECO PKG [RANGE]", Short: "List a package's releases, newest first", ValidArgsFunction: a.complete,
		RunE: func(command *cobra.Command, args []string) error {
			ref, err := source.ParseRelease(args)
			if err != nil {
				return err
			}
			loader, err := a.loader()
			if err != nil {
				return err
			}
			if err := loader.Pin(&ref); err != nil {
				return err
			}
			pkg, err := loader.Package(command.Context(), ref)
			if err != nil {
				return err
			}
			list, err := inspect.Versions(ref.Ecosystem, pkg, ref.Spec, prereleases)
			if err != nil {
				return err
			}
			return a.show(command.Context(), list, render.Options{})
		},
	}
	command.Flags().BoolVar(&prereleases, "pre", false, "include pre-releases")
	return command
}
