package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/source"
)

// completionWait is how long a shell may be kept waiting for versions.
const completionWait = 3 * time.Second

// complete offers the ecosystems, and after a package's name its tags and versions.
func (a *app) complete(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var offers []string
	directive := cobra.ShellCompDirectiveDefault
	if len(args) == 0 {
		offers = ecosystem.PublishedNames()
	} else if source.NamesEcosystem(args) && len(args) >= 2 && len(args) <= 3 {
		offers, directive = a.knownVersions(command.Context(), args[:2]), cobra.ShellCompDirectiveKeepOrder
	}
	// A shell takes these as words, so a registry's text must be no more than a version.
	return slices.DeleteFunc(offers, func(offer string) bool {
		return !strings.HasPrefix(offer, typed) || strings.Trim(strings.ToLower(offer), "abcdefghijklmnopqrstuvwxyz0123456789.+-_!") != ""
	}), directive
}

func (a *app) knownVersions(ctx context.Context, args []string) []string {
	ctx, cancel := context.WithTimeout(ctx, completionWait)
	defer cancel()
	ref, refErr := source.ParseRelease(args)
	loader, err := a.loader(reportFormats()...)
	if refErr != nil || err != nil {
		return nil
	}
	pkg, err := loader.Package(ctx, ref)
	if err != nil {
		return nil
	}
	var tags, versions []string
	for _, release := range slices.Backward(pkg.Releases) {
		tags, versions = append(tags, release.Tags...), append(versions, release.Version)
	}
	return append(tags, versions...)
}
