package judge

import (
	"slices"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// judgeSignature takes an output for a function that programs call, and an input for one that they implement.
func (j *judge) judgeSignature(at site, old, current *surface.Signature, f flow) {
	if old.TooLong() || current.TooLong() {
		j.tooInvolved(at)
		return
	}
	at = at.withIf(old.Flags&surface.Internal != 0, rule.MarkedInternal).withIf(old.Flags&surface.FrameworkCalled != 0, rule.FrameworkCalled)
	if old.Flags&surface.Protected == 0 && current.Flags&surface.Protected != 0 {
		j.report(at, rule.AccessNarrowed, "the constructor is no longer public")
	}
	if old.Async != current.Async {
		message := "no longer async"
		if current.Async {
			message = "now async, so its result must be awaited"
		}
		j.report(at.with(f.either()), rule.KindChanged, message)
		return
	}
	passing := f.flipped()
	if at.bivariant {
		passing.ways = surface.In
	}
	at.local, at.unreached, at.fetched = local{}, false, false
	declared, after := old, current.TypeParameters
	before := declared.TypeParameters
	old, current = j.AlignTypeParameters(old, current)
	if f.read() && len(before) > 0 && (j.Language.ExplicitTypeArguments || len(before) == len(after)) {
		j.judgeTypeParameters(at.with(f.out), before, after, declared)
		if len(before) != len(after) {
			// That paired them by position, and the rest pairs them by name.
			j.AlignTypeParameters(&surface.Signature{TypeParameters: before}, &surface.Signature{TypeParameters: after})
		}
	}
	if !old.Loose && !current.Loose {
		j.judgeParameters(at, old, current, passing)
	}
	j.judgeType(at, old.Receiver, current.Receiver, passing)
	if j.returnsArguments(old) && j.returnsArguments(current) {
		f.out |= rule.ShownAgain
	}
	j.judgeType(at, old.Result, current.Result, f)
}

// returnsArguments reports whether a function gives back a tuple of just what it takes, as a hook that may edit them does.
func (j *judge) returnsArguments(s *surface.Signature) bool {
	return s.Result.Is(surface.Tuple) && len(s.Parameters) > 1 && slices.EqualFunc(s.Parameters, s.Result.Args, func(p *surface.Symbol, item *surface.Type) bool {
		return j.Identical(p.Value, item)
	})
}
