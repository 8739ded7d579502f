package lockfile

import (
	"cmp"
	"strings"
)

func (d document) pnpm() (*Lock, error) {
	documents, err := yamlDocuments(d.text)
	lock := &Lock{Ecosystem: npm}
	for _, root := range documents {
		version := root.get("lockfileVersion").text()
		major, _, _ := strings.Cut(version, ".")
		if major != "5" && major != "6" && major != "9" {
			return nil, unknownVersion("a pnpm lockfile", version)
		}
		lock.addPnpm(root, major == "5")
	}
	return lock, err
}

// pnpmKey reads "/name/1.0.0_peer" of version 5, or "/name@1.0.0(peer)" of later ones.
func pnpmKey(key string, slashed bool) (name, version string) {
	key = strings.TrimPrefix(key, "/")
	if !slashed {
		key, _, _ = strings.Cut(key, "(")
		return splitAt(key)
	}
	at := strings.LastIndexByte(key, '/')
	version, _, _ = strings.Cut(key[at+1:], "_")
	return key[:max(at, 0)], version
}

func (l *Lock) addPnpm(root mapping, slashed bool) {
	// direct maps a name and a version to the names that projects install it under.
	direct := map[[2]string][]string{}
	projects := []mapping{root}
	for _, project := range root.get("importers").entries() {
		projects = append(projects, project)
	}
	for _, project := range projects {
		for _, field := range dependencyFields {
			for key, value := range project.get(field).entries() {
				reference := cmp.Or(value.get("version").text(), value.text())
				if strings.HasPrefix(reference, "link:") {
					l.Pins = append(l.Pins, Pin{Name: key.Value, Version: reference, Source: reference, Foreign: Workspace, Direct: true, Line: key.Line})
				}
				own := key.Value + map[bool]string{true: "/", false: "@"}[slashed] + reference
				for _, spelling := range []string{own, reference} {
					name, version := pnpmKey(spelling, slashed)
					direct[[2]string{name, version}] = append(direct[[2]string{name, version}], key.Value)
				}
			}
		}
	}
	for key, entry := range root.get("packages").entries() {
		resolution := entry.get("resolution")
		name, version := pnpmKey(key.Value, slashed)
		pin := Pin{
			Name: cmp.Or(entry.get("name").text(), name), Version: cmp.Or(entry.get("version").text(), version),
			Line: key.Line, Digests: digests(strings.Fields(resolution.get("integrity").text())...), Peers: entry.peers(),
		}
		source := cmp.Or(resolution.get("tarball").text(), resolution.get("directory").text())
		if repository := resolution.get("repo").text(); repository != "" {
			source = "git+" + repository + "#" + resolution.get("commit").text()
		}
		pin.classify(source)
		for _, installed := range direct[[2]string{name, version}] {
			pin.Direct = true
			pin.installedAs(installed)
		}
		l.Pins = append(l.Pins, pin)
	}
}
