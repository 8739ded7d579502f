package lockfile

import (
	"cmp"
	"path"
	"slices"
)

// Workspace is one of the project's own packages. Its folder starts at the lockfile's, so the root is ".".
type Workspace struct {
	Folder, Name string
	Needs        []Need
}

// Node is one installed copy of a pin. Two copies of a pin may get different dependencies.
type Node struct {
	// Pin is an index into the lock's Pins.
	Pin   int
	Needs []Need
}

// Need says what an importer gets under a name. It gets several where the choice depends on the platform.
type Need struct {
	As string
	// Node is an index into the lock's Nodes.
	Node int
}

// MaxCopies bounds the versions of one name, since each is tried against all the others.
const MaxCopies = 200

// add appends a pin with one copy, and gives that copy's index.
func (l *Lock) add(pin Pin) int {
	l.Pins = append(l.Pins, pin)
	return l.addCopy(len(l.Pins) - 1)
}

func (l *Lock) addCopy(pin int) int {
	l.Nodes = append(l.Nodes, Node{Pin: pin})
	return len(l.Nodes) - 1
}

// PinOf gives the pin that a node is a copy of.
func (l *Lock) PinOf(node int) *Pin { return &l.Pins[l.Nodes[node].Pin] }

func needsOf(name string, nodes []int) (needs []Need) {
	for _, node := range nodes[:min(len(nodes), MaxCopies)] {
		needs = append(needs, Need{name, node})
	}
	return needs
}

// addRoot gives a format with no graph one workspace, which needs the direct pins.
func (l *Lock) addRoot() {
	root := Workspace{Folder: "."}
	for i := range l.Nodes {
		if pin := l.PinOf(i); pin.Direct {
			root.Needs = append(root.Needs, Need{pin.Name, i})
		}
	}
	l.Workspaces = []Workspace{root}
}

func (l *Lock) markDirect() {
	for _, workspace := range l.Workspaces {
		for _, need := range workspace.Needs {
			pin := l.PinOf(need.Node)
			pin.Direct = true
			pin.installedAs(need.As)
		}
	}
}

// Include adds another lockfile, which lies in a folder below this one's. Workspaces of one folder become one.
func (l *Lock) Include(other *Lock, folder string) {
	pins, nodes := len(l.Pins), len(l.Nodes)
	shifted := func(needs []Need) []Need {
		needs = slices.Clone(needs)
		for i := range needs {
			needs[i].Node += nodes
		}
		return needs
	}
	l.Ecosystem, l.Pins, l.Remote = cmp.Or(l.Ecosystem, other.Ecosystem), append(l.Pins, other.Pins...), append(l.Remote, other.Remote...)
	for _, node := range other.Nodes {
		l.Nodes = append(l.Nodes, Node{node.Pin + pins, shifted(node.Needs)})
	}
	places := map[string]int{}
	for i, workspace := range l.Workspaces {
		places[workspace.Folder] = i
	}
	for _, workspace := range other.Workspaces {
		workspace.Folder, workspace.Needs = path.Join(folder, workspace.Folder), shifted(workspace.Needs)
		if at, known := places[workspace.Folder]; known {
			l.Workspaces[at].Needs = append(l.Workspaces[at].Needs, workspace.Needs...)
		} else {
			l.Workspaces = append(l.Workspaces, workspace)
		}
	}
}

// IsFlat reports whether an install holds one version of each name, so that a second version replaces the first on some platform.
func (l *Lock) IsFlat() bool { return l.Ecosystem == pypi }
