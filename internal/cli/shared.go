package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/cache"
	"pkgdiff/internal/compare"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/render"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
	"pkgdiff/internal/terminal"
)

// sharedFlags are those of every command.
type sharedFlags struct {
	format, output, color string
	noPager, all, verbose bool
	registry, maxSize     string
	offline               bool
	timeout               time.Duration
	wish                  registry.Wish
}

func (f *sharedFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "format", render.Text, "output `format`: text, json, patch, markdown, github, sarif or html")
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

func oneOf(flag, value string, valid ...string) error {
	if slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q here; choose from %s", flag, value, strings.Join(valid, ", "))
}

// reportFormats are the formats of a report, beside text and json.
func reportFormats() []string {
	return []string{render.Markdown, render.GitHub, render.SARIF, render.HTML}
}

func (a *app) checkOutput(formats ...string) error {
	return cmp.Or(
		oneOf("--format", a.shared.format, append([]string{render.Text, render.JSON}, formats...)...),
		oneOf("--color", a.shared.color, "auto", "always", "never"),
	)
}

// loader checks the shared flags, the format against those that a command has beside text and json.
func (a *app) loader(formats ...string) (*source.Loader, error) {
	f := a.shared
	maxSize, sizeErr := bytesize.Parse(f.maxSize)
	store, cacheErr := a.cache()
	if err := cmp.Or(a.checkOutput(formats...), sizeErr, cacheErr, oneOf("--dist", cmp.Or(f.wish.Dist, "wheel"), "wheel", "sdist")); err != nil {
		return nil, err
	}
	if f.timeout <= 0 {
		return nil, fmt.Errorf("--timeout cannot be %s; give a time such as 30s", f.timeout)
	}
	setup := a.setup
	setup.Override, setup.Cache, setup.Offline, setup.Timeout = f.registry, store, f.offline, f.timeout
	setup.Log, setup.Warn = func(string, ...any) {}, a.status.Printf
	if f.verbose {
		setup.Log = a.status.Printf
	}
	return &source.Loader{Setup: setup, Wish: f.wish, MaxSize: maxSize, Progress: a.status.Download}, nil
}

func (a *app) cache() (*cache.Cache, error) {
	store := &cache.Cache{Dir: a.setup.Getenv("PKGDIFF_CACHE_DIR"), Limit: cache.DefaultLimit}
	if folder, err := os.UserCacheDir(); store.Dir == "" && err == nil {
		store.Dir = filepath.Join(folder, "pkgdiff")
	}
	if limit := a.setup.Getenv("PKGDIFF_CACHE_SIZE"); limit != "" {
		var err error
		if store.Limit, err = bytesize.Parse(limit); err != nil {
			return nil, fmt.Errorf("PKGDIFF_CACHE_SIZE: %w", err)
		}
	}
	return store, nil
}

// show renders a result to where the flags say.
func (a *app) show(ctx context.Context, result any, options render.Options) error {
	f := a.shared
	options.Format, options.All, options.Version = f.format, f.all, a.Version
	if f.output == "" {
		options.Width = terminal.Width(a.Stdout)
	}
	options.Color = f.color == "always" ||
		f.color == "auto" && options.Width > 0 && a.setup.Getenv("NO_COLOR") == "" && a.setup.Getenv("TERM") != "dumb"
	if f.format == render.GitHub || f.format == render.SARIF {
		for _, r := range reportsIn(result) {
			compare.Place(r, a.WorkDir)
		}
	}
	return a.emit(ctx, f.format == render.Text, func(w io.Writer) error { return render.Write(w, result, options) })
}

func reportsIn(result any) []*report.Report {
	if batch, isBatch := result.(*report.Batch); isBatch {
		return batch.Packages
	}
	return []*report.Report{result.(*report.Report)}
}

func (a *app) emit(ctx context.Context, page bool, write func(io.Writer) error) error {
	a.status.Clear()
	switch {
	case a.shared.output != "" && a.shared.output != "-":
		return terminal.ToFile(ctx, a.shared.output, write)
	case page && !a.shared.noPager && terminal.Width(a.Stdout) > 0 && a.setup.Getenv("TERM") != "dumb":
		return terminal.ToPager(ctx, cmp.Or(a.setup.Getenv("PKGDIFF_PAGER", "PAGER"), "less"), a.Environ, a.Stdout, write)
	}
	return terminal.ToStream(ctx, a.Stdout, write)
}

// relative shortens a path that was found from the working directory.
func (a *app) relative(path string) string {
	if short, err := filepath.Rel(a.WorkDir, path); err == nil && filepath.IsAbs(path) && len(short) < len(path) {
		return short
	}
	return path
}

// escapedOnTerminal keeps a file's bytes exact in a pipe or a file, and harmless on a screen.
func (a *app) escapedOnTerminal(write func(io.Writer) error) func(io.Writer) error {
	if a.shared.output != "" || terminal.Width(a.Stdout) == 0 {
		return write
	}
	return func(w io.Writer) error { return terminal.Escaped(w, write) }
}
