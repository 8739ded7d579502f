package surface

import (
	"cmp"

	"pkgdiff/internal/report"
)

// site is where a change is being looked for.
type site struct {
	path, module string
	// old and new are the innermost declarations, members or parameters. Either may be nil.
	old, new *Symbol
	// signatures, if set, are shown in place of old and new.
	signatures [2]*Signature
	callee     string
	// owner is the innermost old declaration, and member its member that holds the site.
	owner     *Symbol
	member    string
	ceiling   report.Level
	inherited bool
	// deep marks what is not advertised, where only harm is worth a word.
	deep bool
	// writable marks a class's property, which programs may also assign to.
	writable bool
	// bivariant marks a method that programs may both call and implement.
	bivariant bool
}

func join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// inside moves to a member or a parameter.
func (s site) inside(old, current *Symbol) site {
	s.path, s.old, s.new = join(s.path, cmp.Or(old, current).Name), old, current
	s.writable, s.bivariant = false, false
	return s
}

func (s site) atMost(ceiling report.Level) site {
	if ceiling != "" {
		s.ceiling = cmp.Or(s.ceiling, ceiling).AtMost(ceiling)
	}
	return s
}

// cost ranks what a trial found: any break outweighs all risks.
type cost int

const (
	costOfRisk  cost = 1 << 10
	costOfBreak cost = 1 << 20
)

func costOf(level report.Level) cost {
	switch level {
	case report.Breaking:
		return costOfBreak
	case report.Risky:
		return costOfRisk
	case report.Additive:
		return 1
	default:
		return 0
	}
}

// try runs a comparison without reporting it.
func (c *comparer) try(compare func()) (total cost) {
	outer := c.trial
	c.trial = &total
	compare()
	c.trial = outer
	return total
}
