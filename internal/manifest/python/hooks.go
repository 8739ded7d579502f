package python

import (
	"path"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/rule"
)

// Hooks lists what runs when an sdist is built, or whenever Python starts beside an installed wheel.
func Hooks(tree *archive.Tree, m *manifest.Manifest) []manifest.Hook {
	backend := map[string]bool{}
	if m.Folder == "" {
		for _, folder := range parseProject((&reader{tree: tree}).text(projectFile)).BuildSystem.BackendPath {
			backend[path.Clean(folder)] = true
		}
	}
	var hooks []manifest.Hook
	for _, file := range tree.Files {
		var r *rule.Rule
		name := InstalledPath(file.Path)
		inBackend := strings.HasSuffix(name, ".py") && backend[path.Dir(name)]
		switch {
		case runsAtStartup(name):
			r = rule.StartupHook
		case m.Folder == "" && (name == setupFile || inBackend):
			r = rule.SetupChanged
		default:
			continue
		}
		hooks = append(hooks, manifest.Hook{Rule: r, Name: name, Files: []string{file.Path}})
	}
	return hooks
}

func runsAtStartup(installedPath string) bool {
	module, _, _ := strings.Cut(strings.TrimSuffix(installedPath, ".py"), "/")
	if module == "sitecustomize" || module == "usercustomize" {
		return true
	}
	inSiteFolder := !strings.Contains(installedPath, "/") || strings.Contains(installedPath, "site-packages/")
	return inSiteFolder && strings.HasSuffix(installedPath, ".pth")
}
