// Package manifest holds what a package says about itself, and the differences between two such statements.
// Its subfolders read each ecosystem's files into it.
package manifest

import (
	"cmp"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// The fields that every ecosystem has.
const (
	Dependencies = "dependencies"
	License      = "license"
)

// Manifest is a package's own description.
type Manifest struct {
	Name, Version, Summary string
	// Path is the main file, and Text its content.
	Path, Text string
	// Folder holds the metadata, if its name changes with the version.
	Folder string
	// FileName is what a registry would call this artifact, if that tells artifacts apart.
	FileName string
	// Entries are in the order in which a reader should see them.
	Entries []Entry
	// Problem says why the manifest could not be read.
	Problem string
}

// Entry is one value. Variant tells apart entries of one key, as an environment marker does.
type Entry struct {
	Field   string `json:"field"`
	Key     string `json:"key"`
	Value   string `json:"value"`
	Variant string `json:"-"`
}

// Hook is code that runs without being imported: on install, or when the runtime starts.
type Hook struct {
	Rule *rule.Rule
	Name string
	// Command is what the manifest says to run, if the hook is not just a file.
	Command string
	Line    int
	// Files are the package's files that the hook runs.
	Files []string
}

// Mismatch is a file that the package's own inventory describes wrongly.
type Mismatch struct{ Path, Detail string }

// Add records a value, unless it is empty.
func (m *Manifest) Add(field, key, value string) {
	if value != "" {
		m.Entries = append(m.Entries, Entry{Field: field, Key: key, Value: value})
	}
}

// Value returns the first value of a key, or "".
func (m *Manifest) Value(field, key string) string {
	for _, entry := range m.Entries {
		if entry.Field == field && entry.Key == key {
			return entry.Value
		}
	}
	return ""
}

// Finding makes a finding about a change, at the line where the needles are found in turn.
func (m *Manifest) Finding(r *rule.Rule, change report.ManifestChange, message string, needles ...string) report.Finding {
	finding := r.At(m.Path, textfile.LineOf(m.Text, needles...), cmp.Or(change.Key, change.Field), message)
	finding.Old, finding.New = change.Old, change.New
	return finding
}

// Changes lists the values that differ. The version is no change.
func Changes(before, after *Manifest) []report.ManifestChange {
	type key struct{ field, key string }
	sides := map[key]*[2][]Entry{}
	var keys []key
	fieldOrder := map[string]int{}
	for side, m := range []*Manifest{after, before} {
		for _, entry := range m.Entries {
			k := key{entry.Field, entry.Key}
			if sides[k] == nil {
				sides[k], keys = &[2][]Entry{}, append(keys, k)
			}
			sides[k][side] = append(sides[k][side], entry)
			if _, seen := fieldOrder[k.field]; !seen {
				fieldOrder[k.field] = len(fieldOrder)
			}
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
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
	for _, old := range before {
		pair := [2]string{old.Value}
		if at := slices.IndexFunc(after, func(e Entry) bool { return e.Variant == old.Variant }); at >= 0 {
			pair[1], after = after[at].Value, slices.Delete(after, at, at+1)
		}
		pairs = append(pairs, pair)
	}
	for _, current := range after {
		pairs = append(pairs, [2]string{"", current.Value})
	}
	return pairs
}
