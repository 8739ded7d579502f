package surface

import (
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/nearest"
)

// findRenames pairs lost and gained names that have one shape. Where several share a shape, the names must be alike too.
func findRenames(lost, gained []Export, shapeOf func(*Symbol) string) map[string]Export {
	renames := map[string]Export{}
	if len(lost) == 0 || len(gained) == 0 {
		return renames
	}
	groups := map[string]*[2][]Export{}
	for side, exports := range [][]Export{lost, gained} {
		for _, export := range exports {
			if shape := shapeOf(export.Symbol); shape != "" && export.Visibility == Public {
				if groups[shape] == nil {
					groups[shape] = &[2][]Export{}
				}
				groups[shape][side] = append(groups[shape][side], export)
			}
		}
	}
	for shape, group := range groups {
		olds, news := group[0], group[1]
		if len(olds) == 1 && len(news) == 1 && !strings.HasPrefix(shape, vague) {
			renames[olds[0].Name] = news[0]
			continue
		}
		for _, old := range olds {
			if len(news) == 0 || len(olds)*len(news) > 400 {
				break
			}
			distance := func(e Export) int { return nearest.Distance(strings.ToLower(old.Name), strings.ToLower(e.Name)) }
			if best := slices.MinFunc(news, func(a, b Export) int { return distance(a) - distance(b) }); distance(best)*5 <= 2*max(len(old.Name), len(best.Name)) {
				renames[old.Name], news = best, slices.DeleteFunc(news, func(e Export) bool { return e.Name == best.Name })
			}
		}
	}
	return renames
}

// vague marks a shape that too many unrelated things have.
const vague = "~"

// exportPrint leaves out the types of an object's members, since they are often renamed with it.
func (c *comparer) exportPrint(s *Symbol) string {
	var names []string
	for _, export := range s.Exports {
		names = append(names, export.Name)
	}
	for _, t := range []*Type{s.Type, s.Value} {
		switch {
		case t.is(Object) && len(t.Shape.Members) > 0:
			for _, member := range t.Shape.Members {
				names = append(names, member.Name+strconv.Itoa(int(member.Flags&Optional)))
			}
		case t.is(Object) && s.Type == nil && len(t.Shape.Calls) > 0 && len(t.Shape.Calls[0].Parameters) > 0:
			names = append(names, c.language.describeSignature("", t.Shape.Calls[0]))
		case t.is(Union) && s.Kind == Alias:
			names = append(names, c.language.describeType(t))
		}
	}
	switch {
	case s.Kind == Foreign:
		return ""
	case len(names) == 0 && s.Default == "":
		return vague + string(s.Kind) + c.language.describeType(s.Type) + c.language.describeType(s.Value)
	}
	slices.Sort(names)
	return string(s.Kind) + s.Default + strings.Join(names, " ")
}

// memberPrint takes a plain property's type for vague: many have the same one.
func (c *comparer) memberPrint(s *Symbol) string {
	shape := strconv.Itoa(int(s.Flags)) + c.language.describeType(s.Value)
	if s.Kind != Method || !s.Value.is(Object) || len(s.Value.Shape.Calls) == 0 || len(s.Value.Shape.Calls[0].Parameters) == 0 {
		return vague + shape
	}
	return shape
}
