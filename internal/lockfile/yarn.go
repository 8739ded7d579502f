package lockfile

import (
	"fmt"
	"strconv"
	"strings"
)

// yarnClassic reads blocks of `"name@range", …:` with indented `key "value"` lines. It is not YAML.
func (d document) yarnClassic() (*Lock, error) {
	if _, rest, found := strings.Cut(d.text, "# yarn lockfile v"); found && !strings.HasPrefix(rest+"\n", "1\n") {
		return nil, unknownVersion("a Yarn lockfile", strings.Fields(rest + " ?")[0])
	}
	lock, direct, number := &Lock{Ecosystem: npm}, d.projectDependencies(), 0
	for line := range strings.Lines(d.text) {
		number++
		content := strings.TrimSpace(line)
		key, value, _ := strings.Cut(content, " ")
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case content == "" || content[0] == '#' || indent > 2:
		case indent == 0 && strings.HasSuffix(content, ":"):
			lock.Pins = append(lock.Pins, classicPin(strings.TrimSuffix(content, ":"), number, direct))
		case indent == 0 || len(lock.Pins) == 0:
			return nil, fmt.Errorf("line %d is not part of an entry", number)
		default:
			lock.Pins[len(lock.Pins)-1].setClassic(key, strings.Trim(value, `"`))
		}
	}
	for i := range lock.Pins {
		lock.Pins[i].classify(lock.Pins[i].Source)
	}
	return lock, nil
}

func classicPin(descriptors string, line int, direct map[string]string) Pin {
	pin := Pin{Line: line}
	for descriptor := range strings.SplitSeq(descriptors, ",") {
		installed, wanted := splitAt(strings.Trim(descriptor, ` "`))
		pin.Name, pin.Direct = installed, pin.Direct || direct[installed] == wanted
		if alias, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias {
			pin.Name, _ = splitAt(alias)
		} else if strings.HasPrefix(wanted, "file:") || strings.HasPrefix(wanted, "link:") {
			pin.Source = wanted
		}
		pin.installedAs(installed)
	}
	return pin
}

func (p *Pin) setClassic(key, value string) {
	switch key {
	case "version":
		p.Version = value
	case "integrity":
		p.Digests = digests(strings.Fields(value)...)
	case "resolved":
		p.Source = value
		if address, sha1, found := strings.Cut(value, ".tgz#"); found {
			if p.Source = address + ".tgz"; p.Digests == nil {
				p.Digests = digests("sha1:" + sha1)
			}
		}
	}
}

// yarnBerry reads the lockfile of Yarn 2 and later. Its checksums are of Yarn's own zip files, and not of tarballs.
func (d document) yarnBerry() (*Lock, error) {
	documents, err := yamlDocuments(d.text)
	if err != nil || len(documents) == 0 {
		return &Lock{}, err
	}
	root := documents[0]
	if version, _ := strconv.Atoi(root.get("__metadata").get("version").text()); version < 4 || version > 10 {
		return nil, unknownVersion("a Yarn lockfile", root.get("__metadata").get("version").text())
	}
	direct := map[string]bool{}
	for key, entry := range root.entries() {
		for name, wanted := range entry.get("dependencies").entries() {
			if strings.Contains(key.Value, "@workspace:") {
				direct[name.Value+"@"+wanted.text()], direct[name.Value+"@npm:"+wanted.text()] = true, true
			}
		}
	}
	lock, cacheKey := &Lock{Ecosystem: npm}, root.get("__metadata").get("cacheKey").text()
	for key, entry := range root.entries() {
		name, reference := splitAt(entry.get("resolution").text())
		// Yarn's own compatibility patches repeat a package that is also listed plainly.
		builtinPatch := strings.HasPrefix(reference, "patch:") && strings.Contains(reference, "builtin<compat/")
		if key.Value == "__metadata" || reference == "workspace:." || builtinPatch {
			continue
		}
		pin := Pin{Name: name, Version: entry.get("version").text(), Line: key.Line, Checksum: entry.get("checksum").text(), Peers: entry.peers()}
		if pin.Checksum != "" && !strings.Contains(pin.Checksum, "/") {
			pin.Checksum = cacheKey + "/" + pin.Checksum
		}
		if resolved, fromRegistry := strings.CutPrefix(reference, "npm:"); fromRegistry {
			pin.Version, pin.Source, _ = strings.Cut(resolved, "::")
		} else {
			pin.classify(reference)
		}
		for descriptor := range strings.SplitSeq(key.Value, ", ") {
			installed, _ := splitAt(descriptor)
			pin.Direct = pin.Direct || direct[descriptor]
			pin.installedAs(installed)
		}
		lock.Pins = append(lock.Pins, pin)
	}
	return lock, nil
}
