package judge

import (
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/notation"
)

func (j *judge) judgeShapes(at site, old, current *surface.Flat, d surface.Direction) {
	j.Allow(50 * (len(old.Members) + len(current.Members)))
	if old.Class && current.Class {
		d = surface.Out
	}
	if bases := len(old.Ancestors) + len(old.Opaque) + len(current.Ancestors) + len(current.Opaque); bases > surface.MaxList {
		j.tooInvolved(at)
		return
	}
	// A member may have moved to a base that cannot be seen.
	hiddenBase := slices.ContainsFunc(current.Opaque, func(base *surface.Type) bool {
		return !slices.ContainsFunc(old.Opaque, func(had *surface.Type) bool { return surface.Head(had) == surface.Head(base) })
	})
	j.judgeBases(at, old, current, d)
	if len(current.Opaque) == 0 || len(current.Calls)+len(current.Constructs) > 0 {
		j.judgeCalls(at, old.Calls, current.Calls, d, len(old.Opaque) > 0)
		constructor := at
		constructor.callee = "new "
		j.judgeCalls(constructor, old.Constructs, current.Constructs, d, len(old.Opaque) > 0)
	} else if len(old.Calls)+len(old.Constructs) > 0 {
		j.report(at, rule.TypeUndecided, "is now constructed or called as a base that cannot be read")
	}
	var lost, gained []surface.Export
	for _, member := range current.Members {
		if old.ByName[member.Name] == nil && !member.Has(surface.Incidental) && !j.exports(at.old, member.Name) {
			gained = append(gained, surface.Export{Name: member.Name, Symbol: member})
		}
	}
	for _, member := range old.Members {
		if j.depth <= 1 && j.trial == nil {
			// One involved member must not use up the work for the others.
			j.TopUp()
		}
		switch other := current.ByName[member.Name]; {
		case member.Has(surface.Incidental):
		case other == nil && !j.stillThere(at, member, current):
			lost = append(lost, surface.Export{Name: member.Name, Symbol: member})
		case other != nil && !j.IdenticalSymbols(member, other):
			j.judgeMember(j.atMember(at, member, other, old), member, other, d.Of(member, old.Class), old.Class)
		}
	}
	renames, taken := j.RenamedMembers(lost, gained), map[string]bool{}
	for _, export := range lost {
		member := export.Symbol
		successor, isRenamed := renames[member.Name]
		switch inner := j.atMember(at, member, successor.Symbol, old); {
		case isRenamed:
			taken[successor.Name] = true
			j.report(inner, rule.Renamed, string(member.Kind)+" renamed to "+successor.Name)
		case hiddenBase || current.ByName["[string]"] != nil && d == surface.In || j.Language.CatchAll != "" && current.ByName[j.Language.CatchAll] != nil:
			j.report(inner.with(rule.NotRead), rule.Removed, string(member.Kind)+" no longer declared; it may still come from what cannot be read")
		default:
			j.report(inner, rule.Removed, string(member.Kind)+" removed")
		}
	}
	for _, export := range gained {
		if !taken[export.Name] {
			inner := j.atMember(at, nil, export.Symbol, current)
			// A program is hurt by a new required member exactly when it does not name it.
			inner.member = at.member
			j.judgeNewMember(inner, export.Symbol, d.Of(export.Symbol, current.Class), len(old.Opaque) > 0)
		}
	}
}

func (j *judge) atMember(s site, old, current *surface.Symbol, owner *surface.Flat) site {
	s = s.inside(old, current)
	name := s.path[strings.LastIndexByte(s.path, '.')+1:]
	if j.Language.Unofficial != nil && j.Language.Unofficial(name, owner.Class) {
		s = s.with(rule.MarkedInternal)
	}
	s.inherited, s.signatures, s.callee = s.inherited || owner.Inherited[name], [2]*surface.Signature{}, ""
	if s.member == "" && !strings.ContainsAny(name, "[]") {
		s.member = name
	}
	return s
}

// exports reports whether a symbol holds a name, as a namespace does.
func (j *judge) exports(s *surface.Symbol, name string) bool {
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
	if j.exports(at.new, member.Name) || slices.Contains(j.Language.Inherited[""], member.Name) || member.Has(surface.Overrides) && len(current.Opaque) > 0 {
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

func (j *judge) judgeBases(at site, old, current *surface.Flat, d surface.Direction) {
	for _, base := range old.Ancestors {
		public := old.Class && base.Op == surface.Ref && j.HasPartner(base.Decl) && base.Decl.Kind == surface.Class
		if public && !slices.ContainsFunc(current.Ancestors, func(t *surface.Type) bool {
			return t.Op == surface.Ref && (j.Corresponds(base.Decl, t.Decl) || surface.Head(t) == surface.Head(base))
		}) {
			j.report(at, rule.BaseRemoved, "no longer extends "+base.Decl.Name)
		}
	}
	lost, gained := j.Difference(old.Opaque, current.Opaque)
	for _, base := range lost {
		name := safetext.Clip(notation.Type(j.Language, base), maxShown)
		switch same := slices.IndexFunc(gained, func(t *surface.Type) bool { return surface.Head(t) == surface.Head(base) }); {
		case base.Op == surface.Query || strings.HasPrefix(base.Name, "typeof "):
			// The side of the instances reports it.
		case same >= 0:
			j.judgeType(at, base, gained[same], d)
		case slices.ContainsFunc(current.Opaque, func(t *surface.Type) bool { return j.Fits(t, base) == surface.Yes }):
		case !old.Class || !j.BuiltIn(base) && j.Language.Nominal || slices.ContainsFunc(gained, func(t *surface.Type) bool { return !j.BuiltIn(t) }):
			j.report(at, rule.TypeUndecided, "no longer extends "+name+", whose members cannot be read")
		default:
			j.report(at, rule.BaseRemoved, "no longer extends "+name)
		}
	}
	if len(lost) == 0 && len(gained) > 0 && d&surface.In != 0 {
		j.report(at, rule.TypeUndecided, "now extends "+safetext.Clip(notation.Type(j.Language, gained[0]), maxShown)+", whose members cannot be read")
	}
}

func (j *judge) judgeNewMember(at site, member *surface.Symbol, d surface.Direction, mayHaveInherited bool) {
	_, isIndex := surface.IndexKey(member)
	switch {
	case member.Has(surface.Abstract) && !member.Has(surface.Optional):
		j.report(at, rule.AbstractAdded, "new abstract "+string(member.Kind)+", which subclasses must implement")
	case d&surface.In != 0 && !member.Has(surface.Optional) && !isIndex:
		if mayHaveInherited {
			at = at.with(rule.NotRead)
		}
		j.report(j.aboutTypes(at), rule.InputRequired, "new required "+string(member.Kind))
	case !slices.Contains(j.Language.Inherited[""], member.Name):
		j.report(at, rule.Added, "new "+string(member.Kind))
	}
}

func (j *judge) judgeMember(at site, old, current *surface.Symbol, d surface.Direction, class bool) {
	j.judgeTraits(at, old, current)
	callable := func(s *surface.Symbol) bool { f := j.Flatten(s.Value); return f != nil && len(f.Calls) > 0 }
	switch {
	case old.Kind == surface.Foreign || current.Kind == surface.Foreign:
		return
	case old.Kind != current.Kind && j.Language.Nominal && (!callable(old) || !callable(current)):
		if (old.Flags|current.Flags)&(surface.Decorated|surface.Incidental) != 0 {
			at = at.with(rule.Decorated)
		}
		j.report(at, rule.KindChanged, kindChange(old, current))
		return
	case old.Has(surface.Static) && !current.Has(surface.Static) && old.Kind == surface.Method:
		j.report(at, rule.KindChanged, "can no longer be called on the class")
		return
	case !old.Has(surface.Readonly) && current.Has(surface.Readonly) && d&surface.Out != 0:
		j.report(at, rule.AccessNarrowed, "now read-only")
	}
	required := at
	required.member = ""
	j.judgePresence(at, required, old, current, d)
	at.writable = class && old.Kind == surface.Property && !old.Has(surface.Readonly|surface.Input|surface.Output) && !current.Has(surface.Readonly)
	if old.Kind == surface.Method && current.Kind == surface.Method && d == surface.Both {
		// A checker lets the parameters of a method go either way, so only its callers can be hurt by them.
		at.bivariant = true
	}
	j.judgeValues(at, old, current, d)
}

// judgeValues compares what a member or a parameter holds when it is there.
func (j *judge) judgeValues(at site, old, current *surface.Symbol, d surface.Direction) {
	before, after := old.Value, current.Value
	if old.Has(surface.Optional) || current.Has(surface.Optional) {
		before, _ = j.Without(before, j.Language.Absent)
		after, _ = j.Without(after, j.Language.Absent)
	}
	j.judgeType(at, before, after, d)
}

// judgePresence looks at whether a member or a parameter may be left out, and at what it then is.
func (j *judge) judgePresence(at, whenRequired site, old, current *surface.Symbol, d surface.Direction) {
	_, couldBeMissing := j.Without(old.Value, j.Language.Absent)
	_, canBeMissing := j.Without(current.Value, j.Language.Absent)
	switch was, is := old.Has(surface.Optional), current.Has(surface.Optional); {
	case was && !is && d&surface.In != 0:
		j.report(whenRequired, rule.InputRequired, "now required")
	case !was && is && d&surface.Out != 0 && !couldBeMissing && !j.Resolve(old.Value).Is(surface.Any) && !j.Resolve(old.Value).Is(surface.Unknown):
		j.report(at, rule.OutputOptional, "may now be missing")
	case was && !is && !canBeMissing:
		j.report(at, rule.Relaxed, "now always present")
	case !was && is && d&surface.In != 0:
		j.report(at, rule.Relaxed, "now optional")
	case old.Default != current.Default && d&surface.In != 0 && old.Default != "..." && current.Default != "...":
		j.report(whenRequired, rule.DefaultChanged, "default changed")
	}
}
