package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/version"
)

// Judge says which rule a change of metadata falls under.
func Judge(change report.ManifestChange, before, after *manifest.Manifest) (*rule.Rule, string) {
	lost := change.New == ""
	switch change.Field {
	case manifest.Dependencies:
		return judgeDependency(change, before)
	case "build-requires":
		// A wheel does not say what built it.
		if before.Folder == "" && after.Folder == "" {
			return judgeDependency(change, before)
		}
	case requiresPython:
		if version.Narrowed(version.PEP440{}, change.Old, change.New) {
			return rule.RuntimeFloorRaised, "needs Python " + change.New
		}
	case manifest.License:
		if change.Old != "" && !manifest.SameLicense(change.Old, change.New) {
			return rule.LicenseChanged, "licence changed"
		}
	case extras:
		// The extras for working on a project are no promise to its users.
		forDevelopers := []string{"dev", "develop", "doc", "docs", "lint", "test", "tests", "testing", "typing"}
		if lost && !slices.Contains(forDevelopers, change.Key) {
			return rule.ExtraRemoved, "extra removed"
		}
	case commands:
		if lost {
			return rule.CommandRemoved, "command removed"
		}
	case typed:
		if lost && !coveredByMarker(change.Key, after) && !strings.Contains(change.Key, "/_") {
			return rule.TypesRemoved, "py.typed removed, so type checkers ignore the package"
		}
	}
	return nil, ""
}

func judgeDependency(change report.ManifestChange, before *manifest.Manifest) (*rule.Rule, string) {
	switch {
	case strings.HasPrefix(change.New, "@ ") || strings.Contains(change.New, "] @ "):
		return rule.URLDependency, "comes from a URL, and not from an index"
	case before.Value(change.Field, change.Key) == "":
		return rule.DependencyAdded, "new dependency"
	case change.New == "":
		return rule.DependencyChanged, "dependency removed"
	}
	return rule.DependencyChanged, "dependency range changed"
}

// coveredByMarker reports whether a folder above has a py.typed, which counts for all below it.
func coveredByMarker(folder string, m *manifest.Manifest) bool {
	for at := range len(folder) {
		if folder[at] == '/' && m.Value(typed, folder[:at]) != "" {
			return true
		}
	}
	return false
}
