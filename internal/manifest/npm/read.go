// Package npm reads package.json, and judges its changes.
package npm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pkgdiff/internal/archive"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/manifest"
	"pkgdiff/internal/textfile"
)

// FileName is the manifest's name.
const FileName = "package.json"

const (
	optionalDependencies = "optionalDependencies"
	peerDependencies     = "peerDependencies"
	peerMeta             = "peerDependenciesMeta"
	scripts              = "scripts"
)

// Recognise reports whether a tree is an npm package.
func Recognise(tree *archive.Tree) bool { return tree.Find(FileName) != nil }

// Read reads a tree's package.json.
func Read(tree *archive.Tree) (*manifest.Manifest, error) {
	file := tree.Find(FileName)
	if file == nil {
		return &manifest.Manifest{Path: FileName, Problem: "the package has none"}, nil
	}
	data, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	return Parse(data), nil
}

// Parse reads the text of a package.json, or a registry's copy of one.
func Parse(data []byte) *manifest.Manifest {
	m := &manifest.Manifest{Path: FileName, Text: textfile.Decode(data)}
	root, err := jsontree.Parse(m.Text)
	if err != nil {
		m.Problem = err.Error()
		return m
	}
	if !root.Is(jsontree.Object) {
		m.Problem = "it is not a JSON object"
	}
	m.Name, m.Version, m.Summary = root.Get("name").Text(), root.Get("version").Text(), root.Get("description").Text()
	for _, field := range []string{manifest.Dependencies, optionalDependencies, peerDependencies} {
		addRanges(m, field, root.Get(field))
	}
	for _, peer := range root.Get(peerMeta).Items() {
		if peer.Get("optional").True() {
			add(m, peer, peerMeta, peer.Key, "optional")
		}
	}
	for _, name := range cmp.Or(root.Get("bundleDependencies"), root.Get("bundledDependencies")).Texts() {
		m.Add("bundleDependencies", name, "bundled")
	}
	addRanges(m, "engines", root.Get("engines"))
	declared := cmp.Or(root.Get("license"), root.Get("licenses"), root.Get("licence"))
	add(m, declared, manifest.License, "", license(declared))
	for _, script := range root.Get(scripts).Items() {
		add(m, script, scripts, script.Key, script.Text())
	}
	addCommands(m, root.Get("bin"))
	for _, field := range []string{"type", "main", "module", "types", "typings", "browser", "typesVersions", "gypfile"} {
		m.Add(field, "", root.Get(field).Display())
	}
	addExports(m, "", root.Get("exports"))
	for _, field := range []string{"os", "cpu", "libc"} {
		add(m, root.Get(field), field, "", strings.Join(slices.Sorted(slices.Values(root.Get(field).Texts())), ", "))
	}
	m.Add("repository", "", cmp.Or(root.Get("repository", "url"), root.Get("repository")).Text())
	m.Origin = manifest.Origin{
		Addresses: []string{m.Value("repository", ""), root.Get("homepage").Text()},
		Folder:    strings.Trim(root.Get("repository", "directory").Text(), "./"), Commit: root.Get("gitHead").Text(), UsualTag: "v",
	}
	addRanges(m, "devDependencies", root.Get("devDependencies"))
	return m
}

// add records a value at the line of the node that gave it.
func add(m *manifest.Manifest, node *jsontree.Node, field, key, value string) {
	if node != nil {
		m.AddAt(int(node.Line), manifest.Entry{Field: field, Key: key, Value: value})
	}
}

// addRanges also reads the old form, a list such as ["node >=0.6"].
func addRanges(m *manifest.Manifest, field string, ranges *jsontree.Node) {
	if ranges.Is(jsontree.Object) {
		for _, item := range ranges.Items() {
			add(m, item, field, item.Key, cmp.Or(item.Display(), "*"))
		}
		return
	}
	for _, text := range ranges.Texts() {
		name, wanted := text, ""
		if at := strings.IndexAny(text[min(1, len(text)):], " @<>=~^"); at >= 0 {
			name, wanted = text[:at+1], strings.TrimLeft(text[at+1:], " @")
		}
		add(m, ranges, field, name, cmp.Or(wanted, "*"))
	}
}

func license(declared *jsontree.Node) string {
	all := []*jsontree.Node{declared}
	if declared.Is(jsontree.Array) {
		all = declared.Items()
	}
	var names []string
	for _, one := range all {
		names = append(names, cmp.Or(one.Get("type"), one.Get("name"), one).Text())
	}
	return strings.Join(names, " OR ")
}

func addCommands(m *manifest.Manifest, bin *jsontree.Node) {
	if bin.Text() != "" {
		add(m, bin, "bin", path.Base(m.Name), path.Clean(bin.Text()))
	}
	for _, command := range bin.Items() {
		add(m, command, "bin", path.Base(cmp.Or(command.Key, command.Text())), path.Clean(command.Text()))
	}
}

// addExports gives each subpath and chain of conditions its own entry.
func addExports(m *manifest.Manifest, key string, target *jsontree.Node) {
	if !target.Is(jsontree.Object) {
		m.Add("exports", cmp.Or(key, "."), target.Display())
		return
	}
	for _, item := range target.Items() {
		if key == "" && strings.HasPrefix(item.Key, ".") {
			addExports(m, item.Key, item)
		} else if len(key) < archive.MaxPathLength {
			addExports(m, cmp.Or(key, ".")+" "+item.Key, item)
		}
	}
}
