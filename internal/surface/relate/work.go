package relate

const (
	// stepsPerSymbol is what one declaration's comparison starts with.
	stepsPerSymbol = 200_000
	// StepsPerDeclaration is added for each other declaration that it has to open.
	StepsPerDeclaration = 2_000
	// mostSteps ends a comparison that keeps earning steps, as one of many objects with many others does.
	mostSteps = 5_000_000
	// stepsPerQuestion is what one fit or one evaluation may take, so that a hard one leaves the rest of its declaration their share.
	stepsPerQuestion = 10_000
	// stepsInReserve is the last of the overall work. Questions then get stepsPerLateQuestion, so that the hard ones
	// are unknown at once, and every declaration is still compared.
	stepsInReserve, stepsPerLateQuestion = 45_000_000, 300
	// stepsOverall, with stepsPerMatch for each declaration, is the work allowed for two whole surfaces.
	stepsOverall, stepsPerMatch = 50_000_000, 2_000
)

// Work bounds a comparison in steps, so that every machine gives the same answers.
// Once a declaration's allowance is used up, its questions are answered with unknown.
type Work struct {
	// allowance is what the current declaration has left, and taken what it has used.
	allowance, taken int
	// overall is what the two surfaces have left.
	overall int
	// stopAt, unless it is zero, is the value of taken at which the current question is given up.
	stopAt int
	// alone is true where there is one question, which may take the whole allowance.
	alone bool
}

// Begin starts the work on another declaration.
func (w *Work) Begin() { w.allowance, w.taken = stepsPerSymbol, 0 }

// Renew starts work that shares no limit with any before it.
func (w *Work) Renew() { *w = Work{allowance: stepsPerSymbol, overall: stepsOverall} }

// RenewAlone is Renew for a single question.
func (w *Work) RenewAlone() { *w = Work{allowance: stepsPerSymbol, overall: stepsOverall, alone: true} }

// TopUp restores the first allowance, so that one involved part of a declaration does not starve the next.
func (w *Work) TopUp() { w.allowance = max(w.allowance, stepsPerSymbol) }

// Allow adds steps for work that grows only as the declaration does.
func (w *Work) Allow(steps int) { w.allowance += steps }

// Spend takes one step, and reports whether the allowance is used up.
func (w *Work) Spend() bool {
	w.allowance--
	w.Count(1)
	return w.Exhausted()
}

// Count charges steps to the hard limits only, and leaves the allowance as it is until one is passed.
func (w *Work) Count(steps int) {
	w.taken += steps
	w.overall -= steps
	if w.taken > mostSteps || w.overall < 0 {
		w.allowance = -mostSteps
	}
}

// Exhausted reports whether the current declaration's allowance, or the current question's, is used up.
func (w *Work) Exhausted() bool { return w.allowance < 0 || w.stopAt > 0 && w.taken > w.stopAt }

// ask starts a question, unless this is part of one, and reports whether it did.
func (w *Work) ask() bool {
	if w.stopAt > 0 {
		return false
	}
	w.stopAt = w.taken + stepsPerQuestion
	if w.alone {
		w.stopAt = w.taken + stepsPerSymbol
	} else if w.overall < stepsInReserve {
		w.stopAt = w.taken + stepsPerLateQuestion
	}
	return true
}

// earn is Allow for the current question too.
func (w *Work) earn(steps int) {
	w.Allow(steps)
	if w.stopAt > 0 {
		w.stopAt += steps
	}
}

// Expect raises the overall limit for some more declarations, unless it is already passed.
func (w *Work) Expect(declarations int) {
	if !w.PastLimit() {
		w.overall += stepsPerMatch * declarations
	}
}

// PastLimit reports whether the work for the two surfaces is used up.
func (w *Work) PastLimit() bool { return w.overall < 0 }

// Aside runs work that belongs to no one declaration, with an allowance of its own.
func (w *Work) Aside(work func()) {
	allowance, taken := w.allowance, w.taken
	w.Begin()
	work()
	w.allowance, w.taken = allowance, taken
}
