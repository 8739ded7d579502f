package judge

import (
	"cmp"
	"slices"
	"strings"

	"pkgdiff/internal/rule"
	"pkgdiff/internal/surface"
)

// variantKind groups the members of a union that programs treat alike: the values of one primitive, or objects.
// It is "" for anything else.
func (j *judge) variantKind(t *surface.Type) string {
	switch {
	case t.Is(surface.Literal):
		return t.Args[0].Name
	case t.Is(surface.Ref) && t.Decl.Kind == surface.EnumMember:
		if t.Decl.Type.Is(surface.Literal) {
			return t.Decl.Type.Args[0].Name
		}
		return "enum"
	case t.IsNamed(surface.Operator, surface.Template):
		return j.Language.Text
	}
	if flat := j.Flatten(t); flat != nil && !isCallable(flat) {
		return "object"
	}
	return ""
}

// openedKind is the primitive that a type lets a set of literals grow into, as string and `string & {}` do.
func openedKind(t *surface.Type) string {
	if t.Is(surface.Intersection) {
		t = t.Args[0]
	}
	if t.Is(surface.Primitive) {
		return t.Name
	}
	return ""
}

// widening gives the caveat of an output that may now hold more, if it has one.
func (j *judge) widening(at site, p parting) rule.Caveats {
	if j.gainsOnlyVariants(p) {
		return rule.NewVariant
	}
	// With no signature to go by, what is optional or stands alone is as likely to be an input.
	mayBeInput := at.unreached && (at.old == at.owner || at.old != nil && at.old.Has(surface.Optional))
	if mayBeInput && !j.gainsNothing(p) {
		return rule.OnlyRead
	}
	return 0
}

// gainsNothing reports whether a type gains null or the like.
func (j *judge) gainsNothing(p parting) bool {
	return slices.ContainsFunc(j.Alternatives(p.gained, surface.OpenAll), j.Language.IsNothing)
}

// gainsOnlyVariants reports whether a type was already a choice, and all that it gains is like what it had.
func (j *judge) gainsOnlyVariants(p parting) bool {
	if j.Serves(p.lost, p.new) == surface.No {
		return false
	}
	had := map[string]int{}
	for _, member := range j.Alternatives(p.old, surface.OpenAll) {
		had[j.variantKind(member)]++
	}
	return !slices.ContainsFunc(j.Alternatives(p.gained, surface.OpenAll), func(member *surface.Type) bool {
		kind := cmp.Or(j.variantKind(member), openedKind(member))
		isLike := kind != "" && (had[kind] > 1 || had[kind] == 1 && kind != "object")
		return !isLike && j.Serves(member, p.old) == surface.No
	})
}

// tagOf is the member by whose one value programs tell an object from others, or nil.
func (j *judge) tagOf(t *surface.Type) *surface.Symbol {
	flat := j.Flatten(t)
	if flat == nil {
		return nil
	}
	for _, member := range flat.Members {
		if value := j.Resolve(member.Value); value.Is(surface.Literal) && !member.Has(surface.Optional) && isText(value) {
			return member
		}
	}
	return nil
}

func isText(literal *surface.Type) bool {
	return strings.HasPrefix(literal.Name, `"`) || strings.HasPrefix(literal.Name, "'")
}

// lostValues gives the literals and tags that an output's union no longer has, or nil.
func (j *judge) lostValues(p parting) *surface.Type {
	var gone []*surface.Type
	remaining := j.Alternatives(p.new, surface.OpenAll)
	// A union may have thousands of literals, so each is not laid against them all.
	literals, others := map[string]bool{}, []*surface.Type(nil)
	for _, member := range remaining {
		if member.Is(surface.Literal) {
			literals[member.Name] = true
		} else {
			others = append(others, member)
		}
	}
	rest := surface.UnionOf(others...)
	for _, member := range j.Alternatives(p.lost, surface.OpenAll) {
		isValue := member.Is(surface.Literal) && (isText(member) || strings.ContainsAny(member.Name, "0123456789"))
		if isValue && !literals[member.Name] && j.Serves(member, rest) == surface.No {
			gone = append(gone, member)
		} else if tag := j.tagOf(member); tag != nil && j.Serves(member, p.new) == surface.No && j.lostTag(tag, remaining) {
			gone = append(gone, member)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return surface.UnionOf(gone...)
}

// lostTag reports whether the remaining objects have a tag of that name, and none has its value.
func (j *judge) lostTag(tag *surface.Symbol, remaining []*surface.Type) (lost bool) {
	for _, other := range remaining {
		if flat := j.Flatten(other); flat != nil && flat.ByName[tag.Name] != nil {
			if j.Serves(tag.Value, flat.ByName[tag.Name].Value) != surface.No {
				return false
			}
			lost = true
		}
	}
	return lost
}
