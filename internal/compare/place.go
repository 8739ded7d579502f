package compare

import (
	"cmp"
	"os"
	"path/filepath"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/report"
)

// Place gives each finding a file of the user's repository, since code scanning shows no other.
func Place(r *report.Report, workDir string) {
	fromRoot := FromRepositoryRoot(workDir)
	existing := func(names ...string) string {
		for _, name := range names {
			if filepath.IsAbs(name) {
				name, _ = filepath.Rel(workDir, name)
			}
			_, isInside := fromRoot(name)
			if info, err := os.Stat(filepath.Join(workDir, name)); err == nil && !info.IsDir() && isInside {
				return filepath.ToSlash(filepath.Clean(name))
			}
		}
		return ""
	}
	local := r.Subject().Path
	fallback := report.Use{File: cmp.Or(existing(ecosystem.RootMarkers()...), existing(local), r.Subject().Artifact), Line: 1}
	for i := range r.Findings {
		finding := &r.Findings[i]
		finding.Place = fallback
		switch {
		case len(finding.Uses) > 0:
			finding.Place = finding.Uses[0]
		case len(finding.PossibleUses) > 0:
			finding.Place = finding.PossibleUses[0]
		case r.Locked != nil:
			finding.Place = report.Use{File: r.Locked.File, Line: r.Locked.Line}
		case local != "" && finding.File != "":
			names := []string{filepath.Join(local, finding.File), finding.File, filepath.Join("src", finding.File)}
			if filepath.Base(local) == finding.File || finding.InOld && r.Old != nil && filepath.Base(r.Old.Path) == finding.File {
				names = []string{local}
			}
			if file := existing(names...); file != "" {
				finding.Place = report.Use{File: file, Line: 1}
				if !finding.InOld {
					finding.Place.Line = max(finding.Line, 1)
				}
			}
		}
	}
}
