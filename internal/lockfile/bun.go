package lockfile

import (
	"strings"

	"pkgdiff/internal/jsontree"
)

// bun reads entries of the form ["name@version", "address", {…}, "integrity"].
func bun(root *jsontree.Node, version string) (*Lock, error) {
	if version != "0" && version != "1" {
		return nil, unknownVersion("a bun.lock", version)
	}
	direct := map[string]bool{}
	for _, workspace := range root.Get("workspaces").Items() {
		for name := range declared(workspace) {
			direct[name], direct[workspace.Get("name").Text()+"/"+name] = true, true
		}
	}
	lock := &Lock{Ecosystem: npm}
	for _, entry := range root.Get("packages").Items() {
		texts := append(entry.Texts(), "", "")
		pin := Pin{Line: int(entry.Line), Direct: direct[entry.Key], Digests: digests(texts[2:]...)}
		pin.Name, pin.Version = splitAt(texts[0])
		if items := entry.Items(); len(items) > 2 {
			pin.Peers = peersOf(items[2])
		}
		if strings.ContainsAny(pin.Version, ":/") {
			pin.classify(pin.Version)
		} else {
			pin.classify(texts[1])
		}
		if pin.Direct && !strings.HasSuffix(entry.Key, "/"+pin.Name) {
			pin.installedAs(entry.Key)
		}
		lock.Pins = append(lock.Pins, pin)
	}
	return lock, nil
}
