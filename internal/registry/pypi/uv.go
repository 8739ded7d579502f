package pypi

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/textfile"
)

type uvURLs struct {
	IndexURL      string   `toml:"index-url"`
	ExtraIndexURL []string `toml:"extra-index-url"`
}

type uvSettings struct {
	uvURLs
	Pip   uvURLs
	Index []struct {
		Name, URL         string
		Default, Explicit bool
	}
	Sources map[string]any
}

// loadUV lists uv's indexes by priority, and the packages that are pinned to one.
func loadUV(setup registry.Setup) ([]declared, map[string]string, error) {
	var all []declared
	for _, variable := range []string{"UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"} {
		for _, value := range strings.Fields(setup.Getenv(variable)) {
			d := declared{setting: setting{value, variable}, isDefault: variable == "UV_DEFAULT_INDEX" || variable == "UV_INDEX_URL"}
			if name, address, named := strings.Cut(value, "="); named && !strings.Contains(name, ":") {
				d.name, d.value = name, address
			}
			all = append(all, d)
		}
	}
	pinned := map[string]string{}
	for _, path := range uvFiles(setup) {
		settings, err := readUV(path)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, settings.indexes(path)...)
		for name, source := range settings.Sources {
			if table, isTable := source.(map[string]any); isTable {
				pinned[pyreq.NormalName(name)], _ = table["index"].(string)
			}
		}
	}
	return all, pinned, nil
}

func (s uvSettings) indexes(path string) []declared {
	var all []declared
	for _, i := range s.Index {
		// A folder of files is no index that can be asked.
		if strings.HasPrefix(i.URL, "http") {
			all = append(all, declared{setting{i.URL, path}, i.Name, i.Explicit, i.Default})
		}
	}
	for _, address := range append(s.ExtraIndexURL, s.Pip.ExtraIndexURL...) {
		all = append(all, declared{setting: setting{address, path}})
	}
	if address := cmp.Or(s.IndexURL, s.Pip.IndexURL); address != "" {
		all = append(all, declared{setting: setting{address, path}, isDefault: true})
	}
	return all
}

func uvFiles(setup registry.Setup) []string {
	if chosen := setup.Getenv("UV_CONFIG_FILE"); chosen != "" {
		return []string{chosen}
	}
	if setup.Getenv("UV_NO_CONFIG") != "" {
		return nil
	}
	shared := []string{filepath.Join(configHome(setup), "uv", "uv.toml"), "/etc/uv/uv.toml"}
	for folder := setup.WorkDir; ; folder = filepath.Dir(folder) {
		for _, name := range []string{"uv.toml", "pyproject.toml"} {
			path := filepath.Join(folder, name)
			if text, err := textfile.Read(path); err == nil && (name == "uv.toml" || strings.Contains(text, "[tool.uv")) {
				return append([]string{path}, shared...)
			}
		}
		if folder == filepath.Dir(folder) {
			return shared
		}
	}
}

func readUV(path string) (uvSettings, error) {
	var project struct{ Tool struct{ UV uvSettings } }
	var target any = &project.Tool.UV
	if filepath.Base(path) == "pyproject.toml" {
		target = &project
	}
	// A missing file reads as an empty one.
	text, _ := textfile.Read(path)
	err := toml.Unmarshal([]byte(text), target)
	if syntax := (*toml.DecodeError)(nil); errors.As(err, &syntax) {
		line, _ := syntax.Position()
		err = fmt.Errorf("cannot read uv's settings: %s:%d is not valid; correct it, or set UV_NO_CONFIG=1", path, line)
	}
	return project.Tool.UV, err
}

func uvCredential(setup registry.Setup, indexName string) registry.Credential {
	prefix := "UV_INDEX_" + strings.ToUpper(strings.ReplaceAll(pyreq.NormalName(indexName), "-", "_"))
	user, password := setup.Getenv(prefix+"_USERNAME"), setup.Getenv(prefix+"_PASSWORD")
	if user == "" && password == "" {
		return registry.Credential{}
	}
	return registry.Basic(user, password)
}
