package npm

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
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
	hasScripts := keepsScripts(served.Text)
	for _, change := range manifest.Changes(served, packed) {
		switch change.Field {
		case manifest.Dependencies:
			// npm copies optional dependencies into the plain ones when it publishes.
			if packed.Value(optionalDependencies, change.Key) != "" {
				continue
			}
			fallthrough
		case optionalDependencies, peerDependencies:
			if repository := repositoryOf(change.Old); repository == "" || repository != repositoryOf(change.New) {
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

// keepsScripts tells a registry that stores manifests whole, as npm's own stamps show, from one that serves a few chosen fields.
func keepsScripts(served string) bool {
	root, _ := jsontree.Outline(served, 1)
	return slices.ContainsFunc(root.Items(), func(field *jsontree.Node) bool {
		return field.Key == scripts || strings.HasPrefix(field.Key, "_npm") || field.Key == "_nodeVersion"
	})
}

// gitHosts are those whose addresses npm rewrites when it publishes, by their shorthand.
var gitHosts = map[string]string{"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org", "gist": "gist.github.com", "sourcehut": "git.sr.ht"}

// repositoryOf spells a dependency on one of gitHosts as "host/path#commit", and any other as "".
func repositoryOf(wanted string) string {
	wanted, commit, _ := strings.Cut(wanted, "#")
	scheme, rest, hasScheme := strings.Cut(wanted, ":")
	switch {
	case !hasScheme && strings.Count(wanted, "/") == 1 && !strings.ContainsAny(wanted[:1], "./@~"):
		wanted = "//" + gitHosts["github"] + "/" + wanted
	case gitHosts[scheme] != "":
		wanted = "//" + gitHosts[scheme] + "/" + rest
	case strings.HasPrefix(scheme, "git@"):
		wanted = "//" + scheme + "/" + rest
	case slices.Contains([]string{"git", "ssh", "git+ssh"}, scheme) && strings.Contains(rest, "@"):
		// As in scp, a colon may part the host from the path.
		at := strings.IndexByte(rest, '@')
		wanted = rest[:at] + strings.Replace(rest[at:], ":", "/", 1)
	case !slices.Contains([]string{"git", "http", "https", "git+http", "git+https"}, scheme):
		return ""
	}
	address, err := url.Parse(wanted)
	if err != nil {
		return ""
	}
	host := strings.TrimPrefix(address.Host, "www.")
	if !slices.Contains(slices.Collect(maps.Values(gitHosts)), host) {
		return ""
	}
	project, branch, _ := strings.Cut(strings.TrimSuffix(address.Path, "/"), "/tree/")
	return host + strings.TrimSuffix(project, ".git") + "#" + cmp.Or(branch, commit)
}
