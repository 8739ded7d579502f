package lockfile

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"pkgdiff/internal/jsontree"
)

func (d document) json() (*Lock, error) {
	root, err := jsontree.Parse(d.text)
	if err != nil {
		// Bun writes trailing commas. Blanking them keeps every line where it is.
		if standard, notBun := hujson.Standardize([]byte(d.text)); notBun == nil {
			d.text = string(standard)
			root, err = jsontree.Parse(d.text)
		}
	}
	if err != nil {
		return nil, err
	}
	lock := &Lock{Ecosystem: npm, format: "npm"}
	switch version := root.Get("lockfileVersion").Display(); {
	case root.Get("_meta") != nil:
		return d.pipfile(root)
	case root.Get("workspaces").Is(jsontree.Object) && version != "":
		return d.bun(root, version)
	case version == "":
		return nil, errors.New("it is JSON, and no package-lock.json, bun.lock or Pipfile.lock")
	case !slices.Contains([]string{"1", "2", "3", "4"}, version):
		return nil, unknownVersion("a package-lock.json", version)
	// npm goes by what the file has, whatever version it claims.
	case root.Get("packages").Is(jsontree.Object):
		return lock, lock.addPackages(root.Get("packages"))
	default:
		return lock, lock.addVersion1(root, d)
	}
}

func entryPin(entry *jsontree.Node, name, version string) Pin {
	return Pin{Name: name, Version: version, Line: int(entry.Line), Digests: digests(strings.Fields(entry.Get("integrity").Text())...)}
}

// addVersion1 reads nested entries, where a version may also be an alias or an address.
func (l *Lock) addVersion1(root *jsontree.Node, d document) error {
	type placed struct {
		entry *jsontree.Node
		own   *modules
	}
	var all []placed
	var add func(parent *jsontree.Node, folder *modules, depth int) error
	add = func(parent *jsontree.Node, folder *modules, depth int) error {
		if depth > maxDepth {
			return tooDeep(parent.Line)
		}
		for _, entry := range parent.Get("dependencies").Items() {
			own := newModules(folder)
			if err := add(entry, own, depth+1); err != nil {
				return err
			}
			if !entry.Get("bundled").True() {
				folder.nodes[entry.Key], all = l.add(nestedPin(entry)), append(all, placed{entry, own})
			}
		}
		return nil
	}
	top := newModules(nil)
	if err := add(root, top, 0); err != nil {
		return err
	}
	manifest := d.manifest(".")
	l.Workspaces = []Workspace{{".", manifest.Get("name").Text(), top.resolve(manifest, dependencyFields...)}}
	for i, p := range all {
		l.Nodes[i].Needs = p.own.resolve(p.entry, "requires")
		// This version knows a workspace only as a link.
		if folder, isLink := strings.CutPrefix(l.Pins[i].Source, "file:"); isLink && p.entry.Get("integrity") == nil {
			l.Workspaces = append(l.Workspaces, Workspace{path.Clean(folder), p.entry.Key, l.Nodes[i].Needs})
			l.Nodes[i].Needs = nil
		}
	}
	return nil
}

func nestedPin(entry *jsontree.Node) Pin {
	pin, source := entryPin(entry, entry.Key, entry.Get("version").Text()), entry.Get("resolved").Text()
	if alias, isAlias := strings.CutPrefix(pin.Version, "npm:"); isAlias {
		pin.Name, pin.Version = splitAt(alias)
	} else if strings.Contains(pin.Version, ":") {
		source = pin.Version
	}
	pin.classify(source)
	pin.installedAs(entry.Key)
	return pin
}

// addPackages reads versions 2 to 4, which are keyed by folder.
func (l *Lock) addPackages(packages *jsontree.Node) error {
	const modules = "node_modules/"
	entries, installed := map[string]*jsontree.Node{}, newLayout(parentFolder)
	for _, entry := range packages.Items() {
		if err := checkDepth(entry.Line, entry.Key); err != nil {
			return err
		}
		if !entry.Is(jsontree.Object) {
			return fmt.Errorf("line %d is no package's entry; have your installer write the file again", entry.Line)
		}
		entries[entry.Key] = entry
	}
	var projects []*jsontree.Node
	for _, entry := range packages.Items() {
		at := strings.LastIndex(entry.Key, modules)
		if at < 0 {
			projects = append(projects, entry)
			continue
		}
		// A bundled package is part of its parent's tarball.
		if at > 0 && entry.Get("inBundle").True() && entry.Get("resolved") == nil {
			continue
		}
		name, source := entry.Key[at+len(modules):], entry.Get("resolved").Text()
		pin := entryPin(entry, cmp.Or(entry.Get("name").Text(), name), entry.Get("version").Text())
		if entry.Get("link").True() {
			pin.Version, source = entries[source].Get("version").Text(), "link:"+source
		}
		pin.Folder, pin.Peers, pin.Patch = entry.Key, peersOf(entry), entry.Get("patched", "integrity").Text()
		pin.classify(source)
		pin.installedAs(name)
		installed.at(strings.TrimSuffix(entry.Key[:at], "/")).nodes[name] = l.add(pin)
	}
	for i, pin := range l.Pins {
		l.Nodes[i].Needs = installed.at(pin.Folder).resolve(entries[pin.Folder], dependencyFields...)
	}
	for _, entry := range projects {
		needs := installed.at(entry.Key).resolve(entry, dependencyFields...)
		l.Workspaces = append(l.Workspaces, Workspace{cmp.Or(entry.Key, "."), entry.Get("name").Text(), needs})
	}
	return nil
}
