package usage

import (
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/usage/check"
)

// reachability says which files can get at a package's values: those that import or use it, and those that import such a file.
type reachability struct {
	// users lists files by the package that they use. Under "" are those that use one which could not be read.
	users     map[string][]int
	importers [][]int
	reaching  map[string][]bool
}

func (m *marker) findReach() {
	program := m.programs[before]
	m.users, m.importers, m.reaching = map[string][]int{}, make([][]int, len(program.Files)), map[string][]bool{}
	indexes := map[*code.File]int{}
	for i, f := range program.Files {
		indexes[f] = i
	}
	for i, f := range program.Files {
		use := func(name string) {
			if known := m.users[name]; len(known) == 0 || known[len(known)-1] != i {
				m.users[name] = append(known, i)
			}
		}
		for _, name := range f.Packages {
			if use(name); program.Unread[name] != nil || m.programs[after].Unread[name] != nil {
				use("")
			}
		}
		for _, site := range m.notes[before][i].Sites {
			if site.Wanted != nil && program.PackageOf(site.Wanted.Symbol.File) != "" {
				use(program.PackageOf(site.Wanted.Symbol.File))
			}
		}
		for _, imported := range f.Imports {
			m.importers[indexes[imported]] = append(m.importers[indexes[imported]], i)
		}
	}
}

func (m *marker) reaches(file int, moved *Moved) bool {
	name := moved.name()
	if m.reaching[name] == nil {
		reaching, pending := make([]bool, len(m.importers)), slices.Concat(m.users[name], m.users[""])
		for _, alias := range moved.Aliases {
			pending = append(pending, m.users[alias]...)
		}
		for i := 0; i < len(pending); i++ {
			if next := pending[i]; !reaching[next] {
				reaching[next], pending = true, append(pending, m.importers[next]...)
			}
		}
		m.reaching[name] = reaching
	}
	return m.reaching[name][file]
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

// word is a member's name, or one that is imported.
type word struct {
	text       string
	isImported bool
}

// markMentioned matches by name what could not be resolved.
func (m *marker) markMentioned() {
	mentions := map[word][]line{}
	for file := range m.texts {
		notes := m.notes[before][file]
		for _, mention := range notes.Mentions {
			mentions[word{text: mention.Name}] = append(mentions[word{text: mention.Name}], line{file, mention.Line})
		}
		for _, site := range notes.Sites {
			w := word{site.Node.Name, site.Node.Module != ""}
			isUnresolved := site.Use == check.Reads && site.Grade == check.Fails || w.isImported && site.Grade != check.Fits
			if isUnresolved && w.text != "" {
				mentions[w] = append(mentions[w], line{file, site.Line})
			}
		}
	}
	type key struct {
		word
		moved *Moved
	}
	reached := map[key]*entry{}
	for _, e := range m.entries {
		k := key{word{e.finding.Trace.Word, e.finding.Trace.IsImported}, e.moved}
		if !e.rule.Harms() || len(mentions[k.word]) == 0 {
			continue
		}
		if reached[k] == nil {
			reached[k] = &entry{}
			for _, at := range mentions[k.word] {
				if m.reaches(at.file, e.moved) {
					reached[k].suspect(at)
				}
			}
		}
		for _, u := range reached[k].possible {
			e.suspect(u.line)
		}
	}
}
