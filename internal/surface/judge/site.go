package judge

import (
	"cmp"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// site is where a change is being looked for.
type site struct {
	path, module string
	// old and new are the innermost declarations, members or parameters. Either may be nil.
	old, new *surface.Symbol
	// signatures, if set, are shown in place of old and new.
	signatures [2]*surface.Signature
	callee     string
	// owner is the innermost old declaration, and member its member that holds the site.
	owner     *surface.Symbol
	member    string
	caveats   rule.Caveats
	inherited bool
	// deep marks what is not advertised, where only harm is worth a word.
	deep bool
	// writable marks a class's property, which programs may also assign to.
	writable bool
	// bivariant marks a method that programs may both call and implement.
	bivariant bool
}

// inside moves to a member or a parameter.
func (s site) inside(old, current *surface.Symbol) site {
	s.path, s.old, s.new = match.Join(s.path, cmp.Or(old, current).Name), old, current
	s.writable, s.bivariant = false, false
	return s
}

func (s site) with(caveats rule.Caveats) site {
	s.caveats |= caveats
	return s
}

// aboutTypes marks a change that only a type checker would notice.
func (j *judge) aboutTypes(at site) site {
	if j.new.Unchecked {
		return at.with(rule.Unchecked)
	}
	return at
}

func siteOf(d match.Declaration) site {
	at := site{path: d.Path, module: d.Module, old: d.Old, new: d.New, owner: d.Old, deep: d.Standing != match.Advertised}
	if at.path == "" {
		at.path = d.Old.Name
	}
	switch d.Standing {
	case match.Deep:
		at.caveats = rule.DeepImport
	case match.Unlisted:
		at.caveats = rule.UnlistedName
	default:
	}
	return at
}
