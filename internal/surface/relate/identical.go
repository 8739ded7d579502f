package relate

import (
	"maps"
	"slices"

	"pkgdiff/internal/surface"
)

// maxRenamedPairs caps how many members of two unions are tried against each other for a renamed declaration.
const maxRenamedPairs = 2_500

// Corresponds reports whether two declarations are one public thing. Its changes are
// then reported where it is declared, and its uses count as unchanged.
func (r *Relation) Corresponds(a, b *surface.Symbol) bool {
	if a == b || r.ArePartners(a, b) {
		return true
	}
	if a.Kind != surface.TypeParameter || b.Kind != surface.TypeParameter {
		return false
	}
	// Where one type variable serves many declarations, its name is what it is known by.
	return r.typeParameters[a] == b || r.typeParameters[b] == a || r.Language.Nominal && a.Name == b.Name
}

// PairTypeParameters makes type parameters correspond by their position.
func (r *Relation) PairTypeParameters(a, b []*surface.Symbol) {
	for i := range min(len(a), len(b)) {
		r.typeParameters[a[i]], r.typeParameters[b[i]] = b[i], a[i]
	}
}

// restorePairs returns a function that gives some type parameters back the partners that they have now.
func (r *Relation) restorePairs(a, b []*surface.Symbol) func() {
	if len(a) == 0 {
		return func() {}
	}
	before := map[*surface.Symbol]*surface.Symbol{}
	for _, parameter := range slices.Concat(a, b) {
		before[parameter] = r.typeParameters[parameter]
	}
	return func() { maps.Copy(r.typeParameters, before) }
}

// Identical reports whether two types are written alike, but for order, aliases and the names of variables.
func (r *Relation) Identical(a, b *surface.Type) bool {
	switch {
	case a == b:
		return true
	case a.Is(surface.Untyped) || b.Is(surface.Untyped):
		return a.Is(surface.Untyped) && b.Is(surface.Untyped)
	case r.Spend():
		return false
	case a.Op == b.Op && r.identicalParts(a, b):
		return true
	case r.plainly, a.Op == b.Op && isDeclared(a) && (a.Decl.Name == b.Decl.Name || r.Corresponds(a.Decl, b.Decl)):
		return false
	case r.tooDeep(r.unfolding, MaxExpansion/4):
		return false
	}
	r.unfolding++
	defer func() { r.unfolding-- }()
	if picksByName(a) && picksByName(b) {
		// A member may be unchanged in an object that has changed.
		x, y := r.Unfold(a), r.Unfold(b)
		return x != a && y != b && r.Identical(x, y)
	}
	if isDeclared(a) {
		if opened := r.Unfold(a); opened != a {
			return r.Identical(opened, b)
		}
	}
	if isDeclared(b) {
		opened := r.Unfold(b)
		return opened != b && r.Identical(a, opened)
	}
	return false
}

func picksByName(t *surface.Type) bool {
	return t.IsNamed(surface.Operator, surface.Index) && t.Args[1].Is(surface.Literal)
}

func (r *Relation) identicalParts(a, b *surface.Type) bool {
	switch a.Op {
	case surface.Ref, surface.Query:
		if !r.Corresponds(a.Decl, b.Decl) {
			return r.identicalDeclarations(a.Decl, b.Decl) && r.identicalLists(surface.Arguments(a), surface.Arguments(b))
		}
		if len(a.Args) == len(b.Args) {
			return r.identicalLists(a.Args, b.Args)
		}
		x, y := surface.Arguments(a), surface.Arguments(b)
		shared := min(len(x), len(y))
		return r.identicalLists(x[:shared], y[:shared])
	case surface.Union, surface.Intersection:
		if same := r.identicalLists(a.Args, b.Args); same || r.plainly {
			return same
		}
		onlyA, onlyB := r.Difference(a.Args, b.Args)
		return len(onlyA)+len(onlyB) == 0
	case surface.Object:
		return r.identicalShapes(a.Shape, b.Shape)
	case surface.Operator:
		if a.Name == surface.This {
			return b.Name == surface.This
		}
		if (a.Decl == nil) != (b.Decl == nil) {
			return false
		}
		if a.Decl != nil {
			r.PairTypeParameters([]*surface.Symbol{a.Decl}, []*surface.Symbol{b.Decl})
		}
	default:
	}
	return a.Name == b.Name && r.identicalLists(a.Args, b.Args)
}

func (r *Relation) identicalLists(a, b []*surface.Type) bool {
	return slices.EqualFunc(a, b, r.Identical)
}

// Difference drops the members that two unions share.
func (r *Relation) Difference(a, b []*surface.Type) (onlyA, onlyB []*surface.Type) {
	r.Allow(4 * (len(a) + len(b)))
	byHead := make(map[string][]int, len(b))
	for j, member := range b {
		byHead[surface.Head(member)] = append(byHead[surface.Head(member)], j)
	}
	shared := make([]bool, len(b))
	var unmatched []*surface.Type
	for _, member := range a {
		candidates := byHead[surface.Head(member)]
		if r.Exhausted() {
			candidates = nil
		}
		at := slices.IndexFunc(candidates, func(j int) bool { return !shared[j] && r.Identical(member, b[j]) })
		if at < 0 {
			unmatched = append(unmatched, member)
			continue
		}
		if shared[candidates[at]] = true; at == 0 {
			byHead[surface.Head(member)] = candidates[1:]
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
		if member.Is(surface.Ref) && len(unmatched)*len(onlyB) < maxRenamedPairs {
			at = slices.IndexFunc(onlyB, func(other *surface.Type) bool { return r.Identical(member, other) })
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
func (r *Relation) identicalDeclarations(a, b *surface.Symbol) bool {
	key := surface.Pair{a, b}
	if same, known := r.sameness[key]; known {
		return same
	}
	knownByName := a.Kind == surface.EnumMember || r.Language.Nominal && a.Kind == surface.Class
	isVariable := a.Kind == surface.TypeParameter || b.Kind == surface.TypeParameter
	if r.chain > maxChain || isVariable || knownByName && a.Name != b.Name {
		return false
	}
	r.chain++
	defer func() { r.chain-- }()
	mark, unfolding := len(r.assumed), r.unfolding
	r.sameness[key], r.assumed, r.unfolding = true, append(r.assumed, key), 0
	r.earn(StepsPerDeclaration)
	// One of the two may be in the middle of being compared with another declaration.
	defer r.restorePairs(a.TypeParameters, b.TypeParameters)()
	same := r.IdenticalSymbols(a, b) && slices.EqualFunc(a.Exports, b.Exports, func(x, y surface.Export) bool {
		return x.Name == y.Name && (x.Visibility == surface.Hidden || r.Corresponds(x.Symbol, y.Symbol) || r.identicalDeclarations(x.Symbol, y.Symbol))
	})
	r.unfolding = unfolding
	if !same {
		for _, concluded := range r.assumed[mark:] {
			delete(r.sameness, concluded)
		}
		// Running out of steps says nothing of the pair, and a later question may have more.
		if !r.Exhausted() {
			r.sameness[key] = false
		}
	}
	if !same || mark == 0 {
		r.assumed = r.assumed[:mark]
	}
	return same
}

// IdenticalSymbols reports whether two symbols are declared alike, whatever their names.
func (r *Relation) IdenticalSymbols(a, b *surface.Symbol) bool {
	return a.Flags == b.Flags && a.Default == b.Default && a.Kind == b.Kind && slices.Equal(a.Aliases, b.Aliases) &&
		maps.Equal(a.Spellings, b.Spellings) &&
		r.identicalTypeParameters(a.TypeParameters, b.TypeParameters) && r.Identical(a.Accepts, b.Accepts) &&
		(a.Value == nil) == (b.Value == nil) && r.Identical(a.Value, b.Value) && r.Identical(a.Type, b.Type)
}

func (r *Relation) identicalTypeParameters(a, b []*surface.Symbol) bool {
	r.PairTypeParameters(a, b)
	return slices.EqualFunc(a, b, func(x, y *surface.Symbol) bool {
		return x.Has(surface.Constant) == y.Has(surface.Constant) && r.Identical(x.Type, y.Type) && r.Identical(x.Value, y.Value)
	})
}

func (r *Relation) identicalShapes(a, b *surface.Shape) bool {
	if a.Outline != nil || b.Outline != nil {
		return r.identicalOutlines(a, b)
	}
	if len(a.Members) != len(b.Members) || !r.identicalLists(a.Bases, b.Bases) ||
		!slices.EqualFunc(a.Calls, b.Calls, r.IdenticalSignatures) || !slices.EqualFunc(a.Constructs, b.Constructs, r.IdenticalSignatures) {
		return false
	}
	r.Allow(4 * len(a.Members))
	var byName map[string]*surface.Symbol
	for i, member := range a.Members {
		other := b.Members[i]
		if other.Name != member.Name {
			if byName == nil {
				byName = make(map[string]*surface.Symbol, len(b.Members))
				for _, candidate := range b.Members {
					byName[candidate.Name] = candidate
				}
			}
			other = byName[member.Name]
		}
		if other == nil || !r.IdenticalSymbols(member, other) {
			return false
		}
	}
	return true
}

// IdenticalSignatures reports whether two signatures are written alike.
func (r *Relation) IdenticalSignatures(a, b *surface.Signature) bool {
	defer r.restorePairs(a.TypeParameters, b.TypeParameters)()
	return a.Async == b.Async && a.Flags == b.Flags && r.identicalTypeParameters(a.TypeParameters, b.TypeParameters) &&
		slices.EqualFunc(a.Parameters, b.Parameters, func(x, y *surface.Symbol) bool {
			return (x.Name == y.Name || !x.Has(surface.ByName) || x.Has(surface.Rest)) && r.IdenticalSymbols(x, y)
		}) && r.Identical(a.Receiver, b.Receiver) && r.Identical(a.Result, b.Result)
}
