package readable

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/parallel"
)

// The kinds of file, in the order of reading.
const (
	written = iota
	tested
	built
	declared
	prose
	minified
)

// sortForReading puts source before what is made from it, so that an edit is shown where a person wrote it.
// Names decide only the order, and never whether a file is shown.
func sortForReading(studies []*study) {
	hasSource := slices.ContainsFunc(studies, func(s *study) bool { return inFolder(s.File.Path, "src", "source") })
	parallel.Do(len(studies), func(i int) { studies[i].kind = kindOf(studies[i], hasSource) })
	slices.SortStableFunc(studies, func(a, b *study) int { return a.kind - b.kind })
}

func kindOf(s *study, hasSource bool) int {
	name := s.File.Path
	isBuilt := inFolder(name, "dist", "build", "out", "cjs", "esm", "es", "umd", "bundles") || hasSource && inFolder(name, "lib")
	isBuilt = isBuilt && !strings.HasPrefix(name, "src/") && path.Ext(name) != ".py"
	switch {
	case s.Reprinted || s.Unpacked || strings.Contains(path.Base(name), ".min."):
		return minified
	case isProse(name):
		return prose
	case isBuilt && isDeclarations(name):
		return declared
	case isBuilt:
		return built
	case inFolder(name, "test", "tests", "__tests__"):
		return tested
	}
	return written
}

func inFolder(name string, folders ...string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(folders, part) {
			return true
		}
	}
	return false
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".rst"}, path.Ext(name)) || strings.HasPrefix(path.Base(name), "LICENSE") || isWheelMetadata(name)
}

// isWheelMetadata reports whether a file describes a wheel. The manifest's section has already said what matters in it.
func isWheelMetadata(name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix(folder, ".dist-info")
}

func isDeclarations(name string) bool {
	return strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts")
}
