// Package signal makes supply-chain findings. Each is about what the new release gained,
// and points a reader at its evidence. None is a verdict of malware.
package signal

import (
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// Hooks reports the hooks that are new, that have another command, or whose files changed.
// changed maps a path to its first changed line.
func Hooks(before, after []manifest.Hook, manifestPath string, changed map[string]int) []report.Finding {
	var findings []report.Finding
	commands := map[string]string{}
	for _, hook := range before {
		commands[hook.Name] = hook.Command
	}
	for _, hook := range after {
		command, existed := commands[hook.Name]
		finding := hook.Rule.At(manifestPath, hook.Line, hook.Name, "")
		finding.New = hook.Command
		if hook.Command == "" {
			finding.File, finding.Line = hook.Files[0], max(changed[hook.Files[0]], 1)
		}
		edited := slices.IndexFunc(hook.Files, func(name string) bool { return changed[name] > 0 })
		switch {
		case !existed && hook.Command != "":
			finding.Message = "new script that runs on install"
		case !existed:
			finding.Message = "new, and runs without being imported"
		case command != hook.Command:
			finding.Message, finding.Old = "runs another command on install", command
		case edited >= 0:
			finding.File, finding.Line = hook.Files[edited], changed[hook.Files[edited]]
			finding.Message = "changed, and runs without being imported"
			if hook.Command != "" {
				finding.Message = "runs " + finding.File + " on install, which changed"
			}
		default:
			continue
		}
		findings = append(findings, finding)
	}
	return findings
}

// Oddities reports what the new archive holds besides its files. What both hold is only info,
// and so is what only the old one held.
func Oddities(before, after []archive.Oddity) []report.Finding {
	const onlyOld, inBoth = 0b01, 0b11
	sides := map[archive.Oddity]int{}
	for side, list := range [][]archive.Oddity{before, after} {
		for _, odd := range list {
			sides[odd] |= 1 << side
		}
	}
	var findings []report.Finding
	for odd, side := range sides {
		r, subject := rule.ArchiveOddity, odd.Path
		if odd.Duplicate {
			r = rule.DuplicateEntry
		}
		if subject == "" {
			subject = "archive"
		}
		finding := r.At(odd.Path, 0, subject, odd.Detail)
		switch {
		case side == onlyOld:
			finding.Level, finding.InOld, finding.Message = report.Info, true, "in the old release only: "+odd.Detail
		case side == inBoth && !odd.Duplicate:
			finding.Level, finding.Message = report.Info, "in both releases: "+odd.Detail
		}
		findings = append(findings, finding)
	}
	return findings
}

// Inventory reports the new release's mismatches. Those that the old one had too are only info.
func Inventory(before, after []manifest.Mismatch, changed map[string]int) []report.Finding {
	known := map[manifest.Mismatch]bool{}
	for _, mismatch := range before {
		known[mismatch] = true
	}
	var findings []report.Finding
	for _, mismatch := range after {
		finding := rule.RecordMismatch.At(mismatch.Path, 0, mismatch.Path, mismatch.Detail)
		if known[mismatch] && changed[mismatch.Path] == 0 {
			finding.Level, finding.Message = report.Info, "in both releases: "+mismatch.Detail
		}
		findings = append(findings, finding)
	}
	return findings
}

// Disagreements reports where the registry's manifest differs from the archive's.
func Disagreements(differences []report.ManifestChange, manifestPath string) []report.Finding {
	var findings []report.Finding
	for _, d := range differences {
		subject, message := manifest.Disagreement(d)
		findings = append(findings, rule.ManifestMismatch.At(manifestPath, 1, subject, message))
	}
	return findings
}

// Publisher reports a release from another publisher. Maintainers who take turns are only info.
func Publisher(old, current report.Side, isNew bool, manifestPath string) report.Finding {
	earlier := old.Version + " was published by " + old.Publisher
	finding := rule.PublisherChanged.At(manifestPath, 1, current.Publisher, "is a new publisher of this package; "+earlier)
	if !isNew {
		finding.Level, finding.Message = report.Info, "has published this package before; "+earlier
	}
	return finding
}
