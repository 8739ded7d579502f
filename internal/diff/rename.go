package diff

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/parallel"
	"pkgdiff/internal/report"
)

const (
	// minSimilarity is git's threshold for a rename, in percent.
	minSimilarity = 50
	// exhaustivePairs is the most pairs that are all scored. Beyond it an index proposes candidates.
	exhaustivePairs = 40_000
	// commonChunk is the most files that a chunk may occur in and still suggest a rename.
	commonChunk = 16
	// maxCandidates is how many proposals are scored for each added file.
	maxCandidates = 6
)

// renamer matches deleted files with added ones.
type renamer struct {
	deleted, added []*sketch
	renames        []Change
}

func findRenames(ctx context.Context, changes []Change, moved [2]string) ([]Change, error) {
	var r renamer
	var kept []Change
	for _, change := range changes {
		switch {
		case change.New == nil && change.Old.Mode != report.ModeLink:
			r.deleted = append(r.deleted, &sketch{file: change.Old})
		case change.Old == nil && change.New.Mode != report.ModeLink:
			r.added = append(r.added, &sketch{file: change.New})
		default:
			kept = append(kept, change)
		}
	}
	if len(r.deleted) == 0 || len(r.added) == 0 {
		return changes, nil
	}
	all := slices.Concat(r.deleted, r.added)
	if err := parallel.Each(len(all), func(i int) error { return cmp.Or(all[i].read(), ctx.Err()) }); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.matchMoved(moved), r.matchIdentical()); err != nil {
		return nil, err
	}
	all = unmatched(all)
	parallel.Do(len(all), func(i int) { all[i].merge() })
	if err := r.matchChunks(); err != nil {
		return nil, err
	}
	if err := r.matchSimilar(); err != nil {
		return nil, err
	}
	for _, old := range unmatched(r.deleted) {
		kept = append(kept, Change{Old: old.file})
	}
	for _, current := range unmatched(r.added) {
		kept = append(kept, Change{New: current.file})
	}
	return append(kept, r.renames...), nil
}

func unmatched(sketches []*sketch) []*sketch {
	return slices.DeleteFunc(slices.Clone(sketches), func(s *sketch) bool { return s.matched })
}

func (r *renamer) match(old, current *sketch) (err error) {
	old.matched, current.matched = true, true
	change := Change{Old: old.file, New: current.file, Similarity: 100}
	if old.digest == current.digest {
		change.SameContent, err = archive.Equal(old.file, current.file)
	}
	if !change.SameContent {
		old.merge()
		current.merge()
		change.Similarity = min(similarity(old, current), 99)
	}
	r.renames = append(r.renames, change)
	return err
}

func (r *renamer) matchMoved(moved [2]string) error {
	if moved[0] == "" || moved[1] == "" {
		return nil
	}
	inOld := map[string]*sketch{}
	for _, old := range r.deleted {
		if name, inside := strings.CutPrefix(old.file.Path, moved[0]+"/"); inside {
			inOld[name] = old
		}
	}
	for _, current := range r.added {
		if name, inside := strings.CutPrefix(current.file.Path, moved[1]+"/"); inside && inOld[name] != nil {
			if err := r.match(inOld[name], current); err != nil {
				return err
			}
		}
	}
	return nil
}

// matchIdentical pairs equal content, first among files of one name. Empty files pair only by name.
func (r *renamer) matchIdentical() error {
	type key struct {
		digest uint64
		name   string
	}
	for _, byName := range []bool{true, false} {
		keyOf := func(s *sketch) key {
			if byName || s.file.Size == 0 {
				return key{s.digest, path.Base(s.file.Path)}
			}
			return key{digest: s.digest}
		}
		waiting := map[key][]*sketch{}
		for _, old := range unmatched(r.deleted) {
			waiting[keyOf(old)] = append(waiting[keyOf(old)], old)
		}
		for _, current := range unmatched(r.added) {
			if queue := waiting[keyOf(current)]; len(queue) > 0 {
				waiting[keyOf(current)] = queue[1:]
				if err := r.match(queue[0], current); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

type scored struct {
	old, current *sketch
	score        int
}

func (r *renamer) matchSimilar() error {
	deleted, added := unmatched(r.deleted), unmatched(r.added)
	candidates := func(*sketch) []*sketch { return deleted }
	if len(deleted)*len(added) > exhaustivePairs {
		candidates = newIndex(deleted).propose
	}
	found := make([][]scored, len(added))
	parallel.Do(len(added), func(i int) {
		current := added[i]
		for _, old := range candidates(current) {
			small, large := min(old.file.Size, current.file.Size), max(old.file.Size, current.file.Size)
			if small*100 < large*minSimilarity {
				continue
			}
			if score := similarity(old, current); score >= minSimilarity {
				// An equal name breaks a tie, and outweighs a slightly higher score.
				score *= 2
				if path.Base(old.file.Path) == path.Base(current.file.Path) {
					score += 11
				}
				found[i] = append(found[i], scored{old, current, score})
			}
		}
	})
	return r.matchBest(slices.Concat(found...))
}

func (r *renamer) matchBest(pairs []scored) error {
	slices.SortStableFunc(pairs, func(a, b scored) int { return b.score - a.score })
	for _, pair := range pairs {
		if !pair.old.matched && !pair.current.matched {
			if err := r.match(pair.old, pair.current); err != nil {
				return err
			}
		}
	}
	return nil
}
