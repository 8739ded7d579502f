package surface

import (
	"slices"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

func (c *comparer) judgeShapes(at site, old, current *flat, d direction) {
	c.fuel += 50 * (len(old.members) + len(current.members))
	if old.class && current.class {
		d = out
	}
	if bases := len(old.ancestors) + len(old.opaque) + len(current.ancestors) + len(current.opaque); bases > maxList {
		c.tooInvolved(at)
		return
	}
	// A member may have moved to a base that cannot be seen.
	hiddenBase := slices.ContainsFunc(current.opaque, func(base *Type) bool {
		return !slices.ContainsFunc(old.opaque, func(had *Type) bool { return head(had) == head(base) })
	})
	c.judgeBases(at, old, current, d)
	if len(current.opaque) == 0 || len(current.calls)+len(current.constructs) > 0 {
		c.judgeCalls(at, old.calls, current.calls, d, len(old.opaque) > 0)
		constructor := at
		constructor.callee = "new "
		c.judgeCalls(constructor, old.constructs, current.constructs, d, len(old.opaque) > 0)
	} else if len(old.calls)+len(old.constructs) > 0 {
		c.report(at, rule.TypeUndecided, "is now constructed or called as a base that cannot be read")
	}
	var lost, gained []Export
	for _, member := range current.members {
		if old.byName[member.Name] == nil && !member.Has(Incidental) && !c.exports(at.old, member.Name) {
			gained = append(gained, Export{Name: member.Name, Symbol: member})
		}
	}
	for _, member := range old.members {
		if c.depth <= 1 && c.trial == nil {
			// One involved member must not use up the work for the others.
			c.fuel = max(c.fuel, fuelPerSymbol)
		}
		switch other := current.byName[member.Name]; {
		case member.Has(Incidental):
		case other == nil && !c.stillThere(at, member, current):
			lost = append(lost, Export{Name: member.Name, Symbol: member})
		case other != nil && !c.identicalSymbols(member, other):
			c.judgeMember(c.atMember(at, member, other, old), member, other, d.of(member, old.class), old.class)
		}
	}
	renames, taken := findRenames(lost, gained, c.memberPrint), map[string]bool{}
	for _, export := range lost {
		member := export.Symbol
		successor, isRenamed := renames[member.Name]
		switch inner := c.atMember(at, member, successor.Symbol, old); {
		case isRenamed:
			taken[successor.Name] = true
			c.report(inner, rule.Renamed, string(member.Kind)+" renamed to "+successor.Name)
		case hiddenBase || current.byName["[string]"] != nil && d == in || c.language.CatchAll != "" && current.byName[c.language.CatchAll] != nil:
			c.report(inner.atMost(report.Risky), rule.Removed, string(member.Kind)+" no longer declared; it may still come from what cannot be read")
		default:
			c.report(inner, rule.Removed, string(member.Kind)+" removed")
		}
	}
	for _, export := range gained {
		if !taken[export.Name] {
			inner := c.atMember(at, nil, export.Symbol, current)
			// A program is hurt by a new required member exactly when it does not name it.
			inner.member = at.member
			c.judgeNewMember(inner, export.Symbol, d.of(export.Symbol, current.class), len(old.opaque) > 0)
		}
	}
}

func (c *comparer) atMember(s site, old, current *Symbol, owner *flat) site {
	s = s.inside(old, current)
	name := s.path[strings.LastIndexByte(s.path, '.')+1:]
	if c.language.Unofficial != nil && c.language.Unofficial(name, owner.class) {
		s = s.atMost(report.Risky)
	}
	s.inherited, s.signatures, s.callee = s.inherited || owner.inherited[name], [2]*Signature{}, ""
	if s.member == "" && !strings.ContainsAny(name, "[]") {
		s.member = name
	}
	return s
}

// exports reports whether a symbol holds a name, as a namespace does.
func (c *comparer) exports(s *Symbol, name string) bool {
	if s == nil || len(s.Exports) == 0 {
		return false
	}
	if c.namespaces[s] == nil {
		c.namespaces[s] = exportsByName(s)
	}
	_, held := c.namespaces[s][name]
	return held
}

// stillThere reports whether a member that is no longer declared is reached all the same.
func (c *comparer) stillThere(at site, member *Symbol, current *flat) bool {
	if c.exports(at.new, member.Name) || slices.Contains(c.language.Inherited[""], member.Name) || member.Has(Overrides) && len(current.opaque) > 0 {
		return true
	}
	return slices.ContainsFunc(current.opaque, func(base *Type) bool {
		for ancestor, members := range c.language.Inherited {
			if c.language.extends(base.Name, ancestor) && slices.Contains(members, member.Name) {
				return true
			}
		}
		return false
	})
}

func (c *comparer) judgeBases(at site, old, current *flat, d direction) {
	for _, base := range old.ancestors {
		public := old.class && base.Op == Ref && c.isMatched(base.Decl) && base.Decl.Kind == Class
		if public && !slices.ContainsFunc(current.ancestors, func(t *Type) bool { return t.Op == Ref && (c.corresponds(base.Decl, t.Decl) || head(t) == head(base)) }) {
			c.report(at, rule.BaseRemoved, "no longer extends "+base.Decl.Name)
		}
	}
	lost, gained := c.difference(old.opaque, current.opaque)
	for _, base := range lost {
		name := safetext.Clip(c.language.describeType(base), maxShown)
		switch same := slices.IndexFunc(gained, func(t *Type) bool { return head(t) == head(base) }); {
		case base.Op == Query || strings.HasPrefix(base.Name, "typeof "):
			// The side of the instances reports it.
		case same >= 0:
			c.judgeType(at, base, gained[same], d)
		case slices.ContainsFunc(current.opaque, func(t *Type) bool { return c.assignable(t, base) == yes }):
		case !old.class || !c.builtIn(base) && c.language.Nominal || slices.ContainsFunc(gained, func(t *Type) bool { return !c.builtIn(t) }):
			c.report(at, rule.TypeUndecided, "no longer extends "+name+", whose members cannot be read")
		default:
			c.report(at, rule.BaseRemoved, "no longer extends "+name)
		}
	}
	if len(lost) == 0 && len(gained) > 0 && d&in != 0 {
		c.report(at, rule.TypeUndecided, "now extends "+safetext.Clip(c.language.describeType(gained[0]), maxShown)+", whose members cannot be read")
	}
}

func (c *comparer) judgeNewMember(at site, member *Symbol, d direction, mayHaveInherited bool) {
	_, isIndex := indexKey(member)
	switch {
	case member.Has(Abstract) && !member.Has(Optional):
		c.report(at, rule.AbstractAdded, "new abstract "+string(member.Kind)+", which subclasses must implement")
	case d&in != 0 && !member.Has(Optional) && !isIndex:
		if mayHaveInherited {
			at = at.atMost(report.Risky)
		}
		c.report(at.atMost(c.new.Ceiling), rule.InputRequired, "new required "+string(member.Kind))
	case !slices.Contains(c.language.Inherited[""], member.Name):
		c.report(at, rule.Added, "new "+string(member.Kind))
	}
}

func (c *comparer) judgeMember(at site, old, current *Symbol, d direction, class bool) {
	c.judgeTraits(at, old, current)
	callable := func(s *Symbol) bool { f := c.flatten(s.Value); return f != nil && len(f.calls) > 0 }
	switch {
	case old.Kind == Foreign || current.Kind == Foreign:
		return
	case old.Kind != current.Kind && c.language.Nominal && (!callable(old) || !callable(current)):
		if (old.Flags|current.Flags)&(Decorated|Incidental) != 0 {
			at = at.atMost(report.Risky)
		}
		c.report(at, rule.KindChanged, kindChange(old, current))
		return
	case old.Has(Static) && !current.Has(Static) && old.Kind == Method:
		c.report(at, rule.KindChanged, "can no longer be called on the class")
		return
	case !old.Has(Readonly) && current.Has(Readonly) && d&out != 0:
		c.report(at, rule.AccessNarrowed, "now read-only")
	}
	required := at
	required.member = ""
	c.judgePresence(at, required, old, current, d)
	at.writable = class && old.Kind == Property && !old.Has(Readonly|Input|Output) && !current.Has(Readonly)
	if old.Kind == Method && current.Kind == Method && d == both {
		// A checker lets the parameters of a method go either way, so only its callers can be hurt by them.
		at.bivariant = true
	}
	c.judgeValues(at, old, current, d)
}

// judgeValues compares what a member or a parameter holds when it is there.
func (c *comparer) judgeValues(at site, old, current *Symbol, d direction) {
	before, after := old.Value, current.Value
	if old.Has(Optional) || current.Has(Optional) {
		before, _ = c.without(before, "undefined")
		after, _ = c.without(after, "undefined")
	}
	c.judgeType(at, before, after, d)
}

// judgePresence looks at whether a member or a parameter may be left out, and at what it then is.
func (c *comparer) judgePresence(at, whenRequired site, old, current *Symbol, d direction) {
	_, couldBeMissing := c.without(old.Value, "undefined")
	_, canBeMissing := c.without(current.Value, "undefined")
	switch was, is := old.Has(Optional), current.Has(Optional); {
	case was && !is && d&in != 0:
		c.report(whenRequired, rule.InputRequired, "now required")
	case !was && is && d&out != 0 && !couldBeMissing && !c.resolve(old.Value).is(Any) && !c.resolve(old.Value).is(Unknown):
		c.report(at, rule.OutputOptional, "may now be missing")
	case was && !is && !canBeMissing:
		c.report(at, rule.Relaxed, "now always present")
	case !was && is && d&in != 0:
		c.report(at, rule.Relaxed, "now optional")
	case old.Default != current.Default && d&in != 0 && old.Default != "..." && current.Default != "...":
		c.report(whenRequired, rule.DefaultChanged, "default changed")
	}
}
