package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// fitsCalls wants each signature of a target to be served by one of the source's.
// The parameters of a method may go either way, in a language that has such methods.
func (r *Relation) fitsCalls(given, wanted []*surface.Signature, method bool) surface.Answer {
	return every(wanted, func(want *surface.Signature) surface.Answer {
		if r.Exhausted() {
			return maybe
		}
		return some(given, func(give *surface.Signature) surface.Answer { return r.fitsGenericSignature(give, want, method) })
	})
}

// fitsGenericSignature gives the source's type parameters those of the target, or else what a call would infer.
func (r *Relation) fitsGenericSignature(given, wanted *surface.Signature, method bool) surface.Answer {
	if given.TooLong() || wanted.TooLong() || r.Spend() {
		return maybe
	}
	own := given.TypeParameters
	if len(own) == 0 {
		return r.fitsSignature(given, wanted, method)
	}
	best := no
	if len(own) == len(wanted.TypeParameters) {
		b := surface.Bindings{}
		for i, parameter := range own {
			b[parameter] = &surface.Type{Op: surface.Ref, Decl: wanted.TypeParameters[i]}
		}
		bounded := every(own, func(p *surface.Symbol) surface.Answer { return r.Fits(b[p], b.Apply(p.Type)) })
		if best = min(bounded, r.fitsSignature(instantiate(given, b), wanted, method)); best == yes {
			return yes
		}
	}
	b, complete := r.inferCall(given, wanted)
	return max(best, unless(!complete), r.fitsSignature(instantiate(given, b), wanted, method))
}

func instantiate(s *surface.Signature, b surface.Bindings) *surface.Signature {
	plain := *s
	plain.TypeParameters = nil
	return b.Signature(&plain)
}

func (r *Relation) fitsSignature(given, wanted *surface.Signature, method bool) surface.Answer {
	all := r.fitsResult(given, wanted)
	if all == no || given.Loose || wanted.Loose {
		return all
	}
	if given.Receiver != nil && wanted.Receiver != nil && !given.Receiver.Is(surface.Void) {
		all = min(all, r.takes(given.Receiver, wanted.Receiver, method))
	}
	given, wanted = r.SpreadRest(given), r.SpreadRest(wanted)
	if r.Language.ChecksArguments {
		return min(all, r.takesEveryCall(given, wanted))
	}
	return min(all, r.takesPositions(given, wanted, method))
}

func (r *Relation) fitsResult(given, wanted *surface.Signature) surface.Answer {
	if given.Async == wanted.Async {
		if !r.Language.ChecksArguments && r.Resolve(wanted.Result).Is(surface.Void) {
			return yes
		}
		return r.Fits(given.Result, wanted.Result)
	}
	return r.Fits(r.resultOf(given), r.resultOf(wanted))
}

// Returned is the value that a signature returns, without what that says of an argument.
func (r *Relation) Returned(s *surface.Signature) *surface.Type {
	if s.Result.IsNamed(surface.Operator, surface.Predicate) {
		return surface.Named(surface.Primitive, r.Language.Boolean)
	}
	return s.Result
}

// resultOf is what a call gives at once.
func (r *Relation) resultOf(s *surface.Signature) *surface.Type {
	if s.Async && r.Language.Deferred != nil {
		return r.Language.Deferred(s.Result)
	}
	return s.Result
}

// takes says whether a parameter takes what is passed.
func (r *Relation) takes(parameter, passed *surface.Type, eitherWay bool) surface.Answer {
	answer := r.Fits(passed, parameter)
	if eitherWay && answer != yes {
		return max(answer, r.Fits(parameter, passed))
	}
	return answer
}

// takesPositions is for a language in which a function ignores the arguments that it does not name.
func (r *Relation) takesPositions(given, wanted *surface.Signature, method bool) surface.Answer {
	all := yes
	for i := 0; i < max(len(given.Parameters), len(wanted.Parameters)) && all != no; i++ {
		r.Count(i / 16)
		switch parameter, passed := surface.Positional(given, i), surface.Positional(wanted, i); {
		case parameter == nil:
		case passed == nil:
			all = min(all, surface.AnswerOf(parameter.Has(surface.Optional|surface.Rest)))
		case r.lenient():
			all = min(all, r.takes(r.held(parameter), r.Present(passed), method))
		default:
			all = min(all, r.takes(r.held(parameter), r.held(passed), method))
		}
	}
	return all
}

// takesEveryCall is for a language in which each argument needs a parameter, by its position or by its name.
func (r *Relation) takesEveryCall(given, wanted *surface.Signature) surface.Answer {
	all, filled := yes, map[*surface.Symbol]bool{}
	for i, passed := range wanted.Parameters {
		r.Count(len(given.Parameters) / 16)
		takers := takersOf(given, passed, i)
		all = min(all, surface.AnswerOf(len(takers) > 0), every(takers, func(taker *surface.Symbol) surface.Answer {
			filled[taker] = filled[taker] || !passed.Has(surface.Optional|surface.Rest)
			return r.Fits(passed.Value, taker.Value)
		}))
	}
	return min(all, every(given.Parameters, func(p *surface.Symbol) surface.Answer {
		return surface.AnswerOf(filled[p] || p.Has(surface.Optional|surface.Rest))
	}))
}

// takersOf lists the parameters that an argument may land in. It is empty if some way of passing it fails.
func takersOf(given *surface.Signature, passed *surface.Symbol, position int) (takers []*surface.Symbol) {
	if passed.Has(surface.Rest) {
		way := passed.Flags & (surface.ByPosition | surface.ByName)
		if !slices.ContainsFunc(given.Parameters, func(p *surface.Symbol) bool { return p.Has(surface.Rest) && p.Has(way) }) {
			return nil
		}
		for i, p := range given.Parameters {
			if p.Has(way) && (p.Has(surface.Rest) || i >= position && way == surface.ByPosition) {
				takers = append(takers, p)
			}
		}
		return takers
	}
	if passed.Has(surface.ByPosition) {
		takers = append(takers, surface.Positional(given, position))
	}
	if passed.Has(surface.ByName) {
		takers = append(takers, surface.Keyword(given, passed.Name))
	}
	if slices.Contains(takers, nil) || len(takers) == 2 && takers[0] != takers[1] && !takers[0].Has(surface.Rest) {
		return nil
	}
	return takers
}

// spreadOf gives the list that a last parameter spreads, where that was not written as a list.
func spreadOf(s *surface.Signature) *surface.Type {
	if len(s.Parameters) == 0 {
		return nil
	}
	last := s.Parameters[len(s.Parameters)-1]
	if !last.Has(surface.Rest) || !last.Value.IsNamed(surface.Operator, surface.Index) || !last.Value.Args[1].Is(surface.Primitive) {
		return nil
	}
	return last.Value.Args[0]
}

// SpreadRest writes out a last parameter that has turned out to spread a tuple.
func (r *Relation) SpreadRest(s *surface.Signature) *surface.Signature {
	items := r.sequenceOf(spreadOf(s))
	if items == nil || len(items.tail) > 0 || len(items.head) > surface.MaxList {
		return s
	}
	spread := *s
	spread.Parameters = slices.Clone(s.Parameters[:len(s.Parameters)-1])
	add := func(value *surface.Type, flags surface.Flags) {
		spread.Parameters = append(spread.Parameters, &surface.Symbol{Kind: surface.Parameter, Flags: flags | surface.ByPosition, Value: value})
	}
	for i, item := range items.head {
		if i < items.required {
			add(item, 0)
		} else {
			add(item, surface.Optional)
		}
	}
	if items.open {
		add(items.rest, surface.Rest)
	}
	return &spread
}
