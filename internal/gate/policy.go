// Package gate holds the policy, and turns findings into a verdict.
package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pkgdiff/internal/nearest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The modes of --fail-on.
const (
	Semver   = "semver"
	Breaking = "breaking"
	Risky    = "risky"
	Any      = "any"
	Never    = "never"
)

// Modes lists the values of --fail-on.
func Modes() []string { return []string{Semver, Breaking, Risky, Any, Never} }

// Policy is what a gate fails on, and what it lets through.
type Policy struct {
	FailOn string
	// MinAge fails a release that is younger, in every mode.
	MinAge Age
	// Levels replaces the levels of rules and the ceilings of caveats.
	Levels      rule.Overrides
	Acceptances []*Acceptance
	// Versioning and Surface describe the user's own packages.
	Versioning string
	Surface    []*Boundary

	// exact holds the acceptances that name one symbol, and inexact the others. An adopted gate may have thousands.
	exact   map[string][]*Acceptance
	inexact []*Acceptance
}

// Acceptance waves findings through.
type Acceptance struct {
	Rule string
	// Symbol and Package are globs. The empty one matches all.
	Symbol, Package string
	Reason          string
	// Until is the last day on which it counts, as 2006-01-02, or "".
	Until string
	// Source is the flag or the line that gave it.
	Source string
	used   bool
}

// ParseAcceptance reads the RULE[:SYMBOL_GLOB] of --accept.
func ParseAcceptance(text string) (*Acceptance, error) {
	id, symbol, _ := strings.Cut(text, ":")
	if err := nearest.Check("rule", id, rule.IDs()); err != nil {
		return nil, fmt.Errorf("--accept: %w", err)
	}
	return &Acceptance{Rule: id, Symbol: symbol, Reason: "accepted on the command line", Source: "--accept"}, nil
}

// candidates lists the acceptances that may cover a symbol.
func (p *Policy) candidates(symbol string) []*Acceptance {
	if p.exact == nil {
		p.exact, p.inexact = map[string][]*Acceptance{}, nil
		for _, a := range p.Acceptances {
			if a.Symbol == "" || strings.ContainsAny(a.Symbol, `*?\`) {
				p.inexact = append(p.inexact, a)
			} else {
				p.exact[a.Symbol] = append(p.exact[a.Symbol], a)
			}
		}
	}
	return slices.Concat(p.exact[symbol], p.inexact)
}

func (a *Acceptance) expired(now time.Time) bool {
	return a.Until != "" && now.Format(time.DateOnly) > a.Until
}

func (a *Acceptance) covers(finding *report.Finding, pkg string) bool {
	return a.Rule == finding.Rule && (a.Symbol == "" || Glob(a.Symbol, finding.Symbol)) && (a.Package == "" || Glob(a.Package, pkg))
}

func (a *Acceptance) String() string {
	return strings.TrimSuffix(a.Rule+":"+a.Symbol, ":") + " (" + a.Source + ")"
}
