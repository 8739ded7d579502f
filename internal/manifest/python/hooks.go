package python

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/rule"
)

// Hooks lists what runs when an sdist is built, or whenever Python starts beside an installed wheel.
func Hooks(tree *archive.Tree, m *manifest.Manifest) []manifest.Hook {
	var backend []string
	if m.Folder == "" {
		backend = parseProject((&reader{tree: tree}).text(projectFile)).BuildSystem.BackendPath
	}
	var hooks []manifest.Hook
	for _, file := range tree.Files {
		var r *rule.Rule
		name := InstalledPath(file.Path)
		inBackend := func(folder string) bool { return path.Clean(folder) == path.Dir(name) }
		switch module, _, _ := strings.Cut(strings.TrimSuffix(name, ".py"), "/"); {
		case module == "sitecustomize" || module == "usercustomize",
			strings.HasSuffix(name, ".pth") && (!strings.Contains(name, "/") || strings.Contains(name, "site-packages/")):
			r = rule.StartupHook
		case m.Folder == "" && (name == setupFile || strings.HasSuffix(name, ".py") && slices.ContainsFunc(backend, inBackend)):
			r = rule.SetupChanged
		default:
			continue
		}
		hooks = append(hooks, manifest.Hook{Rule: r, Name: name, Files: []string{file.Path}})
	}
	return hooks
}
