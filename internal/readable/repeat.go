package readable

import (
	"hash/maphash"

	"pkgdiff/internal/report"
)

// original is the first place of an edit, which shows it.
type original struct {
	file *report.File
	edit *edit
}

// addKeys comes after foldMoves, since a key includes the moved lines.
func addKeys(edits []edit, seed maphash.Seed) {
	for i := range edits {
		e := &edits[i]
		if e.exactKey = e.key(seed, 0); e.indent >= 0 {
			e.shiftedKey = e.key(seed, e.indent)
		}
	}
}

// foldRepeats leaves out each edit that an earlier one shows, and within the others each long run of lines that is shown.
func foldRepeats(studies []*study, seed maphash.Seed) {
	// An edit in a script also repeats where it is indented with the code around it, as in a wrapped build.
	exact, shifted := map[uint64]original{}, map[uint64]original{}
	shown := newRunIndex(seed)
	for _, s := range studies {
		for i := range s.edits {
			e := &s.edits[i]
			if e.fold != "" {
				continue
			}
			first, repeats := exact[e.exactKey]
			if !repeats {
				first = original{s.File, e}
			}
			if e.indent >= 0 {
				if earlier, known := shifted[e.shiftedKey]; !known {
					shifted[e.shiftedKey] = first
				} else if !repeats {
					first, repeats = earlier, true
				}
			}
			exact[e.exactKey] = first
			if repeats {
				e.fold, e.shownIn = report.Repeated, first.file
				first.edit.also = append(first.edit.also, e.place(s.File))
				continue
			}
			shown.foldShown(s.File, e)
		}
	}
}
