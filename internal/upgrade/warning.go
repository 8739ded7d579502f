package upgrade

import (
	"cmp"
	"net/url"
	"regexp"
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

func installerChanged(before, after *lockfile.Lock) bool {
	if len(before.Pins) == 0 || len(after.Pins) == 0 {
		return false
	}
	last := func(lock *lockfile.Lock) string { return lock.Pins[len(lock.Pins)-1].Format }
	return before.Pins[0].Format != after.Pins[0].Format || last(before) != last(after)
}

// hostsOf lists the hosts that are no cause for a warning. Installers differ in their default registry, and in whether
// they write its address, so after a change of installer the new lockfile's usual host is among them.
func hostsOf(before, after *lockfile.Lock) map[string]bool {
	known := map[string]bool{}
	for i := range before.Pins {
		known[host(&before.Pins[i])] = true
	}
	if installerChanged(before, after) {
		counts, usual := map[string]int{}, ""
		for i := range after.Pins {
			if pin := &after.Pins[i]; pin.Foreign == "" {
				if counts[host(pin)]++; counts[host(pin)] > counts[usual] {
					usual = host(pin)
				}
			}
		}
		known[usual] = true
	}
	return known
}

var commitHash = regexp.MustCompile(`\b[0-9a-f]{40}$`)

// sameCommit reports whether two installers write one commit of a repository, each in its own way.
func sameCommit(old, current *lockfile.Pin) bool {
	commit := commitHash.FindString(current.Source)
	return old.Format != current.Format && old.Foreign != "" && commit != "" && commit == commitHash.FindString(old.Source)
}

func warning(move Move, knownHosts map[string]bool) string {
	if move.New == nil || move.New.Foreign == lockfile.Unpinned {
		return ""
	}
	keepsVersion := move.Old != nil && sameVersion(move.Ecosystem.Scheme, move.Old, move.New)
	warnings := []string{originChange(move.Old, move.New, keepsVersion, knownHosts), patchChange(move.Old, move.New, keepsVersion)}
	return strings.Join(slices.DeleteFunc(warnings, func(text string) bool { return text == "" }), "; ")
}

func originChange(old, current *lockfile.Pin, keepsVersion bool, knownHosts map[string]bool) string {
	wasFromRegistry := old != nil && old.Foreign == ""
	isUnknownHost := current.Source != "" && len(knownHosts) > 0 && !knownHosts[host(current)]
	sameEntry := keepsVersion && old.Format == current.Format
	switch {
	case current.Foreign == lockfile.Local && !wasFromRegistry, old != nil && sameCommit(old, current):
		return ""
	case current.Foreign != "" && current.Source != "" && (old == nil || old.Source != current.Source):
		return "now comes from " + current.Source + ", and not from a registry"
	case sameEntry && old.Source != current.Source && current.Source != "":
		return "the same version now comes from " + current.Source + ", and came from " + cmp.Or(old.Source, "the configured registry")
	case sameEntry:
		return hashChange(old, current)
	case isUnknownHost:
		return "comes from " + host(current) + ", which the old lockfile does not use"
	case keepsVersion:
		return hashConflict(old, current)
	}
	return ""
}

// patchChange warns of the project's own patch, which changes the code that runs and is not in the comparison.
func patchChange(old, current *lockfile.Pin, keepsVersion bool) string {
	wasPatched := old != nil && old.Patch != ""
	switch {
	case current.Patch != "" && !wasPatched:
		return "the project now patches it; read the patch"
	case current.Patch == "" && wasPatched && keepsVersion:
		return "the project no longer patches it"
	case current.Patch != "" && old.Format == current.Format && old.Patch != current.Patch:
		return "the project's patch to it has changed; read the patch"
	}
	return ""
}

// hashConflict is for two installers, which may list other files of a release, or no hash at all.
func hashConflict(old, current *lockfile.Pin) (warning string) {
	had := byAlgorithmOf(old.Digests)
	for _, d := range current.Digests {
		if slices.ContainsFunc(had[d.Algorithm()], d.Equal) {
			return ""
		}
		if had[d.Algorithm()] != nil {
			warning = "the same version now has the hash " + string(d)
		}
	}
	return warning
}

func byAlgorithmOf(all []digest.Digest) map[string][]digest.Digest {
	byAlgorithm := map[string][]digest.Digest{}
	for _, d := range all {
		byAlgorithm[d.Algorithm()] = append(byAlgorithm[d.Algorithm()], d)
	}
	return byAlgorithm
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
