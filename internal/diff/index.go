package diff

import (
	"cmp"
	"path"
	"slices"
)

// index finds the deleted files that share rare chunks or a name with an added one.
type index struct {
	files []*sketch
	// postings holds a chunk's hash in the high half and a file's number in the low half, sorted.
	postings []uint64
	byName   map[string][]*sketch
}

func newIndex(files []*sketch) *index {
	x := &index{files: files, byName: map[string][]*sketch{}}
	for i, file := range files {
		name := path.Base(file.file.Path)
		x.byName[name] = append(x.byName[name], file)
		for _, c := range file.chunks {
			x.postings = append(x.postings, uint64(c.hash())<<32|uint64(i))
		}
	}
	slices.Sort(x.postings)
	return x
}

func (x *index) propose(current *sketch) []*sketch {
	shared := map[uint32]int{}
	for _, c := range current.chunks {
		from, _ := slices.BinarySearch(x.postings, uint64(c.hash())<<32)
		to := from
		for to < len(x.postings) && to-from <= commonChunk && uint32(x.postings[to]>>32) == c.hash() {
			to++
		}
		if to-from <= commonChunk {
			for _, posting := range x.postings[from:to] {
				shared[uint32(posting)] += int(c.bytes())
			}
		}
	}
	numbers := make([]uint32, 0, len(shared))
	for number := range shared {
		numbers = append(numbers, number)
	}
	slices.SortFunc(numbers, func(a, b uint32) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	namesakes := x.byName[path.Base(current.file.Path)]
	proposed := slices.Clone(namesakes[:min(len(namesakes), maxCandidates)])
	for _, number := range numbers[:min(len(numbers), maxCandidates)] {
		proposed = append(proposed, x.files[number])
	}
	return proposed
}
