package judge

import (
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/reach"
)

// ComparePieces gives what Compare would for the whole surfaces, in another order.
func ComparePieces(pieces surface.Pieces, tracing bool) ([]*Change, error) {
	c := newComparison(tracing)
	changes, doubts := make([][]*Change, pieces.Count()), make([]map[reach.Doubt]bool, pieces.Count())
	judgePiece := func(i int) error {
		pair, err := pieces.Open(i)
		if pair == nil {
			return err
		}
		if changes[i], doubts[i] = c.judge(pair[0], pair[1]); pair[0] == pair[1] {
			doubts[i] = nil
		}
		return nil
	}
	for i := range changes {
		if err := judgePiece(i); err != nil {
			return nil, err
		}
	}
	tied, err := pieces.Tied()
	if err != nil {
		return nil, err
	}
	all, _ := c.judge(tied[0], tied[1])
	for i := range changes {
		if pieces.IsTied(i) {
			continue
		}
		// A later piece may have shown what an unread generic does.
		for doubt := range doubts[i] {
			if c.wrappers.Settles(doubt) {
				err = judgePiece(i)
				break
			}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, changes[i]...)
	}
	return c.finish(all), nil
}
