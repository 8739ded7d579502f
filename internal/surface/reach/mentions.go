package reach

import "pkgdiff/internal/surface"

// Origin is a symbol to start from. With Names, the walk also takes the names that it holds.
type Origin struct {
	Symbol *surface.Symbol
	Names  bool
}

// Mentioned adds to a set every declaration that an origin's types lead to.
func Mentioned(start Origin, reached map[*surface.Symbol]bool) {
	pending := []Origin{start}
	opened := map[*surface.Symbol]bool{}
	visit := func(t *surface.Type) {
		if t.Op == surface.Ref || t.Op == surface.Query {
			pending = append(pending, Origin{t.Decl, t.Op == surface.Query || t.Decl.Kind == surface.Enum})
		}
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		s := next.Symbol
		if next.Names && !opened[s] {
			opened[s] = true
			for _, export := range s.Exports {
				if export.Visibility != surface.Hidden {
					pending = append(pending, Origin{export.Symbol, true})
				}
			}
		}
		if !reached[s] {
			reached[s] = true
			s.Fill()
			s.Value.Each(visit)
			s.Type.Each(visit)
		}
	}
}
