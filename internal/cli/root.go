package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"pkgdiff/internal/source"
)

const pairHelp = `A PAIR is two releases:
  npm|pypi PKG OLD NEW      each a version, a dist-tag, a range, a path, or "locked" for your lockfile's
  npm|pypi PKG [OLD]        against the latest; with no version, the last two stable releases
  npm a@1 b@2               or pypi a==1 b==2; with these spellings the first word may be left out
  OLD_PATH NEW_PATH         tarballs, wheels, sdists, folders or Pulumi schemas`

func (a *app) rootCommand() *cobra.Command {
	root := a.diffCommand()
	root.Use, root.Version = "pkgdiff PAIR [-- PATH...]", a.Version
	root.Short = "Show what changed between two releases of an npm or PyPI package"
	root.Long = root.Short + ".\n\n" + pairHelp + "\n\nExit codes: 0 done, 1 a gate or a check failed, 2 the job could not be done."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Flags().Bool("version", false, "print pkgdiff's version")
	root.SetVersionTemplate("pkgdiff {{.Version}}\n")
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	a.shared.register(root.PersistentFlags())
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error { return a.shared.settle(command.Flags()) }
	root.AddCommand(a.diffCommand(), a.apiCommand(), a.checkCommand(), a.versionsCommand(), a.historyCommand(), a.infoCommand(), a.lsCommand(), a.catCommand(), a.verifyCommand())
	for _, takesPackage := range append([]*cobra.Command{root}, root.Commands()...) {
		run := takesPackage.RunE
		takesPackage.RunE = func(command *cobra.Command, args []string) error { return run(command, source.WithEcosystem(args)) }
	}
	root.AddCommand(a.lockCommand(), a.cacheCommand(), a.rulesCommand())
	return root
}

// Commands returns the tree of commands, to make a manual from.
func Commands() *cobra.Command { return (&app{}).rootCommand() }
