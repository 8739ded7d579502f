package compare

import (
	"iter"

	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/match"
)

// symbolsOf lists the paths of two surfaces' modules, names and members, as findings spell them.
func symbolsOf(surfaces [2]*surface.Surface) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[*surface.Symbol]bool{}
		var visit func(path string, s *surface.Symbol) bool
		visit = func(path string, s *surface.Symbol) bool {
			if path != "" && !yield(path) {
				return false
			}
			if seen[s] {
				return true
			}
			seen[s] = true
			for _, export := range s.Exports {
				if export.Visibility != surface.Hidden && !visit(match.Join(path, export.Name), export.Symbol) {
					return false
				}
			}
			s.Fill()
			for _, t := range []*surface.Type{s.Type, s.Value} {
				for i := 0; t.Is(surface.Object) && i < len(t.Shape.Members); i++ {
					if !yield(match.Join(path, t.Shape.Members[i].Name)) {
						return false
					}
				}
			}
			return true
		}
		for _, s := range surfaces {
			for _, module := range s.Modules {
				path := module.Name
				if module.Main {
					path = ""
				}
				if !visit(path, module.Root) {
					return
				}
			}
		}
	}
}
