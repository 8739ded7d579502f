// Package manifest holds what a package says about itself, and the differences between two such statements.
// Its subfolders read each ecosystem's files into it.
package manifest

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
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
	// Description is the long one, where the manifest holds it.
	Description string
	Origin      Origin
	// Problem says why the manifest could not be read.
	Problem string

	// first holds each key's first value, and lines where each value stands.
	first map[entryKey]string
	lines map[report.ManifestValue]int
}

// Origin is what a manifest says of where the package's source is kept.
type Origin struct {
	// Addresses may name the repository, the likeliest first.
	Addresses []string
	// Folder is the package's place in a repository that has several, and Commit what it was built from.
	Folder, Commit string
	// UsualTag is what most projects of the ecosystem put before a version in a tag.
	UsualTag string
}

// Entry is one value. Variant tells apart entries of one key, as an environment marker does.
type Entry struct{ Field, Key, Value, Variant string }

type entryKey struct{ field, key string }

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

// Add records a value that has no line in the main file, unless it is empty.
func (m *Manifest) Add(field, key, value string) {
	m.AddAt(0, Entry{Field: field, Key: key, Value: value})
}

// AddAt records an entry of a line, unless its value is empty.
func (m *Manifest) AddAt(line int, entry Entry) {
	if entry.Value == "" {
		return
	}
	if m.first == nil {
		m.first, m.lines = map[entryKey]string{}, map[report.ManifestValue]int{}
	}
	m.Entries = append(m.Entries, entry)
	m.lines[report.ManifestValue{Field: entry.Field, Key: entry.Key, Value: entry.Value}] = line
	if key := (entryKey{entry.Field, entry.Key}); m.first[key] == "" {
		m.first[key] = entry.Value
	}
}

// Assume replaces the entries of some fields with another manifest's, so that they count as unchanged.
func (m *Manifest) Assume(other *Manifest, fields []string) {
	if len(fields) == 0 {
		return
	}
	entries, lines := m.Entries, m.lines
	m.Entries, m.first, m.lines = nil, nil, nil
	for _, entry := range entries {
		if !slices.Contains(fields, entry.Field) {
			m.AddAt(lines[report.ManifestValue{Field: entry.Field, Key: entry.Key, Value: entry.Value}], entry)
		}
	}
	for _, entry := range other.Entries {
		if slices.Contains(fields, entry.Field) {
			m.AddAt(0, entry)
		}
	}
}

// Value returns the first value of a key, or "".
func (m *Manifest) Value(field, key string) string { return m.first[entryKey{field, key}] }

// Line is where a value stands in the main file, or else 1.
func (m *Manifest) Line(field, key, value string) int {
	return max(m.lines[report.ManifestValue{Field: field, Key: key, Value: value}], 1)
}

// List gives a field's entries, each as its key and value, without a value that allows anything.
func (m *Manifest) List(field string) (items []string) {
	for _, entry := range m.Entries {
		if entry.Field == field {
			items = append(items, strings.TrimSpace(strings.TrimSuffix(entry.Key+" "+entry.Value, " *")))
		}
	}
	return items
}

// Keys gives a field's keys.
func (m *Manifest) Keys(field string) (keys []string) {
	for _, entry := range m.Entries {
		if entry.Field == field {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}
