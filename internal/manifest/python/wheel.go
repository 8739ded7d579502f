package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
)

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

func (r *reader) addWheel(m *manifest.Manifest) {
	addEntryPoints(m, r.text(m.Folder+"/entry_points.txt"))
	for _, file := range r.tree.Files {
		if folder, name := path.Split(file.Path); strings.HasSuffix(folder, ".data/scripts/") {
			m.Add(commands, name, "script file")
		}
	}
	wheel := parseHeaders(r.text(m.Folder + "/WHEEL"))
	tags := slices.Sorted(slices.Values(wheel.values("tag")))
	m.Add("wheel", "tags", strings.Join(tags, ", "))
	m.Add("wheel", "generator", wheel.first("generator").value)
	m.FileName = "local-0-" + cmp.Or(wheel.first("tag").value, "py3-none-any") + ".whl"
}
