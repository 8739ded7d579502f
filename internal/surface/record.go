package surface

import (
	"cmp"
	"slices"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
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
		*c.trial += map[report.Level]cost{report.Breaking: costOfBreak, report.Risky: costOfRisk, report.Additive: 1}[level]
		return nil
	}
	if at.deep && r.Level.Rank() < report.Risky.Rank() {
		return nil
	}
	change := Change{Finding: r.Finding(cmp.Or(at.path, at.module), message), member: at.member, inherited: at.inherited}
	change.Level, change.Module = level, at.module
	old, current := placeOf(at.old), placeOf(at.new)
	change.Old, change.New = c.language.describe(at.old), c.language.describe(at.new)
	for i, text := range []*string{&change.Old, &change.New} {
		if at.signatures[i] != nil {
			*text = c.language.describeSignature(at.callee, at.signatures[i])
		}
	}
	shown := cmp.Or(current, placeOfSignature(at.signatures[1]))
	if change.InOld = shown.File == ""; change.InOld {
		shown = cmp.Or(old, placeOfSignature(at.signatures[0]), placeOf(at.owner))
	}
	change.File, change.Line = shown.File, int(shown.Line)
	keys := []any{[3]string{r.ID, change.Symbol, message}}
	if old.File != "" || current.File != "" {
		keys = append(keys, declarationKey{r, old, current, cmp.Or(at.old, at.new).Name, message})
	}
	return c.keep(change, at.owner, keys)
}

func placeOfSignature(s *Signature) Place {
	if s == nil {
		return Place{}
	}
	return s.Place
}

type declarationKey struct {
	rule          *rule.Rule
	old, new      Place
	name, message string
}

// keep holds, of two reports of one change, the higher level, and then the one made where the member is declared.
func (c *comparer) keep(change Change, owner *Symbol, keys []any) *Change {
	at := len(c.changes)
	for _, key := range keys {
		if earlier, found := c.reported[key]; found {
			at = earlier
		}
	}
	for _, key := range keys {
		c.reported[key] = at
	}
	if at == len(c.changes) {
		c.changes = append(c.changes, change)
	}
	kept := &c.changes[at]
	if order := change.Level.Rank() - kept.Level.Rank(); order > 0 || order == 0 && kept.inherited && !change.inherited {
		kept.Finding, kept.inherited = change.Finding, change.inherited
	}
	if owner != nil && !slices.Contains(kept.owners, owner) {
		kept.owners = append(kept.owners, owner)
	}
	return kept
}
