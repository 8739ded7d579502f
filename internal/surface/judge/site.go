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
	// signatures, if set, are shown in place of old and new, after callee.
	signatures [2]*surface.Signature
	callee     string
	// owner is the innermost old declaration, and member its member that holds the site.
	owner  *surface.Symbol
	member string
	// caveats go with every change that is found here or further in.
	caveats rule.Caveats
	// inherited marks a member that is declared in a base.
	inherited bool
	// quiet marks what is not advertised, where only harm is worth a word.
	quiet bool
	// constant marks the type of a constant, up to the first function in it.
	constant bool
	// constraint marks the bound of a type parameter.
	constraint bool
	// fetched marks a type that a function gives. Programs rely on its members being there, whoever else builds it.
	fetched bool
	// unreached marks a type that no signature takes or gives.
	unreached bool
	local
}

// local is what holds for one member or declaration, and not for those inside it.
type local struct {
	// writable marks a class's property, which programs may also assign to.
	writable bool
	// moved marks a parameter whose place among the others changed.
	moved bool
	// parting, if set, is shown where the declarations print alike.
	parting *parting
	// static marks a class itself, as against its instances.
	static bool
	// bivariant marks a method that programs may both call and implement.
	bivariant bool
	// whenRequired are the caveats of a member that must now be given, and whenBuilt those of a constructor or a subclass.
	whenRequired, whenBuilt rule.Caveats
}

func siteOf(d match.Declaration) site {
	at := site{path: d.Path, module: d.Module, old: d.Old, new: d.New, owner: d.Old}
	if at.path == "" {
		at.path = d.Old.Name
	}
	return at.marked(d.Marks)
}

// marked gives a site the caveats of its path.
func (s site) marked(marks match.Marks) site {
	for _, pair := range [...]struct {
		marks  match.Marks
		caveat rule.Caveats
	}{
		{match.Deep, rule.DeepImport}, {match.Internal | match.InternalModule, rule.MarkedInternal},
		{match.Unoffered, rule.NotOffered}, {match.Unlisted, rule.UnlistedName},
	} {
		if marks&pair.marks != 0 {
			s.caveats |= pair.caveat
		}
	}
	s.quiet = marks&(match.Deep|match.InternalModule|match.Unlisted) != 0
	return s
}

// inside moves to a member or a parameter.
func (s site) inside(old, current *surface.Symbol) site {
	s.path, s.old, s.new = match.Join(s.path, cmp.Or(old, current).Name), old, current
	s.local = local{}
	return s
}

func (s site) with(caveats rule.Caveats) site {
	s.caveats |= caveats
	return s
}

// whenMissing adds the caveats of an output that may now be missing.
func (s site) whenMissing(f flow) site { return s.withIf(!s.fetched, f.out) }

// withIf adds caveats where a condition holds.
func (s site) withIf(holds bool, caveats rule.Caveats) site {
	if holds {
		return s.with(caveats)
	}
	return s
}

// aboutTypes marks a change that only a type checker would notice.
func (j *judge) aboutTypes(at site) site { return at.withIf(j.new.Unchecked, rule.Unchecked) }
