package judge

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
)

// parting is two types at the point where they stop being alike. For unions,
// lost and gained are the members that only one has. Otherwise they are the types themselves.
type parting struct{ old, new, lost, gained *surface.Type }

func whole(old, current *surface.Type) parting { return parting{old, current, old, current} }

// judgeWhole asks whether what was lost still fits the new type, and whether what was gained fitted the old.
func (j *judge) judgeWhole(at site, p parting, f flow) {
	at = j.aboutTypes(at)
	at.parting = &p
	if j.Resolve(p.old).Is(surface.Any) {
		j.judgeFormerAny(at, p, f)
		return
	}
	keepsInputs, keepsOutputs := j.Serves(p.lost, p.new), j.Serves(p.gained, p.old)
	// A public declaration's own changes are reported where it is declared, so its new form may stand for it here.
	if renewed := j.Counterpart(p.lost); keepsInputs != surface.Yes && renewed != p.lost {
		keepsInputs = max(keepsInputs, j.Serves(renewed, p.new))
	}
	if renewed := j.Counterpart(p.old); keepsOutputs != surface.Yes && renewed != p.old {
		keepsOutputs = max(keepsOutputs, j.Serves(p.gained, renewed))
	}
	if j.givesNothing(p.old) || j.becameReceiver(p) {
		keepsOutputs = surface.Yes
	}
	if p.new.Is(surface.Void) && keepsOutputs == surface.Maybe {
		// Whatever it was, it was something.
		keepsOutputs = surface.No
	}
	if keepsInputs == surface.Yes && f.given() && !at.constraint && j.judgeExcess(at.with(f.in), p) {
		return
	}
	if keepsInputs == surface.Yes && keepsOutputs == surface.Yes {
		return
	}
	at = at.withIf(at.constant && j.isData(p.lost) && j.isData(p.gained) && j.keepsKind(p), rule.ConstantData)
	at = at.withIf(j.isComputed(p.lost) || j.isComputed(p.gained), rule.Computed)
	if at.fetched && j.gainsNothing(p) {
		f.out = 0
	}
	hurtsGivers, hurtsReaders := f.given() && keepsInputs == surface.No, f.read() && keepsOutputs == surface.No
	undecided := f.given() && keepsInputs == surface.Maybe || f.read() && keepsOutputs == surface.Maybe
	var gone *surface.Type
	if f.read() && keepsInputs == surface.No {
		gone = j.lostValues(p)
	}
	switch {
	case keepsInputs == surface.No && keepsOutputs == surface.No:
		if gone == nil {
			f.out |= j.widening(at, p)
		}
		j.report(at.with(f.either()), rule.TypeChanged, "type changed"+j.swapped(p))
	case gone != nil && (!hurtsGivers || f.in != 0):
		j.report(at.with(f.out), rule.Removed, "no longer gives "+j.clipped(gone)+", which programs may compare it with")
	case hurtsGivers:
		j.report(at.with(f.in), rule.InputNarrowed, "takes fewer values"+j.listed(", and no longer ", p.lost, p.old))
	case hurtsReaders && p.new.Is(surface.Void):
		j.report(at.with(f.out), rule.OutputWidened, "no longer gives a result")
	case hurtsReaders:
		j.report(at.with(cmp.Or(j.widening(at, p), f.out)), rule.OutputWidened, "may give more values"+j.listed(", now also ", p.gained, p.new))
	case undecided:
		j.report(at.withIf(j.isUnread(p.lost) || j.isUnread(p.gained), rule.NotRead), rule.TypeUndecided, "the type changed, and the two cannot be compared")
	case j.Language.FixedRoles && p.old.Is(surface.Primitive) && p.new.Is(surface.Primitive):
		j.report(at.with(rule.SomeSDKs), rule.TypeChanged, "type changed")
	case at.writable && keepsInputs == surface.No:
		j.report(at.with(rule.AssignedOnly), rule.InputNarrowed, "narrowed, which breaks programs that assign to it")
	case keepsInputs == surface.Yes && !f.read():
		j.report(at, rule.Relaxed, "takes more values"+j.listed(", now also ", p.gained, p.new))
	default:
		j.report(at, rule.Relaxed, rule.MoreExact)
	}
}

// judgeFormerAny deals with a type that let programs do anything.
func (j *judge) judgeFormerAny(at site, p parting, f flow) {
	resolved := j.Resolve(p.new)
	at = at.withIf(j.isComputed(p.new), rule.Computed)
	switch {
	case resolved.Is(surface.Any) || resolved.Is(surface.Void):
	case resolved.Is(surface.Unknown) && f.read():
		j.report(at.with(f.out).withIf(at.constraint, rule.WasAny), rule.OutputWidened, "may give more values")
	case resolved.Is(surface.Unknown):
		j.report(at, rule.Relaxed, "takes more values")
	case f.given():
		// Deeper in a type, any mostly stands for what its author did not spell out.
		isWhole := at.old != nil && (j.Resolve(at.old.Value).Is(surface.Any) || at.old.Type.Is(surface.Any))
		j.report(at.with(f.in).withIf(j.Language.Nominal || !isWhole, rule.WasAny), rule.InputNarrowed, "takes fewer values")
	case j.Language.Nominal:
		j.report(at, rule.Relaxed, rule.MoreExact)
	default:
		j.report(at.with(rule.WasAny), rule.TypeChanged, "now has a type, which may refuse what programs did with it")
	}
}

// judgeExcess reports the keys that an object literal could have and no longer may, and says whether there are any.
func (j *judge) judgeExcess(at site, p parting) bool {
	known := map[string]bool{}
	for _, member := range j.Alternatives(p.new, surface.OpenAll) {
		flat := j.Flatten(member)
		if flat == nil && !member.Is(surface.Primitive) && !member.Is(surface.Literal) && !j.BuiltIn(member) || flat != nil && takesAnyKey(flat) {
			return false
		}
		if flat != nil {
			for name := range flat.ByName {
				known[name] = true
			}
		}
	}
	var refused []string
	for _, member := range j.Alternatives(p.lost, surface.OpenAll) {
		if flat := j.Flatten(member); flat != nil && isWrittenOut(flat) && len(known) > 0 {
			for _, key := range flat.Members {
				if !known[key.Name] && !j.Resolve(key.Value).Is(surface.Never) {
					refused = append(refused, key.Name)
				}
			}
		}
	}
	if len(refused) > 0 {
		j.report(at, rule.InputNarrowed, "no longer takes "+safetext.Clip(strings.Join(slices.Compact(refused), ", "), maxListed))
	}
	return len(refused) > 0
}

func takesAnyKey(flat *surface.Flat) bool {
	return len(flat.Members) == 0 || len(flat.Opaque) > 0 || flat.ByName["[string]"] != nil
}

// isWrittenOut reports whether programs write such an object as a literal: it is data, and no instance.
func isWrittenOut(flat *surface.Flat) bool {
	return !flat.Class && !slices.ContainsFunc(flat.Members, func(member *surface.Symbol) bool { return member.Kind == surface.Method })
}

// becameReceiver reports whether a method that gave its own class, or a class that only renames it, now gives `this`.
func (j *judge) becameReceiver(p parting) bool {
	if !p.new.IsNamed(surface.Operator, surface.This) || !p.old.Is(surface.Ref) || !p.old.Decl.Type.Is(surface.Object) {
		return false
	}
	own, shape := surface.Head(p.new.Args[0]), p.old.Decl.Type.Shape
	return p.old.Decl.Name == own || len(shape.Members) == 0 && len(shape.Bases) == 1 && surface.Head(shape.Bases[0]) == own
}

// givesNothing reports whether a result gives a caller nothing, now or once awaited.
func (j *judge) givesNothing(t *surface.Type) bool {
	return t.Is(surface.Union) && !slices.ContainsFunc(t.Args, func(member *surface.Type) bool {
		wrapsVoid := member.Is(surface.External) && len(member.Args) == 1 && member.Args[0].Is(surface.Void)
		return !member.Is(surface.Void) && !wrapsVoid
	})
}

// isUnread reports whether a type mentions one of another package.
func (j *judge) isUnread(t *surface.Type) (found bool) {
	t.Each(func(t *surface.Type) {
		_, isFunctionOnTypes := j.Language.Variances[t.Name]
		found = found || t.Op == surface.External && !j.BuiltIn(t) && !isFunctionOnTypes
	})
	return found
}

// maxListed is the longest list of members that a message holds.
const maxListed = 120

func (j *judge) clipped(t *surface.Type) string {
	return safetext.Clip(notation.Type(j.Language, t), maxListed)
}

// swapped names the members that a union lost, where it keeps others.
func (j *judge) swapped(p parting) string {
	if p.lost == p.old || p.lost.Is(surface.Never) || len(j.Alternatives(p.lost, surface.OpenAll)) >= len(j.Alternatives(p.old, surface.OpenAll)) {
		return ""
	}
	return ", and no longer includes " + j.clipped(p.lost)
}

// listed names the members by which two unions differ, which their whole texts would bury.
func (j *judge) listed(lead string, part, whole *surface.Type) string {
	text := notation.Type(j.Language, part)
	if !whole.Is(surface.Union) || part == whole || part.Is(surface.Never) {
		return ""
	}
	return lead + safetext.Clip(text, maxListed)
}
