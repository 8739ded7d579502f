package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/render"
)

// sharedFlags are those of every command.
type sharedFlags struct {
	format, output, color       string
	json, noPager, all, verbose bool
	registry, maxSize           string
	offline                     bool
	timeout                     time.Duration
	wish                        registry.Wish
}

func (f *sharedFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "format", render.Text, "output `format`: text, json, patch, markdown, github, sarif, html or changelog")
	flags.BoolVar(&f.json, "json", false, "short for --format json")
	flags.StringVarP(&f.output, "output", "o", "", "write to a `file`, which is replaced only when complete")
	flags.StringVar(&f.color, "color", "auto", "`when` to colour: auto, always or never")
	flags.BoolVar(&f.noPager, "no-pager", false, "do not use a pager on a terminal")
	flags.BoolVar(&f.all, "all", false, "unfold noise, long lines and long lists")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "say which setting came from where, and each request")
	flags.StringVar(&f.registry, "registry", "", "use this `URL` in place of every configured registry")
	flags.BoolVar(&f.offline, "offline", false, "use only the cache")
	flags.DurationVar(&f.timeout, "timeout", 30*time.Second, "how long a registry may stay silent")
	flags.StringVar(&f.maxSize, "max-size", "16GiB", "refuse a package that unpacks to more than this `size`")
	flags.StringVar(&f.wish.Dist, "dist", "", "the `kind` of file to take from a Python index: wheel or sdist")
	flags.StringVar(&f.wish.Tag, "tag", "", "take the wheel whose tag matches a `glob`, such as 'cp312-*manylinux*'")
}

// settle refuses empty values, and turns the short spellings of a format into its name.
func (f *sharedFlags) settle(flags *pflag.FlagSet) error {
	// A variable that is not set must not quietly change what a gate does. Scripts rely on an empty --against, which is the usual baseline.
	for _, name := range []string{"old-version", "new-version", "min-age"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
			return fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	switch {
	case f.json && flags.Changed("format") && f.format != render.JSON:
		return fmt.Errorf("--json and --format %s ask for two formats; keep one", f.format)
	case f.json:
		f.format = render.JSON
	case f.format == "md":
		f.format = render.Markdown
	}
	return nil
}

func oneOf(flag, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q here; choose from %s", flag, value, strings.Join(valid, ", "))
}
