package surface

import (
	"cmp"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

func placeOf(s *Symbol) Place {
	if s == nil {
		return Place{}
	}
	return s.Place
}

// report records a change once, however many paths lead to it. It returns the change, or nil in a trial.
func (c *comparer) report(at site, r *rule.Rule, message string) *Change {
	level := r.Level.AtMost(cmp.Or(at.ceiling, report.Breaking))
	if c.trial != nil {
		*c.trial += costOf(level)
		return nil
	}
	if at.deep && r.Level.Rank() < report.Risky.Rank() {
		return nil
	}
	change := &Change{Finding: r.Finding(cmp.Or(at.path, at.module), message), member: at.member, inherited: at.inherited}
	change.Level, change.Module = level, at.module
	old, current := placeOf(at.old), placeOf(at.new)
	shown := cmp.Or(current, placeOfSignature(at.signatures[1]))
	if change.InOld = shown.File == ""; change.InOld {
		shown = cmp.Or(old, placeOfSignature(at.signatures[0]), placeOf(at.owner))
	}
	change.File, change.Line = shown.File, int(shown.Line)
	keys := []changeKey{{rule: r, name: change.Symbol, message: message}}
	if old.File != "" || current.File != "" {
		keys = append(keys, changeKey{r, old, current, cmp.Or(at.old, at.new).Name, message})
	}
	kept, taken := c.keep(change, keys)
	if taken {
		kept.Old, kept.New = safetext.ClipPair(c.show(at, 0), c.show(at, 1), maxShown)
		c.count((len(kept.Old) + len(kept.New)) / 16)
	}
	if at.owner != nil && !slices.Contains(kept.owners, at.owner) {
		kept.owners = append(kept.owners, at.owner)
	}
	return kept
}

// show prints the old side of a site, 0, or its new side, 1.
func (c *comparer) show(at site, side int) string {
	if at.signatures[side] != nil {
		return c.language.describeSignature(at.callee, at.signatures[side])
	}
	return c.language.describe([2]*Symbol{at.old, at.new}[side])
}

func placeOfSignature(s *Signature) Place {
	if s == nil {
		return Place{}
	}
	return s.Place
}

// changeKey knows a change by its declarations, or with no places by its path.
type changeKey struct {
	rule          *rule.Rule
	old, new      Place
	name, message string
}

// keep holds, of two reports of one change, the higher level, and then the one made where the member is declared.
// It says whether that is this one.
func (c *comparer) keep(change *Change, keys []changeKey) (kept *Change, taken bool) {
	kept = change
	for _, key := range keys {
		kept = cmp.Or(c.reported[key], kept)
	}
	for _, key := range keys {
		c.reported[key] = kept
	}
	if kept == change {
		c.changes = append(c.changes, change)
	} else if order := change.Level.Rank() - kept.Level.Rank(); order > 0 || order == 0 && kept.inherited && !change.inherited {
		kept.Finding, kept.inherited = change.Finding, change.inherited
	} else {
		return kept, false
	}
	return kept, true
}
