package cli

import (
	"github.com/spf13/cobra"

	"pkgdiff/internal/nearest"
	"pkgdiff/internal/render"
	"pkgdiff/internal/rule"
)

func (a *app) rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rules [ID]", Short: "Explain each rule, with an example", ValidArgs: rule.IDs(), Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkOutput(); err != nil {
				return err
			}
			rules := rule.All()
			if len(args) == 1 {
				if err := nearest.Check("rule", args[0], rule.IDs()); err != nil {
					return err
				}
				rules = []*rule.Rule{rule.Find(args[0])}
			}
			return a.show(command.Context(), rules, render.Options{})
		},
	}
}
