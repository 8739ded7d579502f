package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// Changes lists the values that differ. The version is no change.
func Changes(before, after *Manifest) []report.ManifestChange {
	sides := map[entryKey]*[2][]Entry{}
	var keys []entryKey
	fieldOrder := map[string]int{}
	for side, m := range []*Manifest{after, before} {
		for _, entry := range m.Entries {
			k := entryKey{entry.Field, entry.Key}
			if sides[k] == nil {
				sides[k], keys = &[2][]Entry{}, append(keys, k)
			}
			sides[k][side] = append(sides[k][side], entry)
			if _, seen := fieldOrder[k.field]; !seen {
				fieldOrder[k.field] = len(fieldOrder)
			}
		}
	}
	slices.SortFunc(keys, func(a, b entryKey) int {
		return cmp.Or(fieldOrder[a.field]-fieldOrder[b.field], cmp.Compare(a.key, b.key))
	})
	changes := []report.ManifestChange{}
	for _, k := range keys {
		for _, values := range pairValues(sides[k][1], sides[k][0]) {
			changes = append(changes, report.ManifestChange{Field: k.field, Key: k.key, Old: values[0], New: values[1]})
		}
	}
	return changes
}

// pairValues drops equal entries, pairs those of one variant, and then pairs a last leftover on each side.
func pairValues(before, after []Entry) [][2]string {
	without := func(entries, others []Entry) []Entry {
		present := map[Entry]bool{}
		for _, entry := range others {
			present[entry] = true
		}
		return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return present[entry] })
	}
	before, after = without(before, after), without(after, before)
	if len(before) == 1 && len(after) == 1 {
		return [][2]string{{before[0].Value, after[0].Value}}
	}
	var pairs [][2]string
	waiting := map[string][]int{}
	for i, old := range before {
		pairs, waiting[old.Variant] = append(pairs, [2]string{old.Value}), append(waiting[old.Variant], i)
	}
	for _, current := range after {
		if queue := waiting[current.Variant]; len(queue) > 0 {
			pairs[queue[0]][1], waiting[current.Variant] = current.Value, queue[1:]
		} else {
			pairs = append(pairs, [2]string{"", current.Value})
		}
	}
	return pairs
}

// Disagreement says in words how a registry's value, as Old, differs from an archive's, as New.
func Disagreement(d report.ManifestChange) (subject, message string) {
	return strings.TrimSuffix(d.Field+"."+d.Key, "."), fmt.Sprintf("the registry says %q, and the archive says %q", d.Old, d.New)
}

// Judge gives the rule that a change falls under, with a message, or nil.
type Judge func(change report.ManifestChange, before, after *Manifest) (*rule.Rule, string)

// Review makes a finding of each of two manifests' changes that a judge has a rule for.
func Review(changes []report.ManifestChange, before, after *Manifest, judge Judge) []report.Finding {
	var findings []report.Finding
	for _, change := range changes {
		r, message := judge(change, before, after)
		if r == nil {
			continue
		}
		source := after
		if change.New == "" {
			source = before
		}
		finding := r.At(source.Path, source.Line(change.Field, change.Key, cmp.Or(change.New, change.Old)), cmp.Or(change.Key, change.Field), message)
		finding.Old, finding.New, finding.InOld = change.Old, change.New, source == before
		findings = append(findings, finding)
	}
	return findings
}
