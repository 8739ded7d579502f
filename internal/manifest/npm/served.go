package npm

import (
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/version"
)

// Disagreements lists what the registry's copy of a manifest says differently, in the fields that decide an install.
func Disagreements(registryCopy []byte, packed *manifest.Manifest) []report.ManifestChange {
	served := Parse(registryCopy)
	var differences []report.ManifestChange
	if served.Name != packed.Name {
		differences = append(differences, report.ManifestChange{Field: "name", Old: served.Name, New: packed.Name})
	}
	if version.Compare(version.Semver{}, served.Version, packed.Version) != 0 {
		differences = append(differences, report.ManifestChange{Field: "version", Old: served.Version, New: packed.Version})
	}
	// Some registries serve only the abbreviated manifest, which has no scripts.
	hasScripts := strings.Contains(served.Text, `"`+scripts+`"`) || strings.Contains(served.Text, `"_id"`)
	for _, change := range manifest.Changes(served, packed) {
		switch change.Field {
		case manifest.Dependencies:
			// npm copies optional dependencies into the plain ones when it publishes.
			if packed.Value(optionalDependencies, change.Key) != "" {
				continue
			}
			fallthrough
		case optionalDependencies, peerDependencies:
			if originOf(change.Old) == "" || !sameRepository(change.Old, change.New) {
				differences = append(differences, change)
			}
		case scripts:
			addedByNpm := change.Old == impliedBuild && change.New == ""
			if hasScripts && slices.Contains(installScripts, change.Key) && !addedByNpm {
				differences = append(differences, change)
			}
		}
	}
	return differences
}

// sameRepository allows for npm writing a git shorthand out when it publishes.
func sameRepository(served, packed string) bool {
	return packed != "" && (served == "github:"+packed || served == "git+"+packed || served == packed+".git")
}
