// Package load says whether each entry point of a release still loads. It runs nothing.
// Its subfolders follow each language's imports and state faults. It turns those into findings, and keeps only the new ones.
package load

import (
	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// Release is what an inspector reads.
type Release struct {
	Tree     *archive.Tree
	Manifest *manifest.Manifest
	// Resolver opens dependencies. It is nil where no request may be made.
	Resolver surface.Resolver
	// Surface gives what the release declares. It may be nil.
	Surface func() (*surface.Surface, error)
}

// Inspector finds all the faults of a release. Previous is the release before it, or nil: it shows what has gone.
// One inspector serves one comparison, the new release first, so it may keep what it parsed.
type Inspector func(release, previous *Release) (*Result, error)

// Result is a graph of the imports that run on load, and the faults in it.
// A node of the graph is any text that the inspector chooses, such as a file's path.
type Result struct {
	// Entries are in order from the most public. A fault is named after the first that reaches it.
	Entries []Entry
	// Imports gives the imports that run when a node is loaded.
	Imports map[string][]Import
	Faults  []Fault
	// Notes say what else could not be checked.
	Notes []string
}

// Entry is a module that programs import, or a command.
type Entry struct {
	// Name is as users write it. Several entries may share one.
	Name string
	Node string
	// Extra marks a part that programs choose to import, such as an adapter for a framework that they have.
	Extra bool
	// Caveats go to each fault that is named after this entry.
	Caveats rule.Caveats
}

// Import is a line that loads another node.
type Import struct {
	File string
	Line int
	Node string
}

// Fault is one reason why loading fails.
type Fault struct {
	Rule *rule.Rule
	// Level replaces the rule's, if it is set and the fault has no caveats.
	Level   report.Level
	Caveats rule.Caveats
	// Node is where it lies. A fault that no entry reaches is dropped.
	Node string
	// Entry names what fails, for a fault that lies in no node, such as one of the manifest.
	Entry string
	// Missing is the file, module or name that is not there. Faults of one rule that miss the same thing are one finding.
	Missing string
	// Key tells apart faults of one rule that have the same Missing, or none. It is never shown, and must hold no line number.
	Key string
	// Needs is the oldest version of the runtime that has what the line uses, such as "3.10".
	// The fault is new only if the old release had none of its rule that needed as much.
	// With rule.RuntimeNeedRaised this is how an inspector states the oldest runtime that can load a release.
	Needs string
	// Pervasive is for a habit, such as imports with no extension. Faults of one rule and Key are then one, whatever they miss.
	Pervasive bool
	File      string
	Line      int
	// Source is the offending line. It is read from File if it is empty.
	Source  string
	Message string
	// Unread is true when the file's imports were not followed. If the fault is not new, a note says so.
	Unread bool
}

// Outcome is what a report gains.
type Outcome struct {
	Findings []report.Finding
	Notes    []string
}

// All lists every fault of one release. Each finding gets the given caveats.
func All(inspect Inspector, release *Release, caveats rule.Caveats) (Outcome, error) {
	result, err := inspect(release, nil)
	if err != nil {
		return Outcome{}, err
	}
	g, w := newGraph(result), newWriter(release.Tree)
	for _, group := range g.groups() {
		if !group[0].Rule.IsRise() {
			w.add(group, g.firstRoute(group[0]), caveats)
		}
	}
	return w.Outcome, w.err
}

// Compare lists the faults that the old release did not have. It reads that one only if the new one has any.
func Compare(inspect Inspector, old, current *Release) (Outcome, error) {
	result, err := inspect(current, old)
	if err != nil {
		return Outcome{}, err
	}
	g := newGraph(result)
	groups := g.groups()
	if len(groups) == 0 {
		return Outcome{Notes: result.Notes}, nil
	}
	before, err := inspect(old, nil)
	if err != nil {
		return Outcome{}, err
	}
	past, w := newHistory(newGraph(before)), newWriter(current.Tree)
	w.Notes = result.Notes
	for _, group := range groups {
		first := group[0]
		if way, isNew := past.regression(g, group); isNew {
			w.add(group, way, 0)
		} else if first.Unread {
			w.noteUnread(first)
		}
	}
	return w.Outcome, w.err
}
