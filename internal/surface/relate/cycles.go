package relate

import "pkgdiff/internal/surface"

// maxGrowth is how often two generics may come back with arguments that are no smaller before they are taken to fit, as checkers do.
const maxGrowth = 3

// question holds what is known while one outermost call of Fits lasts. Nothing is kept
// after it, so an answer does not depend on what was asked before.
type question struct {
	// answers is for types with no arguments. Those in assumed are a yes that rests on a comparison which has not ended.
	answers map[typePair]surface.Answer
	assumed []typePair
	// open lists, for two generics, the pairs of their instances that are being compared.
	open map[typePair][][2]*surface.Type
}

// typePair names two types: each by its declaration if it has one, and otherwise by itself.
type typePair [2]struct {
	op   surface.Op
	decl *surface.Symbol
	t    *surface.Type
}

func isDeclared(t *surface.Type) bool { return t.Op == surface.Ref || t.Op == surface.Query }

func pairOf(from, to *surface.Type) (pair typePair) {
	for i, t := range []*surface.Type{from, to} {
		if isDeclared(t) {
			pair[i].op, pair[i].decl = t.Op, t.Decl
		} else {
			pair[i].t = t
		}
	}
	return pair
}

func (q *question) end() { *q = question{} }

// fitsOnce stops on cycles, which only a declaration can close.
func (r *Relation) fitsOnce(from, to *surface.Type) surface.Answer {
	if !isDeclared(from) && !isDeclared(to) {
		return r.fitsUnions(from, to)
	}
	q := &r.question
	if q.answers == nil {
		q.answers, q.open = map[typePair]surface.Answer{}, map[typePair][][2]*surface.Type{}
	}
	key, mark := pairOf(from, to), len(q.assumed)
	generic := isDeclared(from) && len(from.Args) > 0 || isDeclared(to) && len(to.Args) > 0
	if generic {
		if r.comesBack(q.open[key], from, to) {
			return yes
		}
		q.open[key] = append(q.open[key], [2]*surface.Type{from, to})
		defer func() { q.open[key] = q.open[key][:len(q.open[key])-1] }()
	} else {
		if answer, known := q.answers[key]; known {
			return answer
		}
		q.answers[key], q.assumed = yes, append(q.assumed, key)
	}
	answer := r.fitsUnions(from, to)
	if answer != yes {
		for _, concluded := range q.assumed[mark:] {
			delete(q.answers, concluded)
		}
		q.assumed = q.assumed[:mark]
		if !generic {
			q.answers[key] = answer
		}
	}
	return answer
}

// comesBack reports whether two instances are already being compared, or get no smaller each time round.
func (r *Relation) comesBack(open [][2]*surface.Type, from, to *surface.Type) bool {
	smaller := 0
	for _, earlier := range open {
		if r.Identical(earlier[0], from) && r.Identical(earlier[1], to) {
			return true
		}
		if r.size(earlier[0])+r.size(earlier[1]) <= r.size(from)+r.size(to) {
			smaller++
		}
	}
	return smaller >= maxGrowth
}
