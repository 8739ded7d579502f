package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/textfile"
)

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
		GUIScripts                 map[string]string `toml:"gui-scripts"`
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
	s := readSettings(m.Text)
	if m.Name == "" {
		m.Name, m.Version = s.text("tool.poetry.name"), s.text("tool.poetry.version")
	}
	for _, text := range p.Project.Dependencies {
		addRequirement(m, manifest.Dependencies, text)
	}
	m.AddAt(textfile.LineOf(m.Text, requiresPython), manifest.Entry{Field: requiresPython, Value: pyreq.NormalSpecifier(p.Project.RequiresPython)})
	m.AddAt(textfile.LineOf(m.Text, "\nlicense", "license"), manifest.Entry{Field: manifest.License, Value: s.license()})
	for _, extra := range slices.Sorted(maps.Keys(p.Project.Optional)) {
		m.Add(extras, pyreq.NormalName(extra), "provided")
		for _, text := range p.Project.Optional[extra] {
			text, marker, _ := strings.Cut(text, ";")
			addRequirement(m, manifest.Dependencies, text+" ; "+withExtra(marker, extra))
		}
	}
}

// license is the one that a build would write into the metadata.
func (s settings) license() string {
	h := headers{"license-expression": {{value: s.text("project.license")}}, "license": {{value: s.text("project.license.text")}}}
	for _, classifier := range s.texts("project.classifiers") {
		h["classifier"] = append(h["classifier"], header{value: classifier})
	}
	return license(h).value
}
