package judge

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// judgeConstant deals with a literal that stands for another value, and reports whether it is one.
func (j *judge) judgeConstant(at site, old, current *surface.Type, f flow) bool {
	if old.Op != surface.Literal || current.Op != surface.Literal || old.Args[0].Name != current.Args[0].Name || f.given() {
		return false
	}
	if j.old.Version != "" && strings.ReplaceAll(old.Name, j.old.Version, j.new.Version) == current.Name {
		// It only follows the release's number.
		return true
	}
	if !at.constant && (at.old == nil || !at.old.Has(surface.Constant)) {
		return false
	}
	j.report(at, rule.ValueChanged, "has another value")
	return true
}

// isData reports whether a type is only the shape of a value that was written out.
func (j *judge) isData(t *surface.Type) bool {
	switch {
	case t.Is(surface.Literal) || t.Is(surface.Never) || j.Language.IsNothing(t):
		return true
	case t.Is(surface.Union) || t.Is(surface.Tuple):
		return !slices.ContainsFunc(t.Args, func(arg *surface.Type) bool { return !j.isData(arg) })
	case t.Is(surface.Object):
		return len(t.Shape.Calls)+len(t.Shape.Constructs) == 0
	}
	return false
}

// keepsKind reports whether data stays of its kind: a list a list, a text a text. What was missing may become anything.
func (j *judge) keepsKind(p parting) bool {
	kindOf := func(t *surface.Type) string {
		if t.Is(surface.Tuple) {
			return "list"
		}
		return cmp.Or(j.variantKind(t), "nothing")
	}
	had := map[string]bool{}
	for _, member := range j.Alternatives(p.old, surface.OpenAll) {
		had[kindOf(member)] = true
	}
	wasMissing := len(had) == 0 || len(had) == 1 && had["nothing"]
	return wasMissing || !slices.ContainsFunc(j.Alternatives(p.gained, surface.OpenAll), func(t *surface.Type) bool { return !had[kindOf(t)] })
}

// judgeChoices reports the values that a constant no longer holds, where an input takes only those that it does.
func (j *judge) judgeChoices(at site, old, current *surface.Type) {
	kept := map[string]bool{}
	current.Each(func(t *surface.Type) { kept[t.Name] = kept[t.Name] || t.Op == surface.Literal })
	var lost []*surface.Type
	if old.Is(surface.Tuple) && current.Is(surface.Tuple) {
		lost = slices.DeleteFunc(slices.Clone(old.Args), func(t *surface.Type) bool { return !t.Is(surface.Literal) || kept[t.Name] })
	}
	if len(lost) > 0 {
		j.report(at, rule.InputNarrowed, "no longer has "+j.clipped(surface.UnionOf(lost...))+", and an input takes only what it has")
	}
}
