package typescript

import "slices"

// distinct is a list with no item twice. Most are too short to be worth a map.
type distinct[T comparable] struct {
	items []T
	index map[T]int
}

const shortList = 32

// find gives an item's position, or -1.
func (d *distinct[T]) find(item T) int {
	if d.index == nil {
		return slices.Index(d.items, item)
	}
	if at, found := d.index[item]; found {
		return at
	}
	return -1
}

func (d *distinct[T]) add(item T) {
	if d.find(item) >= 0 {
		return
	}
	if d.items = append(d.items, item); len(d.items) == shortList {
		d.index = map[T]int{}
	}
	for at := len(d.index); d.index != nil && at < len(d.items); at++ {
		d.index[d.items[at]] = at
	}
}

func (d *distinct[T]) reset() { d.items, d.index = d.items[:0], nil }
