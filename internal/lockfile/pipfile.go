package lockfile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/pyreq"
)

// pipfile reads Pipenv's lockfile, where every key but _meta is a group of packages.
func (d document) pipfile(root *jsontree.Node) (*Lock, error) {
	if version := root.Get("_meta", "pipfile-spec").Display(); version != "6" {
		return nil, unknownVersion("a Pipfile.lock", cmp.Or(version, "(none)"))
	}
	// Pipenv names the index only for some packages. The others come from the first.
	indexes := map[string]string{}
	for i, source := range root.Get("_meta", "sources").Items() {
		if indexes[source.Get("name").Text()] = source.Get("url").Text(); i == 0 {
			indexes[""] = source.Get("url").Text()
		}
	}
	lock, direct := &Lock{Ecosystem: pypi, format: "Pipenv"}, d.pipfileDependencies()
	for _, group := range root.Items() {
		if group.Key == "_meta" {
			continue
		}
		for _, entry := range group.Items() {
			if !entry.Is(jsontree.Object) {
				return nil, fmt.Errorf("line %d is no package's entry; have Pipenv write the file again", entry.Line)
			}
			pin := pipfilePin(entry, indexes)
			pin.Direct, pin.Group = direct[pin.Name], group.Key
			lock.add(pin)
		}
	}
	lock.addRoot()
	return lock, nil
}

func pipfilePin(entry *jsontree.Node, indexes map[string]string) Pin {
	text := func(key string) string { return entry.Get(key).Text() }
	pin := Pin{Name: pyreq.NormalName(entry.Key), Version: strings.TrimSpace(strings.TrimLeft(text("version"), "=")), Line: int(entry.Line)}
	for _, hash := range entry.Get("hashes").Texts() {
		pin.Digests = append(pin.Digests, digests(hash)...)
	}
	repository, address := cmp.Or(text("git"), text("hg"), text("svn"), text("bzr")), cmp.Or(text("file"), text("path"))
	switch {
	case repository != "":
		pin.Source, pin.Foreign = repository+"#"+text("ref"), Git
		pin.Version = cmp.Or(pin.Version, text("ref"))
	case address != "":
		pin.setAddress(address)
	case !strings.HasPrefix(text("version"), "==") || strings.ContainsAny(pin.Version, "*,"):
		pin.Foreign = Unpinned
	default:
		pin.Source = indexes[text("index")]
	}
	return pin
}

func (d document) pipfileDependencies() map[string]bool {
	var project table
	// Without a Pipfile, nothing is known to be direct.
	_ = toml.Unmarshal([]byte(d.neighbour("Pipfile")), &project)
	direct := map[string]bool{}
	for group := range project {
		if group == "requires" || group == "scripts" || group == "pipenv" {
			continue
		}
		for name := range project.table(group) {
			direct[pyreq.NormalName(name)] = true
		}
	}
	return direct
}
