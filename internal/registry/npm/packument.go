package npm

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/git-pkgs/purl"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

func parsePackument(name string, home *url.URL, body []byte) (*registry.Package, error) {
	if registry.LooksLikePage(body) {
		return nil, registry.ErrWebPage
	}
	// A packument can be 100 MB, so the body is never copied, and only one release at a time is a tree.
	root, err := jsontree.Outline(unsafe.String(unsafe.SliceData(body), len(body)), 2)
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if !root.Get("versions").Is(jsontree.Object) && root.Get("time", "unpublished") == nil {
		return nil, errors.New("it does not describe an npm package; check the registry's address")
	}
	published, tags := map[string]time.Time{}, map[string][]string{}
	for _, entry := range root.Get("time").Items() {
		published[entry.Key], _ = time.Parse(time.RFC3339, entry.Text())
	}
	for _, tag := range root.Get("dist-tags").Items() {
		tags[tag.Text()] = append(tags[tag.Text()], tag.Key)
	}
	pkg := &registry.Package{Name: name, Registry: home.String()}
	public, _ := url.Parse(purl.DefaultRegistry("npm"))
	for _, entry := range root.Get("versions").Items() {
		manifest := body[entry.Offset:][:len(entry.Raw())]
		entry = entry.Open(1)
		release := &registry.Release{
			Name: name, Version: entry.Key, Registry: pkg.Registry,
			Published: published[entry.Key], Tags: slices.Sorted(slices.Values(tags[entry.Key])),
			Publisher:  entry.Get("_npmUser").Open(1).Get("name").Text(),
			Deprecated: entry.Get("deprecated").Text(),
			Files:      []registry.File{tarball(name, entry, home, public)},
			Manifest:   manifest,
		}
		if entry.Get("deprecated").True() {
			release.Deprecated = "no reason given"
		}
		pkg.Releases = append(pkg.Releases, release)
	}
	datePublishers(pkg.Releases)
	pkg.Sort(version.Semver{})
	return pkg, nil
}

func datePublishers(releases []*registry.Release) {
	first := map[string]time.Time{}
	for _, r := range releases {
		if since := first[r.Publisher]; r.Publisher != "" && !r.Published.IsZero() && (since.IsZero() || r.Published.Before(since)) {
			first[r.Publisher] = r.Published
		}
	}
	for _, r := range releases {
		r.PublisherSince = first[r.Publisher]
	}
}

func tarball(name string, entry *jsontree.Node, home, public *url.URL) registry.File {
	dist := entry.Get("dist").Open(2)
	digests := strings.Fields(dist.Get("integrity").Text())
	if shasum := dist.Get("shasum").Text(); shasum != "" {
		digests = append(digests, "sha1:"+shasum)
	}
	file := registry.File{
		Name:       path.Base(name) + "-" + entry.Key + ".tgz",
		Digest:     digest.Strongest(digests...),
		Provenance: dist.Get("attestations", "provenance") != nil,
	}
	file.Unpacked, _ = strconv.ParseInt(dist.Get("unpackedSize").Display(), 10, 64)
	if address, err := home.Parse(cmp.Or(dist.Get("tarball").Text(), name+"/-/"+file.Name)); err == nil {
		if address.Host == public.Host {
			address = home.JoinPath(address.EscapedPath())
		}
		file.URL = address.String()
	}
	return file
}
