package surface

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
)

// Reference is a program's use of a module, through a chain of names.
type Reference struct {
	Module string
	// Path is the names after the module. With none, the module is only loaded, unless Escapes is set.
	Path []string
	// Escapes marks a use that may go on to any name within the last one.
	Escapes bool
	At      report.Use
}

// Program is what a user's code was seen to use.
type Program struct {
	// Files counts the files that were read.
	Files      int
	References []Reference
	// Members gives the lines on which a word is used as a member, a key or a keyword.
	Members map[string][]report.Use
	// Dynamic lists the lines that may load any module at all.
	Dynamic []report.Use
}

// Importing returns the program with its imports of some aliases rewritten to a package's own name.
func (p *Program) Importing(aliases []string, name string) *Program {
	renamed := *p
	for _, reference := range p.References {
		for _, alias := range aliases {
			if rest, found := strings.CutPrefix(reference.Module, alias); found && (rest == "" || rest[0] == '/') {
				reference.Module = name + rest
				renamed.References = append(slices.Clip(renamed.References), reference)
			}
		}
	}
	return &renamed
}
