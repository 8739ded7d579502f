package python

import (
	"slices"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/version"
)

// Review judges the changes between two releases' metadata.
func Review(before, after *manifest.Manifest) []report.Finding {
	var findings []report.Finding
	for _, change := range manifest.Changes(before, after) {
		r, message, header := judge(change, before, after)
		if r == nil {
			continue
		}
		source := after
		if change.New == "" {
			source = before
		}
		// Names are written in any letter case, and with any separator.
		searchable := *source
		searchable.Text = strings.ReplaceAll(strings.ToLower(source.Text), "_", "-")
		finding := searchable.Finding(r, change, message, header, header+" "+change.Key)
		finding.InOld = source == before
		findings = append(findings, finding)
	}
	return findings
}

func judge(change report.ManifestChange, before, after *manifest.Manifest) (r *rule.Rule, message, header string) {
	lost := change.New == ""
	switch change.Field {
	case manifest.Dependencies, "build-requires":
		r, message = judgeDependency(change, before)
		return r, message, "requires-dist:"
	case requiresPython:
		if narrowed, _ := version.Narrowed(version.PEP440{}, change.Old, change.New); narrowed {
			return rule.RuntimeFloorRaised, "needs Python " + change.New, "requires-python"
		}
	case manifest.License:
		if change.Old != "" && !manifest.SameLicense(change.Old, change.New) {
			return rule.LicenseChanged, "licence changed", "license"
		}
	case extras:
		// The extras for working on a project are no promise to its users.
		if lost && !slices.Contains([]string{"dev", "develop", "doc", "docs", "lint", "test", "tests", "testing", "typing"}, change.Key) {
			return rule.ExtraRemoved, "extra removed", "provides-extra:"
		}
	case commands:
		if lost {
			return rule.CommandRemoved, "command removed", ""
		}
	case typed:
		if lost && !coveredByMarker(change.Key, after) && !strings.Contains(change.Key, "/_") {
			return rule.TypesRemoved, "py.typed removed, so type checkers ignore the package", ""
		}
	}
	return nil, "", ""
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
	return slices.ContainsFunc(m.Entries, func(e manifest.Entry) bool {
		return e.Field == typed && strings.HasPrefix(folder, e.Key+"/")
	})
}
