package surface

import (
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

const (
	// fuelPerSymbol is the steps that one declaration's comparison may take before it is called undecided.
	fuelPerSymbol      = 200_000
	fuelPerDeclaration = 2_000
	// mostSteps ends a comparison that keeps earning fuel, as one of many objects with many others does.
	mostSteps = 5_000_000
	// allSteps, with stepsPerMatch for each declaration, is the work allowed for two whole surfaces.
	allSteps, stepsPerMatch = 15_000_000, 2_000
	// maxList is the most parameters, overloads or bases that are matched with each other.
	maxList = 2_000
	// maxChain is how many declarations are followed within each other, which keeps the stack in bounds.
	maxChain = 20_000
)

// Change is a finding, with what in the old release a program must use to be reached by it.
type Change struct {
	report.Finding
	names  []exportName
	owners []*Symbol
	// member must also be named by the program, if it is set.
	member    string
	modules   []string
	inherited bool
}

// exportName is a name in one module or namespace.
type exportName struct {
	container *Symbol
	name      string
}

type comparer struct {
	language *Language
	old, new *Surface
	changes  []*Change
	// reported finds a change that was already made of the same declarations, or in the same words.
	reported map[changeKey]*Change

	lostDeep []*Module
	// flatValue is the structure of flatOf's value, which is asked for many times in a row.
	flatOf    *Symbol
	flatValue *flat

	namespaces   map[*Symbol]map[string]Export
	partner      map[*Symbol]*Symbol
	morePartners map[pair]bool
	twins        map[*Symbol]*Symbol
	directions   map[*Symbol]direction
	variances    map[*Symbol]direction
	sameness     map[pair]bool
	assumed      []pair
	assigning    map[pair]bool
	judged       map[judgement]cost
	// trial, if set, takes the cost of changes in place of a report of them.
	trial *cost

	fuel, steps, stepsLeft                      int
	expansion, unfolding, nesting, depth, chain int
}

// spend reports whether the work allowed for one declaration is used up.
func (c *comparer) spend() bool {
	c.fuel--
	c.count(1)
	return c.fuel < 0
}

// count adds work that no fuel pays for.
func (c *comparer) count(steps int) {
	if c.steps, c.stepsLeft = c.steps+steps, c.stepsLeft-steps; c.steps > mostSteps || c.stepsLeft < 0 {
		c.fuel = -mostSteps
	}
}

// refuel starts the work on another declaration.
func (c *comparer) refuel() { c.fuel, c.steps = fuelPerSymbol, 0 }

func newComparer(old, current *Surface) *comparer {
	return &comparer{
		language: current.Language, old: old, new: current, stepsLeft: allSteps, reported: map[changeKey]*Change{}, namespaces: map[*Symbol]map[string]Export{},
		partner: map[*Symbol]*Symbol{}, morePartners: map[pair]bool{}, twins: map[*Symbol]*Symbol{},
		directions: map[*Symbol]direction{}, variances: map[*Symbol]direction{},
		sameness: map[pair]bool{}, assigning: map[pair]bool{}, judged: map[judgement]cost{},
	}
}

// Compare lists the changes between two surfaces, and what could not be read of either.
func Compare(old, current *Surface) []*Change {
	c := newComparer(old, current)
	// Growing this table would cost more than filling it.
	names := 0
	for _, module := range old.Modules {
		names += len(module.Root.Exports)
	}
	c.partner = make(map[*Symbol]*Symbol, 6*names)
	// What is advertised goes first, so that a change which it reaches is never put down as deep.
	advertised, deep := c.matchModules()
	matches, unlisted := c.matchAll(advertised)
	c.judgeAll(matches)
	clear(c.sameness)
	matches, _ = c.matchAll(append(unlisted, deep...))
	c.judgeAll(matches)
	c.lostDeepModules()

	repeated := map[[2]string]bool{}
	for _, problem := range current.Problems {
		c.changes, repeated[[2]string{problem.Rule, problem.Symbol}] = append(c.changes, &Change{Finding: problem}), true
	}
	for _, problem := range old.Problems {
		if !repeated[[2]string{problem.Rule, problem.Symbol}] {
			problem.InOld = true
			c.changes = append(c.changes, &Change{Finding: problem})
		}
	}
	if old.Empty() && current.Empty() && !slices.ContainsFunc(c.changes, func(change *Change) bool { return change.Rule == rule.Unreadable.ID }) {
		c.changes = append(c.changes, &Change{Finding: rule.NoSurface.Finding("", "neither release has declarations or exported names that can be read")})
	}
	return c.changes
}

func (c *comparer) judgeAll(matches []match) {
	var changed []*match
	if c.stepsLeft >= 0 {
		c.stepsLeft += stepsPerMatch * len(matches)
	}
	for i, m := range matches {
		if c.refuel(); !c.identicalSymbols(m.old, m.new) {
			changed = append(changed, &matches[i])
		}
	}
	if len(changed) > 0 {
		c.traceDirections(matches)
	}
	for _, m := range changed {
		if c.stepsLeft < 0 {
			c.report(m.site(), rule.Unreadable, "this and later declarations were not compared: the work is past the limit for a surface of this size")
			return
		}
		c.refuel()
		c.judgeDeclaration(m.site(), m.old, m.new)
	}
}
