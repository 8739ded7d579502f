package python

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/load"
	pymanifest "pkgdiff/internal/manifest/python"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/textfile"
)

// isPublic leaves out private modules, and what is shipped to be read, copied or run by a test runner.
func (r *release) isPublic(m *module) bool {
	if m.isNamespace() {
		return false
	}
	for at := m; at != nil; at = at.parent {
		_, last := splitLast(at.name)
		switch {
		case at.parent == nil && sameName(last, r.Manifest.Name):
		case at == m && last == "__main__":
		case strings.HasPrefix(last, "_"), strings.HasPrefix(last, "test_"), strings.HasSuffix(last, "_test"), strings.HasSuffix(last, "_tests"):
			return false
		case slices.Contains([]string{"tests", "test", "conftest", "examples", "example", "samples", "demos", "benchmarks", "setup"}, last):
			return false
		case slices.Contains([]string{"vendor", "vendored", "third_party", "templates"}, last):
			return false
		case at.parent == nil && pymanifest.IsTooling(last):
			return false
		case at.parent == nil && r.isSource && (at.isNamespace() || !at.isPackage) && !resembles(last, r.Manifest.Name):
			// An sdist's other folders and scripts are seldom installed.
			return false
		}
	}
	return true
}

// isTop is true of a module that only namespaces hold.
func isTop(m *module) bool {
	for above := m.parent; above != nil; above = above.parent {
		if !above.isNamespace() && !above.sharesPath {
			return false
		}
	}
	return true
}

func caveatsOf(m *module) rule.Caveats {
	for _, part := range strings.Split(m.name, ".")[1:] {
		if slices.Contains([]string{"internal", "internals", "unstable", "experimental"}, part) {
			return rule.MarkedInternal
		}
	}
	return 0
}

// addEntries lists the top modules, then the commands, then the other public modules.
func (s *survey) addEntries() {
	var deeper []load.Entry
	for _, m := range s.ordered {
		switch {
		case !s.isPublic(m):
		case isTop(m):
			s.Entries, s.tops = append(s.Entries, load.Entry{Name: m.name, Node: m.name}), append(s.tops, m.name)
		default:
			deeper = append(deeper, load.Entry{Name: m.name, Node: m.name, Caveats: caveatsOf(m)})
		}
	}
	for _, entry := range s.Manifest.Entries {
		if entry.Field == "scripts" && entry.Value != "script file" {
			s.addCommand(entry.Key, entry.Value)
		}
	}
	for _, file := range s.Tree.Files {
		if folder, name := path.Split(file.Path); strings.HasSuffix(folder, ".data/scripts/") {
			s.checkFirstLine(name, file)
		}
	}
	s.Entries = append(s.Entries, deeper...)
}

// addCommand reads a console script's `module:attribute [extras]`.
func (s *survey) addCommand(name, target string) {
	target, _, needsExtra := strings.Cut(strings.ReplaceAll(target, " ", ""), "[")
	moduleName, attribute, _ := strings.Cut(target, ":")
	attribute = topOf(attribute)
	fault := load.Fault{Rule: rule.CommandBroken, Entry: name, Missing: moduleName, File: s.Manifest.Path, Source: name + " = " + target}
	if list := s.Tree.Find(s.Manifest.Folder + "/entry_points.txt"); list != nil {
		fault.File, fault.Line = list.Path, s.lineOf(list, name, moduleName)
	}
	if !isDottedName(moduleName) {
		fault.Message = "the command's target is no module"
		s.Faults = append(s.Faults, fault)
		return
	}
	m, missing := s.find(moduleName)
	if missing == "" {
		s.Entries = append(s.Entries, load.Entry{Name: name, Node: m.name})
		if !needsExtra {
			s.commands = append(s.commands, m.name)
		}
		if isLost, caveats := s.lacks(m, attribute); attribute != "" && isLost {
			fault.Missing, fault.Caveats, fault.Message = attribute, caveats, "the command calls "+attribute+", which "+m.name+" does not have"
			s.Faults = append(s.Faults, fault)
		}
		return
	}
	fault.Message = "the command runs " + moduleName + ", which is not shipped"
	switch verdict, caveats := s.absence(m, missing); {
	case verdict == notShipped:
		fault.Caveats = caveats
	case verdict == mayBeMade, s.library.isStandard(moduleName, s.allowed), s.required.provide(moduleName), s.extras.provide(moduleName):
		return
	case s.isSource && !s.previous.ships(moduleName):
		// The build may take the package from a folder that was not guessed.
		return
	case !s.required.isEmpty() && !resembles(topOf(moduleName), s.Manifest.Name):
		fault.Caveats = rule.MayBeProvided
	}
	s.Faults = append(s.Faults, fault)
}

// maxFirstLine is how much of a script is searched for the end of its first line.
const maxFirstLine = 4096

// checkFirstLine passes "#!python", since installers write that line anew.
func (s *survey) checkFirstLine(name string, file *archive.File) {
	head, err := file.Head(maxFirstLine)
	s.err = cmp.Or(s.err, err)
	line, _, _ := bytes.Cut(head, []byte("\n"))
	if bytes.HasPrefix(line, []byte("#!")) && !bytes.HasPrefix(line, []byte("#!python")) && bytes.HasSuffix(line, []byte("\r")) {
		s.Faults = append(s.Faults, load.Fault{
			Rule: rule.CommandBroken, Entry: name, Key: "first line", File: file.Path, Line: 1,
			Message: "its first line ends in a carriage return, so Linux and macOS cannot start it",
		})
	}
}

// maxPlacedCommands is how many commands are looked up in their list. The others point at its first line.
const maxPlacedCommands = 100

func (s *survey) lineOf(file *archive.File, needles ...string) int {
	if s.placed++; s.placed > maxPlacedCommands {
		return 1
	}
	data, err := file.Bytes()
	s.err = cmp.Or(s.err, err)
	return textfile.LineOf(textfile.Decode(data), needles...)
}

// checkEmptied finds the release that was built without its code.
func (s *survey) checkEmptied() {
	hasCode := func(m *module) bool { return !m.isNamespace() }
	if s.previous == nil || slices.ContainsFunc(s.ordered, hasCode) || len(s.required.without(s.previous.required)) > 0 {
		return
	}
	if at := slices.IndexFunc(s.previous.ordered, s.previous.isPublic); at >= 0 {
		s.Faults = append(s.Faults, load.Fault{
			Rule: rule.MissingFile, Entry: s.previous.ordered[at].name, File: s.Manifest.Path, Message: "the release ships no module at all",
		})
	}
}
