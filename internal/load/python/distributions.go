package python

import (
	"maps"
	"slices"
	"strings"
)

// distributions is a set of declared names. Nothing says which modules each installs, so those are guessed from the name.
type distributions struct {
	names map[string]bool
	// byWord finds the names that hold a word.
	byWord map[string][]string
}

func newDistributions(names []string) distributions {
	d := distributions{map[string]bool{}, map[string][]string{}}
	for _, name := range names {
		if !d.names[name] {
			d.names[name] = true
			for _, word := range spellings(name) {
				d.byWord[word] = append(d.byWord[word], name)
			}
		}
	}
	return d
}

func (d distributions) isEmpty() bool { return len(d.names) == 0 }

// without lists the names that another set lacks.
func (d distributions) without(other distributions) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.names)), func(name string) bool { return other.names[name] })
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

func squeeze(name string) string { return strings.Join(words(name), "") }

func sameName(module, distribution string) bool { return squeeze(module) == squeeze(distribution) }

// maxWords is how many words of a name are combined.
const maxWords = 8

// spellings lists what a distribution's module may be called: any run of its words, also without "py", digits or a plural.
func spellings(distribution string) (all []string) {
	parts := words(distribution)
	parts = parts[:min(len(parts), maxWords)]
	for i := range parts {
		for j := i + 1; j <= len(parts); j++ {
			run := strings.Join(parts[i:j], "")
			all = append(all, run, strings.TrimPrefix(run, "py"), strings.TrimSuffix(run, "py"), strings.TrimPrefix(run, "python"),
				strings.TrimSuffix(run, "python"), strings.TrimSuffix(run, "s"), strings.TrimSuffix(run, "io"), strings.TrimRight(run, "0123456789"))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func resembles(module, distribution string) bool {
	return slices.Contains(spellings(distribution), squeeze(module))
}

// providers lists the names that a dotted module may come from. A second part counts, for namespaces.
func (d distributions) providers(module string) []string {
	parts := strings.SplitN(module, ".", 3)
	found := d.byWord[squeeze(parts[0])]
	if len(parts) > 1 && d.names[strings.ToLower(parts[1])] {
		found = append(slices.Clip(found), strings.ToLower(parts[1]))
	}
	return found
}

func (d distributions) provide(module string) bool { return len(d.providers(module)) > 0 }

// addTo reports whether a distribution is named as a part of a package, and so may install that part into it.
func (d distributions) addTo(top, part string) bool {
	return slices.ContainsFunc(d.byWord[squeeze(part)], func(name string) bool { return strings.HasPrefix(squeeze(name), squeeze(top)) })
}
