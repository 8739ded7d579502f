package python

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/surface"
)

// pieces reads two releases a package at a time. A piece is a package's __init__ and the plain modules beside it.
type pieces struct {
	sides [2]*release
	// modules holds those of each piece on each side. A package's piece comes before those below it.
	modules [][2][]*module
	// open is the piece whose content is held and can be freed, if it is not negative.
	open int
	// prepared parses a piece, and says whether its files are the same on both sides. It holds those that have been started.
	prepared []func() bool
}

// piecesAhead is how many pieces are parsed while an earlier one is filled and compared, which takes one core for each side.
const piecesAhead = 3

// Split prepares to read an old and a new release in pieces. It shows parsed the new release's files, from several goroutines.
func Split(trees [2]*archive.Tree, manifests [2]*manifest.Manifest, parsed func(*archive.File, py.Source)) (surface.Pieces, error) {
	p := &pieces{open: -1}
	err := parallel.Each(2, func(side int) (err error) {
		p.sides[side], err = openRelease(trees[side], manifests[side])
		return surface.OnSide(side, err)
	})
	if err != nil {
		return nil, err
	}
	names := slices.Concat(slices.Collect(maps.Keys(p.sides[0].modules)), slices.Collect(maps.Keys(p.sides[1].modules)))
	slices.SortFunc(names, byDepth)
	// The first piece holds the top modules that are in no package.
	p.modules = make([][2][]*module, 1)
	pieceOf := map[string]int{}
	for _, name := range slices.Compact(names) {
		piece := pieceOf[parentOf(name)]
		if p.startsPiece(name) {
			piece, p.modules = len(p.modules), append(p.modules, [2][]*module{})
		}
		pieceOf[name] = piece
		for side, r := range p.sides {
			if m := r.modules[name]; m != nil {
				m.piece, p.modules[piece][side] = piece, append(p.modules[piece][side], m)
			}
		}
	}
	for _, m := range p.sides[1].all {
		m.parsed = parsed
	}
	for _, r := range p.sides {
		r.ties = &ties{tied: map[int]bool{}}
	}
	return p, nil
}

// startsPiece keeps all of a package that is gone in one piece, since its loss is one finding.
func (p *pieces) startsPiece(name string) bool {
	old, current := p.sides[0].modules, p.sides[1].modules
	isPackage := func(m *module) bool { return m == nil || m.isPackage }
	parent := parentOf(name)
	return isPackage(old[name]) && isPackage(current[name]) && (parent == "" || current[parent] != nil)
}

func (p *pieces) Count() int { return len(p.modules) }

func (p *pieces) IsTied(piece int) bool {
	return p.sides[0].ties.tied[piece] || p.sides[1].ties.tied[piece]
}

func (p *pieces) turnTo(piece int) {
	for side, r := range p.sides {
		if p.open >= 0 {
			for _, m := range p.modules[p.open][side] {
				m.unload()
			}
		}
		r.ties.current, r.ties.reached = piece, max(r.ties.reached, piece)
	}
	p.open = -1
}

func (p *pieces) prepare(piece int) (isSame bool) {
	for next := len(p.prepared); next <= piece+piecesAhead && next < p.Count(); next++ {
		before, after := p.modules[next][0], p.modules[next][1]
		earlier := p.prepared[max(next-1, 0):]
		p.prepared = append(p.prepared, sync.OnceValue(func() bool {
			// One piece at a time keeps every core busy, and needs the fewest buffers.
			for _, wait := range earlier {
				wait()
			}
			if hasSameFiles(p.sides[0], p.sides[1], before, after) {
				parseLibrary(after)
				return true
			}
			parseLibrary(slices.Concat(after, before))
			return false
		}))
		go p.prepared[next]()
	}
	return p.prepared[piece]()
}

func (p *pieces) Open(piece int) (*[2]*surface.Surface, error) {
	p.turnTo(piece)
	modules, old, current := p.modules[piece], p.sides[0], p.sides[1]
	var pair [2]*surface.Surface
	read := func(side int) (err error) {
		if err = p.sides[side].read(modules[side]); err == nil {
			pair[side], err = p.sides[side].surfaceOf(modules[side])
		}
		return surface.OnSide(side, err)
	}
	var err error
	if !p.prepare(piece) || p.IsTied(piece) {
		err = parallel.Each(2, read)
	} else {
		questions := map[question]bool{}
		current.questions = questions
		err, current.questions = read(1), nil
		if err == nil && !p.IsTied(piece) && !waitsForOthers(modules[1]) && old.follows(current, modules[0], modules[1], questions) && !p.IsTied(piece) {
			pair[0] = pair[1]
		} else {
			err = cmp.Or(err, read(0))
		}
	}
	if err != nil {
		return nil, err
	}
	if waitsForOthers(modules[0]) || waitsForOthers(modules[1]) {
		old.ties.tied[piece] = true
	}
	if p.tieReplacedNames(modules); p.IsTied(piece) {
		return nil, nil
	}
	p.open = piece
	return &pair, nil
}

// waitsForOthers reports whether a package counts as offered only if one in a later piece does.
func waitsForOthers(modules []*module) bool {
	return slices.ContainsFunc(modules, func(m *module) bool {
		return m.offersNothing && slices.ContainsFunc(m.children, func(child *module) bool { return child.piece != m.piece })
	})
}

// tieReplacedNames finds the old names that are now modules, which are compared with them.
func (p *pieces) tieReplacedNames(modules [2][]*module) {
	current := p.sides[1]
	for _, before := range modules[0] {
		after := current.modules[before.name]
		for _, e := range before.root.Exports {
			if after == nil || e.Visibility == surface.Hidden {
				continue
			}
			if at, isThere := after.exports[e.Name]; isThere && current.moduleOf[after.root.Exports[at].Symbol] != nil {
				current.ties.shares(current.moduleOf[after.root.Exports[at].Symbol])
			}
		}
	}
}

func (p *pieces) Tied() (*[2]*surface.Surface, error) {
	p.turnTo(allTied)
	var modules [2][]*module
	// Reading the tied pieces may tie more.
	for last := -1; last < len(modules[0])+len(modules[1]); {
		last = len(modules[0]) + len(modules[1])
		for side, r := range p.sides {
			r.ties.reached = p.Count()
			modules[side] = slices.DeleteFunc(slices.Clone(r.all), func(m *module) bool { return !p.IsTied(m.piece) })
		}
		if err := parallel.Each(2, func(side int) error { return surface.OnSide(side, p.sides[side].read(modules[side])) }); err != nil {
			return nil, err
		}
	}
	var pair [2]*surface.Surface
	for side, r := range p.sides {
		s, err := r.surfaceOf(modules[side])
		if err != nil {
			return nil, surface.OnSide(side, err)
		}
		s.Problems, pair[side] = append(s.Problems, r.unreadModels(r.tree, r.installed)...), s
	}
	return &pair, nil
}
