package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Filter selects files by a whole name, a folder or a glob.
type Filter struct {
	Include, Exclude []string
}

// Validate refuses a pattern that could match nothing because it is malformed.
func (f Filter) Validate() error {
	for _, pattern := range slices.Concat(f.Include, f.Exclude) {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf(`%q is not a valid glob; close its brackets, or escape them with \`, pattern)
		}
	}
	return nil
}

// Selects reports whether a file with any of these paths passes. An empty path is no path.
func (f Filter) Selects(paths ...string) bool {
	included, excluded := len(f.Include) == 0, true
	for _, name := range paths {
		if name == "" {
			continue
		}
		matches := func(pattern string) bool { return matchPath(pattern, name) }
		included = included || slices.ContainsFunc(f.Include, matches)
		// A rename out of an excluded folder must stay visible.
		excluded = excluded && slices.ContainsFunc(f.Exclude, matches)
	}
	return included && !excluded
}

// matchPath tries the path and each folder above it. A glob with no slash matches at any depth.
func matchPath(pattern, name string) bool {
	pattern = path.Clean(pattern)
	anyDepth := !strings.Contains(pattern, "/") && strings.ContainsAny(pattern, "*?[{")
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if pattern == name || doublestar.MatchUnvalidated(pattern, name) ||
			anyDepth && doublestar.MatchUnvalidated(pattern, path.Base(name)) {
			return true
		}
	}
	return pattern == "."
}
