// Package nearest finds the name that someone probably meant.
package nearest

import (
	"fmt"
	"slices"
	"strings"
)

// Name returns the candidate with the fewest edits from a name, or "" if there is none.
func Name(name string, candidates []string) string {
	best, lowest := "", 0
	for _, candidate := range candidates {
		if d := Distance(strings.ToLower(name), strings.ToLower(candidate)); best == "" || d < lowest {
			best, lowest = candidate, d
		}
	}
	return best
}

const shortList = 8

// Check refuses a name that is not among the valid ones, and suggests the nearest.
func Check(what, name string, valid []string) error {
	if slices.Contains(valid, name) {
		return nil
	}
	best := Name(name, valid)
	// A far name may mean the opposite, so a short list is given whole.
	if len(valid) <= shortList && Distance(strings.ToLower(name), best) > max(2, len(name)/4) {
		return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(valid, ", "))
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q", what, name, best)
}

// Distance counts the insertions, deletions and replacements between the starts of two texts.
func Distance(a, b string) int {
	a, b = a[:min(len(a), 200)], b[:min(len(b), 200)]
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
