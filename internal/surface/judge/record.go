package judge

import (
	"cmp"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
)

// maxShown is how much of a declaration a finding keeps, around the first difference.
const maxShown = 2000

// stepsPerReport is charged even for a change that was already made, as each heir of a base makes it again.
const stepsPerReport = 40

func placeOf(s *surface.Symbol) surface.Place {
	if s == nil {
		return surface.Place{}
	}
	return s.Place
}

// report records a change once, however many paths lead to it. It returns the change, or nil in a trial.
func (j *judge) report(at site, r *rule.Rule, message string) *Change {
	if j.trial != nil {
		*j.trial += r.Weight(at.caveats)
		return nil
	}
	if at.quiet && !r.Harms() {
		return nil
	}
	j.Count(stepsPerReport)
	change := &Change{Finding: r.Qualified(cmp.Or(at.path, at.module), message, at.caveats), weight: r.Weight(at.caveats), inherited: at.inherited}
	change.Module = at.module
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
	kept, taken := j.keep(change, keys)
	if taken {
		kept.Old, kept.New = j.showBoth(at)
		j.Count((len(kept.Old) + len(kept.New)) / 16)
	}
	if j.tracing {
		kept.trace(at)
	}
	return kept
}

// showBoth prints a site's two sides. If they are written alike, it opens the types in them until they differ.
func (j *judge) showBoth(at site) (old, current string) {
	old, current = j.show(at, 0), j.show(at, 1)
	if old != current || at.parting == nil {
		return safetext.ClipPair(old, current, maxShown)
	}
	before, after := at.parting.old, at.parting.new
	for range 2 {
		if a, b := notation.Type(j.Language, before), notation.Type(j.Language, after); a != b {
			return safetext.ClipPair(a, b, maxShown)
		}
		before, after = j.Unfold(before), j.Unfold(after)
	}
	return safetext.ClipPair(old, current, maxShown)
}

// shortList is the most parameters that are worth showing around the one that changed.
const shortList = 4

// showsParameter reports whether a change is to one parameter of a long list, and not to their order.
func (s site) showsParameter() bool {
	one := cmp.Or(s.old, s.new)
	if s.moved || one == nil || one.Kind != surface.Parameter {
		return false
	}
	return len(cmp.Or(s.signatures[0], s.signatures[1]).Parameters) > shortList
}

// show prints the old side of a site, 0, or its new side, 1.
func (j *judge) show(at site, side int) string {
	if at.signatures[side] != nil && !at.showsParameter() {
		return notation.Signature(j.Language, at.callee, at.signatures[side])
	}
	return notation.Declaration(j.Language, [2]*surface.Symbol{at.old, at.new}[side])
}

func placeOfSignature(s *surface.Signature) surface.Place {
	if s == nil {
		return surface.Place{}
	}
	return s.Place
}

// changeKey knows a change by its declarations, or with no places by its path.
type changeKey struct {
	rule          *rule.Rule
	old, new      surface.Place
	name, message string
}

// keep holds, of two reports of one change, the more harmful, and then the nearer.
// It says whether that is this one.
func (j *judge) keep(change *Change, keys []changeKey) (kept *Change, taken bool) {
	kept = change
	for _, key := range keys {
		kept = cmp.Or(j.reported[key], kept)
	}
	for _, key := range keys {
		j.reported[key] = kept
	}
	if kept == change {
		j.changes = append(j.changes, change)
	} else if order := change.weight - kept.weight; order > 0 || order == 0 && change.isNearer(kept) {
		kept.Finding, kept.weight, kept.inherited = change.Finding, change.weight, change.inherited
	} else {
		return kept, false
	}
	return kept, true
}

// isNearer prefers the place where a member is declared, and then fewer caveats.
func (c *Change) isNearer(other *Change) bool {
	if c.inherited != other.inherited {
		return other.inherited
	}
	return len(c.Caveats) < len(other.Caveats)
}
