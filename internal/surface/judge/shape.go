package judge

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// stepsPerMember is added to the allowance for each member of two objects.
const stepsPerMember = 50

func (j *judge) judgeShapes(at site, old, current *surface.Flat, f flow) {
	j.Allow(stepsPerMember * (len(old.Members) + len(current.Members)))
	if old.Class && current.Class {
		f.ways = surface.Out
	}
	if bases := len(old.Ancestors) + len(old.Opaque) + len(current.Ancestors) + len(current.Opaque); bases > surface.MaxList {
		j.tooInvolved(at)
		return
	}
	j.judgeBases(at, old, current, f)
	j.judgeCallability(at, old, current, f)
	var lost, gained []surface.Export
	for _, member := range current.Members {
		if old.ByName[member.Name] == nil && !member.Has(surface.Incidental) && !j.holds(at.old, member.Name) {
			gained = append(gained, surface.Export{Name: member.Name, Symbol: member})
		}
	}
	for _, member := range old.Members {
		if j.depth <= 1 && j.trial == nil {
			j.TopUp()
		}
		switch other := current.ByName[member.Name]; {
		case member.Has(surface.Incidental):
		case other == nil && !j.stillThere(at, member, current):
			lost = append(lost, surface.Export{Name: member.Name, Symbol: member})
		case other != nil && !j.IdenticalSymbols(member, other):
			ways := f.of(member, old.Class).merged(flowOf(j.graph.MemberFlow(member)))
			j.judgeMember(j.atMember(at, member, other, old), member, other, ways, old.Class)
		}
	}
	renames := j.RenamedMembers(lost, gained)
	taken := map[string]bool{}
	for _, export := range lost {
		successor := renames[export.Name]
		taken[successor.Name] = successor.Symbol != nil
		inner := j.atMember(at, export.Symbol, successor.Symbol, old)
		j.judgeLostMember(inner, old, current, f)
	}
	for _, export := range gained {
		if !taken[export.Name] {
			inner := j.atMember(at, nil, export.Symbol, current)
			// A program is hurt by a new required member exactly when it does not name it.
			inner.member = at.member
			j.judgeNewMember(inner, export.Symbol, f.of(export.Symbol, current.Class), old)
		}
	}
}

// judgeCallability judges the ways to call and to construct an object.
func (j *judge) judgeCallability(at site, old, current *surface.Flat, f flow) {
	at = at.with(at.whenBuilt)
	at.constant = false
	if len(current.Opaque) > 0 && !isCallable(current) {
		if isCallable(old) {
			j.report(at.with(rule.NotRead), rule.TypeUndecided, "is now constructed or called as a base that cannot be read")
		}
		return
	}
	mayHaveInherited := len(old.Opaque) > 0
	j.judgeCalls(at, old.Calls, current.Calls, f, mayHaveInherited)
	at.callee = "new "
	j.judgeCalls(at, old.Constructs, current.Constructs, f, mayHaveInherited)
}

// atMember moves to a member of an object.
func (j *judge) atMember(outer site, old, current *surface.Symbol, owner *surface.Flat) site {
	at, member := outer.inside(old, current), cmp.Or(old, current)
	at.whenRequired, at.whenBuilt = outer.whenRequired, outer.whenBuilt
	at = at.withIf(match.IsInternal(j.Language, member, owner.Class), rule.MarkedInternal)
	at = at.withIf(old != nil && old.Has(surface.Unoffered), rule.NotOffered)
	// Only a subclass sees a protected member.
	at = at.withIf(old != nil && old.Has(surface.Protected), outer.whenBuilt)
	at.inherited = at.inherited || owner.Inherited[member.Name]
	at.signatures, at.callee = [2]*surface.Signature{}, ""
	if owner.Class {
		at.constant = outer.static && member.Has(surface.Readonly)
	}
	if at.member == "" && !strings.ContainsAny(member.Name, "[]") {
		at.member = member.Name
	}
	return at
}

// holds reports whether a symbol holds a name, as a namespace does.
func (j *judge) holds(s *surface.Symbol, name string) bool {
	if s == nil || len(s.Exports) == 0 {
		return false
	}
	if j.namespaces[s] == nil {
		j.namespaces[s] = match.ByName(s)
	}
	_, held := j.namespaces[s][name]
	return held
}

// stillThere reports whether a member that is no longer declared is reached all the same.
func (j *judge) stillThere(at site, member *surface.Symbol, current *surface.Flat) bool {
	overrodeUnreadBase := member.Has(surface.Overrides) && len(current.Opaque) > 0
	if j.holds(at.new, member.Name) || slices.Contains(j.Language.Inherited[""], member.Name) || overrodeUnreadBase {
		return true
	}
	return slices.ContainsFunc(current.Opaque, func(base *surface.Type) bool {
		for ancestor, members := range j.Language.Inherited {
			if j.Language.Extends(base.Name, ancestor) && slices.Contains(members, member.Name) {
				return true
			}
		}
		return false
	})
}

func (j *judge) judgeLostMember(at site, old, current *surface.Flat, f flow) {
	member, kind := at.old, string(at.old.Kind)
	_, isIndex := surface.IndexKey(member)
	// A constant that now spells out its keys drops only those that it never had.
	at = at.withIf(at.constant && (isIndex || member.Has(surface.Optional)), rule.ConstantData)
	switch {
	case at.new != nil:
		j.report(at, rule.Renamed, kind+" renamed to "+at.new.Name)
	case member.Name == j.Language.CatchAll:
		j.report(at.with(rule.NotRead), rule.Removed, "no longer answers for names that it does not declare")
	case j.mayHaveUnseen(old, current, f):
		j.report(at.with(rule.NotRead), rule.Removed, kind+" no longer declared; it may still come from what cannot be read")
	default:
		j.report(at, rule.Removed, kind+" removed")
	}
}

// mayHaveUnseen reports whether an object may answer to a member that it does not declare.
func (j *judge) mayHaveUnseen(old, current *surface.Flat, f flow) bool {
	if index := current.ByName["[string]"]; index != nil && (!f.read() || index.Value.Is(surface.Any)) {
		return true
	}
	// A hook that was there already is for other names, and a new one is often for those that went.
	if hook := j.Language.CatchAll; hook != "" && current.ByName[hook] != nil && old.ByName[hook] == nil {
		return true
	}
	return slices.ContainsFunc(current.Opaque, func(base *surface.Type) bool {
		return !slices.ContainsFunc(old.Opaque, func(had *surface.Type) bool { return surface.Head(had) == surface.Head(base) })
	})
}

func (j *judge) judgeNewMember(at site, member *surface.Symbol, f flow, old *surface.Flat) {
	_, isIndex := surface.IndexKey(member)
	switch {
	case member.Has(surface.Abstract) && !member.Has(surface.Optional):
		j.report(at.with(at.whenBuilt), rule.AbstractAdded, "new abstract "+string(member.Kind)+", which subclasses must implement")
	case member.Has(surface.ByPosition):
		j.report(at.withIf(len(old.Members) >= longList, rule.LatePosition), rule.OutputWidened, "new field of a tuple, so unpacking it gives one more value")
	case f.given() && !member.Has(surface.Optional) && !isIndex:
		at = at.with(f.in|at.whenRequired).withIf(len(old.Opaque) > 0, rule.NotRead)
		j.report(j.aboutTypes(at), rule.InputRequired, "new required "+string(member.Kind))
	case !slices.Contains(j.Language.Inherited[""], member.Name):
		j.report(at, rule.Added, "new "+string(member.Kind))
	}
}
