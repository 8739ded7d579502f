package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/rule"
)

// checkStubs finds what a stub still declares, and the code has lost.
func (s *survey) checkStubs() {
	for _, name := range slices.Sorted(maps.Keys(s.stubs)) {
		if !s.previous.ships(name) || !s.previous.isPublic(s.previous.modules[name]) {
			continue
		}
		file, m := s.stubs[name], s.modules[name]
		if !s.ships(name) {
			if !s.compiles {
				s.Faults = append(s.Faults, load.Fault{Rule: rule.MissingFile, Entry: name, File: file.Path, Message: "only the module's stub is shipped"})
			}
			continue
		}
		if m.source == nil || s.isUnchanged(m) && len(m.stars) == 0 {
			continue
		}
		stub, err := s.factsOf(file)
		s.err = cmp.Or(s.err, err)
		for _, declared := range slices.Sorted(maps.Keys(stub.names)) {
			how := stub.names[declared]
			if strings.HasPrefix(declared, "_") || how.isImport && !stub.listed[declared] || s.has(m, declared) != no {
				continue
			}
			if before := s.earlier(); before.has(before.modules[name], declared) == yes {
				s.Faults = append(s.Faults, load.Fault{
					Rule: rule.ExportLost, Entry: name, Missing: declared, File: file.Path, Line: int(how.line),
					Message: "the stub keeps " + declared + ", and the code no longer has it",
				})
			}
		}
	}
}
