package lockfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/pyreq"
)

// table is a TOML table. The three formats share keys that have different shapes.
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
	format, version, key, read := "a uv.lock", root.text("version"), "package", uvPin
	switch {
	case root["lock-version"] != nil:
		format, version, key, read = "a pylock.toml", root.text("lock-version"), "packages", pylockPin
	case root["metadata"] != nil:
		format, version, read = "a poetry.lock", cmp.Or(root.table("metadata").text("lock-version"), "1"), poetryPin
	}
	if major, _, _ := strings.Cut(version, "."); major != "1" && (major != "2" || root["metadata"] == nil) {
		return nil, unknownVersion(format, cmp.Or(version, "(none)"))
	}
	lock, lines, direct := &Lock{Ecosystem: pypi}, d.headerLines("[["+key+"]]"), d.pythonDependencies(root)
	for i, entry := range root.tables(key) {
		pin := Pin{Name: pyreq.NormalName(entry.text("name")), Version: entry.text("version"), Line: 1}
		if pin.Direct = direct[pin.Name]; i < len(lines) {
			pin.Line = lines[i] + 1
		}
		if read(&pin, entry, root); pin.Source != "." {
			lock.Pins = append(lock.Pins, pin)
		}
	}
	return lock, nil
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
		}
	}
}
