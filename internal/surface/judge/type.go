package judge

import (
	"cmp"
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/relate"
)

// maxDepth is how many types are judged within each other.
const maxDepth = 4 * relate.MaxExpansion

// judgeType goes down through what two types share, and judges them whole where they part.
func (j *judge) judgeType(at site, old, current *surface.Type, f flow) {
	if old.Is(surface.Untyped) || current.Is(surface.Untyped) || j.Identical(old, current) {
		return
	}
	if j.depth > maxDepth || j.Exhausted() {
		j.tooInvolved(at)
		return
	}
	j.depth++
	defer func() { j.depth-- }()
	if j.judgePlainItems(at, old, current, f) {
		return
	}
	if old.Op == current.Op && j.judgeAlike(at, old, current, f) {
		return
	}
	if j.judgeRehomed(at, old, current) {
		return
	}
	olds, news := j.Alternatives(old, j.isPrivate), j.Alternatives(current, j.isPrivate)
	if len(olds) == 1 && len(news) == 1 {
		j.judgeAtoms(at, old, current, olds[0], news[0], f)
		return
	}
	j.judgeUnions(at, olds, news, f)
}

func (j *judge) tooInvolved(at site) {
	j.report(at, rule.TypeUndecided, "the type is too involved to compare")
}

// isPrivate reports whether a type's changes have no declaration of their own to be reported at.
func (j *judge) isPrivate(t *surface.Type) bool { return t != nil && !j.HasPartner(t.Decl) }

// judgeAlike judges two types of one form part by part, and reports whether it could.
func (j *judge) judgeAlike(at site, old, current *surface.Type, f flow) bool {
	switch old.Op {
	case surface.Ref, surface.Query:
		return j.judgeReferences(at, old, current, f)
	case surface.External:
		isComputed := j.Language.Opaque != nil && j.Language.Opaque(old) || j.Unfold(old) != old
		if old.Name != current.Name || len(old.Args) != len(current.Args) {
			return false
		}
		if isComputed {
			return j.judgeOperands(at, old, current, f)
		}
		j.judgeArguments(at, old, current, f)
		return true
	case surface.Operator:
		if old.Name == surface.Predicate && current.Name == surface.Predicate && len(old.Args) == len(current.Args) {
			j.judgeType(at, old.Args[len(old.Args)-1], current.Args[len(old.Args)-1], f)
			return true
		}
		return j.judgeBranches(at, old, current, f) || j.judgeOperands(at, old, current, f)
	default:
		return false
	}
}

// judgeReferences judges two names of one declaration, and reports whether they are that.
func (j *judge) judgeReferences(at site, old, current *surface.Type, f flow) bool {
	if !j.Corresponds(old.Decl, current.Decl) {
		if !areNamesakes(old.Decl, current.Decl) {
			return false
		}
		// A trial chooses among overloads, and a declaration's own changes are the same for all of them.
		if j.trial == nil {
			j.judgePrivate(at, old, current, f)
		}
	}
	j.judgeArguments(at, old, current, f)
	return true
}

func areNamesakes(old, current *surface.Symbol) bool {
	hasStructure := old.Kind != surface.TypeParameter && old.Kind != surface.Enum && old.Kind != surface.EnumMember
	return hasStructure && old.Name == current.Name && len(old.TypeParameters) == len(current.TypeParameters)
}

// judgePrivate judges a declaration that has no public name, by the way in which a site uses it.
func (j *judge) judgePrivate(at site, old, current *surface.Type, f flow) {
	inner := site{
		path: at.path, module: at.module, old: old.Decl, new: current.Decl, owner: old.Decl,
		caveats: at.caveats, inherited: at.inherited, quiet: at.quiet, unreached: at.unreached, constant: at.constant && old.Op == surface.Query,
	}
	inner.whenRequired = at.whenRequired
	if old.Op == surface.Ref {
		if path, module := j.graph.Path(old.Decl); path != "" && at.caveats&^rule.Computed == 0 {
			inner.path, inner.module = path, module
		}
		if module := j.homeOf(old.Decl); module != "" {
			inner.path, inner.module = match.Join(module, old.Decl.Name), module
		}
		in, out := j.graph.Roles(old.Decl)
		f.in, f.out = cmp.Or(f.in, caveatOf(in)), cmp.Or(f.out, caveatOf(out))
	}
	j.once(inner, judgement{Pair: surface.Pair{old.Decl, current.Decl}, op: old.Op}, f, func() {
		// The declaration starts afresh, so that its verdict is the same wherever it is first met.
		depth := j.depth
		j.depth, j.chain = 0, j.chain+1
		defer func() { j.depth, j.chain = depth, j.chain-1 }()
		j.PairTypeParameters(old.Decl.TypeParameters, current.Decl.TypeParameters)
		j.Aside(func() {
			switch {
			case j.chain > maxChain:
				j.tooInvolved(inner)
			case old.Op == surface.Query:
				j.judgeType(inner, relate.ValueOf(old), relate.ValueOf(current), f)
			default:
				j.judgeType(inner, old.Decl.Type, current.Decl.Type, f)
			}
		})
	})
}

// maxChain is how many private declarations are judged within each other, which keeps the stack in bounds.
const maxChain = 2_000

// judgeAtoms takes two types as they were written, and as they are once private aliases are opened.
func (j *judge) judgeAtoms(at site, writtenOld, writtenNew, old, current *surface.Type, f flow) {
	switch {
	case old.Is(surface.Untyped) || current.Is(surface.Untyped):
	case old != writtenOld || current != writtenNew:
		opened := func() { j.judgeType(at, old, current, f) }
		if isPlainName(writtenOld) && isPlainName(writtenNew) {
			j.once(at, judgement{Pair: surface.Pair{writtenOld.Decl, writtenNew.Decl}, op: surface.Union}, f, opened)
		} else {
			opened()
		}
	case j.judgeConstant(at, old, current, f):
	case !f.given() && !at.constant && !j.Language.Nominal && hasGrown(old, current):
		// Destructuring takes the first items, however many follow.
		j.judgeArguments(at, old, current, f)
		j.report(at, rule.Added, "new item at the end of a tuple")
	case arePlainTuples(old, current):
		j.judgeArguments(at, old, current, f)
	case !j.isPrivate(old) && (!j.isPrivate(current) || !f.read()):
		j.judgeWhole(at, whole(old, current), f)
	default:
		j.judgeObjects(at, old, current, f)
	}
}

func isPlainName(t *surface.Type) bool {
	return t.Decl != nil && len(t.Args) == 0 && t.Op != surface.Operator
}

// hasGrown reports whether a plain tuple has gained items at its end.
func hasGrown(old, current *surface.Type) bool {
	return len(current.Args) > len(old.Args) && arePlainTuples(old, surface.Named(current.Op, current.Name, current.Args[:len(old.Args)]...))
}

// arePlainTuples reports whether two tuples have the same places, with none optional or repeated.
func arePlainTuples(old, current *surface.Type) bool {
	isOperator := func(t *surface.Type) bool { return t.Is(surface.Operator) }
	return old.Op == surface.Tuple && current.IsNamed(surface.Tuple, old.Name) && len(old.Args) == len(current.Args) &&
		!slices.ContainsFunc(old.Args, isOperator) && !slices.ContainsFunc(current.Args, isOperator)
}

func isCallable(f *surface.Flat) bool { return f != nil && len(f.Calls)+len(f.Constructs) > 0 }

func (j *judge) judgeObjects(at site, old, current *surface.Type, f flow) {
	before, after := j.Flatten(old), j.Flatten(current)
	bothNamed := old.Op == surface.Ref && current.Op == surface.Ref
	switch {
	case before == nil || after == nil,
		isCallable(before) != isCallable(after) && !before.Class,
		j.Language.Nominal && bothNamed && before.Class:
		j.judgeWhole(at, whole(old, current), f)
	case bothNamed:
		byMember := func() {
			j.once(at, judgement{Pair: surface.Pair{old.Decl, current.Decl}, op: surface.Object}, f, func() { j.judgeShapes(at, before, after, f) })
		}
		// Another type altogether is one change, and not one for each member.
		if j.try(byMember) >= costOfAnotherType && j.Serves(old, current) == surface.No {
			j.judgeWhole(at, whole(old, current), f)
		} else {
			byMember()
		}
	default:
		j.judgeShapes(at, before, after, f)
	}
}

// judgeUnions follows each member that has a counterpart, and judges the others against the whole.
func (j *judge) judgeUnions(at site, olds, news []*surface.Type, f flow) {
	lost, gained := j.Difference(olds, news)
	successors := map[string][]*surface.Type{}
	for _, member := range gained {
		successors[bareHead(member)] = append(successors[bareHead(member)], member)
	}
	rivals := map[string]int{}
	for _, member := range lost {
		rivals[bareHead(member)]++
	}
	paired := map[*surface.Type]bool{}
	for _, member := range lost {
		if head := bareHead(member); len(successors[head]) == 1 && rivals[head] == 1 {
			paired[member], paired[successors[head][0]] = true, true
			j.judgeType(at, member, successors[head][0], f)
		}
	}
	isPaired := func(t *surface.Type) bool { return paired[t] }
	lost, gained = slices.DeleteFunc(lost, isPaired), slices.DeleteFunc(gained, isPaired)
	if len(lost)+len(gained) > 0 {
		j.judgeWhole(at, parting{surface.UnionOf(olds...), surface.UnionOf(news...), surface.UnionOf(lost...), surface.UnionOf(gained...)}, f)
	}
}
