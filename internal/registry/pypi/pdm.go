package pypi

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"pkgdiff/internal/registry"
)

// pdmSource is a source's settings, with the file that gave its address.
type pdmSource struct {
	name, path string
	values     map[string]any
}

func (p *pdmSource) text(key string) string {
	text, _ := p.values[key].(string)
	return text
}

func (p *pdmSource) texts(key string) (texts []string) {
	list, _ := p.values[key].([]any)
	for _, item := range list {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

type pdmSources []*pdmSource

// merge fills the gaps of the source with that name, or adds it.
func (all *pdmSources) merge(name, path string, values map[string]any) {
	at := slices.IndexFunc(*all, func(p *pdmSource) bool { return p.name == name })
	if at < 0 {
		at, *all = len(*all), append(*all, &pdmSource{name: name, values: map[string]any{}})
	}
	source := (*all)[at]
	if source.text("url") == "" {
		source.path = path
	}
	for key, value := range values {
		if source.values[key] == nil && value != "" {
			source.values[key] = value
		}
	}
}

func readPDM(setup registry.Setup, root string) (all pdmSources, err error) {
	var project struct {
		Tool struct {
			PDM struct{ Source []map[string]any }
		}
	}
	path := filepath.Join(root, "pyproject.toml")
	if err := registry.ReadTOML(path, &project); err != nil {
		return nil, err
	}
	for _, source := range project.Tool.PDM.Source {
		name, _ := source["name"].(string)
		all.merge(name, path, source)
	}
	all.merge("pypi", "PDM_PYPI_URL", map[string]any{
		"url": setup.Getenv("PDM_PYPI_URL"), "username": setup.Getenv("PDM_PYPI_USERNAME"), "password": setup.Getenv("PDM_PYPI_PASSWORD"),
	})
	home := applicationHome(setup, "pdm")
	if runtime.GOOS == "windows" {
		home = filepath.Join(setup.Getenv("LOCALAPPDATA"), "pdm", "pdm")
	}
	for _, path := range []string{filepath.Join(root, "pdm.toml"), cmp.Or(setup.Getenv("PDM_CONFIG_FILE"), filepath.Join(home, "config.toml"))} {
		var config struct{ PyPI map[string]any }
		if err := registry.ReadTOML(path, &config); err != nil {
			return nil, err
		}
		all.merge("pypi", path, config.PyPI)
		for _, name := range slices.Sorted(maps.Keys(config.PyPI)) {
			if table, isTable := config.PyPI[name].(map[string]any); isTable {
				all.merge(name, path, table)
			}
		}
	}
	return all, nil
}

// loadPDM asks the source named "pypi" last, unless the project gives it a place.
func loadPDM(setup registry.Setup, root string) (s sources, err error) {
	all, err := readPDM(setup, root)
	var last []declared
	for _, source := range all {
		d := declared{setting: setting{expandVariables(setup, source.text("url")), source.path}, name: source.name, passedOver: forbidden()}
		d.login = login(source.text("username"), source.text("password"))
		d.caFile, d.unverified = source.text("ca_certs"), source.values["verify_ssl"] == false
		for _, pattern := range source.texts("exclude_packages") {
			d.excluded = append(d.excluded, normalPattern(pattern))
		}
		for _, pattern := range source.texts("include_packages") {
			s.pin(pattern, source.name)
		}
		switch {
		case source.name == "pypi" && filepath.Base(source.path) != "pyproject.toml":
			last = append(last, d)
		case d.value != "" && source.text("type") != "find_links":
			s.indexes = append(s.indexes, d)
		}
	}
	if len(s.indexes) > 0 || len(last) > 0 && last[0].value != "" {
		s.indexes = append(s.indexes, last...)
	}
	return s, err
}

// pdmWorkspace gives the root of the workspace that has a project as a member, or else the project.
func pdmWorkspace(project string) string {
	for _, folder := range registry.Upwards(project)[1:] {
		var file struct {
			Tool struct {
				PDM struct{ Workspace struct{ Members []string } }
			}
		}
		if registry.ReadTOML(filepath.Join(folder, "pyproject.toml"), &file) == nil && registry.IsMember(folder, project, file.Tool.PDM.Workspace.Members) {
			return folder
		}
	}
	return project
}
