package surface

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// judgement is one comparison of two declarations that are not public by name.
type judgement struct {
	pair
	op        Op
	direction direction
	trial     bool
}

// judgeType goes down through what two types share, and judges them whole where they part.
func (c *comparer) judgeType(at site, old, current *Type, d direction) {
	if old.is(Untyped) || current.is(Untyped) || c.identical(old, current) {
		return
	}
	if c.depth > 4*maxExpansion || c.fuel < 0 {
		c.tooInvolved(at)
		return
	}
	c.depth++
	defer func() { c.depth-- }()
	if old.Op == current.Op && (old.Op == Ref || old.Op == Query) && c.judgeReferences(at, old, current, d) {
		return
	}
	if old.Op == External && current.Op == External && old.Name == current.Name && len(old.Args) == len(current.Args) && !isFilter(old) {
		c.judgeArguments(at, old, current, d)
		return
	}
	olds, news := c.alternatives(old, c.isPrivate), c.alternatives(current, c.isPrivate)
	if len(olds) == 1 && len(news) == 1 {
		c.judgeAtoms(at, old, current, olds[0], news[0], d)
		return
	}
	c.judgeUnions(at, olds, news, d)
}

func (c *comparer) tooInvolved(at site) {
	c.report(at, rule.TypeUndecided, "the type is too involved to compare")
}

// isPrivate reports whether a type's changes have no declaration of their own to be reported at.
func (c *comparer) isPrivate(t *Type) bool { return t != nil && !c.isMatched(t.Decl) }

func (c *comparer) judgeReferences(at site, old, current *Type, d direction) bool {
	if c.corresponds(old.Decl, current.Decl) {
		c.judgeArguments(at, old, current, d)
		return true
	}
	if old.Decl.Name != current.Decl.Name || old.Decl.Kind == TypeParameter || old.Decl.Kind == Enum || old.Decl.Kind == EnumMember ||
		len(old.Decl.TypeParameters) != len(current.Decl.TypeParameters) {
		return false
	}
	c.once(judgement{pair{old.Decl, current.Decl}, old.Op, d, c.trial != nil}, func() {
		inner := at
		inner.old, inner.new, inner.owner, inner.member, inner.signatures = old.Decl, current.Decl, old.Decl, "", [2]*Signature{}
		c.twin(old.Decl.TypeParameters, current.Decl.TypeParameters)
		if old.Op == Query {
			c.judgeType(inner, valueOf(old), valueOf(current), d)
		} else {
			c.judgeType(inner, old.Decl.Type, current.Decl.Type, d)
		}
	})
	c.judgeArguments(at, old, current, d)
	return true
}

// once also stops on cycles. A trial gets the earlier cost again.
func (c *comparer) once(key judgement, judge func()) {
	spent, done := c.judged[key]
	if !done {
		c.judged[key] = 0
		c.fuel += fuelPerDeclaration
		if c.trial == nil {
			judge()
			return
		}
		spent = c.try(judge)
		spent = min(spent, 3*costOfBreak)
		c.judged[key] = spent
	}
	if c.trial != nil {
		*c.trial += spent
	}
}

func (c *comparer) judgeArguments(at site, old, current *Type, d direction) {
	a, b := arguments(old), arguments(current)
	for i := range min(len(a), len(b)) {
		variance := out
		if old.Decl != nil {
			variance = c.variance(old.Decl, i)
		}
		c.judgeType(at, a[i], b[i], d.through(variance))
	}
}

// judgeAtoms takes two types as they were written, and as they are once private aliases are opened.
func (c *comparer) judgeAtoms(at site, writtenOld, writtenNew, old, current *Type, d direction) {
	switch {
	case old.is(Untyped) || current.is(Untyped):
	case old != writtenOld || current != writtenNew:
		if writtenOld.Decl != nil && writtenNew.Decl != nil && len(writtenOld.Args)+len(writtenNew.Args) == 0 && writtenOld.Op != Operator {
			c.once(judgement{pair{writtenOld.Decl, writtenNew.Decl}, Union, d, c.trial != nil}, func() { c.judgeType(at, old, current, d) })
		} else {
			c.judgeType(at, old, current, d)
		}
	case old.Op == Tuple && current.Op == Tuple && old.Name == current.Name && len(old.Args) == len(current.Args) &&
		!slices.ContainsFunc(slices.Concat(old.Args, current.Args), func(t *Type) bool { return t.is(Operator) }):
		c.judgeArguments(at, old, current, d)
	case old.Op == Literal && current.Op == Literal && old.Args[0].Name == current.Args[0].Name && d == out && at.isConstant(old):
		if strings.Trim(old.Name, `"v`) != c.old.Version || strings.Trim(current.Name, `"v`) != c.new.Version {
			c.report(at, rule.ValueChanged, "has another value")
		}
	case !c.isPrivate(old) && (!c.isPrivate(current) || d == in):
		c.judgeWhole(at, old, current, old, current, d)
	default:
		c.judgeObjects(at, old, current, d)
	}
}

func (s site) isConstant(t *Type) bool {
	return s.old != nil && s.old.Value == t && (s.old.Kind == Variable || s.old.Has(Readonly) && strings.Contains(strings.ToLower(s.old.Name), "version"))
}

func (c *comparer) judgeObjects(at site, old, current *Type, d direction) {
	before, after := c.flatten(old), c.flatten(current)
	switch {
	case before == nil || after == nil || (len(before.calls)+len(before.constructs) > 0) != (len(after.calls)+len(after.constructs) > 0) && !before.class ||
		c.language.Nominal && old.Op == Ref && current.Op == Ref && before.class:
		c.judgeWhole(at, old, current, old, current, d)
	case old.Op == Ref && current.Op == Ref:
		byMember := func() {
			c.once(judgement{pair{old.Decl, current.Decl}, Object, d, c.trial != nil}, func() { c.judgeShapes(at, before, after, d) })
		}
		// Another type altogether is one change, and not one for each member.
		if c.try(byMember) >= 3*costOfBreak {
			c.judgeWhole(at, old, current, old, current, d)
		} else {
			byMember()
		}
	default:
		c.judgeShapes(at, before, after, d)
	}
}

// judgeUnions follows each member that has a counterpart, and judges the others against the whole.
func (c *comparer) judgeUnions(at site, olds, news []*Type, d direction) {
	lost, gained := c.difference(olds, news)
	byHead := map[string][]*Type{}
	for _, member := range gained {
		byHead[head(member)] = append(byHead[head(member)], member)
	}
	paired := map[*Type]bool{}
	heads := map[string]int{}
	for _, member := range lost {
		heads[head(member)]++
	}
	for _, member := range lost {
		if others := byHead[head(member)]; len(others) == 1 && heads[head(member)] == 1 {
			paired[member], paired[others[0]] = true, true
			c.judgeType(at, member, others[0], d)
		}
	}
	isPaired := func(t *Type) bool { return paired[t] }
	lost, gained = slices.DeleteFunc(lost, isPaired), slices.DeleteFunc(gained, isPaired)
	if len(lost)+len(gained) > 0 {
		c.judgeWhole(at, UnionOf(olds...), UnionOf(news...), UnionOf(lost...), UnionOf(gained...), d)
	}
}

// judgeWhole asks whether what was lost still fits the new type, and whether what was gained fitted the old.
func (c *comparer) judgeWhole(at site, old, current, lost, gained *Type, d direction) {
	at = at.atMost(c.new.Ceiling)
	keepsInputs, keepsOutputs := c.assignable(lost, current), c.assignable(gained, old)
	loose := func(t *Type) bool { return c.resolve(t).is(Any) }
	switch {
	case c.unusable(old):
		keepsOutputs = yes
		if keepsInputs == yes {
			return
		}
	case loose(old) && c.resolve(current).is(Unknown):
		keepsOutputs = no
	case loose(old) && !loose(current) && !current.is(Void):
		if keepsInputs = no; c.language.Nominal {
			// Any is often only an annotation that nobody had written yet.
			at = at.atMost(report.Risky)
		}
	case keepsInputs == yes && keepsOutputs == yes:
		return
	}
	needed := yes
	if d&in != 0 {
		needed = keepsInputs
	}
	if d&out != 0 {
		needed = min(needed, keepsOutputs)
	}
	switch {
	case needed == yes && at.writable && keepsInputs == no && !loose(old):
		c.report(at.atMost(report.Risky), rule.InputNarrowed, "narrowed, which breaks programs that assign to it")
	case needed == yes && keepsInputs == yes && d == in:
		c.report(at, rule.Relaxed, "takes more"+c.listed(gained, current))
	case needed == yes:
		c.report(at, rule.Relaxed, "is more exact")
	case needed == maybe:
		c.report(at, rule.TypeUndecided, "the type changed, and the two cannot be compared")
	case keepsInputs == no && keepsOutputs == no:
		c.report(at, rule.TypeChanged, "type changed")
	case keepsInputs == no && d&in != 0:
		c.report(at, rule.InputNarrowed, "takes less"+c.listed(lost, old))
	default:
		c.report(at, rule.OutputWidened, "may give more"+c.listed(gained, current))
	}
}

// unusable reports whether a result gives a caller nothing, now or once awaited.
func (c *comparer) unusable(t *Type) bool {
	return t.is(Union) && !slices.ContainsFunc(t.Args, func(member *Type) bool {
		return !member.is(Void) && (!member.is(External) || len(member.Args) != 1 || !member.Args[0].is(Void))
	})
}

// listed names the members by which two unions differ, which their whole texts would bury.
func (c *comparer) listed(part, whole *Type) string {
	text := c.language.describeType(part)
	if !whole.is(Union) || part == whole || part.is(Never) || len(text) > 120 {
		return ""
	}
	return ", by " + text
}
