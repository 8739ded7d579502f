package surface

import (
	"errors"

	"pkgdiff/internal/archive"
)

// MaxNesting caps how deeply an extractor lets types and declarations nest, and the parts of a dotted name.
const MaxNesting = 500

// The cost of what is kept, which takes memory too. Looking at something costs one step.
const (
	NameSteps   = 8
	SymbolSteps = 32
)

// Budget bounds an extractor's work that can grow faster than a package does: a small
// one can re-export, inherit or match by a pattern its way to billions of names.
type Budget struct{ left int64 }

// NewBudget allows ten million steps, and one more for each byte of the package.
func NewBudget(tree *archive.Tree) *Budget { return &Budget{10_000_000 + tree.Size()} }

// Allow adds a step for each byte of more code.
func (b *Budget) Allow(bytes int64) { b.left += bytes }

// Spend counts some steps, and reports whether they were allowed.
func (b *Budget) Spend(steps int) bool {
	b.left -= int64(steps)
	return b.left >= 0
}

// Err names the limit, once it is passed.
func (b *Budget) Err() error {
	if b.left >= 0 {
		return nil
	}
	return errors.New("its re-exports, patterns or inheritance expand past the limit for a package of its size; pkgdiff diff still compares its files")
}
