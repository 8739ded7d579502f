// Package changelog finds what a package's shipped changelog gained between two releases, and where its
// repository compares them. It reads only the two artifacts.
package changelog

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/textfile"
	"pkgdiff/internal/version"
)

const (
	// maxFile is how much of a changelog is read, and maxCandidates how many files are tried.
	maxFile, maxCandidates = 4 << 20, 8
	// maxRelease is how much text is taken of one release, and maxGained of all together.
	maxRelease, maxGained = 64 << 10, 512 << 10
)

// Release is one side of a comparison.
type Release struct {
	Version  string
	Tree     *archive.Tree
	Manifest *manifest.Manifest
}

// document is a text that may hold release notes.
type document struct {
	path, text string
	// embedded is true for a description or a README, in which the notes are only a part.
	embedded bool
}

// Between gives the notes on an upgrade. It returns nil if there are none, or if the step is no upgrade.
func Between(scheme version.Scheme, old, current Release) (*report.ReleaseNotes, error) {
	if version.Compare(scheme, old.Version, current.Version) > 0 {
		return nil, nil
	}
	before, err := documents(old)
	if err != nil {
		return nil, err
	}
	after, err := documents(current)
	if err != nil {
		return nil, err
	}
	notes := &report.ReleaseNotes{Releases: []report.NotedRelease{}}
	s := step{scheme, current.Manifest.Name, old.Version, current.Version}
	for _, d := range after {
		if fill(notes, s.gained(d, counterpart(before, d))); len(notes.Releases) > 0 {
			notes.File = d.path
			break
		}
	}
	notes.Compare, notes.TagsGuessed = comparison(old, current, before, after)
	if notes.File == "" && notes.Compare == "" {
		return nil, nil
	}
	return notes, nil
}

var changelogName = regexp.MustCompile(`(?i)^(change[-_]?log|changes|history|news|releases?|release[-_]?notes|whats[-_]?new)$`)

func isChangelog(name string) bool {
	suffix := path.Ext(name)
	isProse := slices.ContainsFunc([]string{"", ".md", ".markdown", ".rst", ".txt"}, func(known string) bool { return strings.EqualFold(suffix, known) })
	return isProse && changelogName.MatchString(strings.TrimSuffix(name, suffix))
}

// documents lists where notes may be, the likeliest first: files at the root, files one folder down, and the description.
func documents(r Release) (all []document, err error) {
	var files []*archive.File
	for _, file := range r.Tree.Files {
		if strings.Count(file.Path, "/") <= 1 && isChangelog(path.Base(file.Path)) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b *archive.File) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	files = files[:min(len(files), maxCandidates)]
	own := len(files)
	if r.Manifest.Description == "" {
		if at := slices.IndexFunc(r.Tree.Files, func(file *archive.File) bool { return strings.EqualFold(file.Path, "readme.md") }); at >= 0 {
			files = append(files, r.Tree.Files[at])
		}
	}
	for i, file := range files {
		data, err := file.Head(int(min(file.Size, maxFile)))
		if err != nil {
			return nil, err
		}
		all = append(all, document{file.Path, unixLines(textfile.Decode(data)), i >= own})
	}
	if text := r.Manifest.Description; text != "" {
		all = append(all, document{path.Base(r.Manifest.Path), unixLines(text[:min(len(text), maxFile)]), true})
	}
	return all, nil
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// counterpart is the old release's text of a document, or "".
func counterpart(before []document, d document) string {
	for _, old := range before {
		if old.path == d.path {
			return old.text
		}
	}
	return ""
}

// step is an upgrade of a package.
type step struct {
	scheme         version.Scheme
	name, from, to string
}

// gained picks the sections on the releases of the step. Of any other section, it picks the lines that are new.
func (s step) gained(d document, oldText string) (picked []section) {
	if d.text == oldText {
		return nil
	}
	known := map[string]bool{}
	for line := range strings.Lines(oldText) {
		known[strings.TrimSpace(line)] = true
	}
	sections := split(d, s.name)
	if len(sections) == 0 && !d.embedded && oldText != "" {
		sections = []section{{body: d.text}}
	}
	for _, one := range sections {
		switch {
		case one.isLatest:
			one.version = s.to
		case one.version == "" || s.from == s.to && s.isAt(one.version, s.to):
			one.body = withoutLines(one.body, known)
		case !s.covers(one.version):
			continue
		}
		picked = append(picked, one)
	}
	return picked
}

// order compares a heading's version, which may leave out its last zero, with a release's.
func (s step) order(heading, release string) (order int, valid bool) {
	if _, valid = s.scheme.Parse(heading); !valid {
		heading += ".0"
		_, valid = s.scheme.Parse(heading)
	}
	return version.Compare(s.scheme, heading, release), valid
}

func (s step) isAt(heading, release string) bool {
	order, valid := s.order(heading, release)
	return valid && order == 0
}

func (s step) covers(heading string) bool {
	sinceOld, valid := s.order(heading, s.from)
	untilNew, _ := s.order(heading, s.to)
	return valid && sinceOld > 0 && untilNew <= 0
}

// withoutLines keeps headings and blank lines, which give the others their meaning.
func withoutLines(text string, known map[string]bool) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' || !known[content] {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func fill(notes *report.ReleaseNotes, sections []section) {
	room, markdown := maxGained, goldmark.DefaultParser()
	for _, one := range sections {
		if limit := min(maxRelease, room); len(one.body) > limit {
			one.body, notes.Cut = one.body[:strings.LastIndexByte(one.body[:limit], '\n')+1], true
		}
		room -= len(one.body)
		if entries := entriesOf(one.body, markdown); len(entries) > 0 {
			notes.Releases = append(notes.Releases, report.NotedRelease{Version: strings.Clone(one.version), Entries: entries})
		}
	}
}
