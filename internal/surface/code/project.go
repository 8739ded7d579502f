package code

import (
	"errors"

	"pkgdiff/internal/surface"
)

// Source is one file of the user's. Its path has forward slashes.
type Source struct{ Path, Text string }

// Project is the code that a language is asked to read.
type Project struct {
	Sources []Source
	// Read gives another of the user's files, such as a manifest or a module outside the named folders. It is safe for concurrent use.
	Read func(path string) (text string, found bool)
	// Glob lists the user's files that match a pattern.
	Glob func(pattern string) []string
}

// Installed is the packages on one side of an upgrade.
type Installed struct {
	// Resolver opens a package for another that depends on it, and Direct opens one for the user's own code.
	// Both give ErrNotInstalled for a name that the project does not have.
	Resolver, Direct surface.Resolver
	// Names lists every installed package, and Moved those that the upgrade changes and the user's code may import.
	Names, Moved []string
	// Changed lists all that the upgrade changes, for a language in which an import does not name its package.
	Changed []string
}

// Reader reads a project for one side.
type Reader func(*Project, Installed) (*Program, error)

// ErrNotInstalled says that a name is no package of the project's.
var ErrNotInstalled = errors.New("it is not installed")
