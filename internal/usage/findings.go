package usage

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/usage/check"
)

// findings finds those of an upgrade by the declarations that they are about.
type findings struct {
	entries  []*entry
	bySpot   [2]map[report.Spot][]*entry
	byOwner  map[report.Spot][]*entry
	byModule map[string][]*entry
	// aliases gives the package that an import's first name stands for.
	aliases map[string]string
}

// entry is a finding while its lines are gathered.
type entry struct {
	moved    *Moved
	finding  *report.Finding
	position int
	rule     *rule.Rule
	// isNew marks one that the comparison of the package did not make.
	isNew bool
	// isEcho marks one about a declaration of another package that moves too.
	isEcho         bool
	uses, possible []use
	// guesses counts the lines in uses that only use everything.
	guesses int
	waived  rule.Caveats
}

type use struct {
	line
	cause string
}

func (e *entry) is(rules ...*rule.Rule) bool { return slices.Contains(rules, e.rule) }

func (e *entry) suspect(at line) {
	if len(e.possible) < maxGuesses && (len(e.possible) == 0 || e.possible[len(e.possible)-1].line != at) {
		e.possible = append(e.possible, use{line: at})
	}
}

func (m *marker) index(moved []*Moved) {
	m.bySpot = [2]map[report.Spot][]*entry{{}, {}}
	m.byOwner, m.byModule, m.aliases = map[report.Spot][]*entry{}, map[string][]*entry{}, map[string]string{}
	for _, one := range moved {
		for _, alias := range one.Aliases {
			m.aliases[alias] = one.name()
		}
		for i := range one.Findings {
			if f := &one.Findings[i]; f.Trace != nil {
				m.add(&entry{moved: one, finding: f, position: i, rule: rule.Find(f.Rule)})
			}
		}
	}
}

func (m *marker) add(e *entry) {
	m.entries = append(m.entries, e)
	if e.is(rule.Added, rule.Relaxed) {
		return
	}
	file := func(table map[report.Spot][]*entry, spots []report.Spot) {
		for _, spot := range spots {
			spot.File = m.programs[before].Installed(e.moved.name(), spot.File)
			if known := table[spot]; len(known) == 0 || known[len(known)-1] != e {
				table[spot] = append(known, e)
			}
		}
	}
	trace := e.finding.Trace
	if old := trace.Declarations[before]; len(old) > 0 {
		declarer := m.moved[m.programs[before].PackageOf(old[0].File)]
		e.isEcho = declarer != nil && declarer.name() != e.moved.name() && len(declarer.Findings) > 0
	}
	for _, module := range trace.Modules {
		m.byModule[module] = append(m.byModule[module], e)
	}
	if file(m.byOwner, trace.Owners); len(trace.Modules) == 0 {
		file(m.bySpot[before], trace.Declarations[before])
		file(m.bySpot[after], trace.Declarations[after])
	}
}

// ofModule lists the findings about the whole module that a node imports.
func (m *marker) ofModule(n *code.Node) []*entry {
	for alias, name := range m.aliases {
		if rest, isAlias := strings.CutPrefix(n.Module, alias); isAlias && (rest == "" || rest[0] == '/') {
			return m.byModule[name+rest]
		}
	}
	return m.byModule[n.Module]
}

// about lists the findings about an origin's own declaration, and about the signature that it was called by.
func (m *marker) about(side int, origin *check.Origin) []*entry {
	if origin == nil {
		return nil
	}
	all := m.bySpot[side][report.Spot(origin.Symbol.Place)]
	if origin.Via != nil {
		return slices.Concat(m.bySpot[side][report.Spot(origin.Via.Place)], all)
	}
	if origin.Signature != nil {
		all = slices.Concat(m.bySpot[side][report.Spot(origin.Signature.Place)], all)
	}
	return underOwnName(all, origin.Symbol)
}

// underOwnName drops the findings about a method's other names, if it has some under the one that is used.
func underOwnName(all []*entry, s *surface.Symbol) []*entry {
	isOther := func(e *entry) bool { return !strings.Contains(e.finding.Symbol+".", "."+s.Name+".") }
	if s.Kind != surface.Method || !slices.ContainsFunc(all, isOther) {
		return all
	}
	if own := slices.DeleteFunc(slices.Clone(all), isOther); len(own) > 0 {
		return own
	}
	return all
}

// named lists the declarations that an origin's type is written with, through a few aliases.
func named(origin *check.Origin) (all []*surface.Symbol) {
	const maxNames, maxParts = 8, 50
	if origin == nil {
		return nil
	}
	visit := func(t *surface.Type) {
		if t.Decl != nil && t.Decl.Kind != surface.TypeParameter && len(all) < maxNames && !slices.Contains(all, t.Decl) {
			all = append(all, t.Decl)
		}
	}
	if origin.Signature != nil {
		surface.EachPart(origin.Signature.Result, maxParts, visit)
	} else if origin.Symbol.Kind != surface.Method && origin.Symbol.Kind != surface.Function && origin.Symbol.Kind != surface.Class {
		surface.EachPart(origin.Symbol.Value, maxParts, visit)
	}
	for i := 0; i < len(all); i++ {
		if all[i].Kind == surface.Alias && !all[i].Type.Is(surface.Object) {
			surface.EachPart(all[i].Type, maxParts, visit)
		}
	}
	return all
}

// aboutType lists the findings about the declarations that an origin's type is written with.
func (m *marker) aboutType(side int, origin *check.Origin) (all []*entry) {
	for _, decl := range named(origin) {
		all = append(all, m.bySpot[side][report.Spot(decl.Place)]...)
	}
	return all
}
