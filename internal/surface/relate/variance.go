package relate

import (
	"cmp"
	"slices"

	"pkgdiff/internal/surface"
)

// ArgumentVariance is Out if a Ref or an External grows with one of its arguments, In if it shrinks, and Both if it does neither.
// A collection counts as growing with its items, as its users experience it, even where a checker holds it invariant.
// The variance is not known for a generic that was not read, or for an argument that only a conditional type tests. It is then Both.
func (r *Relation) ArgumentVariance(t *surface.Type, i int) (variance surface.Direction, known bool) {
	u := r.usageOf(t, i, r.solve)
	onlyTested := u.tested && u.anywhere == 0
	if onlyTested || u.unread && u.firm != surface.Both {
		return surface.Both, false
	}
	return cmp.Or(u.firm, u.anywhere, surface.Out), true
}

// usage says where a declaration mentions one of its type parameters.
type usage struct {
	// anywhere holds the directions of all mentions. firm leaves out the parameters of methods, which may go either way.
	// plain also leaves out the mentions within an operator or a generic that was not read.
	anywhere, firm, plain surface.Direction
	// tested is set by the test of a conditional type, unread by a generic that was not read, and computed by any operator.
	tested, unread, computed bool
}

// plainly is the usage of a mention in one direction.
func plainly(d surface.Direction) usage { return usage{anywhere: d, firm: d, plain: d} }

// through is the usage of an argument, for a generic that stands at u.
func (u usage) through(argument usage) usage {
	return usage{
		anywhere: u.anywhere.Through(argument.anywhere), firm: u.firm.Through(argument.firm), plain: u.plain.Through(argument.plain),
		tested: u.tested || argument.tested, unread: u.unread || argument.unread, computed: u.computed || argument.computed,
	}
}

func (u usage) with(other usage) usage {
	return usage{
		anywhere: u.anywhere | other.anywhere, firm: u.firm | other.firm, plain: u.plain | other.plain,
		tested: u.tested || other.tested, unread: u.unread || other.unread, computed: u.computed || other.computed,
	}
}

// usageOf asks usages about a declared generic, and the language about any other.
func (r *Relation) usageOf(t *surface.Type, i int, usages func(*surface.Symbol) []usage) usage {
	switch {
	case t.Op == surface.Ref && i < len(t.Decl.TypeParameters):
		return usages(t.Decl)[i]
	case t.Op != surface.External:
		return plainly(surface.Out)
	}
	variances, listed := r.Language.Variances[t.Name]
	if !listed && !r.BuiltIn(t) {
		return usage{unread: true}
	}
	u := plainly(surface.Out)
	if i < len(variances) {
		u = plainly(variances[i])
	}
	if !r.BuiltIn(t) {
		u.plain, u.computed = 0, true
	}
	return u
}

// solve finds the usages of a declaration together with those of every generic that it leads to.
// All start as unused and grow until none changes, so the result does not depend on which was asked for first.
func (r *Relation) solve(start *surface.Symbol) []usage {
	if solved, known := r.usages[start]; known {
		return solved
	}
	r.usages[start] = make([]usage, len(start.TypeParameters))
	pending := []*surface.Symbol{start}
	queued := map[*surface.Symbol]bool{start: true}
	users := map[*surface.Symbol][]*surface.Symbol{}
	enqueue := func(decl *surface.Symbol) {
		if !queued[decl] {
			pending, queued[decl] = append(pending, decl), true
		}
	}
	for len(pending) > 0 {
		decl := pending[0]
		pending, queued[decl] = pending[1:], false
		s := survey{relation: r, parameters: decl.TypeParameters, found: make([]usage, len(decl.TypeParameters))}
		s.usages = func(other *surface.Symbol) []usage {
			if _, met := r.usages[other]; !met {
				r.usages[other] = make([]usage, len(other.TypeParameters))
				enqueue(other)
			}
			users[other] = append(users[other], decl)
			return r.usages[other]
		}
		s.walk(decl.Type, plainly(surface.Out))
		if !slices.Equal(s.found, r.usages[decl]) {
			r.usages[decl] = s.found
			for _, user := range users[decl] {
				enqueue(user)
			}
			delete(users, decl)
		}
	}
	return r.usages[start]
}

// survey collects the usages of one declaration's parameters, from what is known so far of other declarations.
type survey struct {
	relation   *Relation
	usages     func(*surface.Symbol) []usage
	parameters []*surface.Symbol
	found      []usage
}

func (s *survey) walk(t *surface.Type, at usage) {
	if t == nil || t.IsNamed(surface.Operator, surface.This) {
		return
	}
	if t.Op == surface.Ref && t.Decl.Kind == surface.TypeParameter {
		if i := slices.Index(s.parameters, t.Decl); i >= 0 {
			s.found[i] = s.found[i].with(at)
		}
	}
	for i, arg := range t.Args {
		if t.Op == surface.Operator {
			s.walk(arg, at.through(operandUsage(t, i)))
		} else {
			s.walk(arg, at.through(s.relation.usageOf(t, i, s.usages)))
		}
	}
	if t.Shape == nil {
		return
	}
	for _, base := range t.Shape.Bases {
		s.walk(base, at)
	}
	for _, member := range t.Shape.Members {
		if member.Kind == surface.Method && member.Value.Is(surface.Object) {
			s.signatures(member.Value.Shape.Calls, at, usage{anywhere: surface.In})
		} else {
			s.walk(member.Value, at)
		}
	}
	s.signatures(t.Shape.Calls, at, plainly(surface.In))
	s.signatures(t.Shape.Constructs, at, plainly(surface.In))
}

func (s *survey) signatures(signatures []*surface.Signature, at, ofParameters usage) {
	for _, signature := range signatures {
		for _, parameter := range signature.TypeParameters {
			s.walk(parameter.Type, at.through(usage{anywhere: surface.In, computed: true}))
		}
		for _, parameter := range signature.Parameters {
			s.walk(parameter.Value, at.through(ofParameters))
		}
		s.walk(signature.Result, at)
	}
}

func operandUsage(t *surface.Type, i int) usage {
	u := plainly(surface.Out)
	switch {
	case t.Name == surface.OptionalItem || t.Name == surface.RestItems:
		return u
	case t.Name == surface.Conditional && i < 2:
		u = usage{tested: true}
	case t.Name == surface.KeyOf, t.Name == surface.Mapped && i == 0:
		// More members make a smaller type.
		u = plainly(surface.In)
	}
	u.plain, u.computed = 0, true
	return u
}
