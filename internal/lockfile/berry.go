package lockfile

import (
	"net/url"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// berryReader reads the lockfile of Yarn 2 and later. Its checksums are of Yarn's own zip files, and not of tarballs.
type berryReader struct {
	Lock
	byDescriptor map[string]int
	// byName and unasked list the nodes under a name: all of them, and those with a descriptor that no entry asks for.
	byName, unasked map[string][]int
}

func (d document) yarnBerry() (*Lock, error) {
	documents, err := yamlDocuments(d.text)
	if err != nil || len(documents) == 0 {
		return &Lock{}, err
	}
	root := documents[0]
	if version, _ := strconv.Atoi(root.get("__metadata").get("version").text()); version < 4 || version > 10 {
		return nil, unknownVersion("a Yarn lockfile", root.get("__metadata").get("version").text())
	}
	r := &berryReader{Lock{Ecosystem: npm, format: "Yarn berry"}, map[string]int{}, map[string][]int{}, map[string][]int{}}
	nodes := r.addPins(root)
	r.index(root, nodes)
	for key, entry := range root.entries() {
		name, reference := splitAt(entry.get("resolution").text())
		if folder, isWorkspace := strings.CutPrefix(reference, "workspace:"); isWorkspace {
			r.Workspaces = append(r.Workspaces, Workspace{folder, name, r.needs(entry)})
		} else if node, found := nodes[key]; found {
			r.Nodes[node].Needs = r.needs(entry)
		}
	}
	return &r.Lock, nil
}

// addPins gives each entry's node. A patch repeats a package that is also listed plainly, and shares its node.
func (r *berryReader) addPins(root mapping) map[*yaml.Node]int {
	nodes, plain := map[*yaml.Node]int{}, map[[2]string]int{}
	cacheKey := root.get("__metadata").get("cacheKey").text()
	for _, patches := range []bool{false, true} {
		for key, entry := range root.entries() {
			name, reference := splitAt(entry.get("resolution").text())
			if key.Value == "__metadata" || reference == "workspace:." || strings.HasPrefix(reference, "patch:") != patches {
				continue
			}
			release := [2]string{name, entry.get("version").text()}
			if node, found := plain[release]; found && patches {
				nodes[key] = node
				r.PinOf(node).addBerryPatch(reference)
				continue
			}
			pin := berryPin(name, reference, entry, cacheKey)
			pin.Line = key.Line
			if nodes[key] = r.add(pin); pin.Foreign == "" {
				plain[release] = nodes[key]
			}
		}
	}
	return nodes
}

func berryPin(name, reference string, entry mapping, cacheKey string) Pin {
	pin := Pin{Name: name, Version: entry.get("version").text(), Checksum: entry.get("checksum").text(), Peers: entry.peers()}
	if pin.Checksum != "" && !strings.Contains(pin.Checksum, "/") {
		pin.Checksum = cacheKey + "/" + pin.Checksum
	}
	if resolved, fromRegistry := strings.CutPrefix(reference, "npm:"); fromRegistry {
		pin.Version, _, _ = strings.Cut(resolved, "::")
		pin.Source = berryParameter(resolved, "__archiveUrl")
	} else {
		pin.classify(reference)
	}
	return pin
}

// berryParameter reads one of the values that follow "::" in a reference.
func berryParameter(reference, key string) string {
	_, query, _ := strings.Cut(reference, "::")
	values, _ := url.ParseQuery(query)
	return values.Get(key)
}

// addBerryPatch leaves out Yarn's own compatibility patches, which change with Yarn.
func (p *Pin) addBerryPatch(reference string) {
	_, patch, _ := strings.Cut(reference, "#")
	patch, _, _ = strings.Cut(patch, "::")
	if !strings.Contains(patch, "builtin<compat/") || strings.Contains(patch, "&") {
		p.Patch = patch + " " + berryParameter(reference, "hash")
	}
}

func (r *berryReader) index(root mapping, nodes map[*yaml.Node]int) {
	asked := map[string]bool{}
	for _, entry := range root.entries() {
		for name, wanted := range entry.get("dependencies").entries() {
			asked[berryDescriptor(name.Value, wanted.text())] = true
		}
	}
	for key := range root.entries() {
		node, found := nodes[key]
		if !found {
			continue
		}
		for written := range strings.SplitSeq(key.Value, ",") {
			name, wanted := splitAt(strings.TrimSpace(written))
			descriptor := berryDescriptor(name, wanted)
			r.PinOf(node).installedAs(name)
			r.byDescriptor[descriptor], r.byName[name] = node, appendNew(r.byName[name], node)
			if !asked[descriptor] && !strings.Contains(wanted, "builtin<compat/") {
				r.unasked[name] = appendNew(r.unasked[name], node)
			}
		}
	}
}

func appendNew(nodes []int, node int) []int {
	if len(nodes) > 0 && nodes[len(nodes)-1] == node {
		return nodes
	}
	return append(nodes, node)
}

// berryDescriptor drops what a key may have and a dependency may lack.
func berryDescriptor(name, wanted string) string {
	wanted, _, _ = strings.Cut(strings.TrimPrefix(wanted, "npm:"), "::")
	return name + "@" + wanted
}

func (r *berryReader) needs(entry mapping) (needs []Need) {
	for key, wanted := range entry.get("dependencies").entries() {
		name := key.Value
		// A resolution or a catalog replaces a range, and the lockfile has only the replacement.
		nodes := r.unasked[name]
		if node, found := r.byDescriptor[berryDescriptor(name, wanted.text())]; found {
			nodes = []int{node}
		} else if nodes == nil {
			nodes = r.byName[name]
		}
		needs = append(needs, needsOf(name, nodes)...)
	}
	return needs
}
