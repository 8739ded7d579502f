package relate

import (
	"cmp"

	"pkgdiff/internal/surface"
)

// MaxExpansion caps how many aliases and operators are opened within each other.
const MaxExpansion = 40

// maxSize caps the parts of a type that is opened. An alias that doubles its argument would soon pass any memory.
const maxSize = 20_000

// size counts the parts of a type, as far as maxSize.
func (r *Relation) size(t *surface.Type) int {
	size := surface.EachPart(t, maxSize, func(*surface.Type) {})
	r.Count(size / 16)
	return size
}

// maxRemembered caps how many opened types are kept.
const maxRemembered = 100_000

// openings remembers what types open to. That also keeps their parts the same values, so that those are remembered in turn.
type openings struct {
	settled map[*surface.Type]*surface.Type
	// cutShort holds the results that met a limit. They last only as long as the outermost evaluation.
	cutShort map[*surface.Type]*surface.Type
	// limitsMet counts the times that a limit of depth stopped some work.
	limitsMet int
}

// tooDeep reports whether a depth is past its limit, and notes that it was.
func (r *Relation) tooDeep(depth, limit int) bool {
	if depth > limit {
		r.limitsMet++
	}
	return depth > limit
}

// Unfold opens an alias, a query or an operator by one step. It returns t itself when it cannot.
func (r *Relation) Unfold(t *surface.Type) *surface.Type {
	if !r.mayOpen(t) || r.Spend() {
		return t
	}
	if t.Op == surface.Ref && len(t.Decl.TypeParameters) == 0 {
		return cmp.Or(t.Decl.Type, t)
	}
	if opened := r.settled[t]; opened != nil {
		return opened
	}
	if opened := r.cutShort[t]; opened != nil {
		r.limitsMet++
		return opened
	}
	if r.tooDeep(r.expansion, MaxExpansion) {
		return t
	}
	limitsMet := r.limitsMet
	outermost := r.ask()
	opened := r.open(t)
	tooHard := r.Exhausted()
	if tooHard {
		opened = t
	}
	if outermost {
		r.stopAt = 0
	}
	switch {
	case r.Exhausted():
	case r.limitsMet == limitsMet || outermost && tooHard:
		if len(r.settled) > maxRemembered {
			clear(r.settled)
		}
		r.settled[t] = opened
	case r.expansion > 0:
		r.cutShort[t] = opened
	}
	return opened
}

func (r *Relation) mayOpen(t *surface.Type) bool {
	switch {
	case t.Is(surface.Ref):
		return standsForAnother(t.Decl)
	case t.Is(surface.External):
		return !r.BuiltIn(t)
	}
	return t.Is(surface.Query) || t.Is(surface.Operator)
}

// expand goes one level into an evaluation, and returns the function that comes back out.
// What a question of fit has assumed does not hold there, since the result outlasts it.
func (r *Relation) expand() (leave func()) {
	outer := r.question
	r.question = question{}
	r.expansion++
	return func() {
		r.question = outer
		if r.expansion--; r.expansion == 0 && len(r.cutShort) > 0 {
			r.cutShort = map[*surface.Type]*surface.Type{}
		}
	}
}

func (r *Relation) open(t *surface.Type) *surface.Type {
	if len(t.Args) > 0 && t.Op != surface.External && r.size(t) >= maxSize {
		return t
	}
	defer r.expand()()
	var opened *surface.Type
	switch t.Op {
	case surface.Ref:
		opened = surface.Bind(t.Decl.TypeParameters, t.Args).Apply(t.Decl.Type)
	case surface.Query:
		opened = ValueOf(t)
	case surface.Operator, surface.External:
		if r.Language.Evaluate != nil {
			opened = r.Language.Evaluate(r, t)
		}
	default:
	}
	return cmp.Or(opened, t)
}

// standsForAnother reports whether a declaration is only a name for its type.
func standsForAnother(decl *surface.Symbol) bool {
	if decl.Kind == surface.TypeParameter || decl.Kind == surface.EnumMember {
		return false
	}
	return decl.Kind == surface.Alias || !decl.Type.Is(surface.Object)
}

// ValueOf makes a namespace's values members of its own.
func ValueOf(query *surface.Type) *surface.Type {
	value := query.Decl.Value
	if len(query.Args) > 0 {
		value = surface.Bind(query.Decl.TypeParameters, query.Args).Apply(value)
	}
	if value != nil || len(query.Decl.Exports) == 0 {
		return value
	}
	shape := &surface.Shape{Class: true}
	for _, export := range query.Decl.Exports {
		if s := export.Symbol; export.Visibility == surface.Public && !export.TypeOnly && (s.Value != nil || s.Type == nil) {
			shape.Members = append(shape.Members, &surface.Symbol{Name: export.Name, Kind: surface.Property, Place: s.Place, Value: &surface.Type{Op: surface.Query, Decl: s}})
		}
	}
	return &surface.Type{Op: surface.Object, Shape: shape}
}

// Resolve opens a type as far as it goes.
func (r *Relation) Resolve(t *surface.Type) *surface.Type {
	for range MaxExpansion {
		opened := r.Unfold(t)
		if opened == t {
			break
		}
		t = opened
	}
	return t
}
