package render

import (
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The parts here are what text and Markdown both say of a lockfile, after the user's own lines.

// isPressing reports whether a reviewer of a lockfile should read a finding.
func isPressing(f *report.Finding) bool {
	return f.Failing || !f.Unused() && f.Level.Rank() >= report.Risky.Rank()
}

func pressing(r *report.Report) []*report.Finding { return findingsThat(r, isPressing) }

func findingsThat(r *report.Report, holds func(*report.Finding) bool) (findings []*report.Finding) {
	for i := range r.Findings {
		if f := &r.Findings[i]; holds(f) {
			findings = append(findings, f)
		}
	}
	return findings
}

// isSignal reports whether a pressing finding holds whatever the user's code does: it is about the supply chain,
// installing or loading, or says what could not be read.
func isSignal(f *report.Finding) bool {
	return isPressing(f) && (f.Kind != report.KindAPI || f.Defect || rule.StopsAGate(f))
}

// isUncited reports whether a pressing finding is a change of the surface that no listed line stands for.
func isUncited(f *report.Finding) bool {
	isCited := f.Level.Rank() >= report.Risky.Rank() && len(f.Uses)+len(f.PossibleUses) > 0
	return isPressing(f) && !isSignal(f) && !isCited
}

// mustBeSaid reports whether no lack of room may drop a finding: it is code that runs without being imported.
func mustBeSaid(f *report.Finding) bool {
	return f.Level.Rank() >= report.Risky.Rank() && rule.IsHook(f.Rule)
}

// hooksFirst keeps the order of findings, but for those that must be said.
func hooksFirst(findings []*report.Finding) (sorted []*report.Finding, hooks int) {
	sorted = slices.DeleteFunc(slices.Clone(findings), func(f *report.Finding) bool { return !mustBeSaid(f) })
	return append(sorted, slices.DeleteFunc(slices.Clone(findings), mustBeSaid)...), len(sorted)
}

// listing is some findings of one package.
type listing struct {
	report  *report.Report
	entries []entry
	// hooks counts the first entries, which must be said.
	hooks int
}

// listings has one for each package that has such findings.
func listings(batch *report.Batch, holds func(*report.Finding) bool, unfold bool) (all []listing) {
	for _, r := range batch.Packages {
		if findings, hooks := hooksFirst(findingsThat(r, holds)); len(findings) > 0 {
			all = append(all, listing{r, entries(findings, unfold), hooks})
		}
	}
	return all
}

// signalListings puts first the packages with a hook, then with a break, then with a signal of the supply chain.
func signalListings(batch *report.Batch, holds func(*report.Finding) bool, unfold bool) []listing {
	rank := func(l listing) int {
		first := l.entries[0].findings[0]
		return slices.Index([]bool{l.hooks > 0, first.Level == report.Breaking, first.Kind == report.KindSupplyChain, true}, true)
	}
	all := listings(batch, holds, unfold)
	slices.SortStableFunc(all, func(a, b listing) int { return rank(a) - rank(b) })
	return all
}

// sharedNotes gives each note of a lockfile's packages once, after the names of those that have it.
func sharedNotes(batch *report.Batch) (notes []string) {
	names := map[string][]string{}
	for _, r := range batch.Packages {
		for _, note := range r.Notes {
			if names[note] == nil {
				notes = append(notes, note)
			}
			names[note] = append(names[note], r.Subject().Name)
		}
	}
	for i, note := range notes {
		notes[i] = firstFew(names[note]) + ": " + note
	}
	return notes
}

// share deals room out to lists of some lengths, an item to each in turn.
func share(lengths []int, room int) []int {
	shares := make([]int, len(lengths))
	for dealt := true; dealt; {
		dealt = false
		for i := range lengths {
			if room > 0 && shares[i] < lengths[i] {
				shares[i], room, dealt = shares[i]+1, room-1, true
			}
		}
	}
	return shares
}

// isGate reports whether a verdict is worth saying: a gate was asked for, or the job could not be done.
func isGate(ok bool, verdict *report.Verdict) bool {
	return verdict != nil && (!ok || verdict.FailOn != "never" || verdict.MinAge != "")
}
