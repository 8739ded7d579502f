// Package inspect describes one package or one release, for the commands that compare nothing.
package inspect

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/diff"
	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/nearest"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
)

// Versions lists the releases in a range, newest first.
func Versions(e *ecosystem.Ecosystem, pkg *registry.Package, spec string, prereleases bool) (*report.Versions, error) {
	wanted, valid := e.Scheme.ParseRange(spec)
	if !valid || wanted.HasStrayWords() {
		return nil, fmt.Errorf("%q is not a range of %s versions; write one such as \">=1.2\"", spec, e.Name)
	}
	list := &report.Versions{Schema: report.Schema, Ecosystem: e.Name, Name: pkg.Name, Registry: pkg.Registry, Versions: []report.Release{}}
	var previous int64
	// A stable release follows the last stable one, whatever came between.
	var last, lastStable *registry.Release
	for _, release := range pkg.Releases {
		v, parses := e.Scheme.Parse(release.Version)
		before := last
		if last = release; !v.Prerelease {
			before, lastStable = lastStable, release
		}
		if spec != "" && (!parses || !wanted.Contains(v, true)) {
			continue
		}
		if v.Prerelease && !prereleases && !wanted.Contains(v, false) {
			list.Hidden++
			continue
		}
		row := report.Release{
			Version: release.Version, Published: release.Published, Size: sizeOf(release), Prerelease: v.Prerelease,
			Tags: append([]string{}, release.Tags...), Deprecated: release.Deprecated, Yanked: release.Yanked, Publisher: release.Publisher,
		}
		row.PublisherChanged, row.NewPublisher = release.PublisherChange(before)
		if previous > 0 && row.Size > 0 {
			row.SizeChange = row.Size - previous
		}
		list.Versions, previous = append(list.Versions, row), row.Size
	}
	slices.Reverse(list.Versions)
	return list, nil
}

// sizeOf is the size of the largest file, unpacked if the registry gives that.
func sizeOf(release *registry.Release) (size int64) {
	for _, file := range release.Files {
		size = max(size, file.Size, file.Unpacked)
	}
	return size
}

// Details describes a release, from its archive wherever the registry could disagree.
func Details(artifact *source.Artifact) *report.Details {
	m := artifact.Manifest
	d := &report.Details{
		Schema: report.Schema, Ecosystem: artifact.Ecosystem.Name, Side: artifact.Side,
		Summary: m.Summary, License: m.Value(manifest.License, ""), Provenance: provenance(artifact), Unpacked: artifact.Tree.Size(),
		Tags: []string{}, Manifest: []report.ManifestValue{}, Artifacts: []report.Download{}, Notes: Notes(artifact),
		InstallScripts: installScripts(artifact),
	}
	if outline := artifact.Ecosystem.Outline; outline != nil && m.Problem == "" {
		d.Outline = outline(artifact.Tree, m)
	}
	for _, entry := range m.Entries {
		if entry.Field != manifest.License {
			d.Manifest = append(d.Manifest, report.ManifestValue{Field: entry.Field, Key: entry.Key, Value: entry.Value})
		}
	}
	if release := artifact.Release; release != nil {
		d.Publisher, d.Published, d.Deprecated, d.Yanked = release.Publisher, release.Published, release.Deprecated, release.Yanked
		d.Tags, d.PublisherSince = append(d.Tags, release.Tags...), release.PublisherSince
		for _, file := range release.Files {
			d.Artifacts = append(d.Artifacts, report.Download{Name: file.Name, Digest: string(file.Digest), Size: file.Size})
		}
	}
	return d
}

func installScripts(artifact *source.Artifact) []string {
	scripts := []string{}
	if hooks := artifact.Ecosystem.Hooks; hooks != nil {
		for _, hook := range hooks(artifact.Tree, artifact.Manifest) {
			scripts = append(scripts, strings.TrimSuffix(hook.Name+": "+hook.Command, ": "))
		}
	}
	return scripts
}

func provenance(artifact *source.Artifact) string {
	switch {
	case artifact.File == nil:
		return "unknown for a local artifact"
	case artifact.File.Provenance:
		return "present; its signature was not verified"
	}
	return "none"
}

// Notes says what a list of the artifact's files would leave out.
func Notes(artifact *source.Artifact) []string {
	notes := []string{}
	if m := artifact.Manifest; m.Problem != "" {
		notes = append(notes, m.Path+" cannot be read: "+m.Problem)
	}
	for _, odd := range artifact.Tree.Oddity {
		notes = append(notes, describeOddity(odd))
	}
	return notes
}

func describeOddity(odd archive.Oddity) string {
	if odd.Path == "" {
		return "the archive " + odd.Detail
	}
	return odd.Path + " " + odd.Detail
}

// Listing lists a release's files, or those that some paths and globs select.
func Listing(artifact *source.Artifact, paths []string) *report.Listing {
	listing := &report.Listing{
		Schema: report.Schema, Ecosystem: artifact.Ecosystem.Name, Release: artifact.Side,
		Files: []report.ListedFile{}, Notes: Notes(artifact),
	}
	for _, file := range artifact.Tree.Files {
		if (diff.Filter{Include: paths}).Selects(file.Path) {
			listing.Files = append(listing.Files, report.ListedFile{Path: file.Path, Size: file.Size, Mode: file.Mode})
		}
	}
	for _, pattern := range paths {
		one := diff.Filter{Include: []string{pattern}}
		if !slices.ContainsFunc(listing.Files, func(file report.ListedFile) bool { return one.Selects(file.Path) }) {
			listing.Notes = append(listing.Notes, "no file matches "+pattern)
		}
	}
	return listing
}

// Content returns a function that writes one file's exact bytes.
func Content(artifact *source.Artifact, name string) (func(io.Writer) error, error) {
	if file := artifact.Tree.Find(path.Clean(name)); file != nil {
		return file.CopyTo, nil
	}
	var all, namesakes []string
	for _, file := range artifact.Tree.Files {
		if all = append(all, file.Path); strings.EqualFold(path.Base(file.Path), path.Base(name)) {
			namesakes = append(namesakes, file.Path)
		}
	}
	if len(namesakes) > 0 {
		all = namesakes
	}
	return nil, fmt.Errorf("%s has no file %s; the nearest is %s, and pkgdiff ls lists them all", artifact.Side.Artifact, name, nearest.Name(name, all))
}
