// Package python reads the metadata of wheels and sdists, and judges its changes.
package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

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

// distInfo finds a wheel's own metadata folder. Vendored packages have theirs deeper down.
func distInfo(tree *archive.Tree) string {
	for _, file := range tree.Files {
		if folder, isMetadata := strings.CutSuffix(file.Path, "/METADATA"); isMetadata &&
			!strings.Contains(folder, "/") && strings.HasSuffix(strings.ToLower(folder), ".dist-info") {
			return folder
		}
	}
	return ""
}

// InstalledPath is where a wheel's file lands, relative to site-packages.
func InstalledPath(name string) string {
	if parts := strings.SplitN(name, "/", 3); len(parts) == 3 && strings.HasSuffix(parts[0], ".data") &&
		(parts[1] == "purelib" || parts[1] == "platlib") {
		return parts[2]
	}
	return name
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

func (r *reader) addWheel(m *manifest.Manifest) {
	addEntryPoints(m, r.text(m.Folder+"/entry_points.txt"))
	for _, file := range r.tree.Files {
		if folder, name := path.Split(file.Path); strings.HasSuffix(folder, ".data/scripts/") {
			m.Add(commands, name, "script file")
		}
	}
	wheel := parseHeaders(r.text(m.Folder + "/WHEEL"))
	tags := slices.Sorted(slices.Values(wheel["tag"]))
	m.Add("wheel", "tags", strings.Join(tags, ", "))
	m.Add("wheel", "generator", wheel.first("generator"))
	m.FileName = "local-0-" + cmp.Or(wheel.first("tag"), "py3-none-any") + ".whl"
}

func (r *reader) addSdist(m *manifest.Manifest) {
	m.FileName = "local-0.tar.gz"
	for _, text := range parseProject(r.text(projectFile)).BuildSystem.Requires {
		addRequirement(m, "build-requires", text)
	}
	stated := slices.ContainsFunc(m.Entries, func(e manifest.Entry) bool { return e.Field == manifest.Dependencies })
	hasEntryPoints := false
	for _, file := range r.tree.Files {
		if folder, name := path.Split(file.Path); strings.HasSuffix(folder, ".egg-info/") && strings.Count(folder, "/") <= 2 {
			if name == "entry_points.txt" {
				hasEntryPoints = true
				addEntryPoints(m, r.text(file.Path))
			} else if name == "requires.txt" && !stated {
				addEggRequirements(m, r.text(file.Path))
			}
		}
	}
	if !hasEntryPoints {
		for name, target := range parseProject(r.text(projectFile)).Project.Scripts {
			m.Add(commands, name, target)
		}
	}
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

// addEggRequirements reads setuptools' list, whose sections are "[extra:marker]".
func addEggRequirements(m *manifest.Manifest, text string) {
	condition := ""
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			extra, marker, _ := strings.Cut(strings.Trim(line, "[]"), ":")
			condition = withExtra(marker, extra)
		} else if line != "" {
			addRequirement(m, manifest.Dependencies, line+" ; "+condition)
		}
	}
}

func withExtra(marker, extra string) string {
	switch {
	case extra == "":
		return marker
	case marker == "":
		return `extra == "` + extra + `"`
	}
	return "(" + marker + `) and extra == "` + extra + `"`
}

type project struct {
	BuildSystem struct {
		Requires    []string
		BackendPath []string `toml:"backend-path"`
	} `toml:"build-system"`
	Project struct {
		Name, Version, Description string
		RequiresPython             string `toml:"requires-python"`
		Dependencies               []string
		Optional                   map[string][]string `toml:"optional-dependencies"`
		Scripts                    map[string]string
		License                    any
	}
	problem error
}

func parseProject(text string) (p project) {
	p.problem = toml.Unmarshal([]byte(text), &p)
	return p
}

func addProject(m *manifest.Manifest) {
	p := parseProject(m.Text)
	if p.problem != nil {
		m.Problem = p.problem.Error()
	}
	m.Name, m.Version, m.Summary = p.Project.Name, p.Project.Version, p.Project.Description
	for _, text := range p.Project.Dependencies {
		addRequirement(m, manifest.Dependencies, text)
	}
	m.Add(requiresPython, "", pyreq.NormalSpecifier(p.Project.RequiresPython))
	if name, isName := p.Project.License.(string); isName {
		m.Add(manifest.License, "", name)
	}
	for extra, list := range p.Project.Optional {
		m.Add(extras, pyreq.NormalName(extra), "provided")
		for _, text := range list {
			text, marker, _ := strings.Cut(text, ";")
			addRequirement(m, manifest.Dependencies, text+" ; "+withExtra(marker, extra))
		}
	}
}
