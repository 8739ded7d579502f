package lockfile

import (
	"fmt"
	"strings"
)

// classicEntry is a block of `"name@range", …:` with indented `key "value"` lines. It is not YAML.
type classicEntry struct {
	pin         Pin
	descriptors []string
	// dependencies are pairs of a name and a range.
	dependencies [][2]string
}

func (d document) yarnClassic() (*Lock, error) {
	if _, rest, found := strings.Cut(d.text, "# yarn lockfile v"); found {
		if version := strings.Fields(rest + " ?")[0]; version != "1" {
			return nil, unknownVersion("a Yarn lockfile", version)
		}
	}
	entries, err := classicEntries(d.text)
	if err != nil {
		return nil, err
	}
	lock, nodes := &Lock{Ecosystem: npm, format: "Yarn classic"}, map[string]int{}
	for _, entry := range entries {
		if entry.pin.Version == "" {
			return nil, fmt.Errorf("the entry at line %d has no version; have Yarn write the file again", entry.pin.Line)
		}
		entry.pin.classify(entry.pin.Source)
		node := lock.add(entry.pin)
		for _, descriptor := range entry.descriptors {
			nodes[descriptor] = node
		}
	}
	resolve := func(dependencies [][2]string) (needs []Need) {
		for _, dependency := range dependencies {
			if node, found := nodes[dependency[0]+"@"+dependency[1]]; found {
				needs = append(needs, Need{dependency[0], node})
			}
		}
		return needs
	}
	for i, entry := range entries {
		lock.Nodes[i].Needs = resolve(entry.dependencies)
	}
	projects, err := d.projects()
	for _, p := range projects {
		lock.Workspaces = append(lock.Workspaces, Workspace{p.folder, p.manifest.Get("name").Text(), resolve(declared(p.manifest))})
	}
	return lock, err
}

func classicEntries(text string) (entries []*classicEntry, err error) {
	number, fieldIndent, field := 0, 0, ""
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		key, value := classicField(content)
		switch {
		case content == "" || content[0] == '#':
		case indent == 0 && strings.HasSuffix(content, ":"):
			entries, fieldIndent = append(entries, newClassicEntry(strings.TrimSuffix(content, ":"), number)), 0
		case indent == 0 || len(entries) == 0:
			return nil, fmt.Errorf("line %d is not part of an entry", number)
		case fieldIndent == 0 || indent <= fieldIndent:
			fieldIndent, field = indent, key
			entries[len(entries)-1].pin.setClassic(key, value)
		case field == "dependencies" || field == "optionalDependencies":
			last := entries[len(entries)-1]
			last.dependencies = append(last.dependencies, [2]string{key, value})
		}
	}
	return entries, nil
}

// classicField splits a line. Yarn takes either word with or without quotes, and a colon between them.
func classicField(content string) (key, value string) {
	end := strings.IndexAny(content+" ", " \t")
	return strings.Trim(content[:end], `":`), strings.Trim(strings.TrimSpace(content[end:]), `"`)
}

func newClassicEntry(descriptors string, line int) *classicEntry {
	entry := &classicEntry{pin: Pin{Line: line}}
	var names []string
	for descriptor := range strings.SplitSeq(descriptors, ",") {
		descriptor = strings.Trim(descriptor, ` "`)
		installed, wanted := splitAt(descriptor)
		entry.descriptors, names = append(entry.descriptors, descriptor), append(names, installed)
		if alias, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias {
			entry.pin.Name, _ = splitAt(alias)
		} else if strings.HasPrefix(wanted, "file:") || strings.HasPrefix(wanted, "link:") {
			entry.pin.Source = wanted
		}
	}
	if entry.pin.Name == "" {
		entry.pin.Name = names[0]
	}
	for _, name := range names {
		entry.pin.installedAs(name)
	}
	return entry
}

func (p *Pin) setClassic(key, value string) {
	switch key {
	case "version":
		p.Version = value
	case "integrity":
		p.Digests = digests(strings.Fields(value)...)
	case "resolved":
		p.Source = value
		address, sha1, found := strings.Cut(value, "#")
		if isTarball := strings.HasSuffix(address, ".tgz") || p.namedIn(address); found && isTarball {
			if p.Source = address; p.Digests == nil {
				p.Digests = digests("sha1:" + sha1)
			}
		}
	}
}
