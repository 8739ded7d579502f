package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/load"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// checkData finds the files that the code names, and that have gone or are read on load and were never there.
func (s *survey) checkData() {
	for _, m := range s.ordered {
		// A folder is not named beside a file that was in it. Its string comes first, so the strings are taken backwards.
		folders := map[string]bool{}
		var faults []load.Fault
		for _, one := range slices.Backward(m.fileNames) {
			name := strings.TrimLeft(path.Clean("/"+one.name), "/")
			isForeign := one.owner != "" && s.modules[topOf(one.owner)] == nil
			if name == "" || isForeign || slices.Contains([]string{".py", ".pyi", ".pyc"}, path.Ext(name)) {
				continue
			}
			isRead := one.isRead && s.isSure(one.place)
			gone := s.goneFile(m, name)
			isNeverThere := isRead && !s.isSource && len(s.data[path.Base(name)]) == 0 && path.Ext(name) != "" && s.modules[name] == nil
			if gone == "" && !isNeverThere || folders[gone] {
				continue
			}
			folders[path.Dir(gone)] = true
			fault := faultAt(rule.MissingData, m, one.line, path.Base(name), m.name+" names "+gone+", which is no longer shipped")
			if isRead {
				fault.Level, fault.Message = report.Breaking, m.name+" reads "+cmp.Or(gone, name)+" on load, which is not shipped"
			}
			faults = append(faults, fault)
		}
		// The first of several faults gives the finding its level.
		slices.SortStableFunc(faults, func(a, b load.Fault) int { return cmp.Compare(b.Level, a.Level) })
		s.Faults = append(s.Faults, faults...)
	}
}

// goneFile finds a file or a folder of the previous release that a module's string names, and that this release lacks.
func (s *survey) goneFile(m *module, name string) string {
	if s.previous == nil {
		return ""
	}
	base := path.Base(name)
	before, now := s.previous.data[base], s.data[base]
	if s.steps += len(before) + len(now); s.steps > maxSteps || slices.Equal(before, now) {
		return ""
	}
	folder := path.Dir(strings.ReplaceAll(m.name, ".", "/"))
	if m.isPackage {
		folder = strings.ReplaceAll(m.name, ".", "/")
	}
	isLeft := map[string]bool{}
	for _, file := range now {
		isLeft[file] = true
	}
	for _, old := range before {
		isNamed := strings.HasSuffix(old, "/"+name) && strings.HasPrefix(old, topOf(m.name)+"/")
		if !isNamed || isLeft[old] || s.previous.ships(strings.ReplaceAll(old, "/", ".")) {
			continue
		}
		// With a namesake left, the string may mean that one, unless the code is as it was and the file lay beside it.
		if len(now) == 0 || old == folder+"/"+name && s.isUnchanged(m) {
			return old
		}
	}
	return ""
}

func (s *survey) isUnchanged(m *module) bool {
	if !s.previous.ships(m.name) {
		return false
	}
	old := s.previous.modules[m.name]
	s.err = cmp.Or(s.err, s.parse([]*module{old}))
	return old.facts == m.facts
}
