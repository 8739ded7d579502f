package pypi

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/registry"
)

type poetryProject struct {
	Source []struct {
		Name, URL, Priority string
		Default, Secondary  bool
	}
	Dependencies    map[string]any
	DevDependencies map[string]any `toml:"dev-dependencies"`
	Group           map[string]struct{ Dependencies map[string]any }
}

type poetryConfig struct {
	HTTPBasic    map[string]struct{ Username, Password string } `toml:"http-basic"`
	Certificates map[string]struct{ Cert any }
}

// loadPoetry lists the primary sources, which replace the public index, and then the supplemental ones.
func loadPoetry(setup registry.Setup, root string) (s sources, err error) {
	var file struct {
		Tool struct{ Poetry poetryProject }
	}
	path := filepath.Join(root, "pyproject.toml")
	if err := registry.ReadTOML(path, &file); err != nil {
		return s, err
	}
	home := cmp.Or(setup.Getenv("POETRY_CONFIG_DIR"), applicationHome(setup, "pypoetry"))
	configs := make([]poetryConfig, 3)
	for i, name := range []string{filepath.Join(root, "poetry.toml"), filepath.Join(home, "auth.toml"), filepath.Join(home, "config.toml")} {
		if err := registry.ReadTOML(name, &configs[i]); err != nil {
			return s, err
		}
	}
	project := file.Tool.Poetry
	var later []declared
	for _, source := range project.Source {
		d := declared{setting: setting{source.URL, path}, name: source.Name, passedOver: forbidden(), explicit: source.Priority == "explicit"}
		d.addPoetryLogin(setup, configs)
		switch {
		case source.Default || source.Priority == "default":
			s.indexes = slices.Insert(s.indexes, 0, d)
		case source.Secondary || source.Priority != "" && source.Priority != "primary":
			later = append(later, d)
		default:
			s.indexes = append(s.indexes, d)
		}
	}
	if len(s.indexes) == 0 && len(later) > 0 {
		s.indexes = []declared{{name: "PyPI"}}
	}
	s.indexes = append(s.indexes, later...)
	tables := []map[string]any{project.Dependencies, project.DevDependencies}
	for _, group := range project.Group {
		tables = append(tables, group.Dependencies)
	}
	for _, table := range tables {
		for name, dependency := range table {
			s.pinFrom(name, dependency, "source")
		}
	}
	return s, nil
}

func (d *declared) addPoetryLogin(setup registry.Setup, configs []poetryConfig) {
	name := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(d.name))
	user, password := setup.Getenv("POETRY_HTTP_BASIC_"+name+"_USERNAME"), setup.Getenv("POETRY_HTTP_BASIC_"+name+"_PASSWORD")
	d.caFile = setup.Getenv("POETRY_CERTIFICATES_" + name + "_CERT")
	for _, config := range configs {
		login := config.HTTPBasic[d.name]
		user, password = cmp.Or(user, login.Username), cmp.Or(password, login.Password)
		switch cert := config.Certificates[d.name].Cert.(type) {
		case string:
			d.caFile = cmp.Or(d.caFile, cert)
		case bool:
			d.caFile = cmp.Or(d.caFile, strconv.FormatBool(cert))
		}
	}
	if verifies, err := strconv.ParseBool(d.caFile); err == nil {
		d.caFile, d.unverified = "", !verifies
	}
	d.login = login(user, password)
}

// applicationHome is the folder that Python's platformdirs gives a program for its settings.
func applicationHome(setup registry.Setup, name string) string {
	if runtime.GOOS == "darwin" && setup.Getenv("XDG_CONFIG_HOME") == "" {
		return filepath.Join(setup.Home(), "Library", "Application Support", name)
	}
	return filepath.Join(setup.ConfigHome(), name)
}
