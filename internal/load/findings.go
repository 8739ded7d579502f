package load

import (
	"cmp"
	"fmt"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/textfile"
)

const (
	// maxSource is where an offending line is cut, since a minified file is one line.
	maxSource = 200
	// maxUnreadNotes is how many unread files are named.
	maxUnreadNotes = 5
)

// writer turns faults into findings.
type writer struct {
	Outcome
	tree  *archive.Tree
	lines map[string][]string
	// needy holds the rules and entries that have a finding about a runtime's version.
	needy  map[[2]string]bool
	unread int
	err    error
}

func newWriter(tree *archive.Tree) *writer {
	return &writer{tree: tree, lines: map[string][]string{}, needy: map[[2]string]bool{}}
}

func (w *writer) add(group []*Fault, way route, caveats rule.Caveats) {
	fault := way.fault
	if fault.Needs != "" {
		// The newest need comes first, and says all. A rise is the whole package's.
		key := [2]string{fault.Rule.ID, way.entry.Name}
		if fault.Rule.IsRise() {
			key[1] = ""
		}
		if w.needy[key] {
			return
		}
		w.needy[key] = true
	}
	symbol := strings.TrimSpace(way.entry.Name + " " + fault.Missing)
	finding := fault.Rule.Qualified(symbol, fault.Message+elsewhere(group), caveats|fault.Caveats|way.entry.Caveats)
	if len(finding.Caveats) == 0 {
		finding.Level = cmp.Or(fault.Level, finding.Level)
	}
	finding.File, finding.Line, finding.Chain = fault.File, max(fault.Line, 1), way.chain
	finding.New = strings.Clone(safetext.Clip(strings.TrimSpace(w.source(fault)), maxSource))
	finding.Defect = fault.Rule.IsDefect()
	w.Findings = append(w.Findings, finding)
}

func elsewhere(group []*Fault) string {
	files := map[string]bool{}
	for _, fault := range group {
		files[fault.File] = true
	}
	if len(files) == 1 {
		return ""
	}
	return fmt.Sprintf(" (in %d files)", len(files))
}

func (w *writer) source(fault *Fault) string {
	file := w.tree.Find(fault.File)
	if fault.Source != "" || fault.Line < 1 || file == nil || file.Size > archive.MaxTextSize {
		return fault.Source
	}
	if w.lines[file.Path] == nil {
		data, err := file.Bytes()
		w.lines[file.Path], w.err = strings.Split(textfile.Decode(data), "\n"), cmp.Or(w.err, err)
	}
	if lines := w.lines[file.Path]; fault.Line <= len(lines) {
		return lines[fault.Line-1]
	}
	return ""
}

func (w *writer) noteUnread(fault *Fault) {
	switch w.unread++; {
	case w.unread <= maxUnreadNotes:
		w.Notes = append(w.Notes, fmt.Sprintf("the imports of %s were followed in neither release: %s", fault.File, fault.Message))
	case w.unread == maxUnreadNotes+1:
		w.Notes = append(w.Notes, "there are more such files; pkgdiff verify lists them")
	}
}
