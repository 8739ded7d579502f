package render

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

const (
	// fewFiles is the most folded files of one kind that each take a line of the list.
	fewFiles = 3
	// mixedStatus is the letter of a line whose files have several.
	mixedStatus = "*"
)

// listEntry is one line of a list of files: one file, or many that are folded for one reason.
type listEntry struct {
	views          []*report.View
	name           string
	added, deleted int
	remarks        []string
	// names lists the files of an entry, where nothing else in the report does.
	names []string
}

// listEntries gives what there is to read, in its order, and then what is folded.
func listEntries(views []*report.View) (entries []listEntry) {
	one := func(view *report.View) {
		file := view.File
		entries = append(entries, listEntry{[]*report.View{view}, displayPath(file), file.Added, file.Deleted, viewRemarks(view), nil})
	}
	moves := map[string][]*report.View{}
	for _, view := range views {
		if move := folderMove(view.File); move != "" {
			moves[move] = append(moves[move], view)
		}
	}
	for _, view := range views {
		switch move := folderMove(view.File); {
		case len(moves[move]) > fewFiles && moves[move][0] == view:
			entries = append(entries, listEntry{views: moves[move], name: count(len(moves[move]), "file") + " in " + move, remarks: []string{"moved unchanged"}})
		case len(moves[move]) <= fewFiles && !mayBeGrouped(view):
			one(view)
		}
	}
	for _, group := range groupFolds(views, mayBeGrouped) {
		if len(group.views) > fewFiles {
			entries = append(entries, group.entry())
			continue
		}
		for _, view := range group.views {
			one(view)
		}
	}
	return entries
}

// folderMove gives "{old → new}/" for a file whose only change is that a folder above it has another name.
func folderMove(file *report.File) string {
	if file.Status != report.Renamed || !file.SameContent || file.OldMode != file.NewMode {
		return ""
	}
	old, current := strings.Split(file.OldPath, "/"), strings.Split(file.Path, "/")
	shared := 0
	for shared < min(len(old), len(current)) && old[len(old)-1-shared] == current[len(current)-1-shared] {
		shared++
	}
	if shared == 0 {
		return ""
	}
	folder := func(parts []string) string { return path.Join(".", path.Join(parts[:len(parts)-shared]...)) }
	return "{" + folder(old) + " → " + folder(current) + "}/"
}

// mayBeGrouped reports whether a file's fold is all that there is to say of it.
func mayBeGrouped(view *report.View) bool {
	file := view.File
	sameMode := file.OldMode == file.NewMode || file.NewMode == "" || file.OldMode == "" && file.NewMode == report.ModeRegular
	sameName := file.Status != report.Renamed || view.Rehashed || file.Noise != ""
	return view.Fold != "" && sameMode && sameName && view.LineEndings == ""
}

func (g foldGroup) entry() listEntry {
	entry := listEntry{views: g.views, remarks: []string{foldPhrase(g.reason)}}
	paths := make([]string, len(g.views))
	for i, view := range g.views {
		paths[i] = view.File.Path
		entry.added, entry.deleted = entry.added+view.File.Added, entry.deleted+view.File.Deleted
	}
	entry.name = count(len(paths), "file") + labelled(" in ", commonFolder(paths))
	if g.reason == report.BodyDeleted {
		entry.names = byFolder(paths)
	}
	return entry
}

// status is the letter that the entry's files share, if they share one.
func (e listEntry) status() string {
	first := e.views[0].File
	if slices.ContainsFunc(e.views, func(view *report.View) bool { return view.File.Status != first.Status }) {
		return mixedStatus
	}
	return statusLetter(first)
}

func commonFolder(paths []string) string {
	folder, _ := path.Split(paths[0])
	for _, name := range paths {
		for !strings.HasPrefix(name, folder) {
			folder, _ = path.Split(folder[:len(folder)-1])
		}
	}
	return folder
}

// viewRemarks is what a list says of one file.
func viewRemarks(view *report.View) []string {
	file := *view.File
	file.Binary = file.Binary && !view.Unpacked && !view.Decoded
	all := remarks(&file)
	switch {
	case view.Fold == report.Repeated:
		all = append(all, "shown in "+shownIn(view))
	case view.Fold == report.BodyDeleted || view.Fold == report.LineEndingsOnly || file.Noise != "":
	case view.Fold != "":
		all = append(all, foldPhrase(view.Fold))
	case view.Hunks == nil:
	case view.Unpacked:
		all = append(all, "unpacked: "+shownCounts(view))
	case view.Decoded:
		all = append(all, "UTF-16: "+shownCounts(view))
	case view.Reprinted:
		all = append(all, "reprinted: "+shownCounts(view))
	case view.Added != file.Added || view.Deleted != file.Deleted:
		all = append(all, countsToRead(view))
	}
	if view.LineEndings != "" {
		all = append(all, "line endings "+view.LineEndings)
	}
	if view.Problem != "" {
		all = append(all, view.Problem)
	}
	return all
}

func countsToRead(view *report.View) string { return shownCounts(view) + " to read" }

func shownCounts(view *report.View) string {
	return "+" + number(view.Added) + " -" + number(view.Deleted)
}

// statEntries lists every file on a line of its own, by its bytes.
func statEntries(files []report.File) []listEntry {
	entries := make([]listEntry, len(files))
	for i := range files {
		file := &files[i]
		view := &report.View{File: file, Fold: report.Reason(file.Noise)}
		entries[i] = listEntry{[]*report.View{view}, displayPath(file), file.Added, file.Deleted, remarks(file), nil}
	}
	return entries
}
