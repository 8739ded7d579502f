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
			exactKey := e.key(seed, 0)
			first, repeats := exact[exactKey]
			if !repeats {
				first = original{s.File, e}
			}
			if e.indent >= 0 {
				shiftedKey := e.key(seed, e.indent)
				if earlier, known := shifted[shiftedKey]; !known {
					shifted[shiftedKey] = first
				} else if !repeats {
					first, repeats = earlier, true
				}
			}
			exact[exactKey] = first
			if repeats {
				e.fold, e.shownIn = report.Repeated, first.file
				first.edit.also = append(first.edit.also, e.place(s.File))
				continue
			}
			shown.foldShown(s.File, e)
		}
	}
}
