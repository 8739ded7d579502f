package lockfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pkgdiff/internal/jsontree"
)

const binaryBun = "it is Bun's binary format; write bun.lock with bun install --save-text-lockfile"

// bun reads entries of the form ["name@version", "address", {…}, "integrity"].
func (d document) bun(root *jsontree.Node, version string) (*Lock, error) {
	if !slices.Contains([]string{"0", "1", "2", "3"}, version) {
		return nil, unknownVersion("a bun.lock", version)
	}
	lock, installed := &Lock{Ecosystem: npm, format: "Bun"}, newLayout(bunParent)
	// Bun records a patch by its path alone.
	patches, hashes := map[string]string{}, map[string]string{}
	for _, patch := range root.Get("patchedDependencies").Items() {
		if hashes[patch.Text()] == "" {
			hashes[patch.Text()] = fmt.Sprintf("%x", sha256.Sum256([]byte(d.neighbour(patch.Text()))))
		}
		patches[patch.Key] = hashes[patch.Text()]
	}
	entries := root.Get("packages").Items()
	for _, entry := range entries {
		if err := checkDepth(entry.Line, entry.Key); err != nil {
			return nil, err
		}
		texts := append(entry.Texts(), "", "")
		pin := Pin{Line: int(entry.Line), Digests: digests(texts[2:]...), Peers: peersOf(bunManifest(entry)), Patch: patches[texts[0]]}
		pin.Name, pin.Version = splitAt(texts[0])
		if strings.ContainsAny(pin.Version, ":/") {
			pin.classify(pin.Version)
		} else {
			pin.classify(texts[1])
		}
		parent := bunParent(entry.Key)
		installed.at(parent).nodes[strings.TrimPrefix(entry.Key[len(parent):], "/")] = lock.add(pin)
	}
	for i, entry := range entries {
		lock.Nodes[i].Needs = installed.at(entry.Key).resolve(bunManifest(entry), dependencyFields...)
	}
	for _, workspace := range root.Get("workspaces").Items() {
		name, place := workspace.Get("name").Text(), ""
		if workspace.Key != "" {
			place = name
		}
		if err := checkDepth(workspace.Line, place); err != nil {
			return nil, err
		}
		lock.Workspaces = append(lock.Workspaces, Workspace{cmp.Or(workspace.Key, "."), name, installed.at(place).resolve(workspace, dependencyFields...)})
	}
	return lock, nil
}

func bunManifest(entry *jsontree.Node) *jsontree.Node {
	for _, item := range entry.Items() {
		if item.Is(jsontree.Object) {
			return item
		}
	}
	return nil
}

// bunParent drops the last name of a key such as "web/@scope/top/inner".
func bunParent(key string) string {
	parent := parentFolder(key)
	if strings.HasPrefix(parent[strings.LastIndexByte(parent, '/')+1:], "@") {
		return parentFolder(parent)
	}
	return parent
}

func parentFolder(folder string) string { return folder[:max(strings.LastIndexByte(folder, '/'), 0)] }
