package npm

import (
	"cmp"
	"strings"

	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/version"
)

// Judge says which rule a change of package.json falls under.
func Judge(change report.ManifestChange, before, after *manifest.Manifest) (*rule.Rule, string) {
	switch change.Field {
	case manifest.Dependencies, optionalDependencies:
		return judgeDependency(change)
	case peerDependencies:
		return judgePeer(change, before, after)
	case peerMeta:
		if change.New == "" && after.Value(peerDependencies, change.Key) != "" {
			return rule.PeerAdded, "an optional peer dependency is now required"
		}
	case "engines":
		if version.Narrowed(version.Semver{}, change.Old, change.New) {
			return rule.RuntimeFloorRaised, "needs " + change.Key + " " + change.New
		}
	case "os", "cpu", "libc":
		if dropsPlatform(change.Old, change.New) {
			return rule.PlatformDropped, "installs on fewer platforms"
		}
	case "bin":
		if change.New == "" {
			return rule.CommandRemoved, "command removed"
		}
	case manifest.License:
		if change.Old != "" && !manifest.SameLicense(change.Old, change.New) {
			return rule.LicenseChanged, "licence changed"
		}
	}
	return nil, ""
}

func judgeDependency(change report.ManifestChange) (*rule.Rule, string) {
	switch origin := originOf(change.New); {
	case origin != "" && origin != originOf(change.Old):
		return rule.URLDependency, "comes from " + change.New + ", and not from its own registry entry"
	case change.Old == "":
		return rule.DependencyAdded, "new dependency"
	case change.New == "":
		return rule.DependencyChanged, "dependency removed"
	}
	return rule.DependencyChanged, "dependency range changed"
}

// originOf is where a dependency comes from, if that is not the registry's package of its name.
func originOf(wanted string) string {
	if alias, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias {
		if at := strings.LastIndexByte(alias, '@'); at > 0 {
			return alias[:at]
		}
		return alias
	}
	if strings.ContainsAny(wanted, ":/") {
		return wanted
	}
	return ""
}

func judgePeer(change report.ManifestChange, before, after *manifest.Manifest) (*rule.Rule, string) {
	// Packages that are released together pin each other to their own version.
	lockstep := after.Version != "" && before.Version != after.Version &&
		change.New == strings.ReplaceAll(change.Old, before.Version, after.Version)
	switch {
	case originOf(change.New) != "":
		return judgeDependency(change)
	case change.Old == "" && after.Value(peerMeta, change.Key) == "":
		return rule.PeerAdded, "new required peer dependency"
	case change.Old != "" && !lockstep && version.Narrowed(version.Semver{}, change.Old, change.New):
		return rule.PeerNarrowed, "peer dependency narrowed"
	}
	return rule.DependencyChanged, "peer dependency changed"
}

// dropsPlatform reads lists such as "darwin, linux" or "!win32".
func dropsPlatform(from, to string) bool {
	allowed, allows := platforms(from), platforms(to)
	for name := range strings.SplitSeq(from+", "+to+", other", ", ") {
		if name = cmp.Or(strings.TrimPrefix(name, "!"), "other"); allowed(name) && !allows(name) {
			return true
		}
	}
	return false
}

// platforms returns a test of whether a list allows a platform. A list with only "!" entries allows all the others.
func platforms(list string) func(name string) bool {
	listed, onlyDenials := map[string]bool{}, true
	for name := range strings.SplitSeq(list, ", ") {
		listed[name], onlyDenials = true, onlyDenials && (name == "" || name == "any" || name[0] == '!')
	}
	return func(name string) bool { return !listed["!"+name] && (onlyDenials || listed[name]) }
}
