package reach

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
	"pkgdiff/internal/surface/relate"
)

// walker adds the mentions in one declaration after another.
type walker struct {
	*Graph
	pending []*node
	// trail holds the members and parameters that lead from the declaration being walked to the type at hand.
	trail []string
}

// arrive records a mention, and queues a node that is new.
func (w *walker) arrive(key nodeKey, m mention) {
	n := w.nodes[key]
	if n == nil {
		n = &node{nodeKey: key}
		if w.named[key.symbol] == nil {
			n.trail = strings.Join(w.trail, ".")
		}
		w.nodes[key], w.pending = n, append(w.pending, n)
	}
	if last := len(n.sources) - 1; last < 0 || n.sources[last] != m {
		n.sources = append(n.sources, m)
	}
}

func (w *walker) expand(n *node) {
	s, own := n.symbol, mention{from: n, traits: same}
	switch {
	case n.value && s.Kind == surface.Class:
		w.class(s, own)
	case n.value:
		w.walk(relate.ValueOf(&surface.Type{Op: surface.Query, Decl: s}), n.way, own)
	case isClass(s) && n.way == surface.In:
		// A program that hands over an instance has one, and reads its members.
		w.arrive(nodeKey{s, false, surface.Out}, mention{from: n, traits: circular})
	case s.Kind == surface.TypeParameter && n.way == surface.Out:
		own.traits |= circular
		w.walk(s.Type, n.way, own)
	default:
		w.walk(s.Type, n.way, own)
	}
}

// class walks a class's static side, and makes its instances the result of its constructor.
func (w *walker) class(s *surface.Symbol, m mention) {
	taken := m
	if w.isError(s) {
		// The package makes its own errors, also through their static functions.
		taken.weak = MadeByPackage
	}
	if s.Value.Is(surface.Object) {
		static := *s.Value.Shape
		static.Calls, static.Constructs = nil, nil
		w.shape(&static, surface.Out, taken)
	}
	m.traits, m.call = 0, &call{constructs: s}
	taken.traits, taken.call = 0, m.call
	for _, constructor := range w.constructors(s) {
		w.parameters(constructor, surface.In, taken)
	}
	w.arrive(nodeKey{s, false, surface.Out}, m)
}

func (w *walker) walk(t *surface.Type, d surface.Direction, m mention) {
	switch {
	case t == nil:
	case t.Op == surface.Ref || t.Op == surface.Query:
		w.reference(t.Decl, t.Op == surface.Query, d, m)
		w.arguments(t, d, m)
	case t.Op == surface.External:
		w.external(t, d, m)
	case t.Op == surface.Operator:
		w.operator(t, d, m)
	case t.Op == surface.Object:
		w.shape(t.Shape, d, m)
	default:
		if t.Op == surface.Tuple {
			m = m.inside()
		} else if t.Op == surface.Union && slices.ContainsFunc(t.Args, w.isAnyText) {
			m.traits |= opened
		}
		for _, arg := range t.Args {
			w.walk(arg, d, m)
		}
	}
}

// isAnyText also knows `string & {}`, which keeps a checker from swallowing the literals beside it.
func (w *walker) isAnyText(t *surface.Type) bool {
	if t.Is(surface.Intersection) {
		t = t.Args[0]
	}
	return t.IsNamed(surface.Primitive, w.relation.Language.Text)
}

// inside is the mention of a part of a value.
func (m mention) inside() mention {
	m.traits &^= same | argument | partial | opened | reshaped | slot
	return m
}

// at is the mention of what a member or a parameter holds.
func (m mention) at(s *surface.Symbol) mention {
	isConstructed := m.traits&argument != 0 && m.call != nil && m.call.constructs != nil
	if s.Has(surface.Optional|surface.Rest) || isConstructed {
		m.traits |= slot
	}
	return m
}

func (m mention) weakened(reason Reason) mention {
	m.weak = cmp.Or(m.weak, reason)
	return m
}

func (w *walker) reference(decl *surface.Symbol, value bool, d surface.Direction, m mention) {
	for _, way := range [...]surface.Direction{surface.In, surface.Out} {
		if d&way != 0 {
			w.arrive(nodeKey{decl, value, way}, m)
		}
	}
}

func (w *walker) arguments(t *surface.Type, d surface.Direction, m mention) {
	if t.Op != surface.Ref || t.Decl.Kind != surface.Alias {
		m = m.inside()
	} else if w.makesOptional(t.Decl) {
		m.traits |= partial | reshaped
	}
	if t.Op == surface.External && w.relation.Language.Extends(t.Name, w.relation.Language.Collection) {
		m.traits |= slot
	}
	for i, arg := range t.Args {
		switch variance, known := w.Variance(t, i); {
		case known && variance == surface.In:
			// The argument is not the value itself: a function within the generic takes it.
			taken := m
			taken.traits = m.traits&^same | argument
			w.walk(arg, d.Flipped(), taken)
		case known:
			w.walk(arg, d.Through(variance), m)
		case t.Op == surface.External:
			w.walk(arg, surface.Both, m.weakened(NotRead))
		default:
			w.walk(arg, surface.Both, m.weakened(OnlyRead))
		}
	}
}

func (w *walker) external(t *surface.Type, d surface.Direction, m mention) {
	switch w.relation.Language.Selectors[t.Name] {
	case surface.MakesOptional:
		m.traits |= partial
		fallthrough
	case surface.DropsMembers:
		m.traits |= reshaped
		fallthrough
	case surface.KeepsWhole:
		if len(t.Args) > 0 {
			w.walk(t.Args[0], d, m)
		}
	case surface.TakesMembers:
		if len(t.Args) == 2 {
			w.selection(t.Args[0], t.Args[1], d, m)
		}
	default:
		w.arguments(t, d, m)
	}
}

func (w *walker) operator(t *surface.Type, d surface.Direction, m mention) {
	switch t.Name {
	case surface.KeyOf, surface.Infer:
		// Keys carry no values.
	case surface.Index:
		w.selection(t.Args[0], t.Args[1], d, m.inside())
	case surface.Conditional:
		w.walk(t.Args[2], d, m)
		w.walk(t.Args[3], d, m)
	case surface.Mapped:
		if isOptionalMapping(t) {
			m.traits |= partial
		}
		if value := t.Args[1]; value.IsNamed(surface.Operator, surface.Index) && value.Args[1] != nil && value.Args[1].Decl == t.Decl {
			// It copies each member as it is.
			w.walk(value.Args[0], d, m)
		} else {
			w.walk(value, d, m.inside())
		}
	case surface.This:
		m.traits |= circular
		w.walk(t.Args[0], d, m)
	default:
		for _, arg := range t.Args {
			w.walk(arg, d, m.inside())
		}
	}
}

func (w *walker) shape(shape *surface.Shape, d surface.Direction, m mention) {
	if shape.Class {
		d = surface.Out
	}
	for _, base := range shape.Bases {
		w.walk(base, d, m)
	}
	for _, member := range shape.Members {
		if !match.IsInternal(w.relation.Language, member, shape.Class) {
			w.trail = append(w.trail, member.Name)
			w.walk(member.Value, d.Of(member, false), m.inside().at(member))
			w.trail = w.trail[:len(w.trail)-1]
		}
	}
	w.signatures(shape.Calls, d, m.inside())
	w.signatures(shape.Constructs, d, m.inside())
}

func (w *walker) signatures(overloads []*surface.Signature, d surface.Direction, m mention) {
	if len(overloads) > 0 && d&surface.Out != 0 {
		m.call = &call{outer: m.call}
		if len(w.trail) == 0 {
			m.call.first = firstParameter(overloads)
		}
	}
	for _, signature := range overloads {
		if signature.Flags&surface.Internal == 0 {
			taken := m
			if len(w.trail) == 0 && w.encodes(signature) {
				taken = m.weakened(MadeByPackage)
			}
			w.parameters(signature, d.Flipped(), taken)
			w.result(signature, d, m)
		}
	}
}

// result takes a guard or a conversion for what it is: another view of a value that the program gave.
func (w *walker) result(signature *surface.Signature, d surface.Direction, m mention) {
	m.traits |= returned
	isFunction := len(w.trail) == 0
	if decodes(signature) && isFunction || signature.Result.IsNamed(surface.Operator, surface.Predicate) {
		m.traits |= circular
	}
	w.walk(signature.Result, d, m)
}

func (w *walker) parameters(signature *surface.Signature, d surface.Direction, m mention) {
	m.traits = m.traits&^returned | argument
	w.walk(signature.Unpacked, d, m)
	for _, parameter := range signature.Parameters {
		w.trail = append(w.trail, parameter.Name)
		w.walk(parameter.Value, d, m.at(parameter))
		w.trail = w.trail[:len(w.trail)-1]
	}
}

func firstParameter(overloads []*surface.Signature) string {
	if len(overloads) == 0 || len(overloads[0].Parameters) == 0 {
		return ""
	}
	return overloads[0].Parameters[0].Name
}
