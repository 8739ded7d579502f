package relate

import (
	"slices"

	"pkgdiff/internal/surface"
)

// isIndex reports whether a member is an index signature, for a primitive or for a pattern.
func isIndex(member *surface.Symbol) bool {
	_, plain := surface.IndexKey(member)
	return plain || member.Kind == surface.Property && member.Type != nil
}

// spelledOut gives an index signature for each primitive that its key stands for. Other members stay as they are.
func (r *Relation) spelledOut(member *surface.Symbol) []*surface.Symbol {
	var all []*surface.Symbol
	for _, key := range r.Alternatives(member.Type, surface.OpenAll) {
		if !key.Is(surface.Primitive) {
			return []*surface.Symbol{member}
		}
		plain := *member
		plain.Name, plain.Type = "["+key.Name+"]", nil
		all = append(all, &plain)
	}
	return all
}

// covers reports whether an index signature applies to a member.
func (r *Relation) covers(index, member *surface.Symbol) bool {
	return index.Name == member.Name || r.Language.Covers != nil && r.Language.Covers(r, index, member)
}

// ownIndex finds the index signature of an object that answers for another one.
func (r *Relation) ownIndex(source *surface.Flat, wanted *surface.Symbol) *surface.Symbol {
	if same := source.ByName[wanted.Name]; same != nil {
		return same
	}
	for _, member := range source.Members {
		if isIndex(member) && r.covers(member, wanted) {
			return member
		}
	}
	return nil
}

// fillsIndexes reports whether an object may stand for the index signatures of a target.
// One that declares none may only if all of its members are known, which is not so for an interface or a class.
func (r *Relation) fillsIndexes(from *surface.Type, source, target *surface.Flat) bool {
	if r.isClosed(from) && len(source.Calls)+len(source.Constructs) == 0 || r.hasUnreadBase(source) {
		return true
	}
	takesAnything := slices.ContainsFunc(target.Members, func(member *surface.Symbol) bool {
		return isIndex(member) && r.Resolve(member.Value).Is(surface.Any) && r.covers(member, &surface.Symbol{Name: "a"})
	})
	return !slices.ContainsFunc(target.Members, func(wanted *surface.Symbol) bool {
		if !isIndex(wanted) || r.ownIndex(source, wanted) != nil {
			return false
		}
		return !takesAnything || r.isScalar(from) || !r.Resolve(wanted.Value).Is(surface.Any)
	})
}

func (r *Relation) isClosed(t *surface.Type) bool {
	if t.Op == surface.Intersection {
		return !slices.ContainsFunc(t.Args, func(part *surface.Type) bool { return !r.isClosed(part) })
	}
	return t.Op == surface.Object || r.lenient() && isKind(t, surface.Interface)
}

func (r *Relation) fitsIndex(source *surface.Flat, wanted *surface.Symbol) surface.Answer {
	if own := r.ownIndex(source, wanted); own != nil {
		return r.Fits(own.Value, wanted.Value)
	}
	if r.takesAll(r.Resolve(wanted.Value)) {
		return yes
	}
	all := every(source.Members, func(member *surface.Symbol) surface.Answer {
		if !r.covers(wanted, member) {
			return yes
		}
		return r.Fits(r.Present(member), wanted.Value)
	})
	if len(source.Opaque) > 0 {
		return min(all, maybe)
	}
	return all
}
