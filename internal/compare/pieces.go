package compare

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/load"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/judge"
)

// Shortcuts says when work is left out because it cannot change a finding. Only tests need another choice than the first.
type Shortcuts uint8

// The choices.
const (
	ShortcutsIfLarge Shortcuts = iota
	ShortcutsAlways
	ShortcutsNever
)

// largePair is the unpacked size of two releases from which reading them in pieces saves memory that matters.
const largePair = 16 << 20

func (s Shortcuts) apply(old, current *source.Artifact) bool {
	isWorthIt := s == ShortcutsAlways || s == ShortcutsIfLarge && old.Tree.Size()+current.Tree.Size() >= largePair
	return isWorthIt && old.Ecosystem == current.Ecosystem
}

func (s Shortcuts) splits(old, current *source.Artifact) bool {
	return s.apply(old, current) && current.Ecosystem.Split != nil
}

// outlines is false for a large pair that changed throughout, since most of its bodies would be read twice.
func (s Shortcuts) outlines(old, current *source.Artifact) bool {
	if applies := s.apply(old, current); !applies || s == ShortcutsAlways {
		return applies
	}
	alike := 0
	for _, file := range old.Tree.Files {
		if other := current.Tree.Find(file.Path); other != nil && other.Size == file.Size {
			alike++
		}
	}
	return 2*alike >= len(old.Tree.Files)
}

func (e *extraction) split() (surface.Pieces, load.Inspector, error) {
	old, current := e.sides[0], e.sides[1]
	return current.Ecosystem.Split([2]*archive.Tree{old.Tree, current.Tree}, [2]*manifest.Manifest{old.Manifest, current.Manifest})
}

func compareInPieces(_ context.Context, r *report.Report, e *extraction, _ Fetch, tracing bool) (changes []*judge.Change, err error) {
	pieces, inspector, err := e.split()
	if e.inspector = inspector; err == nil {
		changes, err = judge.ComparePieces(pieces, tracing)
	}
	if failure, isOfASide := errors.AsType[*surface.SideError](err); isOfASide {
		return nil, fmt.Errorf("cannot read %s: %w", e.sides[failure.Side].Side.Artifact, failure.Err)
	}
	r.Symbols = symbolsOfPieces(&extraction{sides: e.sides})
	return changes, err
}

// symbolsOfPieces reads the releases again, which few runs need. The first reading has reported any error.
func symbolsOfPieces(e *extraction) iter.Seq[string] {
	return func(yield func(string) bool) {
		pieces, _, err := e.split()
		for i := 0; err == nil && i <= pieces.Count(); i++ {
			var pair *[2]*surface.Surface
			if i < pieces.Count() {
				pair, err = pieces.Open(i)
			} else {
				pair, err = pieces.Tied()
			}
			if pair == nil {
				continue
			}
			for symbol := range symbolsOf(*pair) {
				if !yield(symbol) {
					return
				}
			}
		}
	}
}
