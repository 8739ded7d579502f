package lockfile

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/tailscale/hujson"

	"pkgdiff/internal/jsontree"
)

func (d document) json() (*Lock, error) {
	// Bun writes trailing commas. Blanking them keeps every line where it is.
	text := d.text
	if strings.Contains(text, `"workspaces": {`) || strings.Contains(text, `"workspaces":{`) {
		if standard, err := hujson.Standardize([]byte(text)); err == nil {
			text = string(standard)
		}
	}
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	lock := &Lock{Ecosystem: npm}
	switch version := root.Get("lockfileVersion").Display(); {
	case root.Get("workspaces").Is(jsontree.Object) && version != "":
		return bun(root, version)
	case version == "1":
		lock.addNested(root.Get("dependencies"), d.projectDependencies())
	case version == "2" || version == "3":
		lock.addPackages(root.Get("packages"))
	case version == "":
		return nil, errors.New("it is JSON, and no package-lock.json or bun.lock")
	default:
		return nil, unknownVersion("a package-lock.json", version)
	}
	return lock, nil
}

func entryPin(entry *jsontree.Node, name, version string) Pin {
	return Pin{Name: name, Version: version, Line: int(entry.Line), Digests: digests(strings.Fields(entry.Get("integrity").Text())...)}
}

// addNested reads version 1, where a version may also be an alias or an address.
func (l *Lock) addNested(dependencies *jsontree.Node, direct map[string]string) {
	for _, entry := range dependencies.Items() {
		l.addNested(entry.Get("dependencies"), nil)
		if entry.Get("bundled").True() {
			continue
		}
		pin, source := entryPin(entry, entry.Key, entry.Get("version").Text()), entry.Get("resolved").Text()
		if alias, isAlias := strings.CutPrefix(pin.Version, "npm:"); isAlias {
			pin.Name, pin.Version = splitAt(alias)
		} else if strings.Contains(pin.Version, ":") {
			source = pin.Version
		}
		_, pin.Direct = direct[entry.Key]
		pin.classify(source)
		pin.installedAs(entry.Key)
		l.Pins = append(l.Pins, pin)
	}
}

// addPackages reads versions 2 and 3, which are keyed by folder.
func (l *Lock) addPackages(packages *jsontree.Node) {
	const modules = "node_modules/"
	entries := map[string]*jsontree.Node{}
	for _, entry := range packages.Items() {
		entries[entry.Key] = entry
	}
	direct := map[string]bool{}
	for folder, project := range entries {
		for name := range declared(project) {
			if own := path.Join(folder, modules, name); !strings.Contains(folder, modules) && entries[own] != nil {
				direct[own] = true
			} else if !strings.Contains(folder, modules) {
				direct[modules+name] = true
			}
		}
	}
	for _, entry := range packages.Items() {
		at := strings.LastIndex(entry.Key, modules)
		// A bundled package is part of its parent's tarball.
		bundled := at > 0 && entry.Get("inBundle").True() && entry.Get("resolved") == nil
		if at < 0 || bundled {
			continue
		}
		installed, source := entry.Key[at+len(modules):], entry.Get("resolved").Text()
		pin := entryPin(entry, cmp.Or(entry.Get("name").Text(), installed), entry.Get("version").Text())
		if entry.Get("link").True() {
			pin.Version, source = entries[source].Get("version").Text(), "link:"+source
		}
		pin.Direct, pin.Folder, pin.Peers = direct[entry.Key], entry.Key, peersOf(entry)
		pin.classify(source)
		pin.installedAs(installed)
		l.Pins = append(l.Pins, pin)
	}
}
