package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pkgdiff/internal/source"
)

// pairFlags are those of every command that takes a PAIR.
type pairFlags struct{ oldRegistry, newRegistry string }

func (f *pairFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.oldRegistry, "old-registry", "", "take the old release from this `URL`")
	flags.StringVar(&f.newRegistry, "new-registry", "", "take the new release from this `URL`")
}

func (f *pairFlags) open(ctx context.Context, loader *source.Loader, args []string) (old, current *source.Artifact, err error) {
	oldRef, newRef, err := source.ParsePair(args)
	if err != nil {
		return nil, nil, err
	}
	oldRef.Registry, newRef.Registry = f.oldRegistry, f.newRegistry
	artifacts, err := loader.Open(ctx, oldRef, newRef)
	if err != nil {
		return nil, nil, err
	}
	return artifacts[0], artifacts[1], nil
}

// splitAtDash parts the arguments from the paths after "--".
func splitAtDash(command *cobra.Command, args []string) (before, paths []string) {
	if at := command.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}
