package gate

import (
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// The values of versioning.
const (
	bySemver   = "semver"
	byCalendar = "calendar"
)

// Versionings lists the values of the policy's versioning.
func Versionings() []string { return []string{bySemver, byCalendar} }

// Boundary is one glob of [surface]: it says that some symbols are public, or that they are internal.
type Boundary struct {
	Glob     string
	IsPublic bool
	// Source is the line that gave it.
	Source string
	// tried is set once a surface has been searched for it, and used if it was found.
	tried, used bool
}

// covers reports whether the glob matches a symbol, or a declaration or a module that holds it.
func (b *Boundary) covers(symbol string) bool {
	return Glob(b.Glob, symbol) || Glob(b.Glob+".*", symbol) || Glob(b.Glob+"/*", symbol)
}

// markSurface gives a publisher's own word on what is public. It has no say over the packages in a lockfile.
func (p *Policy) markSurface(r *report.Report) {
	if len(p.Surface) == 0 || r.Locked != nil {
		return
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Kind != report.KindAPI || rule.Blinds(f.Rule) || f.Rule == rule.NotInspected.ID {
			continue
		}
		switch deciding := p.boundaryOf(f.Symbol); {
		case deciding == nil:
		case deciding.IsPublic:
			rule.Waive(f, rule.AboutThePath)
		case !rule.Find(f.Rule).Harms():
			f.Level, f.Internal = report.Info, true
		case len(f.Uses) == 0:
			rule.Qualify(f, rule.MarkedInternal)
		}
	}
	if r.Symbols == nil {
		return
	}
	var unseen []*Boundary
	for _, b := range p.Surface {
		if b.tried = true; !b.used {
			unseen = append(unseen, b)
		}
	}
	if len(unseen) == 0 {
		return
	}
	for symbol := range r.Symbols {
		unseen = slices.DeleteFunc(unseen, func(b *Boundary) bool {
			b.used = b.covers(symbol)
			return b.used
		})
		if len(unseen) == 0 {
			return
		}
	}
}

// boundaryOf picks the glob that spells out most of a symbol, and of two alike the public one.
func (p *Policy) boundaryOf(symbol string) (deciding *Boundary) {
	spelled := func(b *Boundary) int { return len(b.Glob) - strings.Count(b.Glob, "*") }
	for _, b := range p.Surface {
		if !b.covers(symbol) {
			continue
		}
		if b.used = true; deciding == nil || spelled(b) > spelled(deciding) || spelled(b) == spelled(deciding) && b.IsPublic {
			deciding = b
		}
	}
	return deciding
}

func (p *Policy) unusedBoundaries() (notes []string) {
	for _, b := range slices.DeleteFunc(slices.Clone(p.Surface), func(b *Boundary) bool { return b.used || !b.tried }) {
		notes = append(notes, fmt.Sprintf("the glob %q of [surface] (%s) matches no symbol; write it as findings do, with its module first", b.Glob, b.Source))
	}
	return notes
}

// isCalendar is false for the packages in a lockfile, whose versions are not the policy's to describe.
func (p *Policy) isCalendar(r *report.Report) bool {
	return p.Versioning == byCalendar && r.Locked == nil
}
