package render

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
)

// The phrases here say what the views show and fold. They are raw text, which each format escapes.

const (
	// fewPlaces is the most places of an edit that are each given with a line.
	fewPlaces = 6
)

// foldPhrase says why a file is folded, in words that hold for one file or many.
func foldPhrase(reason report.Reason) string {
	switch reason {
	case report.Repeated:
		return "only edits that are shown elsewhere"
	case report.FollowsRename:
		return "only imports of renamed files"
	case report.BodyDeleted:
		return "deleted"
	case report.Reformatted:
		return "only reformatted"
	case report.Reminified:
		return "the same code with other local names"
	case report.Reencoded:
		return "the same text in another encoding"
	case report.LineEndingsOnly:
		return "only line endings"
	}
	return "noise: " + string(reason)
}

// foldGroup is the files that are folded for one reason.
type foldGroup struct {
	reason report.Reason
	views  []*report.View
}

// groupFolds groups the views that pass a test by their reasons, the largest group first.
func groupFolds(views []*report.View, test func(*report.View) bool) (groups []foldGroup) {
	for _, view := range views {
		if view.Fold == "" || !test(view) {
			continue
		}
		at := slices.IndexFunc(groups, func(g foldGroup) bool { return g.reason == view.Fold })
		if at < 0 {
			at, groups = len(groups), append(groups, foldGroup{reason: view.Fold})
		}
		groups[at].views = append(groups[at].views, view)
	}
	slices.SortStableFunc(groups, func(a, b foldGroup) int { return len(b.views) - len(a.views) })
	return groups
}

// toRead says how much there is to read, and why the rest is folded. It gives nothing if all is shown as it is.
func toRead(reading *report.Reading) (amount string, folds []string) {
	files, lines, asItIs := 0, 0, true
	for _, view := range reading.Views {
		if view.Hunks != nil {
			files, lines = files+1, lines+view.Added+view.Deleted
		}
		asItIs = asItIs && view.Fold == "" && view.Added == view.File.Added && view.Deleted == view.File.Deleted
	}
	if asItIs {
		return "", nil
	}
	for _, group := range groupFolds(reading.Views, func(*report.View) bool { return true }) {
		folds = append(folds, count(len(group.views), "file")+" ("+strings.TrimPrefix(foldPhrase(group.reason), "noise: ")+")")
	}
	if files == 0 {
		return "no changed line", folds
	}
	return count(lines, "changed line") + " in " + count(files, "file"), folds
}

// byFolder writes the names of one folder together, as in "dist/{a.js, b.js}", in lines of about listWidth.
func byFolder(paths []string) []string {
	var folders, parts []string
	names := map[string][]string{}
	for _, whole := range paths {
		folder, name := path.Split(whole)
		if names[folder] == nil {
			folders = append(folders, folder)
		}
		names[folder] = append(names[folder], name)
	}
	for _, folder := range folders {
		if len(names[folder]) == 1 || folder == "" {
			for _, name := range names[folder] {
				parts = append(parts, folder+name)
			}
			continue
		}
		inside := slices.Clone(names[folder])
		inside[0] = folder + "{" + inside[0]
		inside[len(inside)-1] += "}"
		parts = append(parts, inside...)
	}
	return wrapList(parts)
}

// wrapList is wrap for a list that reads on from line to line.
func wrapList(parts []string) []string {
	lines := wrap(parts)
	for i := range max(len(lines)-1, 0) {
		lines[i] += ","
	}
	return lines
}

// shownIn names the files that show the edits which a view leaves out.
func shownIn(view *report.View) string {
	name := func(i int) string {
		if view.ShownIn[i] == view.File {
			return "another part of this file"
		}
		return view.ShownIn[i].Path
	}
	switch len(view.ShownIn) {
	case 1:
		return name(0)
	case 2:
		return name(0) + " and " + name(1)
	}
	return name(0) + " and " + count(len(view.ShownIn)-1, "other file")
}

// viewNotes says, above a file's hunks, how they were made and what they leave out.
func viewNotes(view *report.View) (notes []string) {
	if view.Unpacked {
		notes = append(notes, "the content of a gzip file")
	}
	if view.Decoded {
		notes = append(notes, "read as UTF-16")
	}
	if view.LineEndings != "" {
		notes = append(notes, "left out: every line's ending changed, "+view.LineEndings)
	}
	if view.Reprinted {
		note := "reprinted as statements, at their line:column"
		if view.Renamed > 0 {
			note += "; old lines take the new spelling of " + count(view.Renamed, "local name")
		}
		notes = append(notes, note)
	}
	if view.Exposed {
		notes = append(notes, "eval or with can see some local names, so new letters for those are shown as changes")
	}
	if len(view.Copies) > 0 {
		paths := mapped(view.Copies, func(file *report.File) string { return file.Path })
		notes = append(notes, "each edit below is also in "+strings.Join(byFolder(paths), " "))
	}
	if view.Problem != "" {
		notes = append(notes, view.Problem)
	}
	if view.Repeats > 0 {
		notes = append(notes, "left out: "+count(view.Repeats, "edit")+" shown in "+shownIn(view))
	}
	if view.Follows > 0 {
		notes = append(notes, "left out: "+count(view.Follows, "import")+" of renamed files")
	}
	return notes
}

// hunkHeading says where a hunk is, as closely as is known.
func hunkHeading(hunk report.Hunk) string {
	return strings.ToValidUTF8(cmp.Or(string(hunk.Scope), string(hunk.Heading)), "")
}

func position(at report.Position) string {
	if at.Column == 0 {
		return strconv.Itoa(at.Line)
	}
	return strconv.Itoa(at.Line) + ":" + strconv.Itoa(at.Column)
}

// runSentence stands for a folded run of lines.
func runSentence(run *report.Run) string {
	lines, at := count(run.Lines, "line"), position(run.Place.Position)
	if run.Shifted {
		at += ", but indented differently"
	}
	switch {
	case run.Reason == report.Moved && run.Mark == '-':
		return fmt.Sprintf("… %s moved unchanged to line %s", lines, at)
	case run.Reason == report.Moved:
		return fmt.Sprintf("… %s moved unchanged from old line %s", lines, at)
	case run.Mark == '-':
		return fmt.Sprintf("… %s, the same as deleted at %s:%s", lines, cmp.Or(run.Place.File.OldPath, run.Place.File.Path), at)
	}
	return fmt.Sprintf("… %s, the same as added at %s:%s", lines, run.Place.File.Path, at)
}

// filesOf lists the files of some places, which are grouped by file.
func filesOf(places []report.Place) (files []*report.File) {
	for _, place := range places {
		if len(files) == 0 || files[len(files)-1] != place.File {
			files = append(files, place.File)
		}
	}
	return files
}

// alsoAt opens the sentence that names the other places of the edits above it.
func alsoAt(also *report.Also) string {
	if also.Edits > 1 {
		return "these " + count(also.Edits, "edit") + " also at "
	}
	return "also at "
}

// placeName leaves out the path of the file that is being read.
func placeName(place report.Place, reading *report.File) string {
	switch {
	case place.File != reading:
		return place.File.Path + ":" + position(place.Position)
	case place.InOld:
		return "old line " + position(place.Position)
	}
	return "line " + position(place.Position)
}

// otherPlaces names the other places of edits, in lines of about listWidth. Of many places it names the files.
func otherPlaces(also *report.Also) []string {
	var names []string
	opening := alsoAt(also)
	if len(also.Places) <= fewPlaces {
		for _, place := range also.Places {
			names = append(names, placeName(place, also.File))
		}
	} else {
		for _, file := range filesOf(also.Places) {
			if file == also.File {
				names = append(names, "this file")
			} else {
				names = append(names, file.Path)
			}
		}
		opening += count(len(also.Places), "place") + " in "
	}
	lines := byFolder(names)
	lines[0] = opening + lines[0]
	return lines
}
