package python

import (
	"regexp"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/textfile"
)

// readme holds the dotted paths that a package's description shows to its users.
type readme struct {
	paths map[string]bool
	// members holds each word that follows a dot.
	members map[string]bool
}

var (
	dottedPath = regexp.MustCompile(`\w+(\.\w+)+`)
	fromImport = regexp.MustCompile(`from +([\w.]+) +import +(\([\w\s,]*|[\w ,]+)`)
)

// maxReadme is how much of a description is read.
const maxReadme = 1 << 18

// readReadme takes the description in the metadata, and the README file of a source tree.
func readReadme(tree *archive.Tree, m *manifest.Manifest) (*readme, error) {
	r := &readme{paths: map[string]bool{}, members: map[string]bool{}}
	r.add(m.Text)
	for _, name := range []string{"README.md", "README.rst", "README.txt", "README"} {
		if file := tree.Find(name); file != nil {
			data, err := file.Bytes()
			if err != nil {
				return nil, err
			}
			r.add(textfile.Decode(data))
		}
	}
	return r, nil
}

func (r *readme) add(text string) {
	text = text[:min(len(text), maxReadme)]
	for _, path := range dottedPath.FindAllString(text, -1) {
		r.addPath(path)
	}
	for _, statement := range fromImport.FindAllStringSubmatch(text, -1) {
		for name := range strings.SplitSeq(strings.TrimPrefix(statement[2], "("), ",") {
			if words := strings.Fields(name); len(words) > 0 {
				r.addPath(statement[1] + "." + words[0])
			}
		}
	}
}

// addPath adds a path and each that it goes through.
func (r *readme) addPath(path string) {
	const maxPath = 200
	for end := len(path); end > 0 && end <= maxPath; end = strings.LastIndexByte(path[:end], '.') {
		r.paths[path[:end]] = true
		if strings.Contains(path[:end], ".") {
			r.members[lastPart(path[:end])] = true
		}
	}
}

func (r *readme) shows(path string) bool { return r.paths[path] }
