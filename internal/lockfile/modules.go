package lockfile

import (
	"fmt"
	"strings"

	"pkgdiff/internal/jsontree"
)

// maxDepth bounds the parts of an installed package's path, since each of its dependencies is looked for at every one.
const maxDepth = 200

// modules is a node_modules folder. What it lacks, Node looks for in the one above.
type modules struct {
	above *modules
	nodes map[string]int
}

func newModules(above *modules) *modules { return &modules{above, map[string]int{}} }

// resolve finds what a manifest's dependencies get from here.
func (m *modules) resolve(manifest *jsontree.Node, fields ...string) (needs []Need) {
	seen := map[string]bool{}
	for _, field := range fields {
		for _, item := range manifest.Get(field).Items() {
			for folder := m; folder != nil && !seen[item.Key]; folder = folder.above {
				if node, found := folder.nodes[item.Key]; found {
					seen[item.Key], needs = true, append(needs, Need{item.Key, node})
				}
			}
		}
	}
	return needs
}

// layout gives the node_modules of each place. The root is "", and parent leads towards it.
type layout struct {
	parent func(place string) string
	places map[string]*modules
}

func newLayout(parent func(string) string) layout {
	return layout{parent, map[string]*modules{"": newModules(nil)}}
}

func (l layout) at(place string) *modules {
	if l.places[place] == nil {
		l.places[place] = newModules(l.at(l.parent(place)))
	}
	return l.places[place]
}

func checkDepth(line int32, places ...string) error {
	for _, place := range places {
		if strings.Count(place, "/") >= maxDepth {
			return tooDeep(line)
		}
	}
	return nil
}

func tooDeep(line int32) error {
	return fmt.Errorf("line %d installs a package deeper than the limit of %d folders", line, maxDepth)
}
