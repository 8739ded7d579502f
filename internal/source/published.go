package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/cache"
	"pkgdiff/internal/digest"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
)

func (l *Loader) openPublished(ctx context.Context, ref Ref, release *registry.Release, file registry.File, shared *archive.Shared) (*Artifact, error) {
	key := cache.Key("artifact", release.Registry, release.Name, file.Name, string(file.Digest))
	content, sum := l.cached(key, file)
	if content == nil {
		var err error
		if content, sum, err = l.download(ctx, ref, release, file, key); err != nil {
			return nil, err
		}
	}
	artifact := &Artifact{
		Ecosystem: ref.Ecosystem, Release: release, File: &file, release: func() { _ = content.Close() },
		Side: report.Side{
			Name: release.Name, Version: release.Version, Artifact: file.Name, Digest: string(sum),
			Registry: release.Registry, OtherArtifacts: len(release.Files) - 1,
			Published: cmp.Or(file.Uploaded, release.Published), Publisher: release.Publisher,
		},
	}
	if err := matchLock(ref, file, content, sum); err != nil {
		artifact.Close()
		return nil, err
	}
	info, err := content.Stat()
	if err == nil {
		artifact.Side.Size = info.Size()
		options := l.archiveOptions()
		options.MaxSize, options.Shared = l.maxSizeOf(ref), shared
		artifact.Tree, err = archive.Read(ctx, file.Name, content, info.Size(), options)
	}
	if err == nil {
		err = artifact.identify(ref.Ecosystem)
	}
	if err != nil {
		artifact.Close()
		if ctx.Err() == nil && !errors.As(err, new(*archive.LimitError)) && !errors.As(err, new(*archive.SpoolError)) {
			l.Setup.Cache.Evict(key)
		}
		return nil, fmt.Errorf("cannot read %s: %w", file.Name, err)
	}
	return artifact, nil
}

func whole(file *os.File) io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }

// cached returns an entry only if its bytes still have their digest.
func (l *Loader) cached(key string, file registry.File) (*os.File, digest.Digest) {
	content, label, err := l.Setup.Cache.Artifact(key)
	if err != nil {
		return nil, ""
	}
	if want := cmp.Or(file.Digest, digest.Strongest(label.Digest)); want != "" {
		if got, err := want.Of(whole(content)); err == nil && got.Equal(want) {
			l.Setup.Log("%s: from the cache", file.Name)
			return content, got
		}
	}
	_ = content.Close()
	l.Setup.Log("%s: the cached copy is damaged", file.Name)
	l.Setup.Cache.Evict(key)
	return nil, ""
}

// download fills the cache, or else a temporary file: a read-only or full cache does not stop a diff.
func (l *Loader) download(ctx context.Context, ref Ref, release *registry.Release, file registry.File, key string) (*os.File, digest.Digest, error) {
	r, err := l.registry(ref)
	if err != nil {
		return nil, "", err
	}
	fetch := func(target *os.File) (digest.Digest, error) {
		return r.Client(ref.Name).Download(ctx, registry.Download{
			File: file, Notation: ref.Ecosystem.Notation, MaxSize: l.maxSizeOf(ref),
			Progress: func(done, total int64) { l.Progress(file.Name, done, total) },
		}, target)
	}
	content, sum, err := l.downloadToCache(fetch, key, cache.Label{Name: file.Name, Registry: release.Registry})
	fault := (*registry.WriteError)(nil)
	if !errors.As(err, &fault) {
		return content, sum, err
	}
	if !l.Setup.Offline {
		l.cacheFault.Do(func() { l.Setup.Warn("working without the cache: %v", fault.Cause) })
	}
	if content, err = archive.Scratch(); err != nil {
		return nil, "", err
	}
	if sum, err = fetch(content); err != nil {
		return nil, "", errors.Join(err, content.Close())
	}
	return content, sum, nil
}

func (l *Loader) downloadToCache(fetch func(*os.File) (digest.Digest, error), key string, label cache.Label) (*os.File, digest.Digest, error) {
	partial, err := l.Setup.Cache.Begin()
	if err != nil {
		return nil, "", &registry.WriteError{Cause: err}
	}
	sum, err := fetch(partial)
	if err != nil {
		cache.Abandon(partial)
		return nil, "", err
	}
	label.Digest = string(sum)
	l.downloaded.Store(true)
	if err := l.Setup.Cache.Commit(partial, key, label); err != nil {
		return nil, "", &registry.WriteError{Cause: err}
	}
	content, _, err := l.Setup.Cache.Artifact(key)
	if err != nil {
		return nil, "", &registry.WriteError{Cause: err}
	}
	return content, sum, nil
}
