// Package ecosystem ties each ecosystem's registry, manifest reader and extractor into one value.
// Everything above it works with that value and knows no ecosystem by name.
package ecosystem

import (
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/digest"
	"pkgdiff/internal/load"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/usage"
	"pkgdiff/internal/version"
)

// Ecosystem is one kind of package. A nil function means that it has no such thing.
type Ecosystem struct {
	Name   string
	Scheme version.Scheme
	// Notation is how its digests are written.
	Notation    digest.Digest
	RootMarkers []string
	// Recognise says how surely a tree is one of its packages, from 0 for not at all.
	Recognise func(*archive.Tree) int

	OpenRegistry func(registry.Setup) (registry.Registry, error)
	SplitSpec    func(argument string) (name, spec string)
	NormalName   func(string) string

	ReadManifest  func(*archive.Tree) (*manifest.Manifest, error)
	JudgeManifest manifest.Judge
	Hooks         func(*archive.Tree, *manifest.Manifest) []manifest.Hook
	// Outline, if set, gives the manifest in brief.
	Outline func(*archive.Tree, *manifest.Manifest) []report.Topic
	// Project says what would be published of a folder, and Standing how it stands among others. Both may be nil.
	Project  func(tree *archive.Tree, m *manifest.Manifest, gitIgnores func(string) bool) manifest.Project
	Standing func(m *manifest.Manifest, beside func(name string) string) manifest.Standing
	// VerifyInventory checks the package's own list of its files, and returns that list's path.
	VerifyInventory func(*archive.Tree, *manifest.Manifest) (string, []manifest.Mismatch, error)
	// Disagreements compares the registry's copy of a manifest with the archive's.
	Disagreements func(registryCopy []byte, packed *manifest.Manifest) []report.ManifestChange

	// Extract reads the surface, with its modules named as if the package had the given name.
	Extract Extractor
	// Split reads the surfaces of an old and a new release in pieces. Its inspector parses no file that they have.
	Split func([2]*archive.Tree, [2]*manifest.Manifest) (surface.Pieces, load.Inspector, error)
	// TypesFor, if set, names the package in which others publish a package's declarations.
	TypesFor func(name string) string
	// Load makes the inspector that says, for one comparison, what does not load.
	Load func() load.Inspector
	// Program reads the part of a user's code that can import its packages.
	Program *usage.Language
}

// Extractor reads the surface of a package.
type Extractor func(tree *archive.Tree, m *manifest.Manifest, name string, dependencies surface.Dependencies) (*surface.Surface, error)

// alone adapts an extractor that reads no dependency.
func alone(extract func(*archive.Tree, *manifest.Manifest, string) (*surface.Surface, error)) Extractor {
	return func(tree *archive.Tree, m *manifest.Manifest, name string, _ surface.Dependencies) (*surface.Surface, error) {
		return extract(tree, m, name)
	}
}

// How surely a tree is recognised.
const (
	guessed = iota + 1
	likely
	certain
)

// All lists the ecosystems.
func All() []*Ecosystem { return []*Ecosystem{&npm, &pypi, &pulumi} }

// Languages lists the languages in which users' code is read.
func Languages() (all []*usage.Language) {
	for _, e := range All() {
		if e.Program != nil {
			all = append(all, e.Program)
		}
	}
	return all
}

// Published returns the ecosystem of a name, if it has registries.
func Published(name string) *Ecosystem {
	for _, e := range All() {
		if e.Name == name && e.OpenRegistry != nil {
			return e
		}
	}
	return nil
}

// PublishedNames lists the ecosystems that have registries.
func PublishedNames() []string {
	var names []string
	for _, e := range All() {
		if e.OpenRegistry != nil {
			names = append(names, e.Name)
		}
	}
	return names
}

// RootMarkers lists the files that show the root of any ecosystem's package.
func RootMarkers() []string {
	var markers []string
	for _, e := range All() {
		markers = slices.Concat(markers, e.RootMarkers)
	}
	return markers
}

// Of returns the ecosystem that a tree most surely belongs to, or Plain.
func Of(tree *archive.Tree) *Ecosystem {
	best, surest := &Plain, 0
	for _, e := range All() {
		if sure := e.Recognise(tree); sure > surest {
			best, surest = e, sure
		}
	}
	return best
}

// Plain is for files that are no known package. They can still be diffed.
var Plain = Ecosystem{
	Name: "files", Scheme: version.Semver{}, Notation: "sha256:", NormalName: unchanged,
	ReadManifest: func(*archive.Tree) (*manifest.Manifest, error) { return &manifest.Manifest{}, nil },
	Extract: func(*archive.Tree, *manifest.Manifest, string, surface.Dependencies) (*surface.Surface, error) {
		return &surface.Surface{Language: &surface.Language{}}, nil
	},
}

func unchanged(name string) string { return name }
