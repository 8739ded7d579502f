package judge

import (
	"cmp"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

func (j *judge) judgeMember(at site, old, current *surface.Symbol, f flow, class bool) {
	j.judgeTraits(at, old, current)
	callable := func(s *surface.Symbol) bool { return isCallable(j.Flatten(s.Value)) }
	switch {
	case old.Kind == surface.Foreign || current.Kind == surface.Foreign:
		return
	case old.Kind != current.Kind && j.Language.Nominal && (!callable(old) || !callable(current)):
		mayLookOtherwise := (old.Flags|current.Flags)&(surface.Decorated|surface.Incidental) != 0
		j.report(at.withIf(mayLookOtherwise, rule.Decorated), rule.KindChanged, kindChange(old, current))
		return
	case old.Has(surface.Static) && !current.Has(surface.Static) && old.Kind == surface.Method:
		j.report(at, rule.KindChanged, "can no longer be called on the class")
		return
	case !old.Has(surface.Readonly|surface.Decorated) && current.Has(surface.Readonly) && f.read():
		j.report(at.with(f.out).withIf(at.constant, rule.ConstantData), rule.AccessNarrowed, "now read-only")
	}
	unnamed := at
	unnamed.member = ""
	j.judgePresence(at, unnamed, old, current, f)
	hasOwnSetter := j.judgeSetter(at, old, current, f)
	at.local = local{
		writable: class && !hasOwnSetter && old.Kind == surface.Property && !old.Has(surface.Readonly|surface.Input|surface.Output) && !current.Has(surface.Readonly),
		// A checker lets the parameters of a method go either way, so only its callers can be hurt by them.
		bivariant: old.Kind == surface.Method && current.Kind == surface.Method && f.ways == surface.Both,
	}
	j.judgeValues(at, old, current, f)
}

// judgeSetter judges what may be assigned to a property, and reports whether that is not just the type that it gives.
func (j *judge) judgeSetter(at site, old, current *surface.Symbol, f flow) bool {
	differs := func(s *surface.Symbol) bool { return s.Accepts != nil && !j.Identical(s.Accepts, s.Value) }
	if old.Has(surface.Readonly) || current.Has(surface.Readonly) || !f.read() || !differs(old) && !differs(current) {
		return false
	}
	at.local = local{}
	j.judgeType(at.with(f.out), cmp.Or(old.Accepts, old.Value), cmp.Or(current.Accepts, current.Value), input)
	return true
}

// judgeValues compares what a member or a parameter holds when it is there.
func (j *judge) judgeValues(at site, old, current *surface.Symbol, f flow) {
	j.judgePlain(at, old.Has(surface.Plain), current.Has(surface.Plain), f)
	before, after := old.Value, current.Value
	if old.Has(surface.Optional) || current.Has(surface.Optional) {
		before, _ = j.Without(before, j.Language.Absent)
		after, _ = j.Without(after, j.Language.Absent)
	}
	j.judgeType(at, before, after, f)
}

// judgePresence looks at whether a member or a parameter may be left out, and at what it then is.
// A change that hurts the programs which leave it out is reported at unnamed.
func (j *judge) judgePresence(at, unnamed site, old, current *surface.Symbol, f flow) {
	_, couldBeMissing := j.Without(old.Value, j.Language.Absent)
	_, canBeMissing := j.Without(current.Value, j.Language.Absent)
	wasAnything := func() bool { return j.Resolve(old.Value).Is(surface.Any) || j.Resolve(old.Value).Is(surface.Unknown) }
	switch was, is := old.Has(surface.Optional), current.Has(surface.Optional); {
	case was && !is && f.given():
		j.report(unnamed.with(f.in|at.whenRequired), rule.InputRequired, "now required")
	case !was && is && f.read() && !couldBeMissing && !wasAnything():
		j.report(at.whenMissing(f), rule.OutputOptional, "may now be missing")
	case was && !is && !canBeMissing:
		j.report(at, rule.Relaxed, "now always present")
	case !was && is && f.given():
		j.report(at, rule.Relaxed, "now optional")
	case old.Default != current.Default && f.given() && old.Default != "..." && current.Default != "...":
		j.report(unnamed, rule.DefaultChanged, "default changed")
	}
}
