package reach

import "strings"

// kindsOfAWrapper is how many kinds of plain value an unread generic must be put around to count as holding values.
const kindsOfAWrapper = 2

// Wrappers holds the kinds of plain value that each unread generic is put around. The graphs of one release's pieces share it.
type Wrappers map[string][]wrapped

// wrapped is one kind, and the first round whose roots show it.
type wrapped struct {
	kind  string
	round uint32
}

// Doubt is an unread generic that was not known to be a wrapper in some round.
type Doubt struct {
	name  string
	round uint32
}

func (w Wrappers) add(name, kind string, round uint32) {
	kinds := w[name]
	for i := range kinds {
		if kinds[i].kind == kind {
			kinds[i].round = min(kinds[i].round, round)
			return
		}
	}
	w[strings.Clone(name)] = append(kinds, wrapped{strings.Clone(kind), round})
}

// Settles reports whether a generic is known to be a wrapper.
func (w Wrappers) Settles(d Doubt) bool {
	count := 0
	for _, one := range w[d.name] {
		if one.round <= d.round {
			count++
		}
	}
	return count >= kindsOfAWrapper
}
