package python

import (
	"slices"

	"pkgdiff/internal/archive"
)

// A piece has the same surface in two releases if its files are the same, and all that it asks of other pieces gets the same answers.
// It is then read on one side only.

// question asks what a module binds to a name, or with no name whether there is such a module.
type question struct{ module, name string }

// ask notes a question of the current piece, unless it is about one of its own modules.
func (x *extractor) ask(about *module, q question) {
	if x.questions != nil && (about == nil || x.ties.isForeign(about)) {
		x.questions[q] = true
	}
}

// hasSameFiles reports whether a piece's modules are alike in both releases, as far as that shows without reading them.
func hasSameFiles(old, current *release, before, after []*module) bool {
	sameName := func(a, b *module) bool { return a.name == b.name }
	return old.hasLibrary == current.hasLibrary && slices.EqualFunc(before, after, func(a, b *module) bool {
		return sameName(a, b) && slices.EqualFunc(a.children, b.children, sameName) && sameSource(a, b) &&
			old.readme.shows(a.name) == current.readme.shows(a.name)
	})
}

func sameSource(a, b *module) bool {
	return sameFile(a.file, b.file) && sameFile(a.sourceFile, b.sourceFile)
}

// sameFile is false for a file that cannot be read, so that reading it reports why.
func sameFile(a, b *archive.File) bool {
	if a == nil || b == nil {
		return a == b
	}
	same, err := archive.Equal(a, b)
	return a.Path == b.Path && same && err == nil
}

// follows reports whether the old release would give a piece the surface that the new one has just given it. If so, it takes over the outcome.
func (r *release) follows(current *release, before, after []*module, questions map[question]bool) bool {
	for q := range questions {
		if !r.answersAlike(current, q) {
			return false
		}
	}
	for i, m := range before {
		// A hook may look anywhere for its names.
		if after[i].scope != nil && after[i].byName[hookName] != nil || !isPlacedAlike(m, after[i]) {
			return false
		}
	}
	for _, e := range current.latest {
		r.note(e)
	}
	for i, m := range before {
		if m.curated = after[i].curated; r.isBackstage(m) != current.isBackstage(after[i]) {
			return false
		}
	}
	for i, m := range before {
		after[i].noteNeeds()
		m.standing = after[i].standing
	}
	return true
}

// isPlacedAlike reports whether the piece above a module hands down the same marks on both sides.
func isPlacedAlike(a, b *module) bool {
	return a.parent == nil || a.parent.piece == a.piece || a.parent.internal == b.parent.internal && a.parent.curated == b.parent.curated
}

func (r *release) answersAlike(current *release, q question) bool {
	before, after := r.modules[q.module], current.modules[q.module]
	if before == nil || after == nil || q.name == "" {
		return (before == nil) == (after == nil)
	}
	a, wasFound := r.inModule(before, q.name)
	b, isFound := current.inModule(after, q.name)
	switch {
	case wasFound != isFound || a.external != b.external || (a.symbol == nil) != (b.symbol == nil) || (a.definition == nil) != (b.definition == nil):
		return false
	case a.symbol != nil:
		return a.symbol.Name == b.symbol.Name
	case a.definition != nil:
		return a.definition.place == b.definition.place && sameSource(a.definition.owner.module, b.definition.owner.module)
	}
	return true
}
