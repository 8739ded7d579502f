package python

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
)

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
