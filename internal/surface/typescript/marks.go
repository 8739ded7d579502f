package typescript

import (
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/lex/js"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// tagged gives the flags that the doc comment before the next token sets.
func (p *parser) tagged() (flags surface.Flags) {
	tags := p.peek().Tags
	if tags&js.Deprecated != 0 {
		flags |= surface.Deprecated
	}
	if tags&js.Internal != 0 {
		flags |= surface.Internal
	}
	return flags
}

// isInternalPath reports whether a word of an entry point's path says that it is not for users.
func isInternalPath(subpath string) bool {
	words := strings.FieldsFunc(strings.ToLower(subpath), func(r rune) bool { return strings.ContainsRune("/-_.", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "internal", "internals", "unstable", "experimental", "private", "examples":
			return true
		}
		return false
	})
}

var importInText = regexp.MustCompile(`(?:from|import|require)\s*\(?\s*["']([^"'\s]+)["']`)

// maxReadme is how much of a README is read.
const maxReadme = 1 << 18

// documentedPaths lists the subpaths of a package that its README imports.
func (l *layout) documentedPaths() map[string]bool {
	paths := map[string]bool{}
	file := l.tree.Find(l.first("README.md", "readme.md", "Readme.md", "README.markdown", "README"))
	if file == nil {
		return paths
	}
	// A README that cannot be read offers nothing.
	data, _ := file.Head(maxReadme)
	prefix := importName(l.manifest.Get("name").Text()) + "/"
	for _, statement := range importInText.FindAllStringSubmatch(textfile.Decode(data), -1) {
		if rest, isOwn := strings.CutPrefix(statement[1], prefix); isOwn {
			paths[Subpath("./"+rest)] = true
		}
	}
	return paths
}
