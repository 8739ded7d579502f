package match

import (
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/nearest"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/notation"
)

// findRenames pairs lost and gained names that have one shape. Where several share a shape, the names must be alike too.
func findRenames(lost, gained []surface.Export, shapeOf func(*surface.Symbol) string) map[string]surface.Export {
	renames := map[string]surface.Export{}
	if len(lost) == 0 || len(gained) == 0 {
		return renames
	}
	groups := map[string]*[2][]surface.Export{}
	for side, exports := range [][]surface.Export{lost, gained} {
		for _, export := range exports {
			if shape := shapeOf(export.Symbol); shape != "" && export.Visibility == surface.Public {
				if groups[shape] == nil {
					groups[shape] = &[2][]surface.Export{}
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
			distance := func(e surface.Export) int {
				return nearest.Distance(strings.ToLower(old.Name), strings.ToLower(e.Name))
			}
			if best := slices.MinFunc(news, func(a, b surface.Export) int { return distance(a) - distance(b) }); distance(best)*5 <= 2*max(len(old.Name), len(best.Name)) {
				renames[old.Name], news = best, slices.DeleteFunc(news, func(e surface.Export) bool { return e.Name == best.Name })
			}
		}
	}
	return renames
}

// vague marks a shape that too many unrelated things have.
const vague = "~"

// exportPrint leaves out the types of an object's members, since they are often renamed with it.
func (m *Matcher) exportPrint(s *surface.Symbol) string {
	m.Complete(s)
	var names []string
	for _, export := range s.Exports {
		names = append(names, export.Name)
	}
	for _, t := range []*surface.Type{s.Type, s.Value} {
		switch {
		case t.Is(surface.Object) && len(t.Shape.Members) > 0:
			for _, member := range t.Shape.Members {
				names = append(names, member.Name+strconv.Itoa(int(member.Flags&surface.Optional)))
			}
		case t.Is(surface.Object) && s.Type == nil && len(t.Shape.Calls) > 0 && len(t.Shape.Calls[0].Parameters) > 0:
			names = append(names, notation.Signature(m.Language, "", t.Shape.Calls[0]))
		case t.Is(surface.Union) && s.Kind == surface.Alias:
			names = append(names, notation.Type(m.Language, t))
		}
	}
	switch {
	case s.Kind == surface.Foreign:
		return ""
	case len(names) == 0 && s.Default == "":
		return vague + string(s.Kind) + notation.Type(m.Language, s.Type) + notation.Type(m.Language, s.Value)
	}
	slices.Sort(names)
	return string(s.Kind) + s.Default + strings.Join(names, " ")
}

// memberPrint takes a plain property's type for vague: many have the same one.
func (m *Matcher) memberPrint(s *surface.Symbol) string {
	shape := strconv.Itoa(int(s.Flags)) + notation.Type(m.Language, s.Value)
	if s.Kind != surface.Method || !s.Value.Is(surface.Object) || len(s.Value.Shape.Calls) == 0 || len(s.Value.Shape.Calls[0].Parameters) == 0 {
		return vague + shape
	}
	return shape
}

// RenamedMembers gives the new member for each lost one that was only renamed.
func (m *Matcher) RenamedMembers(lost, gained []surface.Export) map[string]surface.Export {
	return findRenames(lost, gained, m.memberPrint)
}
