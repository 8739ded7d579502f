package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"pkgdiff/internal/bytesize"
	"pkgdiff/internal/cache"
	"pkgdiff/internal/source"
)

// loader checks the shared flags, and makes a loader from them. formats are those that the command has beside text and json.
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

// withRelease opens the one release that the arguments name. With fresh, the registry is asked even if it is cached.
func (a *app) withRelease(ctx context.Context, args []string, fresh bool, use func(*source.Artifact) error) error {
	ref, err := source.ParseRelease(args)
	if err != nil {
		return err
	}
	loader, err := a.loader()
	if err != nil {
		return err
	}
	defer loader.Finish()
	loader.Fresh = fresh
	if err := loader.Pin(&ref); err != nil {
		return err
	}
	artifacts, err := loader.Open(ctx, ref)
	if err != nil {
		return err
	}
	defer artifacts[0].Close()
	return use(artifacts[0])
}
