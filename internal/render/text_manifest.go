package render

import (
	"pkgdiff/internal/report"
)

const (
	// In a manifest section of more than longManifest rows, a field with more than longField shows its first fewChanges.
	longManifest, longField, fewChanges = 12, 6, 3
)

// manifest gives each change a row, but of a long field only the first. The findings and the manifest's own hunks have the rest.
func (p *printer) manifest(changes []report.ManifestChange) {
	if len(changes) == 0 {
		return
	}
	p.heading("Manifest")
	totals, seen := map[string]int{}, map[string]int{}
	for _, change := range changes {
		totals[change.Field]++
	}
	var rows [][]span
	for _, change := range changes {
		seen[change.Field]++
		total := totals[change.Field]
		switch collapses := !p.All && len(changes) > longManifest && total > longField; {
		case !collapses || seen[change.Field] <= fewChanges:
			rows = append(rows, manifestRow(change))
		case seen[change.Field] == total:
			rows = append(rows, []span{{faint, change.Field}, {faint, "and " + number(total-fewChanges) + " more"}, {faint, "--all lists them"}})
		}
	}
	p.table(rows)
}

func manifestRow(change report.ManifestChange) []span {
	s := plain
	if change.Old == "" {
		s = green
	} else if change.New == "" {
		s = red
	}
	return []span{{faint, change.Field}, {bold, change.Key}, {s, manifestChange(change)}}
}
