package registry

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/cache"
)

// Setup is what a registry's configuration is read from.
type Setup struct {
	// Override replaces every configured address.
	Override string
	Environ  []string
	// WorkDir is in the project whose settings count, and Lockfile is the name of its lockfile, if one is under review.
	WorkDir, Lockfile string
	// StartDir is the working directory, where that is not WorkDir. Its settings only explain a missing package.
	StartDir string
	Cache    *cache.Cache
	Offline  bool
	// Timeout is how long a server may stay silent.
	Timeout time.Duration
	// Log explains settings and requests, and Warn tells of trouble that was got around.
	Log, Warn func(format string, args ...any)
}

// Getenv returns the first of the variables that is set and not empty.
func (s Setup) Getenv(names ...string) string {
	for _, name := range names {
		if value, _ := s.LookupEnv(name); value != "" {
			return value
		}
	}
	return ""
}

// LookupEnv is os.LookupEnv on the setup's environment.
func (s Setup) LookupEnv(name string) (string, bool) {
	for _, pair := range slices.Backward(s.Environ) {
		if key, value, _ := strings.Cut(pair, "="); sameVariable(runtime.GOOS, key, name) {
			return value, true
		}
	}
	return "", false
}

func sameVariable(system, a, b string) bool {
	return a == b || system == "windows" && strings.EqualFold(a, b)
}

// Home is the user's home folder.
func (s Setup) Home() string { return s.Getenv("HOME", "USERPROFILE") }

// ExpandHome replaces a leading "~".
func (s Setup) ExpandHome(path string) string {
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return s.Home() + path[1:]
	}
	return path
}
