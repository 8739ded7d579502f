package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
)

func (r *reader) addSdist(m *manifest.Manifest) {
	m.FileName = "local-0.tar.gz"
	p := parseProject(r.text(projectFile))
	for _, text := range p.BuildSystem.Requires {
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
		for _, scripts := range []map[string]string{p.Project.Scripts, p.Project.GUIScripts} {
			for _, name := range slices.Sorted(maps.Keys(scripts)) {
				m.Add(commands, name, scripts[name])
			}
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
