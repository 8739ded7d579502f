package surface

import "pkgdiff/internal/archive"

// Package is one release of a dependency.
type Package struct {
	Name, Version string
	Tree          *archive.Tree
}

// Resolver finds the release that an install would take for a name and a range.
// It gives the same Package each time for one release, on both sides of a comparison. Its errors name the way out.
type Resolver interface {
	Open(name, wanted string) (*Package, error)
}

// ResolverFunc makes a Resolver of a function.
type ResolverFunc func(name, wanted string) (*Package, error)

// Open calls the function.
func (f ResolverFunc) Open(name, wanted string) (*Package, error) { return f(name, wanted) }

// Dependencies is how an extractor reads the packages that its own depends on. With the zero value it reads only bundled ones.
type Dependencies struct {
	// Resolver is nil where no request may be made.
	Resolver
	// Skipped holds, with the reason, the modules that the other release could not read.
	// Neither side reads them, since a declaration cannot be compared with a bare name.
	Skipped map[string]error
	// Shared waits until the old release has been extracted, if this is the new one.
	// It then gives a place where the extractor can keep what it read, so that both sides use the same declarations.
	Shared func() *any
	Outlines
}
