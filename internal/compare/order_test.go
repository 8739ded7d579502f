package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/judge"
)

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

// reorder shuffles the names and the members of all that a surface leads to.
func reorder(random *rand.Rand, s *surface.Surface) {
	seen := map[*surface.Symbol]bool{}
	var visit func(symbol *surface.Symbol)
	visitType := func(t *surface.Type) {
		if t.Shape != nil {
			shuffle(random, t.Shape.Members)
		}
		visit(t.Decl)
	}
	visit = func(symbol *surface.Symbol) {
		if symbol == nil || seen[symbol] {
			return
		}
		seen[symbol] = true
		shuffle(random, symbol.Exports)
		for _, export := range symbol.Exports {
			visit(export.Symbol)
		}
		symbol.Value.Each(visitType)
		symbol.Type.Each(visitType)
	}
	for _, module := range s.Modules {
		visit(module.Root)
	}
}

// verdicts lists the harmful findings by their places, since a tie between paths may go either way.
func verdicts(old, current *surface.Surface) (all []string) {
	for _, change := range judge.Compare(old, current, false) {
		if change.Level.Rank() >= report.Risky.Rank() {
			all = append(all, fmt.Sprint(change.Level, " ", change.Rule, " ", change.File, ":", change.Line))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func surfaceOf(t *testing.T, data []byte) *surface.Surface {
	artifacts, err := (&source.Loader{}).Open(t.Context(), source.Ref{Path: fixture.Save(t.TempDir(), "file", data)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { artifacts[0].Close() })
	s, err := artifacts[0].Surface("sdk")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNoLevelDependsOnTheOrderOfDeclarations(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range languages {
		for _, c := range readCases(t, language.name, language.firstFile) {
			old, current := surfaceOf(t, language.pack(c.old, "1.0.0")), surfaceOf(t, language.pack(c.new, "1.0.1"))
			want := verdicts(old, current)
			for range 4 {
				reorder(random, old)
				reorder(random, current)
				if got := verdicts(old, current); !slices.Equal(got, want) {
					t.Errorf("%s:\ngot  %q\nwant %q", c.title, got, want)
					break
				}
			}
		}
	}
}
