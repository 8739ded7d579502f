package diff

import (
	"hash/fnv"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/parallel"
)

const (
	// minSharedWords is the share of their words that two chunks need to be paired, in percent.
	minSharedWords = 30
	// shortestWord is longer than a minifier's names.
	shortestWord = 4
)

// hashedName matches a bundler's name for a chunk: a stem, a hash of the content and the suffixes.
var hashedName = regexp.MustCompile(`^(|.*?[-._])([0-9a-f]{6,64}|[\w-]{8}|[A-Za-z0-9]{8,21})((?:\.[a-z]+)+)$`)

// withoutHash gives a chunk's path with its hash left out, or nothing for another file.
func withoutHash(name string) string {
	folder, base := path.Split(name)
	parts := hashedName.FindStringSubmatch(base)
	if parts == nil || !strings.ContainsAny(parts[2][1:], "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return ""
	}
	return folder + parts[1] + "*" + parts[3]
}

// Rehashed reports whether a file was renamed, and only the hash in its name differs.
func (c Change) Rehashed() bool {
	if c.Old == nil || c.New == nil || c.Old.Path == c.New.Path {
		return false
	}
	name := withoutHash(c.Old.Path)
	return name != "" && name == withoutHash(c.New.Path)
}

// matchChunks pairs files whose names differ only in a hash. Minified again, they may share no line, so their longer words decide.
func (r *renamer) matchChunks() error {
	groups := map[string][2][]*sketch{}
	for side, files := range [2][]*sketch{unmatched(r.deleted), unmatched(r.added)} {
		for _, file := range files {
			if name := withoutHash(file.file.Path); name != "" {
				group := groups[name]
				group[side] = append(group[side], file)
				groups[name] = group
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		deleted, added := groups[name][0], groups[name][1]
		if size := len(deleted) * len(added); size == 0 || size > exhaustivePairs {
			continue
		}
		pairs, err := scoreByWords(deleted, added)
		if err == nil {
			err = r.matchBest(pairs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func scoreByWords(deleted, added []*sketch) (pairs []scored, err error) {
	all := slices.Concat(deleted, added)
	words := make([]*sketch, len(all))
	err = parallel.Each(len(all), func(i int) error {
		data, err := all[i].file.Head(maxSketched)
		words[i] = sketchWords(data)
		return err
	})
	for i, old := range deleted {
		for j, current := range added {
			if score := similarity(words[i], words[len(deleted)+j]); score >= minSharedWords {
				pairs = append(pairs, scored{old, current, score})
			}
		}
	}
	return pairs, err
}

// sketchWords summarises a text by its longer words.
func sketchWords(data []byte) *sketch {
	s, hash, start := &sketch{}, fnv.New64a(), 0
	for i := 0; i <= len(data); i++ {
		if i < len(data) && (opensDeclaration(data[i]) || data[i] >= '0' && data[i] <= '9') {
			continue
		}
		if i-start >= shortestWord {
			hash.Reset()
			hash.Write(data[start:i])
			s.endChunk(hash.Sum64(), uint32(i-start))
		}
		start = i + 1
	}
	s.merge()
	return s
}
