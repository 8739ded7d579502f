package python

import (
	"iter"
	"strings"
)

func topOf(name string) string {
	top, _, _ := strings.Cut(name, ".")
	return top
}

// splitLast cuts a.b.c into a.b and c.
func splitLast(name string) (parent, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// join adds a part to a name that may be relative.
func join(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

// prefixes yields a, a.b and a.b.c.
func prefixes(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '.' && !yield(name[:i]) {
				return
			}
		}
		yield(name)
	}
}
