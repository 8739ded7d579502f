package lockfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/pyreq"
)

// table is a TOML table. The formats share keys that have different shapes.
type table map[string]any

func (t table) table(key string) table {
	inner, _ := t[key].(map[string]any)
	return inner
}

func (t table) text(key string) string {
	if t[key] == nil {
		return ""
	}
	return fmt.Sprint(t[key])
}

func (t table) texts(key string) (all []string) {
	list, _ := t[key].([]any)
	for _, item := range list {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

// tables lists an array of tables, or one table alone.
func (t table) tables(key string) (all []table) {
	list, isList := t[key].([]any)
	if !isList {
		list = []any{t[key]}
	}
	for _, item := range list {
		if inner, isTable := item.(map[string]any); isTable {
			all = append(all, inner)
		}
	}
	return all
}

func (d document) toml() (*Lock, error) {
	var root table
	if err := toml.Unmarshal([]byte(d.text), &root); err != nil {
		if syntax := (*toml.DecodeError)(nil); errors.As(err, &syntax) {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	format := formatOf(root)
	if major, _, _ := strings.Cut(format.version, "."); !slices.Contains(format.majors, major) {
		return nil, unknownVersion("a "+format.name, cmp.Or(format.version, "(none)"))
	}
	lock, lines := &Lock{Ecosystem: pypi, format: format.name}, d.headerLines("[["+format.key+"]]")
	var entries []table
	var own table
	for i, entry := range root.tables(format.key) {
		pin := Pin{Name: pyreq.NormalName(entry.text("name")), Version: entry.text("version"), Line: 1}
		if i < len(lines) {
			pin.Line = lines[i] + 1
		}
		format.read(&pin, entry, root)
		switch {
		case pin.Source == ".":
			own = entry
		case pin.Name == "" || pin.Version == "" && pin.Foreign == "":
			return nil, fmt.Errorf("the package at line %d lacks its name or version; have your installer write the file again", pin.Line)
		default:
			lock.add(pin)
			entries = append(entries, entry)
		}
	}
	return lock, d.linkPython(lock, root, entries, own)
}

// tomlFormat is how one installer's lockfile is read.
type tomlFormat struct {
	name, version string
	// majors are the versions that are known, and key holds the packages.
	majors []string
	key    string
	read   func(pin *Pin, entry, root table)
}

const uvFormat = "uv.lock"

func formatOf(root table) tomlFormat {
	switch metadata := root.table("metadata"); {
	case root["lock-version"] != nil:
		return tomlFormat{"pylock.toml", root.text("lock-version"), []string{"1"}, "packages", pylockPin}
	case metadata["lock_version"] != nil:
		return tomlFormat{"pdm.lock", metadata.text("lock_version"), []string{"2", "3", "4"}, "package", pdmPin}
	case metadata["lock-version"] != nil || metadata["content-hash"] != nil:
		return tomlFormat{"poetry.lock", cmp.Or(metadata.text("lock-version"), "1"), []string{"1", "2"}, "package", poetryPin}
	}
	return tomlFormat{uvFormat, root.text("version"), []string{"1"}, "package", uvPin}
}

func (d document) headerLines(header string) (numbers []int) {
	number := 0
	for line := range strings.Lines(d.text) {
		if number++; strings.HasPrefix(line, header) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (p *Pin) addFiles(files ...[]table) {
	for _, list := range files {
		for _, file := range list {
			candidates := []string{file.text("hash")}
			for algorithm := range file.table("hashes") {
				candidates = append(candidates, algorithm+":"+file.table("hashes").text(algorithm))
			}
			p.Digests = append(p.Digests, digests(candidates...)...)
			if name := fileName(file); name != "" {
				p.Artifacts = append(p.Artifacts, name)
			}
		}
	}
}

func fileName(file table) string {
	if address, err := url.Parse(cmp.Or(file.text("url"), file.text("path"))); err == nil && address.Path != "" {
		return cmp.Or(file.text("name"), path.Base(address.Path))
	}
	return cmp.Or(file.text("file"), file.text("name"), file.text("filename"))
}
