// Package python reads the metadata of wheels and sdists, and judges its changes.
package python

import (
	"cmp"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/ini"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/textfile"
)

const (
	sdistInfo      = "PKG-INFO"
	projectFile    = "pyproject.toml"
	setupFile      = "setup.py"
	requiresPython = "requires-python"
	extras         = "extras"
	entryPoints    = "entry-points"
	commands       = "scripts"
	typed          = "typed"
)

// RootMarkers are the files that show the root of an sdist.
func RootMarkers() []string { return []string{sdistInfo, projectFile, setupFile} }

// Built reports whether a tree is a wheel or an sdist.
func Built(tree *archive.Tree) bool { return distInfo(tree) != "" || tree.Find(sdistInfo) != nil }

// Source reports whether a tree is a Python project that was not built.
func Source(tree *archive.Tree) bool {
	return tree.Find(projectFile) != nil || tree.Find(setupFile) != nil
}

// reader remembers the first file that could not be read.
type reader struct {
	tree *archive.Tree
	err  error
}

func (r *reader) text(name string) string {
	file := r.tree.Find(name)
	if file == nil {
		return ""
	}
	data, err := file.Bytes()
	r.err = cmp.Or(r.err, err)
	return textfile.Decode(data)
}

// Read reads a wheel, an sdist or a project folder.
func Read(tree *archive.Tree) (*manifest.Manifest, error) {
	r := &reader{tree: tree}
	m := &manifest.Manifest{Path: sdistInfo, Folder: distInfo(tree)}
	if m.Folder != "" {
		m.Path = m.Folder + "/METADATA"
	} else if tree.Find(sdistInfo) == nil {
		m.Path = projectFile
	}
	m.Text = r.text(m.Path)
	if m.Path == projectFile {
		addProject(m)
	} else {
		addMetadata(m, parseHeaders(m.Text))
	}
	if m.Folder != "" {
		r.addWheel(m)
	} else {
		r.addSdist(m)
	}
	for _, file := range tree.Files {
		if folder, isMarker := strings.CutSuffix(InstalledPath(file.Path), "/py.typed"); isMarker {
			m.Add(typed, strings.TrimPrefix(folder, "src/"), "py.typed")
		}
	}
	return m, r.err
}

func addMetadata(m *manifest.Manifest, h headers) {
	m.Name, m.Version, m.Summary = h.first("name"), h.first("version"), h.first("summary")
	if m.Name == "" || m.Version == "" {
		m.Problem = "it gives no Name or no Version"
	}
	for _, text := range h["requires-dist"] {
		addRequirement(m, manifest.Dependencies, text)
	}
	m.Add(requiresPython, "", pyreq.NormalSpecifier(h.first("requires-python")))
	m.Add(manifest.License, "", license(h))
	for _, extra := range h["provides-extra"] {
		m.Add(extras, pyreq.NormalName(extra), "provided")
	}
}

func addRequirement(m *manifest.Manifest, field, text string) {
	r := pyreq.Parse(text)
	m.Entries = append(m.Entries, manifest.Entry{Field: field, Key: r.Name, Value: r.Wanted(), Variant: r.Marker})
}

// license prefers the most exact statement that is a name and not a whole text.
func license(h headers) string {
	var classified []string
	for _, classifier := range h["classifier"] {
		if parts := strings.Split(classifier, " :: "); parts[0] == "License" && parts[len(parts)-1] != "OSI Approved" {
			classified = append(classified, parts[len(parts)-1])
		}
	}
	stated, _, long := strings.Cut(h.first("license"), "\n")
	if stated == "UNKNOWN" || (long || len(stated) > 100) && len(classified) > 0 {
		stated = ""
	}
	return cmp.Or(h.first("license-expression"), stated, strings.Join(classified, " OR "))
}

func addEntryPoints(m *manifest.Manifest, text string) {
	for _, setting := range ini.Parse(text, "=") {
		if setting.Section == "console_scripts" || setting.Section == "gui_scripts" {
			m.Add(commands, setting.Key, setting.Value)
		} else {
			m.Add(entryPoints, setting.Section+" "+setting.Key, setting.Value)
		}
	}
}
