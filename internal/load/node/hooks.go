package node

import (
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/rule"
)

// hookCaveat is for a fault that a hook of require may mend, given that the package has a file which it could mean.
func (x *inspection) hookCaveat(specifier string) rule.Caveats {
	if !x.isHooked || !x.mentionBudget.Spend(len(x.Tree.Files)) {
		return 0
	}
	wanted := path.Base(specifier)
	couldBeMeant := func(file *archive.File) bool {
		name := path.Base(file.Path)
		isNamed := strings.TrimSuffix(name, path.Ext(name)) == wanted || path.Base(path.Dir(file.Path)) == wanted
		return isNamed && !isDeclaration(name)
	}
	if slices.ContainsFunc(x.Tree.Files, couldBeMeant) {
		return rule.NotRead
	}
	return 0
}

// qualifyShimmed marks each use of CommonJS in an ES module for which another file makes a global.
func (x *inspection) qualifyShimmed() {
	shimmed := map[string]bool{}
	for _, s := range x.scripts {
		if s != nil {
			for _, name := range s.Shims {
				shimmed[name] = true
			}
		}
	}
	for i, fault := range x.Faults {
		if fault.Key == usesCommonJS && shimmed[x.scripts[fault.File].CommonJS.Word] {
			x.Faults[i].Caveats |= rule.NotRead
		}
	}
}
