package upgrade

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"pkgdiff/internal/digest"
	"pkgdiff/internal/lockfile"
)

func host(pin *lockfile.Pin) string {
	if address, err := url.Parse(pin.Source); err == nil && address.Host != "" {
		return address.Host
	}
	return pin.Source
}

func warning(move Move, knownHosts map[string]bool) string {
	old, current := move.Old, move.New
	if current == nil || current.Foreign == lockfile.Unpinned {
		return ""
	}
	wasFromRegistry := old != nil && old.Foreign == ""
	keepsVersion := old != nil && sameVersion(move.Ecosystem.Scheme, old, current)
	switch {
	case current.Foreign == lockfile.Workspace && !wasFromRegistry:
		return ""
	case current.Foreign != "" && (old == nil || old.Source != current.Source):
		return "now comes from " + current.Source + ", and not from a registry"
	case keepsVersion && old.Source != current.Source && current.Source != "":
		return "the same version now comes from " + current.Source + ", and came from " + cmp.Or(old.Source, "the configured registry")
	case keepsVersion:
		return hashChange(old, current)
	case current.Source != "" && len(knownHosts) > 0 && !knownHosts[host(current)]:
		return "comes from " + host(current) + ", which the old lockfile does not use"
	}
	return ""
}

// hashChange warns when one version's hash differs. A stronger algorithm or a new kind of checksum is no cause.
func hashChange(old, current *lockfile.Pin) string {
	kind := func(checksum string) string { return checksum[:max(strings.IndexByte(checksum, '/'), 0)] }
	lostDigests := len(old.Digests) > 0 && len(current.Digests) == 0
	lostChecksum := old.Checksum != "" && current.Checksum == ""
	if lostDigests || lostChecksum {
		return "the same version no longer has a hash"
	}
	for _, d := range current.Digests {
		stronger := !slices.ContainsFunc(old.Digests, func(had digest.Digest) bool { return digest.Strongest(string(had), string(d)) == had })
		if !stronger && !slices.ContainsFunc(old.Digests, d.Equal) {
			return "the same version now has the hash " + string(d)
		}
	}
	if old.Checksum != "" && kind(old.Checksum) == kind(current.Checksum) && old.Checksum != current.Checksum {
		return "the same version now has another checksum"
	}
	return ""
}
