package usage

import (
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/surface/code"
)

// reachability says which files can get at a package's values: those that import it or a package that leads to it, and their importers.
type reachability struct {
	// users lists files by the package that they import. Under "" are those that import one which could not be read.
	users map[string][]int
	// neededBy lists the packages whose declarations lead to another's.
	neededBy  map[string][]string
	importers [][]int
	reaching  map[string][]bool
}

func (m *marker) findReach() {
	files := m.programs[before].Files
	m.users, m.neededBy = map[string][]int{}, map[string][]string{}
	m.importers, m.reaching = make([][]int, len(files)), map[string][]bool{}
	indexes := map[*code.File]int{}
	for i, f := range files {
		indexes[f] = i
	}
	for i, f := range files {
		for _, name := range slices.Concat(f.Packages, m.programs[after].Files[i].Packages) {
			m.users[name] = append(m.users[name], i)
			if m.programs[before].Unread[name] != nil || m.programs[after].Unread[name] != nil {
				m.users[""] = append(m.users[""], i)
			}
		}
		for _, imported := range f.Imports {
			m.importers[indexes[imported]] = append(m.importers[indexes[imported]], i)
		}
	}
	for _, program := range m.programs {
		for name, needs := range program.Needs {
			for _, needed := range needs {
				m.neededBy[needed] = append(m.neededBy[needed], name)
			}
		}
	}
}

// addReceivers lets a file get at whatever the files can that pass it values.
func (m *marker) addReceivers() {
	for file, notes := range m.notes[before] {
		m.importers[file] = append(m.importers[file], notes.Receivers...)
	}
}

// filesReaching says of each file whether it can get at one of some packages.
func (m *marker) filesReaching(names []string) []bool {
	if m.programs[before].Needs == nil {
		names = slices.Collect(maps.Keys(m.users))
	}
	pending, seen := slices.Clone(m.users[""]), map[string]bool{}
	for i := 0; i < len(names); i++ {
		if name := names[i]; !seen[name] {
			seen[name], names, pending = true, append(names, m.neededBy[name]...), append(pending, m.users[name]...)
		}
	}
	reaching := make([]bool, len(m.importers))
	for i := 0; i < len(pending); i++ {
		if next := pending[i]; !reaching[next] {
			reaching[next], pending = true, append(pending, m.importers[next]...)
		}
	}
	return reaching
}

// affected says of each file whether the upgrade can make any difference to it.
func (m *marker) affected() []bool {
	reaching := m.filesReaching(slices.Concat(slices.Collect(maps.Keys(m.moved)), slices.Collect(maps.Keys(m.aliases))))
	for i, f := range m.programs[before].Files {
		if f.Ambient && reaching[i] {
			return slices.Repeat([]bool{true}, len(reaching))
		}
		reaching[i] = reaching[i] || f.Computes || m.programs[before].Needs == nil
	}
	return reaching
}

func (m *marker) reaches(file int, moved *Moved) bool {
	name := moved.name()
	if m.reaching[name] == nil {
		m.reaching[name] = m.filesReaching(append([]string{name}, moved.Aliases...))
	}
	return m.reaching[name][file]
}

// imports reports whether a file itself imports a package.
func (m *marker) imports(file int, moved *Moved) bool {
	return slices.ContainsFunc(m.programs[before].Files[file].Packages, func(name string) bool {
		return name == moved.name() || slices.Contains(moved.Aliases, name)
	})
}

// nearestMoved picks a package for a fault whose declarations name none: the one imported, or else one that the file uses or reaches.
func (m *marker) nearestMoved(file int, module string) *Moved {
	var best *Moved
	bestRank := -1
	for _, name := range slices.Sorted(maps.Keys(m.moved)) {
		rank := 0
		_, isUser := slices.BinarySearch(m.users[name], file)
		isImported := strings.HasPrefix(module+"/", name+"/") || strings.HasPrefix(module+".", name+".")
		for _, holds := range []bool{isImported, isUser, m.reaches(file, m.moved[name]), len(m.moved[name].Findings) > 0} {
			if rank *= 2; holds {
				rank++
			}
		}
		if rank > bestRank {
			best, bestRank = m.moved[name], rank
		}
	}
	return best
}
