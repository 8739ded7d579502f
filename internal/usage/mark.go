package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/usage/check"
)

// The two sides of an upgrade.
const (
	before = iota
	after
)

// maxGuesses is how many lines a finding lists of those that only may be hurt, or that use everything.
const maxGuesses = 20

// maxText is how much of a line of source a use keeps.
const maxText = 300

// Moved is a package that an upgrade changes. Its findings have their traces.
type Moved struct {
	*report.Report
	// Aliases are other names under which the project imports it.
	Aliases []string
	Direct  bool
}

// name is what programs imported.
func (m *Moved) name() string { return cmp.Or(m.Old, m.New).Name }

// marker lays a program's uses over the findings of an upgrade.
type marker struct {
	programs [2]*code.Program
	notes    [2][]*check.Notes
	moved    map[string]*Moved
	findings
	reachability
	// broken holds the lines that are cited as broken.
	broken map[line]bool
	// classes finds those of the moved packages by their names. It is filled when it is first wanted.
	classes map[string]*surface.Symbol
	texts   []string
	lines   map[int][]string
}

// line is one of a file, by its index in the program.
type line struct {
	file   int
	number int32
}

// Mark says of each finding about a surface which lines of the project it reaches. It returns notes on what it could not read.
// If it cannot follow the project at all, it marks nothing, so that every finding counts.
func (p *Project) Mark(language *Language, sides [2]code.Installed, moved []*Moved) (notes []string) {
	if language == nil {
		return []string{"--used-by cannot follow code to this kind of package, so every finding counts"}
	}
	project := p.in(language)
	if len(project.Sources) == 0 {
		return []string{"no code in " + p.Folders + " could import this package, so every finding counts"}
	}
	m := &marker{moved: map[string]*Moved{}, broken: map[line]bool{}, lines: map[int][]string{}}
	err := parallel.Limit(len(sides), len(sides), func(side int) (err error) {
		m.programs[side], err = language.Read(project, sides[side])
		return err
	})
	if err != nil {
		return []string{fmt.Sprintf("the code in %s could not be followed, so every finding counts: %v", p.Folders, err)}
	}
	for _, source := range project.Sources {
		m.texts = append(m.texts, source.Text)
	}
	for _, one := range moved {
		if known := m.moved[one.name()]; known == nil || one.Direct && !known.Direct {
			m.moved[one.name()] = one
		}
		if one.Old != nil {
			one.UsedBy = p.Folders
		}
	}
	m.index(moved)
	m.findReach()
	affected := m.affected()
	parallel.Do(len(sides), func(side int) {
		m.notes[side] = check.Program(m.programs[side], func(file int) bool { return affected[file] })
	})
	m.addReceivers()
	m.markBroken()
	m.markTouched()
	m.markHeld()
	m.markMentioned()
	m.finish(moved)
	return m.unread()
}

// eachSite visits the sites of the named files on one side, with the same site on the other side if that has it.
func (m *marker) eachSite(side int, wanted func(*check.Site) bool, visit func(file int, own, other *check.Site)) {
	for file := range m.texts {
		var others map[check.Key]*check.Site
		sites := m.notes[side][file].Sites
		for i := range sites {
			if !wanted(&sites[i]) {
				continue
			}
			if others == nil {
				others = worstSites(m.notes[1-side][file].Sites)
			}
			visit(file, &sites[i], others[sites[i].Key])
		}
	}
}

// worstSites keeps one site of each key, since a node may be followed more than once.
func worstSites(sites []check.Site) map[check.Key]*check.Site {
	worst := make(map[check.Key]*check.Site, len(sites))
	for i := range sites {
		if known := worst[sites[i].Key]; known == nil || sites[i].Grade < known.Grade {
			worst[sites[i].Key] = &sites[i]
		}
	}
	return worst
}

func (m *marker) finish(moved []*Moved) {
	for _, e := range m.entries {
		if e.isNew {
			e.moved.Findings = append(e.moved.Findings, *e.finding)
			e.position = len(e.moved.Findings) - 1
		}
	}
	for _, e := range m.entries {
		f := &e.moved.Findings[e.position]
		possible := slices.DeleteFunc(e.possible, func(u use) bool { return m.broken[u.line] })
		f.Uses, f.PossibleUses, f.Trace = m.cite(e.uses, f), m.cite(possible, f), nil
		used := len(f.Uses)+len(f.PossibleUses) > 0
		f.Used = &used
		rule.Waive(f, e.waived)
		if used && len(f.Uses) == 0 {
			rule.Qualify(f, rule.PossibleUse)
		}
	}
	for _, one := range moved {
		report.SortFindings(one.Findings)
	}
}

// cite gives each line once, in order, with its text.
func (m *marker) cite(uses []use, f *report.Finding) (cited []report.Use) {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Or(a.file-b.file, int(a.number-b.number)) })
	for _, u := range slices.CompactFunc(uses, func(a, b use) bool { return a.line == b.line }) {
		one := report.Use{File: m.programs[before].Files[u.file].Path, Line: int(u.number), Text: safetext.Clip(m.text(u.line), maxText)}
		if cause := withoutSubject(f.Symbol, u.cause); cause != f.Message {
			one.Cause = cause
		}
		cited = append(cited, one)
	}
	return cited
}

func (m *marker) text(at line) string {
	if m.lines[at.file] == nil {
		m.lines[at.file] = strings.Split(m.texts[at.file], "\n")
	}
	if rows := m.lines[at.file]; at.number >= 1 && int(at.number) <= len(rows) {
		return strings.TrimSpace(rows[at.number-1])
	}
	return ""
}

// withoutSubject drops a cause's subject where the symbol that is printed before it ends in that.
func withoutSubject(symbol, cause string) string {
	return strings.TrimPrefix(cause, symbol[strings.LastIndexByte(symbol, '.')+1:]+" ")
}

// maxNamed is how many files or packages that could not be read are named.
const maxNamed = 5

func (m *marker) unread() (notes []string) {
	faults := 0
	for _, f := range m.programs[after].Files[:len(m.texts)] {
		if f.Fault == "" {
			continue
		}
		if faults++; faults <= maxNamed {
			notes = append(notes, fmt.Sprintf("%s:%d cannot be parsed, so it counts as using all that it imports: %s", f.Path, f.FaultLine, f.Fault))
		}
	}
	if faults > maxNamed {
		notes = append(notes, fmt.Sprintf("%d more files cannot be parsed", faults-maxNamed))
	}
	unread := maps.Clone(m.programs[before].Unread)
	maps.Copy(unread, m.programs[after].Unread)
	for i, name := range slices.Sorted(maps.Keys(unread)) {
		if i == maxNamed {
			return append(notes, fmt.Sprintf("%d more packages could not be read", len(unread)-i))
		}
		notes = append(notes, fmt.Sprintf("what your code takes from %s is matched by name only: %v", name, unread[name]))
	}
	return notes
}
