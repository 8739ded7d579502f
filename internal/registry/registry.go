// Package registry says what a package registry is, and holds the HTTP client that each one uses.
// Its subfolders hold each protocol and its configuration.
package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/version"
)

// Registry is the registries that one ecosystem's installer is set up to use.
type Registry interface {
	// Addresses lists where a package is looked for, without credentials.
	Addresses(name string) []string
	Package(ctx context.Context, name string) (*Package, error)
	// Resolve picks the release that the installer would, or nil. The empty spec means the latest.
	Resolve(pkg *Package, spec string) *Release
	// Choose picks one file from each list, so that the files are of one kind.
	Choose(lists [][]File, wish Wish) ([]File, error)
	// Client is the client that may download a package's files.
	Client(name string) *Client
	// From gives the same registries, with the one that a lockfile names asked first. It never adds an address.
	From(origin Origin) (Registry, error)
}

// Origin is a lockfile's word on where a package is from: the name that the settings give to a registry, or an address.
type Origin struct{ Name, Address string }

// Wish is the user's choice among a release's files.
type Wish struct{ Dist, Tag string }

// Package is all the releases of one name.
type Package struct {
	Name, Registry string
	// Releases are in ascending order.
	Releases []*Release
}

// Release is one version of a package. The cache stores it in this form.
type Release struct {
	Name       string    `json:"name"`
	Version    string    `json:"version"`
	Registry   string    `json:"registry"`
	Published  time.Time `json:"published,omitzero"`
	Publisher  string    `json:"publisher,omitempty"`
	Tags       []string  `json:"tags,omitempty"`
	Deprecated string    `json:"deprecated,omitempty"`
	Yanked     string    `json:"yanked,omitempty"`
	Files      []File    `json:"files"`
	// PublisherSince is the date of the publisher's first release of the package.
	PublisherSince time.Time `json:"publisher_since,omitzero"`
	// Manifest is the registry's own copy, if it keeps one.
	Manifest json.RawMessage `json:"manifest,omitempty"`
}

// File is one downloadable artifact.
type File struct {
	Name       string        `json:"name"`
	URL        string        `json:"url"`
	Digest     digest.Digest `json:"digest,omitempty"`
	Size       int64         `json:"size,omitempty"`
	Unpacked   int64         `json:"unpacked,omitempty"`
	Provenance bool          `json:"provenance,omitempty"`
	Yanked     bool          `json:"yanked,omitempty"`
	// Uploaded can be long after its release, since an index takes more files for an old version.
	Uploaded time.Time `json:"uploaded,omitzero"`
}

// PublisherChange reports whether a release has another publisher than some other,
// and whether that publisher had released nothing of the package by then.
func (r *Release) PublisherChange(from *Release) (differs, isNew bool) {
	if from == nil || r.Name != from.Name || r.Publisher == "" || from.Publisher == "" || r.Publisher == from.Publisher {
		return false, false
	}
	return true, r.PublisherSince.IsZero() || r.PublisherSince.After(from.Published)
}

// Sort puts the releases in ascending order, with those that do not parse first.
func (p *Package) Sort(scheme version.Scheme) {
	parsed := make(map[*Release]version.Version, len(p.Releases))
	for _, release := range p.Releases {
		parsed[release], _ = scheme.Parse(release.Version)
	}
	slices.SortFunc(p.Releases, func(a, b *Release) int {
		if order := parsed[a].Compare(parsed[b]); order != 0 {
			return order
		}
		return strings.Compare(a.Version, b.Version)
	})
}

// Highest returns the highest release that parses and passes a test, or nil.
func (p *Package) Highest(scheme version.Scheme, passes func(*Release, version.Version) bool) *Release {
	for _, release := range slices.Backward(p.Releases) {
		if v, valid := scheme.Parse(release.Version); valid && passes(release, v) {
			return release
		}
	}
	return nil
}

// NotFoundError says that no registry has a package.
type NotFoundError struct {
	Name    string
	Answers []string
	// Elsewhere says where settings that are not in use would look for it.
	Elsewhere string
}

func (e *NotFoundError) Error() string {
	if e.Elsewhere != "" {
		return fmt.Sprintf("no package %s: %s; %s; to ask there, give --registry", e.Name, strings.Join(e.Answers, "; "), e.Elsewhere)
	}
	return fmt.Sprintf("no package %s: %s; check the name, or choose the registry with --registry", e.Name, strings.Join(e.Answers, "; "))
}
