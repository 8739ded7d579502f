package surface

import "slices"

type pair [2]*Symbol

// corresponds reports whether two declarations are one public thing. Its changes are
// then reported where it is declared, and its uses count as unchanged.
func (c *comparer) corresponds(a, b *Symbol) bool {
	return a == b || c.arePartners(a, b) || a.Kind == TypeParameter && (c.twins[a] == b || c.twins[b] == a ||
		// One type variable may serve many declarations.
		c.language.Nominal && b.Kind == TypeParameter && a.Name == b.Name)
}

// twin makes type parameters correspond by their position.
func (c *comparer) twin(a, b []*Symbol) {
	for i := range min(len(a), len(b)) {
		c.twins[a[i]], c.twins[b[i]] = b[i], a[i]
	}
}

// head is a cheap key that is equal for types of one form, and tells most members of a union apart.
func head(t *Type) string {
	switch {
	case t == nil:
		return ""
	case t.Op == Object:
		for _, member := range t.Shape.Members {
			if member.Value.is(Literal) {
				return "{" + member.Name + member.Value.Name
			}
		}
		if len(t.Shape.Calls) > 0 {
			return "("
		}
		return "{"
	case t.Decl != nil && t.Op != Operator:
		return t.Decl.Name
	case t.Name == "":
		return string(rune(t.Op))
	}
	return t.Name
}

// identical reports whether two types are written alike, but for order, aliases and the names of variables.
func (c *comparer) identical(a, b *Type) bool {
	switch {
	case a == b:
		return true
	case a.is(Untyped) || b.is(Untyped):
		return a.is(Untyped) && b.is(Untyped)
	case c.spend():
		return false
	case a.Op == b.Op && c.identicalParts(a, b):
		return true
	case a.Op == b.Op && (a.Op == Ref || a.Op == Query) && (a.Decl.Name == b.Decl.Name || c.corresponds(a.Decl, b.Decl)):
		return false
	case c.unfolding > maxExpansion/4:
		return false
	}
	c.unfolding++
	defer func() { c.unfolding-- }()
	if a.Op == Ref || a.Op == Query {
		if opened := c.unfold(a); opened != a {
			return c.identical(opened, b)
		}
	}
	if b.Op == Ref || b.Op == Query {
		opened := c.unfold(b)
		return opened != b && c.identical(a, opened)
	}
	return false
}

func (c *comparer) identicalParts(a, b *Type) bool {
	switch a.Op {
	case Ref, Query:
		if !c.corresponds(a.Decl, b.Decl) {
			return c.identicalDeclarations(a.Decl, b.Decl) && c.identicalLists(arguments(a), arguments(b))
		}
		if len(a.Args) == len(b.Args) {
			return c.identicalLists(a.Args, b.Args)
		}
		x, y := arguments(a), arguments(b)
		shared := min(len(x), len(y))
		return c.identicalLists(x[:shared], y[:shared])
	case Union, Intersection:
		if c.identicalLists(a.Args, b.Args) {
			return true
		}
		onlyA, onlyB := c.difference(a.Args, b.Args)
		return len(onlyA)+len(onlyB) == 0
	case Object:
		return c.identicalShapes(a.Shape, b.Shape)
	case Operator:
		if a.Name == This {
			return b.Name == This
		}
		if a.Decl != nil && b.Decl != nil {
			c.twin([]*Symbol{a.Decl}, []*Symbol{b.Decl})
		}
	default:
	}
	return a.Name == b.Name && c.identicalLists(a.Args, b.Args)
}

func (c *comparer) identicalLists(a, b []*Type) bool { return slices.EqualFunc(a, b, c.identical) }

// difference drops the members that two unions share.
func (c *comparer) difference(a, b []*Type) (onlyA, onlyB []*Type) {
	c.fuel += 4 * (len(a) + len(b))
	byHead := make(map[string][]int, len(b))
	for j, member := range b {
		byHead[head(member)] = append(byHead[head(member)], j)
	}
	shared := make([]bool, len(b))
	var unmatched []*Type
	for _, member := range a {
		candidates := byHead[head(member)]
		if c.fuel < 0 {
			candidates = nil
		}
		at := slices.IndexFunc(candidates, func(j int) bool { return !shared[j] && c.identical(member, b[j]) })
		if at < 0 {
			unmatched = append(unmatched, member)
			continue
		}
		if shared[candidates[at]] = true; at == 0 {
			byHead[head(member)] = candidates[1:]
		}
	}
	for j, member := range b {
		if !shared[j] {
			onlyB = append(onlyB, member)
		}
	}
	// A renamed declaration has another head.
	for _, member := range unmatched {
		at := -1
		if member.is(Ref) && len(unmatched)*len(onlyB) < 2500 {
			at = slices.IndexFunc(onlyB, func(other *Type) bool { return c.identical(member, other) })
		}
		if at < 0 {
			onlyA = append(onlyA, member)
		} else {
			onlyB = slices.Delete(onlyB, at, at+1)
		}
	}
	return onlyA, onlyB
}

// identicalDeclarations assumes a pair alike while it is being compared, which stops on cycles.
// If the pair then differs, all that was concluded from the assumption is taken back.
func (c *comparer) identicalDeclarations(a, b *Symbol) bool {
	key := pair{a, b}
	if same, known := c.sameness[key]; known {
		return same
	}
	if c.chain > maxChain || a.Kind == TypeParameter || b.Kind == TypeParameter || a.Kind == EnumMember && a.Name != b.Name ||
		c.language.Nominal && a.Kind == Class && a.Name != b.Name {
		return false
	}
	c.chain++
	defer func() { c.chain-- }()
	mark, unfolding := len(c.assumed), c.unfolding
	c.sameness[key], c.assumed, c.unfolding = true, append(c.assumed, key), 0
	c.fuel += fuelPerDeclaration
	same := c.identicalSymbols(a, b) && slices.EqualFunc(a.Exports, b.Exports, func(x, y Export) bool {
		return x.Name == y.Name && (x.Visibility == Hidden || c.corresponds(x.Symbol, y.Symbol) || c.identicalDeclarations(x.Symbol, y.Symbol))
	})
	c.unfolding = unfolding
	if !same {
		for _, concluded := range c.assumed[mark:] {
			delete(c.sameness, concluded)
		}
		c.sameness[key] = false
	}
	if !same || mark == 0 {
		c.assumed = c.assumed[:mark]
	}
	return same
}

func (c *comparer) identicalSymbols(a, b *Symbol) bool {
	return a.Flags == b.Flags && a.Default == b.Default && a.Kind == b.Kind && slices.Equal(a.Aliases, b.Aliases) &&
		c.identicalTypeParameters(a.TypeParameters, b.TypeParameters) &&
		(a.Value == nil) == (b.Value == nil) && c.identical(a.Value, b.Value) && c.identical(a.Type, b.Type)
}

func (c *comparer) identicalTypeParameters(a, b []*Symbol) bool {
	c.twin(a, b)
	return slices.EqualFunc(a, b, func(x, y *Symbol) bool { return c.identical(x.Type, y.Type) && c.identical(x.Value, y.Value) })
}

func (c *comparer) identicalShapes(a, b *Shape) bool {
	if len(a.Members) != len(b.Members) || !c.identicalLists(a.Bases, b.Bases) ||
		!slices.EqualFunc(a.Calls, b.Calls, c.identicalSignatures) || !slices.EqualFunc(a.Constructs, b.Constructs, c.identicalSignatures) {
		return false
	}
	c.fuel += 4 * len(a.Members)
	var byName map[string]*Symbol
	for i, member := range a.Members {
		other := b.Members[i]
		if other.Name != member.Name {
			if byName == nil {
				byName = make(map[string]*Symbol, len(b.Members))
				for _, candidate := range b.Members {
					byName[candidate.Name] = candidate
				}
			}
			other = byName[member.Name]
		}
		if other == nil || !c.identicalSymbols(member, other) {
			return false
		}
	}
	return true
}

func (c *comparer) identicalSignatures(a, b *Signature) bool {
	return a.Async == b.Async && a.Flags == b.Flags && c.identicalTypeParameters(a.TypeParameters, b.TypeParameters) &&
		slices.EqualFunc(a.Parameters, b.Parameters, func(x, y *Symbol) bool {
			return (x.Name == y.Name || !x.Has(ByName) || x.Has(Rest)) && c.identicalSymbols(x, y)
		}) && c.identical(a.Receiver, b.Receiver) && c.identical(a.Result, b.Result)
}
