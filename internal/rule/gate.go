package rule

import "pkgdiff/internal/report"

// The rules for what could not be looked at. Unless accepted, each makes a gate exit 2.
var (
	Unreadable = &Rule{
		"unreadable", api, risky,
		"A public file cannot be parsed or found, so its changes are unknown.",
		"function run(): void", "function run(: void", "",
	}
	NoSurface = &Rule{
		"no-surface", api, risky,
		"Neither release has a surface to compare.",
		"", "", "",
	}
	FirstRelease = &Rule{
		"first-release", manifest, risky,
		"No baseline is published. A private registry gives the same answer when a token is missing.",
		"", "", "",
	}
	NoDate = &Rule{
		"no-date", supplyChain, risky,
		"The registry gives no date for the release, so --min-age cannot be checked.",
		"", "", "",
	}
)

var gateRules = []*Rule{
	Unreadable, NoSurface, FirstRelease, NoDate,
}

// Blinds reports whether a finding of this rule means that a gate could not look.
func Blinds(id string) bool {
	return id == Unreadable.ID || id == NoSurface.ID || id == FirstRelease.ID || id == NoDate.ID
}

// StopsAGate is Blinds for a finding. Code that could not be checked counts too, unless it has a caveat, as a file for bundlers does.
func StopsAGate(f *report.Finding) bool {
	return Blinds(f.Rule) || f.Rule == LoadUnchecked.ID && len(f.Caveats) == 0
}
