package usage

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/surface/reach"
	"pkgdiff/internal/usage/check"
)

// markTouched looks at the uses of changed declarations that no fault was found in.
func (m *marker) markTouched() {
	doubted := map[report.Spot]*entry{}
	// written holds the parameters of the calls in doubt. Each has sites of its own, so no other argument can hurt it.
	written := map[report.Spot]bool{}
	m.eachSite(before, m.mayTouch(), func(file int, old, current *check.Site) {
		at := line{file, old.Line}
		if current == nil && old.Node.Has(code.Tolerated) {
			return
		}
		if old.Use == check.Loads {
			for _, e := range m.ofModule(old.Node) {
				m.load(e, at, old.Node, current)
			}
			return
		}
		for _, e := range m.about(before, old.Wanted) {
			m.touch(e, at, old, current)
		}
		isOpen := current == nil || current.Grade < check.Fits
		if old.Use == check.Reads || old.Use == check.Gives && isOpen {
			for _, e := range m.aboutType(before, old.Wanted) {
				m.touch(e, at, old, current)
			}
		}
		// A value that could not be judged may be hurt by any change within what takes it.
		isComputed := old.Use == check.Reads && old.Wanted == old.Given
		if isComputed || isOpen && current != nil && (old.Use == check.Gives || old.Use == check.Completes) {
			if callee := from(old.Wanted); old.Use == check.Gives && callee != nil && callee.Signature != nil {
				for _, parameter := range callee.Signature.Parameters {
					written[report.Spot(parameter.Place)] = true
				}
			}
			for _, owner := range owners(old.Wanted) {
				if spot := report.Spot(owner.Place); len(m.byOwner[spot]) > 0 {
					if doubted[spot] == nil {
						doubted[spot] = &entry{}
					}
					doubted[spot].suspect(at)
				}
			}
		}
	})
	for _, e := range m.entries {
		isWritten := func(spot report.Spot) bool {
			spot.File = m.programs[before].Installed(e.moved.name(), spot.File)
			return written[spot]
		}
		if !e.is(rule.InputRequired) && slices.ContainsFunc(e.finding.Trace.Declarations[before], isWritten) {
			continue
		}
		for _, spot := range e.finding.Trace.Owners {
			spot.File = m.programs[before].Installed(e.moved.name(), spot.File)
			if lines := doubted[spot]; lines != nil && !e.isEcho && e.is(inputRules...) {
				for _, u := range lines.possible {
					e.suspect(u.line)
				}
			}
		}
	}
}

// mayTouch passes over the sites whose declarations no finding is about, which are nearly all.
func (m *marker) mayTouch() func(*check.Site) bool {
	known := map[*surface.Symbol]bool{}
	return func(s *check.Site) bool {
		if s.Wanted == nil {
			return s.Use == check.Loads && len(m.ofModule(s.Node)) > 0
		}
		if len(m.about(before, s.Wanted)) > 0 || s.Wanted.From != nil && len(m.byOwner[report.Spot(s.Wanted.From.Symbol.Place)]) > 0 {
			return true
		}
		isChanged, isKnown := known[s.Wanted.Symbol]
		if !isKnown {
			isChanged = slices.ContainsFunc(append(named(&check.Origin{Symbol: s.Wanted.Symbol}), s.Wanted.Symbol), func(decl *surface.Symbol) bool {
				return len(m.bySpot[before][report.Spot(decl.Place)])+len(m.byOwner[report.Spot(decl.Place)]) > 0
			})
			known[s.Wanted.Symbol] = isChanged
		}
		return isChanged || s.Wanted.Signature != nil && s.Use == check.Gives
	}
}

// load looks at an import that still resolves, of a module that a finding is about.
func (m *marker) load(e *entry, at line, n *code.Node, current *check.Site) {
	switch {
	case e.is(rule.ESMOnly) && !n.Has(code.Synchronous):
	case e.is(rule.EntryPointRemoved) && m.onlyDescribed(e.moved, n.Module) && isSoundImport(current):
		// The module's own package has taken over its declarations.
	case n.Has(code.Doubted):
		e.suspect(at)
	case e.is(rule.TypesRemoved):
		// The types may only have moved to another package.
		if m.programs[before].Files[at.file].NeedsTypes {
			e.suspect(at)
		}
	default:
		e.uses, e.waived = append(e.uses, use{line: at}), e.waived|rule.AboutThePath
	}
}

// onlyDescribed reports whether a package held the declarations of a module whose code is in another.
func (m *marker) onlyDescribed(moved *Moved, module string) bool {
	described := m.programs[before].Dialect.Described(moved.name())
	return described != moved.name() && strings.HasPrefix(module+"/", described+"/")
}

func isSoundImport(s *check.Site) bool {
	return s != nil && s.Grade == check.Fits && !s.Node.Has(code.Undeclared)
}

// owners lists the declarations within which a change may hurt what is given to an origin.
func owners(wanted *check.Origin) []*surface.Symbol {
	// Programs get the instances of a class from the package, which keeps them whole.
	all := slices.DeleteFunc(named(wanted), func(s *surface.Symbol) bool {
		return s.Kind == surface.Class && wanted.Symbol.Kind == surface.Parameter
	})
	if wanted.Symbol.Kind == surface.Enum {
		all = append(all, wanted.Symbol)
	}
	if callee := wanted.From; callee != nil && callee.Symbol.Kind == surface.Function {
		all = append(all, callee.Symbol)
	}
	return all
}

func (m *marker) touch(e *entry, at line, old, current *check.Site) {
	fits := current != nil && current.Grade == check.Fits
	takes := old.Use == check.Reads || old.Use == check.Calls || old.Use == check.Names && old.Node.Module == ""
	switch {
	case e.isEcho || e.is(rule.DefaultChanged) != (old.Use == check.Omits):
	case e.is(rule.Removed, rule.Renamed) && (old.Use == check.Gives || old.Use == check.Completes):
	case e.is(rule.InputRequired) && old.Use != check.Completes:
	case e.is(rule.TypeUndecided) && fits && !takes:
	case old.Use == check.Offers && old.Grade == check.Doubtful:
		// A spread may pass it.
		e.suspect(at)
	case old.Use == check.Omits && isReplaced(old, current):
		// The new default may be that of another parameter, which only has the same position.
		e.suspect(at)
	case e.rule.Level != report.Breaking && !e.is(rule.TypeUndecided):
		e.uses, e.waived = append(e.uses, use{line: at}), e.waived|rule.AboutThePath
	case fits && isMisplaced(e, old, current):
		cause := fmt.Sprintf("the argument for %s now goes to %s", old.Wanted.Symbol.Name, current.Wanted.Symbol.Name)
		e.uses, e.waived, m.broken[at] = append(e.uses, use{at, cause}), rule.EveryCaveat, true
	case !fits || takes && (e.is(outputRules...) || e.is(rule.BaseRemoved, rule.TypeUndecided)):
		// The value may go where it cannot be followed.
		e.suspect(at)
	}
}

// isReplaced reports whether a call's new signature has no parameter of the old one's name.
func isReplaced(old, current *check.Site) bool {
	if current == nil || from(current.Wanted) == nil || current.Wanted.From.Signature == nil {
		return false
	}
	return !slices.ContainsFunc(current.Wanted.From.Signature.Parameters, func(p *surface.Symbol) bool { return p.Name == old.Wanted.Symbol.Name })
}

// isMisplaced reports whether a finding sends an argument that has no name to another parameter.
func isMisplaced(e *entry, old, current *check.Site) bool {
	if !old.ByPosition || current.Wanted == nil || current.Wanted.Symbol.Name == old.Wanted.Symbol.Name {
		return false
	}
	// A parameter that only has a new name is the same one.
	isTaker := func(p *surface.Symbol) bool { return p.Name == current.Wanted.Symbol.Name && !p.Has(surface.Rest) }
	takerIsOld := slices.ContainsFunc(old.Wanted.From.Signature.Parameters, isTaker)
	return e.is(rule.ParameterMoved) && (takerIsOld || !isReplaced(old, current)) || e.is(rule.Removed) && takerIsOld
}

// markHeld counts a namespace that is handed on, and an import of a computed name, as using all that they may hold.
func (m *marker) markHeld() {
	var namespaces []*surface.Symbol
	escapes, computed := map[*surface.Symbol][]use{}, map[string][]use{}
	for file := range m.texts {
		for _, escape := range m.notes[before][file].Escapes {
			if known := escapes[escape.Namespace]; escape.Namespace != nil && len(known) < maxGuesses {
				if known == nil {
					namespaces = append(namespaces, escape.Namespace)
				}
				escapes[escape.Namespace] = append(known, use{line{file, escape.Line}, "the whole module is handed on"})
			}
		}
		for _, load := range m.notes[before][file].Computed {
			if known := computed[load.Name]; !strings.HasPrefix(load.Name, ".") && len(known) < maxGuesses {
				computed[load.Name] = append(known, use{line{file, load.Line}, "the name of the module is computed"})
			}
		}
	}
	for _, namespace := range namespaces {
		for e := range m.heldBy(namespace) {
			e.hold(escapes[namespace])
		}
	}
	for _, e := range m.entries {
		for size := 0; len(computed) > 0 && size <= len(e.finding.Module) && e.moved.Direct && !e.isNew; size++ {
			e.hold(computed[e.finding.Module[:size]])
		}
	}
}

func (e *entry) hold(uses []use) {
	if !e.is(rule.Added, rule.Relaxed) {
		uses = uses[:min(len(uses), maxGuesses-e.guesses)]
		e.uses, e.guesses = append(e.uses, uses...), e.guesses+len(uses)
	}
}

// heldBy gives the findings about what a namespace exports, and about what that leads to in the same packages.
func (m *marker) heldBy(namespace *surface.Symbol) map[*entry]bool {
	program := m.programs[before]
	reached, packages, seen := map[*surface.Symbol]bool{}, map[string]bool{}, map[*surface.Symbol]bool{}
	var visit func(s *surface.Symbol)
	visit = func(s *surface.Symbol) {
		if name := program.PackageOf(s.File); name != "" {
			packages[name] = true
			reach.Mentioned(reach.Origin{Symbol: s, Names: true}, reached)
		} else if !seen[s] {
			seen[s] = true
			for _, export := range s.Exports {
				visit(export.Symbol)
			}
		}
	}
	visit(namespace)
	for _, export := range namespace.Exports {
		packages[program.PackageOf(export.Symbol.File)] = true
	}
	held := map[*entry]bool{}
	for s := range reached {
		if !packages[program.PackageOf(s.File)] {
			continue
		}
		for _, list := range [][]*entry{m.bySpot[before][report.Spot(s.Place)], m.byOwner[report.Spot(s.Place)]} {
			for _, e := range list {
				held[e] = true
			}
		}
	}
	return held
}
