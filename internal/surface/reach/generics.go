package reach

import (
	"strings"

	"pkgdiff/internal/surface"
)

// Variance is the relation's answer, with one addition. An unread generic that the package
// puts around strings, numbers and booleans alike, as generated SDKs do, is taken to hold its argument.
func (g *Graph) Variance(t *surface.Type, i int) (variance surface.Direction, known bool) {
	variance, known = g.relation.ArgumentVariance(t, i)
	if known || t.Op != surface.External {
		return variance, known
	}
	asked := Doubt{t.Name, g.round}
	if g.wrappers.Settles(asked) {
		return surface.Out, true
	}
	if !g.Doubts[asked] {
		// A copy lets the piece's text be freed.
		g.Doubts[Doubt{strings.Clone(t.Name), g.round}] = true
	}
	return variance, false
}

// findWrappers notes which plain values each external generic is put around.
func (g *Graph) findWrappers(t *surface.Type) {
	t.Each(func(t *surface.Type) {
		if t.Op == surface.External && len(t.Args) == 1 && t.Args[0].Is(surface.Primitive) && !g.relation.Language.IsNothing(t.Args[0]) {
			g.wrappers.add(t.Name, t.Args[0].Name, g.round)
		}
	})
}

// makesOptional reports whether a generic alias is a package's own kind of Partial.
func (g *Graph) makesOptional(alias *surface.Symbol) bool {
	makes, known := g.optionalMakers[alias]
	if known || len(alias.TypeParameters) == 0 {
		return makes
	}
	alias.Type.Each(func(t *surface.Type) {
		isPartial := t.Op == surface.External && g.relation.Language.Selectors[t.Name] == surface.MakesOptional
		makes = makes || isPartial || isOptionalMapping(t)
	})
	g.optionalMakers[alias] = makes
	return makes
}

func isOptionalMapping(t *surface.Type) bool {
	if !t.IsNamed(surface.Operator, surface.Mapped) {
		return false
	}
	modifiers := t.Args[2].Name
	return strings.Contains(modifiers, "?") && !strings.Contains(modifiers, "-?")
}
