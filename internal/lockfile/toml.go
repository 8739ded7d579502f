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

func uvPin(pin *Pin, entry, _ table) {
	pin.addFiles(entry.tables("sdist"), entry.tables("wheels"))
	source := entry.table("source")
	switch {
	case source["registry"] != nil:
		pin.Source = source.text("registry")
	case source["git"] != nil:
		pin.Source, pin.Foreign = source.text("git"), Git
	case source["url"] != nil:
		pin.Source, pin.Foreign = source.text("url"), URL
	default:
		pin.Source, pin.Foreign = cmp.Or(source.text("editable"), source.text("virtual"), source.text("directory"), source.text("path")), Workspace
	}
}

func poetryPin(pin *Pin, entry, root table) {
	pin.addFiles(entry.tables("files"), root.table("metadata").table("files").tables(entry.text("name")))
	source := entry.table("source")
	pin.Source = strings.TrimSuffix(source.text("url")+"#"+source.text("resolved_reference"), "#")
	pin.Foreign = map[string]string{"git": Git, "url": URL, "directory": Workspace, "file": Workspace}[source.text("type")]
}

func pylockPin(pin *Pin, entry, _ table) {
	pin.addFiles(entry.tables("sdist"), entry.tables("wheels"), entry.tables("archive"))
	switch pin.Source = entry.text("index"); {
	case entry["vcs"] != nil:
		pin.Source, pin.Foreign = entry.table("vcs").text("url")+"#"+entry.table("vcs").text("commit-id"), Git
	case entry["archive"] != nil:
		pin.Source, pin.Foreign = cmp.Or(entry.table("archive").text("url"), entry.table("archive").text("path")), URL
	case entry["directory"] != nil:
		pin.Source, pin.Foreign = entry.table("directory").text("path"), Workspace
	}
}

// pythonDependencies finds the direct ones in uv's own projects, and in the pyproject.toml beside the lockfile.
func (d document) pythonDependencies(root table) map[string]bool {
	direct := map[string]bool{}
	var add func(value any)
	add = func(value any) {
		switch value := value.(type) {
		case string:
			direct[pyreq.Parse(value).Name] = true
		case []any:
			for _, item := range value {
				add(item)
			}
		case map[string]any:
			if name, named := value["name"].(string); named {
				add(name)
				return
			}
			for _, group := range value {
				add(group)
			}
		}
	}
	for _, entry := range root.tables("package") {
		if source := entry.table("source"); source["editable"] != nil || source["virtual"] != nil {
			add([]any{entry["dependencies"], entry["optional-dependencies"], entry["dev-dependencies"]})
		}
	}
	var project table
	// Without a project file, nothing more is known to be direct.
	_ = toml.Unmarshal([]byte(d.neighbour("pyproject.toml")), &project)
	add([]any{project.table("project")["dependencies"], project.table("project")["optional-dependencies"], project["dependency-groups"]})
	poetry := project.table("tool").table("poetry")
	groups := []table{poetry.table("dependencies"), poetry.table("dev-dependencies")}
	for name := range poetry.table("group") {
		groups = append(groups, poetry.table("group").table(name).table("dependencies"))
	}
	for _, group := range groups {
		for name := range group {
			add(name)
		}
	}
	return direct
}
