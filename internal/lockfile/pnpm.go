package lockfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pkgdiff/internal/digest"
)

// quotedPnpmVersion marks version 13, which is YAML that looks like JSON.
var quotedPnpmVersion = regexp.MustCompile(`"lockfileVersion":\s*"\d+\.`)

func (d document) pnpm() (*Lock, error) {
	documents, err := yamlDocuments(d.text)
	lock := &Lock{Ecosystem: npm, format: "pnpm"}
	for _, root := range documents {
		version := root.get("lockfileVersion").text()
		major, _, _ := strings.Cut(version, ".")
		if !slices.Contains([]string{"5", "6", "9", "13"}, major) {
			return nil, unknownVersion("a pnpm lockfile", version)
		}
		r := &pnpmReader{slashed: major == "5", nodes: map[string]int{}, catalogs: map[[2]string]string{}}
		r.read(root)
		lock.Include(&r.Lock, ".")
	}
	return lock, err
}

// pnpmReader reads one YAML document.
type pnpmReader struct {
	Lock
	// slashed is set for version 5, whose keys are "/name/1.0.0_peer". Later ones have "name@1.0.0(peer)".
	slashed bool
	// nodes are by key, without a leading slash.
	nodes map[string]int
	// catalogs give a version for a catalog and a name.
	catalogs map[[2]string]string
}

func (r *pnpmReader) read(root mapping) {
	for catalog, entries := range root.setting("catalogs").entries() {
		for name, entry := range entries.entries() {
			r.catalogs[[2]string{catalog.Value, name.Value}] = cmp.Or(entry.get("version").text(), entry.text())
		}
	}
	patches := pnpmPatches(root)
	entries := map[int]mapping{}
	for key, entry := range root.get("packages").entries() {
		pin := r.pin(key.Value, entry)
		pin.Line, pin.Patch = key.Line, cmp.Or(patches[pin.Name+"@"+pin.Version], patches[pin.Name])
		node := r.add(pin)
		r.nodes[strings.TrimPrefix(key.Value, "/")], entries[node] = node, entry
	}
	// Version 9 has a snapshot for each set of peers that a package is installed with.
	for key, entry := range root.get("snapshots").entries() {
		plain, _, hasPeers := strings.Cut(key.Value, "(")
		node, found := r.nodes[plain]
		if !found {
			continue
		}
		if hasPeers {
			node = r.addCopy(r.Nodes[node].Pin)
		}
		r.nodes[key.Value], entries[node] = node, entry
	}
	for node, entry := range entries {
		r.Nodes[node].Needs = r.needs(entry, false)
	}
	for _, section := range []string{"importers", "projects"} {
		for folder, project := range root.get(section).entries() {
			r.Workspaces = append(r.Workspaces, Workspace{folder.Value, project.get("name").text(), r.needs(project, true)})
		}
	}
	if r.Workspaces == nil {
		r.Workspaces = []Workspace{{Folder: ".", Needs: r.needs(root, true)}}
	}
}

// setting finds what version 13 keeps under "settings", and the others at the top.
func (m mapping) setting(key string) mapping { return cmp.Or(m.get(key), m.get("settings").get(key)) }

// pnpmPatches gives hashes by "name@version". A patch for a range is taken to be one for every version of its name.
func pnpmPatches(root mapping) map[string]string {
	lists := map[string][]string{}
	for key, patch := range root.setting("patchedDependencies").entries() {
		name, wanted := splitAt(key.Value)
		if isExact(wanted) {
			name = key.Value
		}
		lists[name] = append(lists[name], cmp.Or(patch.get("hash").text(), patch.text()))
	}
	hashes := map[string]string{}
	for name, list := range lists {
		hashes[name] = strings.Join(list, " ")
	}
	return hashes
}

func (r *pnpmReader) split(key string) (name, version string) {
	key = strings.TrimPrefix(key, "/")
	if !r.slashed {
		key, _, _ = strings.Cut(key, "(")
		return splitAt(key)
	}
	at := strings.LastIndexByte(key, '/')
	version, _, _ = strings.Cut(key[at+1:], "_")
	return key[:max(at, 0)], version
}

// toolPrefixes mark programs that pnpm downloads from elsewhere than a registry.
var toolPrefixes = []string{"runtime", "tool", "crate", "aqua", "gh-release"}

func (r *pnpmReader) pin(key string, entry mapping) Pin {
	resolution := entry.get("resolution")
	name, version := r.split(key)
	pin := Pin{Name: cmp.Or(entry.get("name").text(), name), Digests: integrityOf(entry), Peers: entry.peers()}
	prefix, rest, hasPrefix := strings.Cut(version, ":")
	switch {
	case hasPrefix && slices.Contains(toolPrefixes, prefix):
		pin.Version, pin.Foreign = rest, Tool
		for _, variant := range slices.Concat(resolution.get("variants").items(), entry.get("variants").items()) {
			pin.Digests = append(pin.Digests, integrityOf(variant)...)
		}
		return pin
	case hasPrefix && prefix != "file" && isExact(rest):
		version, pin.Registry = rest, prefix
	}
	pin.Version = cmp.Or(entry.get("version").text(), version)
	switch tarball, repository := resolution.get("tarball").text(), resolution.get("repo").text(); {
	case repository != "":
		pin.classify("git+" + repository + "#" + resolution.get("commit").text())
	case strings.Contains(tarball, ":"):
		pin.classify(tarball)
	case pin.Registry != "":
		pin.Source = "the registry named " + pin.Registry
	default:
		// A tarball with no scheme is a path within the registry.
		pin.classify(resolution.get("directory").text())
	}
	return pin
}

// needs resolves an entry's dependencies. Those of a project include links, which have no entry of their own.
func (r *pnpmReader) needs(entry mapping, isProject bool) (needs []Need) {
	for _, field := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
		for key, value := range entry.get(field).entries() {
			reference := cmp.Or(value.get("version").text(), value.text())
			if node, found := r.find(key.Value, reference); found {
				needs = append(needs, Need{key.Value, node})
			} else if isProject && (strings.HasPrefix(reference, "link:") || strings.HasPrefix(reference, "workspace:")) {
				link := Pin{Name: key.Value, Version: reference, Source: reference, Foreign: Local, Line: key.Line}
				needs = append(needs, Need{key.Value, r.add(link)})
			}
		}
	}
	return needs
}

// find takes a reference for a version of the name, or else for a whole key, as an alias has.
func (r *pnpmReader) find(name, reference string) (node int, found bool) {
	if catalog, isListed := strings.CutPrefix(reference, "catalog:"); isListed {
		reference = r.catalogs[[2]string{cmp.Or(catalog, "default"), name}]
	}
	reference = strings.TrimPrefix(reference, "npm:")
	separator := "@"
	if r.slashed {
		separator = "/"
	}
	plain, _, _ := strings.Cut(reference, "(")
	for _, spelling := range []string{reference, plain} {
		for _, key := range []string{name + separator + spelling, strings.TrimPrefix(spelling, "/")} {
			if node, found = r.nodes[key]; found {
				return node, true
			}
		}
	}
	return 0, false
}

func integrityOf(entry mapping) []digest.Digest {
	return digests(strings.Fields(cmp.Or(entry.get("resolution").get("integrity").text(), entry.get("integrity").text()))...)
}
