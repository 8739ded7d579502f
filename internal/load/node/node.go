// Package node finds what keeps an npm package from loading, by following its imports as Node and bundlers resolve them.
package node

import (
	"cmp"
	"slices"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/load"
	"pkgdiff/internal/load/node/script"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/textfile"
)

// inspector keeps what the two releases of one comparison share.
type inspector struct {
	// parsed holds each file that was read, by path, so that one which both releases have is parsed once.
	parsed map[string][]parsedFile
	// suspects are the dependencies that were opened for the new release. Only those are opened for the old.
	suspects map[string]bool
}

type parsedFile struct {
	file   *archive.File
	module bool
	script *script.Script
}

// NewInspector makes the inspector for one comparison.
func NewInspector() load.Inspector {
	shared := &inspector{parsed: map[string][]parsedFile{}, suspects: map[string]bool{}}
	return shared.inspect
}

// inspection is the work on one release.
type inspection struct {
	*inspector
	*load.Release
	load.Result
	root *folder
	// previous is the release before, or nil.
	previous *inspection
	floor    floor
	budget   *surface.Budget
	// mentionBudget bounds a search that only adds risks, so passing it is no error.
	mentionBudget *surface.Budget
	entries       []entry
	// servesNode holds the subpaths that have a target for Node.
	servesNode map[string]bool
	// wave holds the visits that are yet to be made, and visited all that were ever asked for.
	wave    []visit
	visited map[visit]bool
	scripts map[string]*script.Script
	// exported holds each file's names with those of its stars. Its Stars are the ones that lead out of the package.
	exported map[visit]script.Exports
	// opened holds the dependencies that were asked for, with nil for one that could not be had.
	opened map[string]*folder
	// named holds the imports whose names are checked once every file is read.
	named []namedImport
	// readers are the scripts that read names from the package's own CommonJS.
	readers []visit
	// isHooked is true once a file may have changed what require finds or can read.
	isHooked bool
	err      error
}

func (n *inspector) begin(release *load.Release) *inspection {
	x := &inspection{
		inspector: n, Release: release, root: newFolder(newLayout(release.Tree), ""), budget: surface.NewBudget(release.Tree),
		visited: map[visit]bool{}, scripts: map[string]*script.Script{}, exported: map[visit]script.Exports{},
	}
	x.Imports, x.opened = map[string][]load.Import{}, map[string]*folder{}
	x.servesNode = map[string]bool{}
	x.mentionBudget = surface.NewBudget(release.Tree)
	x.floor = floorOf(release.Manifest.Value("engines", "node"))
	return x
}

func (n *inspector) inspect(release, previous *load.Release) (*load.Result, error) {
	x := n.begin(release)
	if previous != nil {
		x.previous = n.begin(previous)
	}
	x.addEntries()
	x.addCommands()
	// A fault is named after an entry with no caveat, if one reaches it.
	slices.SortStableFunc(x.Entries, func(a, b load.Entry) int { return cmp.Compare(min(a.Caveats, 1), min(b.Caveats, 1)) })
	x.follow()
	x.qualifyShimmed()
	x.checkNames()
	x.checkMembers()
	x.checkDeclaredNames()
	x.checkTypes()
	if x.previous != nil {
		x.checkOffers()
		x.checkCompiler()
		x.err = cmp.Or(x.err, x.previous.err)
	}
	return &x.Result, cmp.Or(x.err, x.root.err, x.budget.Err())
}

func (x *inspection) add(fault load.Fault) { x.Faults = append(x.Faults, fault) }

// name is how programs import a subpath.
func (x *inspection) name(subpath string) string {
	return cmp.Or(x.Manifest.Name, "package") + subpath[1:]
}

// text reads a file of the release, and keeps the first error.
func (x *inspection) text(file *archive.File) string {
	data, err := file.Bytes()
	x.err = cmp.Or(x.err, err)
	return textfile.Decode(data)
}
