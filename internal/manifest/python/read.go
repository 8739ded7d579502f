// Package python reads the metadata of wheels and sdists, and judges its changes.
package python

import (
	"cmp"
	"regexp"
	"slices"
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
	setupSettings  = "setup.cfg"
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
		m.Name = cmp.Or(m.Name, r.setupName())
	} else {
		h := parseHeaders(m.Text)
		addMetadata(m, h)
		m.Description, m.Origin.Addresses = description(m.Text, h), addresses(h)
	}
	if m.Folder != "" {
		r.addWheel(m)
	} else {
		r.addSdist(m)
	}
	root := "src/"
	if m.Folder == "" {
		root = sourceRoot(tree)
	}
	for _, file := range tree.Files {
		if folder, isMarker := strings.CutSuffix(InstalledPath(file.Path), "/py.typed"); isMarker {
			m.Add(typed, strings.TrimPrefix(folder, root), "py.typed")
		}
	}
	return m, r.err
}

// literalName matches a setup call whose first argument is the name, in quotes.
var literalName = regexp.MustCompile(`\bsetup\(\s*name\s*=\s*["']([\w.-]+)["']`)

// setupName finds the name of a project that is set up in the ways from before pyproject.toml.
func (r *reader) setupName() string {
	for _, setting := range ini.Parse(r.text(setupSettings), "=:") {
		if setting.Section == "metadata" && setting.Key == "name" {
			return setting.Value
		}
	}
	return append(literalName.FindStringSubmatch(r.text(setupFile)), "", "")[1]
}

func addMetadata(m *manifest.Manifest, h headers) {
	m.Name, m.Version, m.Summary = h.first("name").value, h.first("version").value, h.first("summary").value
	if m.Name == "" || m.Version == "" {
		m.Problem = "it gives no Name or no Version"
	}
	for _, requirement := range h["requires-dist"] {
		m.AddAt(requirement.line, requirementEntry(manifest.Dependencies, requirement.value))
	}
	floor, terms := h.first("requires-python"), license(h)
	m.AddAt(floor.line, manifest.Entry{Field: requiresPython, Value: pyreq.NormalSpecifier(floor.value)})
	m.AddAt(terms.line, manifest.Entry{Field: manifest.License, Value: terms.value})
	for _, extra := range h["provides-extra"] {
		m.AddAt(extra.line, manifest.Entry{Field: extras, Key: pyreq.NormalName(extra.value), Value: "provided"})
	}
}

// description is the text after the headers, or in old metadata a header of its own.
func description(text string, h headers) string {
	_, body, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	return cmp.Or(strings.TrimSpace(body), h.first("description").value)
}

// addresses lists the project's links, with those whose label speaks of its source first.
func addresses(h headers) []string {
	var source, others []string
	for _, link := range h.values("project-url") {
		label, address, _ := strings.Cut(link, ",")
		isIn := func(word string) bool { return strings.Contains(strings.ToLower(label), word) }
		if isIn("source") || isIn("repo") || isIn("git") {
			source = append(source, strings.TrimSpace(address))
		} else {
			others = append(others, strings.TrimSpace(address))
		}
	}
	return slices.Concat(source, h.values("home-page"), others)
}

func requirementEntry(field, text string) manifest.Entry {
	r := pyreq.Parse(text)
	return manifest.Entry{Field: field, Key: r.Name, Value: r.Wanted(), Variant: r.Marker}
}

func addRequirement(m *manifest.Manifest, field, text string) {
	m.AddAt(0, requirementEntry(field, text))
}

// license prefers the most exact statement that is a name and not a whole text.
func license(h headers) header {
	var classified []string
	line := 0
	for _, classifier := range h["classifier"] {
		if parts := strings.Split(classifier.value, " :: "); parts[0] == "License" && parts[len(parts)-1] != "OSI Approved" {
			classified, line = append(classified, parts[len(parts)-1]), cmp.Or(line, classifier.line)
		}
	}
	name, _, manyLines := strings.Cut(h.first("license").value, "\n")
	isWholeText := manyLines || len(name) > 100
	switch {
	case h.first("license-expression").value != "":
		return h.first("license-expression")
	case name == "" || name == "UNKNOWN" || isWholeText && len(classified) > 0:
		return header{strings.Join(classified, " OR "), line}
	}
	return header{name, h.first("license").line}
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
