package pypi

import (
	"path"
	"strings"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/version"
)

// group gathers files into releases. A release is yanked when all its files are.
func group(name, index string, files []listed) *registry.Package {
	pkg := &registry.Package{Name: name, Registry: index}
	byVersion := map[string]*registry.Release{}
	for _, file := range files {
		text := versionOf(name, file.Name)
		if text == "" {
			continue
		}
		key := text
		if v, valid := (version.PEP440{}).Parse(text); valid {
			key = v.Key()
		}
		release := byVersion[key]
		if release == nil {
			release = &registry.Release{Name: name, Version: text, Registry: index, Yanked: file.yanked}
			byVersion[key], pkg.Releases = release, append(pkg.Releases, release)
		}
		if file.Yanked = file.yanked != ""; !file.Yanked {
			release.Yanked = ""
		}
		if release.Published.IsZero() || !file.Uploaded.IsZero() && file.Uploaded.Before(release.Published) {
			release.Published = file.Uploaded
		}
		release.Files = append(release.Files, file.File)
	}
	pkg.Sort(version.PEP440{})
	return pkg
}

// versionOf reads the version in a file's name, or gives "" for a file of another kind or project.
func versionOf(project, fileName string) string {
	kind, stem := kindOf(fileName), strings.TrimSuffix(strings.TrimSuffix(fileName, path.Ext(fileName)), ".tar")
	for at := range len(stem) {
		if kind == "" || stem[at] != '-' || pyreq.NormalName(stem[:at]) != project {
			continue
		}
		text := stem[at+1:]
		if kind == wheel {
			text, _, _ = strings.Cut(text, "-")
			return strings.ReplaceAll(text, "_", "-")
		}
		// Old "dumb" binary builds are tarballs too, named for their platform.
		if !strings.Contains(text, ".linux-") && !strings.Contains(text, ".macosx-") && !strings.Contains(text, ".win") {
			return text
		}
	}
	return ""
}
