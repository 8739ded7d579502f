package compare

import (
	"context"
	"fmt"
	"slices"

	"pkgdiff/internal/load"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
)

// Fetch says when the dependencies that a surface leads to are taken from a registry. Bundled ones are always read.
type Fetch uint8

// The choices.
const (
	FetchNever Fetch = iota
	// FetchIfPublished makes no request for a pair of local files.
	FetchIfPublished
	FetchAlways
)

// extraction reads the two surfaces of one comparison. Close it once they have been judged.
type extraction struct {
	source.Dependencies
	sides   [2]*source.Artifact
	fetches bool
	// outlines lets an extractor leave out of both surfaces what is unchanged, until it is needed.
	outlines bool
	// extracted holds the surfaces, once they are read.
	extracted [2]*surface.Surface
	// inspector, if set, has been handed the files that were parsed for the surfaces.
	inspector load.Inspector
}

func newExtraction(old, current *source.Artifact, fetch Fetch) *extraction {
	isPublished := old.Release != nil || current.Release != nil
	return &extraction{sides: [2]*source.Artifact{old, current}, fetches: fetch == FetchAlways || fetch == FetchIfPublished && isPublished}
}

// surfaces extracts both sides again if only one of them could read some module of a dependency.
func (e *extraction) surfaces(ctx context.Context) (surfaces [2]*surface.Surface, err error) {
	skipped := map[string]error{}
	for again := true; again; {
		if surfaces, err = e.extract(ctx, skipped); err != nil {
			return surfaces, err
		}
		again = false
		for i, s := range surfaces {
			for module, problem := range s.Dependencies {
				otherProblem, otherAsked := surfaces[1-i].Dependencies[module]
				if problem != nil && otherAsked && otherProblem == nil && skipped[module] == nil {
					skipped[module], again = problem, true
				}
			}
		}
	}
	e.extracted = surfaces
	return surfaces, nil
}

// surfaceOf gives one side's surface, and extracts it only if the comparison did not.
func (e *extraction) surfaceOf(side *source.Artifact) (*surface.Surface, error) {
	if s := e.extracted[slices.Index(e.sides[:], side)]; s != nil {
		return s, nil
	}
	return side.Surface(side.Side.Name)
}

// extract names both sides' modules after the old package, which is what programs import.
func (e *extraction) extract(ctx context.Context, skipped map[string]error) (surfaces [2]*surface.Surface, err error) {
	var shared any
	oldIsDone, lent := make(chan struct{}), make(chan any, 1)
	name := e.sides[0].Side.Name
	var errs [2]error
	parallel.Do(2, func(i int) {
		side := e.sides[i]
		dependencies := surface.Dependencies{Skipped: skipped, Shared: func() *any { return &shared }}
		switch {
		case i == 0:
			defer close(oldIsDone)
		case e.fetches:
			dependencies.Shared = func() *any { <-oldIsDone; return &shared }
		default:
			// With nothing fetched there is nothing to share, and no need to wait.
			dependencies.Shared = nil
		}
		if e.outlines && i == 0 {
			dependencies.Lend = func(read any) { lent <- read }
			defer close(lent)
		} else if e.outlines {
			dependencies.Borrow = func() any { return <-lent }
		}
		if e.fetches {
			dependencies.Resolver = e.Of(ctx, side)
		}
		if e.fetches || e.outlines || len(skipped) > 0 {
			surfaces[i], errs[i] = side.Ecosystem.Extract(side.Tree, side.Manifest, name, dependencies)
		} else {
			surfaces[i], errs[i] = side.Surface(name)
		}
	})
	for i, err := range errs {
		if err != nil {
			return surfaces, fmt.Errorf("cannot read %s: %w", e.sides[i].Side.Artifact, err)
		}
	}
	return surfaces, nil
}
