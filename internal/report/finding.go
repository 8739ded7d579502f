package report

import (
	"cmp"
	"slices"
)

// Level says how much a finding matters.
type Level string

// The levels, from the highest.
const (
	Breaking Level = "breaking"
	Risky    Level = "risky"
	Additive Level = "additive"
	Info     Level = "info"
)

// Levels lists the levels from the highest.
func Levels() []Level { return []Level{Breaking, Risky, Additive, Info} }

// Rank orders levels: a higher level has a higher rank, and an unknown one has 0.
func (l Level) Rank() int {
	switch l {
	case Breaking:
		return 4
	case Risky:
		return 3
	case Additive:
		return 2
	case Info:
		return 1
	}
	return 0
}

// AtMost lowers the level to a ceiling.
func (l Level) AtMost(ceiling Level) Level {
	if l.Rank() > ceiling.Rank() {
		return ceiling
	}
	return l
}

// Kind says which analysis made a finding.
type Kind string

// The kinds.
const (
	KindAPI         Kind = "api"
	KindManifest    Kind = "manifest"
	KindSupplyChain Kind = "supply-chain"
)

// Finding is one thing that a reader or a gate should know.
type Finding struct {
	Rule    string `json:"rule"`
	Level   Level  `json:"level"`
	Kind    Kind   `json:"kind"`
	Symbol  string `json:"symbol"`
	Message string `json:"message"`
	Old     string `json:"old"`
	New     string `json:"new"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// InOld is true when File and Line point into the old release.
	InOld  bool   `json:"in_old,omitempty"`
	Module string `json:"module,omitempty"`
	// Caveats are the ids of the reasons why it may hurt less than its rule says.
	Caveats []string `json:"caveats,omitempty"`
	// Defect is true for a mistake that keeps the release from loading. No version announces one.
	Defect bool `json:"defect,omitempty"`
	// Chain is the package's imports that lead from an entry point to File.
	Chain []Use `json:"chain,omitempty"`

	// Internal marks a harmless change to what the policy calls internal.
	Internal bool   `json:"-"`
	Accepted bool   `json:"accepted,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Failing is true when this finding makes the gate fail.
	Failing bool `json:"failing,omitempty"`
	// Used is set on surface findings when the user's code was read.
	Used *bool `json:"used,omitempty"`
	// Uses are the lines that were resolved to what changed. Under a breaking finding, they are the lines that it breaks.
	Uses []Use `json:"uses,omitempty"`
	// PossibleUses are the lines that it may hurt, where a value's type could not be followed.
	PossibleUses []Use `json:"possible_uses,omitempty"`
	// Trace is set until the user's code has been matched with it.
	Trace *Trace `json:"-"`
	// Place is the file of the user's repository that an annotation points at.
	Place Use `json:"-"`
}

// Use is a line of a file: of the user's own code that a finding reaches, or of a chain of imports.
type Use struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the line of the user's code, without its indentation.
	Text string `json:"text,omitempty"`
	// Cause says what goes wrong on this line, where the finding's message does not.
	Cause string `json:"cause,omitempty"`
}

// Unused is true when the user's code was read and does not reach the finding.
func (f *Finding) Unused() bool { return f.Used != nil && !*f.Used }

// SortFindings puts findings in their stable order: used first, then by level.
func SortFindings(findings []Finding) {
	unused := func(f *Finding) int {
		if f.Unused() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := cmp.Or(unused(&a)-unused(&b), b.Level.Rank()-a.Level.Rank()); order != 0 {
			return order
		}
		return cmp.Or(
			cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Module, b.Module), cmp.Compare(a.Symbol, b.Symbol),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
		)
	})
}

// Counts is the number of findings at each level.
type Counts struct {
	Breaking int `json:"breaking"`
	Risky    int `json:"risky"`
	Additive int `json:"additive"`
	Info     int `json:"info"`
}

// Add counts one finding.
func (c *Counts) Add(level Level) {
	switch level {
	case Breaking:
		c.Breaking++
	case Risky:
		c.Risky++
	case Additive:
		c.Additive++
	case Info:
		c.Info++
	}
}

// Total is the number of findings at all levels.
func (c Counts) Total() int { return c.Breaking + c.Risky + c.Additive + c.Info }

// Highest is the highest level that has a finding, or "".
func (c Counts) Highest() Level {
	for i, n := range []int{c.Breaking, c.Risky, c.Additive, c.Info} {
		if n > 0 {
			return Levels()[i]
		}
	}
	return ""
}

// Count tallies findings by level.
func Count(findings []Finding) Counts {
	var counts Counts
	for i := range findings {
		counts.Add(findings[i].Level)
	}
	return counts
}

// RequiredBump is the version step that a list of findings needs. A defect needs a fix, and no step.
func RequiredBump(findings []Finding) string {
	required := BumpPatch
	for i := range findings {
		switch finding := &findings[i]; {
		case finding.Defect:
		case finding.Level == Breaking:
			return BumpMajor
		case finding.Level == Additive:
			required = BumpMinor
		}
	}
	return required
}
