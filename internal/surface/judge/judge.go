// Package judge turns matched declarations into changes, each with its rule and its caveats.
package judge

import (
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/reach"
	"pkgdiff/internal/surface/relate"
)

// Change is a finding, with what in the old release a program must use to be reached by it.
type Change struct {
	report.Finding
	names  []exportName
	owners []*surface.Symbol
	// member must also be named by the program, if it is set.
	member  string
	modules []string
	// weight and inherited choose among the paths that lead to one change.
	weight    int
	inherited bool
}

func (c *Change) adds() bool { return c.Rule == rule.Added.ID || c.Rule == rule.Relaxed.ID }

// exportName is a name in one module or namespace.
type exportName struct {
	container *surface.Symbol
	name      string
}

type judge struct {
	match.Matcher
	old, new   *surface.Surface
	directions reach.Directions

	changes []*Change
	// reported finds a change that was already made of the same declarations, or in the same words.
	reported map[changeKey]*Change
	// judged holds the cost of each comparison of private declarations that has been made.
	judged map[judgement]int
	// trial, if set, takes the cost of changes in place of a report of them.
	trial      *int
	namespaces map[*surface.Symbol]map[string]surface.Export
	// depth is how many types are being judged within each other.
	depth int
}

// Compare lists the changes between two surfaces, and what could not be read of either.
func Compare(old, current *surface.Surface) []*Change {
	j := &judge{
		Matcher: match.Matcher{Relation: relate.New(current.Language)}, old: old, new: current, directions: reach.Directions{},
		reported: map[changeKey]*Change{}, judged: map[judgement]int{}, namespaces: map[*surface.Symbol]map[string]surface.Export{},
	}
	modules := match.Modules(old, current)
	advertised, deep := j.judgeModules(modules)
	// What is advertised goes first, so that a change which it reaches is never put down as deep.
	unlisted := j.judgeAll(advertised)
	j.Forget()
	j.judgeAll(append(unlisted, deep...))
	j.judgeLostDeepModules(modules)
	j.addProblems()
	return j.changes
}

// judgeAll judges all that some roots hold, and returns the unlisted names that it left for later.
func (j *judge) judgeAll(roots []match.Declaration) []match.Declaration {
	matched := j.Names(roots)
	for _, name := range matched.Changed {
		j.judgeName(name)
	}
	j.Expect(len(matched.Declarations))
	var changed []match.Declaration
	for _, d := range matched.Declarations {
		j.Begin()
		if !j.IdenticalSymbols(d.Old, d.New) {
			changed = append(changed, d)
		}
	}
	if len(changed) > 0 {
		j.directions.Trace(j.Relation, matched.Declarations)
	}
	for _, d := range changed {
		if j.PastLimit() {
			j.report(siteOf(d), rule.Unreadable, "this and later declarations were not compared: the work is past the limit for a surface of this size")
			break
		}
		j.Begin()
		j.judgeDeclaration(siteOf(d), d.Old, d.New)
	}
	return matched.Unlisted
}

// addProblems says once what could not be read.
func (j *judge) addProblems() {
	repeated := map[[2]string]bool{}
	for _, problem := range j.new.Problems {
		j.changes = append(j.changes, &Change{Finding: problem})
		repeated[[2]string{problem.Rule, problem.Symbol}] = true
	}
	for _, problem := range j.old.Problems {
		if !repeated[[2]string{problem.Rule, problem.Symbol}] {
			problem.InOld = true
			j.changes = append(j.changes, &Change{Finding: problem})
		}
	}
	unreadable := slices.ContainsFunc(j.changes, func(change *Change) bool { return change.Rule == rule.Unreadable.ID })
	if j.old.Empty() && j.new.Empty() && !unreadable {
		j.changes = append(j.changes, &Change{Finding: rule.NoSurface.Finding("", "neither release has declarations or exported names that can be read")})
	}
}
