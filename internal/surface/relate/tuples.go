package relate

import (
	"slices"
	"strconv"

	"pkgdiff/internal/surface"
)

// sequence is a tuple or a list, with its spreads opened.
type sequence struct {
	// list is the built-in type that it is a case of.
	list string
	// head holds the items before the rest, of which the first few are required. tail holds those after it.
	head, tail []*surface.Type
	required   int
	// rest is the type of any number of items, if open is set.
	rest *surface.Type
	open bool
}

// sequenceOf returns nil for a type that is no tuple or list, or that spreads something unknown.
func (r *Relation) sequenceOf(t *surface.Type) *sequence {
	s := &sequence{}
	if t = r.Resolve(t); !r.spread(s, t, 0) {
		return nil
	}
	s.list = t.Name
	if t.Op == surface.Tuple {
		s.list = r.Language.TupleLists[t.Name]
	}
	return s
}

func (r *Relation) isList(t *surface.Type) bool {
	for _, list := range r.Language.TupleLists {
		if t.IsNamed(surface.External, list) {
			return true
		}
	}
	return false
}

func (r *Relation) spread(s *sequence, t *surface.Type, depth int) bool {
	if r.isList(t) && !s.open {
		if s.open = true; len(t.Args) > 0 {
			s.rest = t.Args[0]
		}
		return true
	}
	if !t.Is(surface.Tuple) || depth > MaxExpansion || len(s.head)+len(s.tail) > maxSize || r.Spend() {
		return false
	}
	r.Count(len(t.Args) / 4)
	for _, item := range t.Args {
		switch {
		case item.IsNamed(surface.Operator, surface.RestItems):
			if !r.spread(s, r.Resolve(item.Args[0]), depth+1) {
				return false
			}
		case s.open:
			s.tail = append(s.tail, item)
		case item.IsNamed(surface.Operator, surface.OptionalItem):
			s.head = append(s.head, r.held(&surface.Symbol{Flags: surface.Optional, Value: item.Args[0]}))
		default:
			s.head = append(s.head, item)
			s.required = len(s.head)
		}
	}
	return true
}

func (s *sequence) shortest() int { return s.required + len(s.tail) }

// at is the type of an item, when there are so many in all.
func (s *sequence) at(i, length int) *surface.Type {
	switch fromEnd := length - i; {
	case fromEnd <= len(s.tail):
		return s.tail[len(s.tail)-fromEnd]
	case i < len(s.head):
		return s.head[i]
	}
	return s.rest
}

// without makes a tuple of the items that are left when some are taken from each end.
func (s *sequence) without(first, last int) *surface.Type {
	tuple, end := &surface.Type{Op: surface.Tuple}, len(s.head)
	if !s.open {
		end -= last
	}
	for i := first; i < end; i++ {
		if i < s.required {
			tuple.Args = append(tuple.Args, s.head[i])
		} else {
			tuple.Args = append(tuple.Args, surface.Named(surface.Operator, surface.OptionalItem, s.head[i]))
		}
	}
	if s.open {
		tuple.Args = append(tuple.Args, surface.Named(surface.Operator, surface.RestItems, surface.Named(surface.External, s.list, s.rest)))
		tuple.Args = append(tuple.Args, s.tail[:max(0, len(s.tail)-last)]...)
	}
	return tuple
}

// listOf is the list that a tuple is a case of.
func (r *Relation) listOf(tuple *surface.Type) *surface.Type {
	list := r.Language.TupleLists[tuple.Name]
	s := r.sequenceOf(tuple)
	if s == nil {
		return surface.Named(surface.External, list, surface.Named(surface.Operator, surface.RestItems, tuple))
	}
	items := slices.Concat(s.head, s.tail)
	if s.open {
		items = append(items, s.rest)
	}
	return surface.Named(surface.External, list, surface.UnionOf(items...))
}

// tupleMembers names the items of a tuple by their positions, in a language whose objects can be indexed so.
func (r *Relation) tupleMembers(tuple *surface.Type) (members []*surface.Symbol) {
	s := r.sequenceOf(tuple)
	if s == nil || r.Language.Length == nil {
		return nil
	}
	for i, item := range s.head {
		members = append(members, &surface.Symbol{Name: strconv.Itoa(i), Kind: surface.Property, Value: item})
		if i >= s.required {
			members[i].Flags = surface.Optional
		}
	}
	if !s.open {
		members = append(members, r.Language.Length(s.required, len(s.head)))
	}
	return members
}

func (r *Relation) fitsToTuple(from, to *surface.Type) surface.Answer {
	source, target := r.sequenceOf(from), r.sequenceOf(to)
	switch {
	case from.Op == surface.Tuple && (source == nil || target == nil):
		return max(maybe, r.fitsItemByItem(from, to))
	case source == nil:
		// A class may descend from a tuple whose items it does not show.
		f := r.Flatten(from)
		return unless(f != nil && (r.hasUnreadBase(f) || r.As(from, r.Language.TupleLists[to.Name]) != nil))
	case target == nil:
		return maybe
	case !r.Language.Extends(source.list, target.list):
		return no
	case from.Op == surface.External && r.Language.Nominal && (source.rest.Is(surface.Untyped) || source.rest.Op == surface.Any):
		// Of a list of anything, the length is not checked either.
		return yes
	}
	return r.fitsSequence(source, target)
}

// fitsSequence tries the source at each length at which other items may meet.
func (r *Relation) fitsSequence(source, target *sequence) surface.Answer {
	tooLong := !target.open && (source.open || len(source.head) > len(target.head))
	if tooLong || source.shortest() < target.shortest() {
		return no
	}
	longest := len(source.head)
	if source.open {
		longest = max(len(source.head), len(target.head)) + max(len(source.tail), len(target.tail)) + 1
	}
	first := longest
	if len(source.tail)+len(target.tail) > 0 {
		first = source.shortest()
	}
	all := yes
	for length := first; length <= longest && all != no; length++ {
		if r.Spend() {
			return maybe
		}
		for i := 0; i < length && all != no; i++ {
			all = min(all, r.Fits(source.at(i, length), target.at(i, length)))
		}
	}
	return all
}

// fitsItemByItem compares tuples that spread type parameters at the same places.
func (r *Relation) fitsItemByItem(from, to *surface.Type) surface.Answer {
	all := surface.AnswerOf(len(from.Args) == len(to.Args) && r.Language.Extends(r.Language.TupleLists[from.Name], r.Language.TupleLists[to.Name]))
	for i := 0; i < len(from.Args) && all != no; i++ {
		all = min(all, r.Fits(from.Args[i], to.Args[i]))
	}
	return all
}

// tupleCases splits a tuple at the first item that tells some targets apart.
func (r *Relation) tupleCases(source *surface.Type, targets []*surface.Type) (cases []*surface.Type) {
	for i, item := range source.Args[:min(len(source.Args), maxCases)] {
		var met []*surface.Type
		for _, target := range targets {
			if target.Op == surface.Tuple && i < len(target.Args) {
				met = append(met, target.Args[i])
			}
		}
		values := r.Alternatives(item, surface.OpenAll)
		if len(values) < 2 || len(values) > maxCases || !r.tellApart(met) {
			continue
		}
		for _, value := range values {
			items := slices.Clone(source.Args)
			items[i] = value
			cases = append(cases, surface.Named(surface.Tuple, source.Name, items...))
		}
		break
	}
	return cases
}
