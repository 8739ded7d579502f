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

// Change is a finding while it is chosen among the paths that lead to it.
type Change struct {
	report.Finding
	// traced becomes the finding's Trace. It is nil unless that was asked for.
	traced *report.Trace
	// weight and inherited choose among the paths that lead to one change.
	weight    int
	inherited bool
}

type judge struct {
	match.Matcher
	old, new *surface.Surface
	// graph says how programs get at the old release's declarations.
	graph *reach.Graph

	changes []*Change
	// reported finds a change that was already made of the same declarations, or in the same words.
	reported map[changeKey]*Change
	// judged holds the cost of each comparison of private declarations that has been made.
	judged map[judgement]int
	// trial, if set, takes the cost of changes in place of a report of them.
	trial      *int
	namespaces map[*surface.Symbol]map[string]surface.Export
	// expanding holds the aliases that are being opened with other arguments.
	expanding map[*surface.Symbol]bool
	// homes holds the module of each declaration that one exports, once it is needed.
	homes map[*surface.Symbol]string
	// offered holds the declarations that a public signature mentions, and that have no public name.
	offered map[*surface.Symbol]bool
	tracing bool
	// depth is how many types are being judged within each other, and chain how many private declarations.
	depth, chain int
}

// Compare lists the changes between two surfaces, and what could not be read of either.
// With tracing, it also says which declarations each change is about.
func Compare(old, current *surface.Surface, tracing bool) []*Change {
	c := newComparison(tracing)
	changes, _ := c.judge(old, current)
	return c.finish(changes)
}

// comparison is what the pieces of two surfaces have in common.
type comparison struct {
	tracing  bool
	work     relate.Work
	wrappers reach.Wrappers
	// sawNames is true once either side has had anything to compare.
	sawNames bool
}

func newComparison(tracing bool) *comparison {
	c := &comparison{tracing: tracing, wrappers: reach.Wrappers{}}
	c.work.Renew()
	return c
}

func (c *comparison) judge(old, current *surface.Surface) ([]*Change, map[reach.Doubt]bool) {
	j := &judge{
		Matcher: match.Matcher{Relation: relate.New(current.Language)}, old: old, new: current, tracing: c.tracing,
		reported: map[changeKey]*Change{}, judged: map[judgement]int{}, expanding: map[*surface.Symbol]bool{},
		namespaces: map[*surface.Symbol]map[string]surface.Export{},
	}
	if old.Outlined || current.Outlined {
		j.ExpectOutlines()
	}
	j.Work, j.graph = c.work, reach.New(j.Relation, c.wrappers)
	modules := match.Modules(old, current)
	var tiers [match.Tiers][]match.Declaration
	later := j.judgeModules(modules)
	// The most public tier goes first. A declaration that it reaches is then judged as its own, whatever other names it has.
	for tier := range tiers {
		for _, d := range later {
			tiers[d.Marks.Tier()] = append(tiers[d.Marks.Tier()], d)
		}
		later = j.judgeTier(tiers[tier], tier == 0)
		if tier == 0 {
			j.judgeLostModules(modules)
		}
	}
	j.addProblems()
	c.work, c.sawNames = j.Work, c.sawNames || !old.Empty() || !current.Empty()
	return j.changes, j.graph.Doubts
}

func (c *comparison) finish(changes []*Change) []*Change {
	for _, change := range changes {
		if t := change.traced; t != nil && len(t.Declarations[0])+len(t.Declarations[1])+len(t.Modules) > 0 && !rule.Blinds(change.Rule) {
			change.Trace = t
		}
	}
	unreadable := slices.ContainsFunc(changes, func(change *Change) bool { return change.Rule == rule.Unreadable.ID })
	if !c.sawNames && !unreadable {
		changes = append(changes, &Change{Finding: rule.NoSurface.Finding("", "neither release has declarations or exported names that can be read")})
	}
	return changes
}

// judgeTier judges all that some roots hold, and returns the less public names that it left for later.
func (j *judge) judgeTier(roots []match.Declaration, isPublic bool) []match.Declaration {
	j.Forget()
	matched := j.Names(roots)
	j.Expect(len(matched.Declarations))
	var changed []match.Declaration
	var asked []*surface.Symbol
	for _, d := range matched.Declarations {
		if !j.isUnchanged(d) {
			changed, asked = append(changed, d), append(asked, d.Old)
		}
	}
	j.graph.Add(oldNames(matched))
	if isPublic {
		j.offered = j.graph.Unnamed()
	}
	j.graph.Expect(asked)
	for _, name := range matched.Changed {
		j.judgeName(name)
	}
	for _, d := range changed {
		if j.PastLimit() {
			d.Marks = 0
			j.report(siteOf(d), rule.Unreadable, "this and later declarations were not compared: the work is past the limit for a surface of this size")
			break
		}
		j.Begin()
		j.judgeDeclaration(j.siteOfName(d), d.Old, d.New)
	}
	return matched.Later
}

// isUnchanged leaves both declarations complete, if they differ.
func (j *judge) isUnchanged(d match.Declaration) bool {
	if j.Begin(); j.HasOutlines() && j.PlainlyIdentical(d.Old, d.New) {
		return true
	}
	j.Complete(d.Old, d.New)
	j.Begin()
	return j.IdenticalSymbols(d.Old, d.New)
}

// oldNames lists all that programs could import from one tier, whether or not it is still there.
func oldNames(matched match.Result) []match.Declaration {
	all := slices.Clip(matched.Declarations)
	for _, name := range matched.Changed {
		if isGone := name.Fate == match.Lost || name.Fate == match.Unseen; isGone && name.Marks == 0 {
			all = append(all, name.Declaration)
		}
	}
	return all
}

// siteOfName counts use in a public signature as an offer.
func (j *judge) siteOfName(d match.Declaration) site {
	if j.offered[d.Old] {
		d.Marks &^= match.Unoffered
	}
	return siteOf(d)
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
}
