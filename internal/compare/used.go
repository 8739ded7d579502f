package compare

import (
	"context"
	"sync"

	"pkgdiff/internal/report"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/code"
	"pkgdiff/internal/usage"
)

// markUsed follows a project's code through one package, and through the dependencies that its surface may be read with.
func markUsed(ctx context.Context, r *report.Report, e *extraction, project *usage.Project) {
	name, ecosystem := e.sides[0].Side.Name, e.sides[1].Ecosystem
	var sides [2]code.Installed
	var oneAtATime sync.Mutex
	for i, side := range e.sides {
		own := &surface.Package{Name: name, Version: side.Side.Version, Tree: side.Tree}
		sides[i] = code.Installed{Names: []string{name}, Moved: []string{name}, Changed: []string{name}}
		sides[i].Direct = surface.ResolverFunc(func(asked, _ string) (*surface.Package, error) {
			if asked != name && ecosystem.NormalName(asked) != ecosystem.NormalName(name) {
				return nil, code.ErrNotInstalled
			}
			return own, nil
		})
		if e.fetches {
			sides[i].Resolver = surface.ResolverFunc(func(name, wanted string) (*surface.Package, error) {
				oneAtATime.Lock()
				defer oneAtATime.Unlock()
				return e.Of(ctx, side).Open(name, wanted)
			})
		}
	}
	r.Notes = append(r.Notes, project.Mark(ecosystem.Program, sides, []*usage.Moved{{Report: r, Direct: true}})...)
}
