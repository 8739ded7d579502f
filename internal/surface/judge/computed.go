package judge

import (
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
)

// judgeOperands deals with a computed type that is written as before, and reports whether it is one.
// What changed is then a private declaration that it names, and that is judged once in its place.
func (j *judge) judgeOperands(at site, old, current *surface.Type, f flow) bool {
	if j.Unfold(old) != old || notation.Type(j.Language, old) != notation.Type(j.Language, current) {
		return false
	}
	before, after := namesIn(old), namesIn(current)
	if len(before) != len(after) {
		return false
	}
	var changed [][2]*surface.Type
	for i, a := range before {
		b := after[i]
		switch {
		case a.Op != b.Op || a.Op == surface.External && a.Name != b.Name:
			return false
		case a.Op == surface.External || a.Decl.Kind == surface.TypeParameter || j.Corresponds(a.Decl, b.Decl):
		case j.Identical(&surface.Type{Op: a.Op, Decl: a.Decl}, &surface.Type{Op: b.Op, Decl: b.Decl}):
		case areNamesakes(a.Decl, b.Decl):
			changed = append(changed, [2]*surface.Type{a, b})
		default:
			return false
		}
	}
	if len(changed) > 0 && j.trial == nil {
		for _, pair := range changed {
			// An operator may turn a type either way, so the ways that it has elsewhere count too.
			ways := f
			if j.graph.Reaches(pair[0].Decl) {
				ways = f.merged(flowOf(j.graph.Flow(pair[0].Decl)))
			}
			j.judgePrivate(at.with(rule.Computed), pair[0], pair[1], ways)
		}
	}
	return len(changed) > 0
}

func namesIn(t *surface.Type) (names []*surface.Type) {
	t.Each(func(t *surface.Type) {
		if t.Op == surface.Ref || t.Op == surface.Query || t.Op == surface.External {
			names = append(names, t)
		}
	})
	return names
}

// judgeBranches judges two conditional types that have one test, and reports whether they do.
func (j *judge) judgeBranches(at site, old, current *surface.Type, f flow) bool {
	if old.Name != surface.Conditional || current.Name != surface.Conditional || j.Unfold(old) != old {
		return false
	}
	old, current = surface.Undistributed(old), surface.Undistributed(current)
	if !j.Identical(old.Args[0], current.Args[0]) || !j.Identical(old.Args[1], current.Args[1]) {
		return false
	}
	at = at.with(rule.Computed)
	j.judgeType(at, old.Args[2], current.Args[2], f)
	j.judgeType(at, old.Args[3], current.Args[3], f)
	return true
}

// isComputed reports whether a type, or a member of its union, waits for type arguments before it can be evaluated.
func (j *judge) isComputed(t *surface.Type) bool {
	return slices.ContainsFunc(j.Alternatives(t, surface.OpenAll), func(member *surface.Type) bool {
		if member.IsNamed(surface.Operator, surface.Template) {
			return len(namesIn(member)) > 0
		}
		if member.Is(surface.Operator) {
			return slices.Contains([]string{surface.Conditional, surface.Mapped, surface.Index, surface.KeyOf}, member.Name)
		}
		return member.Is(surface.External) && j.Language.Selectors[member.Name] != 0
	})
}

// dependsOnArguments reports whether what a signature gives is chosen by a test that cannot be evaluated yet.
func (j *judge) dependsOnArguments(s *surface.Signature) bool {
	return j.Resolve(s.Result).IsNamed(surface.Operator, surface.Conditional)
}
