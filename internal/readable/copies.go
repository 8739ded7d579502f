package readable

import (
	"slices"

	"pkgdiff/internal/report"
)

// manyEdits is the number of shown edits from which a file names its copies once, and not below each edit.
const manyEdits = 4

// nameCopies finds the other files that have every shown edit, and takes those out of each edit's places.
func (s *study) nameCopies() {
	var shown []*edit
	editsIn := map[*report.File]int{}
	for i := range s.edits {
		e := &s.edits[i]
		if e.fold == "" {
			shown = append(shown, e)
			for file := range placesByFile(e) {
				editsIn[file]++
			}
		} else if s.isPrinted(i) && e.shownIn != s.File {
			// Its places are known only to the file that shows it first.
			return
		}
	}
	if len(shown) < manyEdits {
		return
	}
	isCopy := func(file *report.File) bool { return file != s.File && editsIn[file] == len(shown) }
	for _, place := range shown[0].also {
		if isCopy(place.File) {
			s.Copies = append(s.Copies, place.File)
		}
	}
	s.Copies = slices.Compact(s.Copies)
	for _, e := range shown {
		places := placesByFile(e)
		e.also = slices.DeleteFunc(e.also, func(place report.Place) bool { return isCopy(place.File) && places[place.File] == 1 })
	}
}

func placesByFile(e *edit) map[*report.File]int {
	places := map[*report.File]int{}
	for _, place := range e.also {
		places[place.File]++
	}
	return places
}
