package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pkgdiff/internal/compare"
	"pkgdiff/internal/source"
)

// pairFlags are those of every command that takes a PAIR.
type pairFlags struct {
	oldRegistry, newRegistry string
	oldVersion, newVersion   string
	deps                     depsFlag
}

// depsFlag is a switch that, when it is not given, leaves the choice to where the pair comes from.
type depsFlag struct{ given, on bool }

func (f *depsFlag) Type() string   { return "bool" }
func (f *depsFlag) String() string { return strconv.FormatBool(f.on) }

func (f *depsFlag) Set(text string) (err error) {
	f.on, err = strconv.ParseBool(text)
	f.given = true
	return err
}

func (f *depsFlag) fetch() compare.Fetch {
	switch {
	case !f.given:
		return compare.FetchIfPublished
	case f.on:
		return compare.FetchAlways
	}
	return compare.FetchNever
}

func (f *pairFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.oldRegistry, "old-registry", "", "take the old release from this `URL`")
	flags.StringVar(&f.newRegistry, "new-registry", "", "take the new release from this `URL`")
	flags.StringVar(&f.oldVersion, "old-version", "", "give a local old side this `version`")
	flags.StringVar(&f.newVersion, "new-version", "", "give a local new side this `version`")
	flags.VarPF(&f.deps, "deps", "", "fetch the dependencies that the surface leads to, for local files too").NoOptDefVal = "true"
}

func (f *pairFlags) open(ctx context.Context, loader *source.Loader, args []string) (old, current *source.Artifact, err error) {
	oldRef, newRef, err := source.ParsePair(args)
	if err != nil {
		return nil, nil, err
	}
	if err := loader.Pin(&oldRef, &newRef); err != nil {
		return nil, nil, err
	}
	oldRef.Registry, newRef.Registry = f.oldRegistry, f.newRegistry
	artifacts, err := loader.Open(ctx, oldRef, newRef)
	if err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(artifacts[0].SetVersion("--old-version", f.oldVersion), artifacts[1].SetVersion("--new-version", f.newVersion)); err != nil {
		source.Close(artifacts...)
		return nil, nil, err
	}
	return artifacts[0], artifacts[1], nil
}

// splitAtDash parts the arguments from the paths after "--".
func splitAtDash(command *cobra.Command, args []string) (before, paths []string) {
	if at := command.ArgsLenAtDash(); at >= 0 {
		// An ecosystem may have been put before the arguments as they were typed.
		at += len(args) - command.Flags().NArg()
		return args[:at], args[at:]
	}
	return args, nil
}
