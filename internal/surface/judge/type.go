package judge

import (
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
	"pkgdiff/internal/surface/relate"
)

// judgement is one comparison of two declarations that are not public by name.
type judgement struct {
	surface.Pair
	op        surface.Op
	direction surface.Direction
	trial     bool
}

// judgeType goes down through what two types share, and judges them whole where they part.
func (j *judge) judgeType(at site, old, current *surface.Type, d surface.Direction) {
	if old.Is(surface.Untyped) || current.Is(surface.Untyped) || j.Identical(old, current) {
		return
	}
	if j.depth > 4*relate.MaxExpansion || j.Exhausted() {
		j.tooInvolved(at)
		return
	}
	j.depth++
	defer func() { j.depth-- }()
	if old.Op == current.Op && (old.Op == surface.Ref || old.Op == surface.Query) && j.judgeReferences(at, old, current, d) {
		return
	}
	if old.Op == surface.External && current.Op == surface.External && old.Name == current.Name && len(old.Args) == len(current.Args) && (j.Language.Opaque == nil || !j.Language.Opaque(old)) {
		j.judgeArguments(at, old, current, d)
		return
	}
	olds, news := j.Alternatives(old, j.isPrivate), j.Alternatives(current, j.isPrivate)
	if len(olds) == 1 && len(news) == 1 {
		j.judgeAtoms(at, old, current, olds[0], news[0], d)
		return
	}
	j.judgeUnions(at, olds, news, d)
}

func (j *judge) tooInvolved(at site) {
	j.report(at, rule.TypeUndecided, "the type is too involved to compare")
}

// isPrivate reports whether a type's changes have no declaration of their own to be reported at.
func (j *judge) isPrivate(t *surface.Type) bool { return t != nil && !j.HasPartner(t.Decl) }

func (j *judge) judgeReferences(at site, old, current *surface.Type, d surface.Direction) bool {
	if j.Corresponds(old.Decl, current.Decl) {
		j.judgeArguments(at, old, current, d)
		return true
	}
	if old.Decl.Name != current.Decl.Name || old.Decl.Kind == surface.TypeParameter || old.Decl.Kind == surface.Enum || old.Decl.Kind == surface.EnumMember ||
		len(old.Decl.TypeParameters) != len(current.Decl.TypeParameters) {
		return false
	}
	j.once(judgement{surface.Pair{old.Decl, current.Decl}, old.Op, d, j.trial != nil}, func() {
		inner := at
		inner.old, inner.new, inner.owner, inner.member, inner.signatures = old.Decl, current.Decl, old.Decl, "", [2]*surface.Signature{}
		j.PairTypeParameters(old.Decl.TypeParameters, current.Decl.TypeParameters)
		if old.Op == surface.Query {
			j.judgeType(inner, relate.ValueOf(old), relate.ValueOf(current), d)
		} else {
			j.judgeType(inner, old.Decl.Type, current.Decl.Type, d)
		}
	})
	j.judgeArguments(at, old, current, d)
	return true
}

// once also stops on cycles. A trial gets the earlier cost again.
func (j *judge) once(key judgement, judge func()) {
	spent, done := j.judged[key]
	if !done {
		j.judged[key] = 0
		j.Allow(relate.StepsPerDeclaration)
		if j.trial == nil {
			judge()
			return
		}
		spent = j.try(judge)
		spent = min(spent, 3*costOfBreak)
		j.judged[key] = spent
	}
	if j.trial != nil {
		*j.trial += spent
	}
}

func (j *judge) judgeArguments(at site, old, current *surface.Type, d surface.Direction) {
	a, b := surface.Arguments(old), surface.Arguments(current)
	for i := range min(len(a), len(b)) {
		variance := surface.Out
		if old.Decl != nil {
			variance = j.Variance(old.Decl, i)
		}
		j.judgeType(at, a[i], b[i], d.Through(variance))
	}
}

// judgeAtoms takes two types as they were written, and as they are once private aliases are opened.
func (j *judge) judgeAtoms(at site, writtenOld, writtenNew, old, current *surface.Type, d surface.Direction) {
	switch {
	case old.Is(surface.Untyped) || current.Is(surface.Untyped):
	case old != writtenOld || current != writtenNew:
		if writtenOld.Decl != nil && writtenNew.Decl != nil && len(writtenOld.Args)+len(writtenNew.Args) == 0 && writtenOld.Op != surface.Operator {
			j.once(judgement{surface.Pair{writtenOld.Decl, writtenNew.Decl}, surface.Union, d, j.trial != nil}, func() { j.judgeType(at, old, current, d) })
		} else {
			j.judgeType(at, old, current, d)
		}
	case old.Op == surface.Tuple && current.Op == surface.Tuple && old.Name == current.Name && len(old.Args) == len(current.Args) &&
		!slices.ContainsFunc(slices.Concat(old.Args, current.Args), func(t *surface.Type) bool { return t.Is(surface.Operator) }):
		j.judgeArguments(at, old, current, d)
	case old.Op == surface.Literal && current.Op == surface.Literal && old.Args[0].Name == current.Args[0].Name && d == surface.Out && at.isConstant(old):
		if strings.Trim(old.Name, `"v`) != j.old.Version || strings.Trim(current.Name, `"v`) != j.new.Version {
			j.report(at, rule.ValueChanged, "has another value")
		}
	case !j.isPrivate(old) && (!j.isPrivate(current) || d == surface.In):
		j.judgeWhole(at, old, current, old, current, d)
	default:
		j.judgeObjects(at, old, current, d)
	}
}

func (s site) isConstant(t *surface.Type) bool {
	return s.old != nil && s.old.Value == t && (s.old.Kind == surface.Variable || s.old.Has(surface.Readonly) && strings.Contains(strings.ToLower(s.old.Name), "version"))
}

func (j *judge) judgeObjects(at site, old, current *surface.Type, d surface.Direction) {
	before, after := j.Flatten(old), j.Flatten(current)
	switch {
	case before == nil || after == nil || (len(before.Calls)+len(before.Constructs) > 0) != (len(after.Calls)+len(after.Constructs) > 0) && !before.Class ||
		j.Language.Nominal && old.Op == surface.Ref && current.Op == surface.Ref && before.Class:
		j.judgeWhole(at, old, current, old, current, d)
	case old.Op == surface.Ref && current.Op == surface.Ref:
		byMember := func() {
			j.once(judgement{surface.Pair{old.Decl, current.Decl}, surface.Object, d, j.trial != nil}, func() { j.judgeShapes(at, before, after, d) })
		}
		// Another type altogether is one change, and not one for each member.
		if j.try(byMember) >= 3*costOfBreak {
			j.judgeWhole(at, old, current, old, current, d)
		} else {
			byMember()
		}
	default:
		j.judgeShapes(at, before, after, d)
	}
}

// judgeUnions follows each member that has a counterpart, and judges the others against the whole.
func (j *judge) judgeUnions(at site, olds, news []*surface.Type, d surface.Direction) {
	lost, gained := j.Difference(olds, news)
	byHead := map[string][]*surface.Type{}
	for _, member := range gained {
		byHead[surface.Head(member)] = append(byHead[surface.Head(member)], member)
	}
	paired := map[*surface.Type]bool{}
	heads := map[string]int{}
	for _, member := range lost {
		heads[surface.Head(member)]++
	}
	for _, member := range lost {
		if others := byHead[surface.Head(member)]; len(others) == 1 && heads[surface.Head(member)] == 1 {
			paired[member], paired[others[0]] = true, true
			j.judgeType(at, member, others[0], d)
		}
	}
	isPaired := func(t *surface.Type) bool { return paired[t] }
	lost, gained = slices.DeleteFunc(lost, isPaired), slices.DeleteFunc(gained, isPaired)
	if len(lost)+len(gained) > 0 {
		j.judgeWhole(at, surface.UnionOf(olds...), surface.UnionOf(news...), surface.UnionOf(lost...), surface.UnionOf(gained...), d)
	}
}

// judgeWhole asks whether what was lost still fits the new type, and whether what was gained fitted the old.
func (j *judge) judgeWhole(at site, old, current, lost, gained *surface.Type, d surface.Direction) {
	at = j.aboutTypes(at)
	keepsInputs, keepsOutputs := j.Fits(lost, current), j.Fits(gained, old)
	loose := func(t *surface.Type) bool { return j.Resolve(t).Is(surface.Any) }
	switch {
	case j.unusable(old):
		keepsOutputs = surface.Yes
		if keepsInputs == surface.Yes {
			return
		}
	case loose(old) && j.Resolve(current).Is(surface.Unknown):
		keepsOutputs = surface.No
	case loose(old) && !loose(current) && !current.Is(surface.Void):
		if keepsInputs = surface.No; j.Language.Nominal {
			// Any is often only an annotation that nobody had written yet.
			at = at.with(rule.WasAny)
		}
	case keepsInputs == surface.Yes && keepsOutputs == surface.Yes:
		return
	}
	needed := surface.Yes
	if d&surface.In != 0 {
		needed = keepsInputs
	}
	if d&surface.Out != 0 {
		needed = min(needed, keepsOutputs)
	}
	switch {
	case needed == surface.Yes && at.writable && keepsInputs == surface.No && !loose(old):
		j.report(at.with(rule.AssignedOnly), rule.InputNarrowed, "narrowed, which breaks programs that assign to it")
	case needed == surface.Yes && keepsInputs == surface.Yes && d == surface.In:
		j.report(at, rule.Relaxed, "takes more"+j.listed(gained, current))
	case needed == surface.Yes:
		j.report(at, rule.Relaxed, "is more exact")
	case needed == surface.Maybe:
		j.report(at, rule.TypeUndecided, "the type changed, and the two cannot be compared")
	case keepsInputs == surface.No && keepsOutputs == surface.No:
		j.report(at, rule.TypeChanged, "type changed")
	case keepsInputs == surface.No && d&surface.In != 0:
		j.report(at, rule.InputNarrowed, "takes less"+j.listed(lost, old))
	default:
		j.report(at, rule.OutputWidened, "may give more"+j.listed(gained, current))
	}
}

// unusable reports whether a result gives a caller nothing, now or once awaited.
func (j *judge) unusable(t *surface.Type) bool {
	return t.Is(surface.Union) && !slices.ContainsFunc(t.Args, func(member *surface.Type) bool {
		return !member.Is(surface.Void) && (!member.Is(surface.External) || len(member.Args) != 1 || !member.Args[0].Is(surface.Void))
	})
}

// listed names the members by which two unions differ, which their whole texts would bury.
func (j *judge) listed(part, whole *surface.Type) string {
	text := notation.Type(j.Language, part)
	if !whole.Is(surface.Union) || part == whole || part.Is(surface.Never) || len(text) > 120 {
		return ""
	}
	return ", by " + text
}
