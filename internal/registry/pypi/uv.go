package pypi

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"pkgdiff/internal/pyreq"
	"pkgdiff/internal/registry"
)

type uvURLs struct {
	IndexURL      string   `toml:"index-url"`
	ExtraIndexURL []string `toml:"extra-index-url"`
}

type uvSettings struct {
	uvURLs
	Pip   uvURLs
	Index []struct {
		Name, URL, Format string
		Default, Explicit bool
		IgnoreErrorCodes  []int `toml:"ignore-error-codes"`
	}
	Sources   map[string]any
	Workspace struct{ Members, Exclude []string }
}

// loadUV lists uv's indexes by priority, and the packages that are pinned to one.
func loadUV(setup registry.Setup) (s sources, err error) {
	for _, variable := range []string{"UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"} {
		for _, value := range strings.Fields(setup.Getenv(variable)) {
			d := declared{setting: setting{value, variable}, isDefault: variable == "UV_DEFAULT_INDEX" || variable == "UV_INDEX_URL"}
			if name, address, named := strings.Cut(value, "="); named && !strings.Contains(name, ":") {
				d.name, d.value = name, address
			}
			s.indexes = append(s.indexes, d)
		}
	}
	general, ofMembers := uvFiles(setup)
	for _, name := range slices.Concat(general, ofMembers) {
		settings, err := readUV(name)
		if err != nil {
			return s, err
		}
		for _, d := range settings.indexes(name) {
			if !slices.Contains(general, name) {
				d.explicit, d.isDefault = true, false
			}
			s.indexes = append(s.indexes, d)
		}
		for name, source := range settings.Sources {
			s.pinFrom(name, source, "index")
		}
	}
	return s, addUVLogins(setup, s.indexes)
}

func (s uvSettings) indexes(source string) []declared {
	var all []declared
	for _, i := range s.Index {
		// A flat list of files is no index that can be asked.
		if i.Format != "flat" {
			all = append(all, declared{setting: setting{i.URL, source}, name: i.Name, explicit: i.Explicit, isDefault: i.Default, absentOn: i.IgnoreErrorCodes})
		}
	}
	for _, address := range append(s.ExtraIndexURL, s.Pip.ExtraIndexURL...) {
		all = append(all, declared{setting: setting{address, source}})
	}
	if address := cmp.Or(s.IndexURL, s.Pip.IndexURL); address != "" {
		all = append(all, declared{setting: setting{address, source}, isDefault: true})
	}
	return all
}

// uvFiles lists the files whose indexes serve every package, and those whose indexes serve only what is pinned to them.
func uvFiles(setup registry.Setup) (general, ofMembers []string) {
	if chosen := setup.Getenv("UV_CONFIG_FILE"); chosen != "" {
		return []string{chosen}, nil
	}
	if !slices.Contains([]string{"", "0", "false"}, setup.Getenv("UV_NO_CONFIG")) {
		return nil, nil
	}
	root, ofMembers := uvWorkspace(setup.WorkDir)
	for _, folder := range registry.Upwards(root) {
		if project := filepath.Join(folder, "pyproject.toml"); registry.Holds(folder, "uv.toml") || mentionsUV(project) {
			general = []string{filepath.Join(folder, "uv.toml"), project}
			break
		}
	}
	return append(general, filepath.Join(setup.ConfigHome(), "uv", "uv.toml"), uvSystemFile(setup)), ofMembers
}

func uvSystemFile(setup registry.Setup) string {
	for _, folder := range filepath.SplitList(cmp.Or(setup.Getenv("XDG_CONFIG_DIRS", "ProgramData"), "/etc/xdg")) {
		if folder = filepath.Join(folder, "uv"); registry.Holds(folder, "uv.toml") {
			return filepath.Join(folder, "uv.toml")
		}
	}
	return "/etc/uv/uv.toml"
}

// uvWorkspace gives the root of the workspace that a folder's project belongs to, and its members' files.
func uvWorkspace(start string) (root string, members []string) {
	project := registry.Nearest(start, "pyproject.toml")
	if project == "" {
		return start, nil
	}
	for _, folder := range registry.Upwards(project) {
		settings, _ := readUV(filepath.Join(folder, "pyproject.toml"))
		globs := settings.Workspace.Members
		for _, glob := range settings.Workspace.Exclude {
			globs = append(globs, "!"+glob)
		}
		if len(globs) == 0 || folder != project && !registry.IsMember(folder, project, globs) {
			continue
		}
		for _, glob := range settings.Workspace.Members {
			// uv's globs have no braces, which here could multiply the work.
			found, _ := doublestar.Glob(os.DirFS(folder), path.Join(strings.ReplaceAll(glob, "{", `\{`), "pyproject.toml"), doublestar.WithNoFollow())
			for _, name := range found {
				if name = filepath.Join(folder, name); registry.IsMember(folder, filepath.Dir(name), globs) {
					members = append(members, name)
				}
			}
		}
		return folder, members
	}
	return start, nil
}

var uvTable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)tool\W+uv\b|^\s*uv\s*[.=]`) })

// mentionsUV keeps a broken pyproject.toml that has nothing of uv's from being an error.
func mentionsUV(name string) bool {
	text, _ := registry.ReadSettings(name)
	return uvTable().MatchString(text)
}

func readUV(name string) (settings uvSettings, err error) {
	if filepath.Base(name) != "pyproject.toml" {
		err = registry.ReadTOML(name, &settings)
		return settings, err
	}
	var project struct{ Tool struct{ UV uvSettings } }
	if mentionsUV(name) {
		err = registry.ReadTOML(name, &project)
	}
	return project.Tool.UV, err
}

// addUVLogins takes an index's login from its variables, or else from the file that "uv auth login" writes.
func addUVLogins(setup registry.Setup, indexes []declared) error {
	var store struct {
		Credential []struct{ Service, Username, Password string }
	}
	data := cmp.Or(setup.Getenv("XDG_DATA_HOME", "APPDATA"), filepath.Join(setup.Home(), ".local", "share"))
	folder := cmp.Or(setup.Getenv("UV_CREDENTIALS_DIR"), filepath.Join(data, "uv", "credentials"))
	if err := registry.ReadTOML(filepath.Join(folder, "credentials.toml"), &store); err != nil {
		return err
	}
	for i := range indexes {
		d := &indexes[i]
		if d.name != "" {
			prefix := "UV_INDEX_" + strings.ToUpper(strings.ReplaceAll(pyreq.NormalName(d.name), "-", "_"))
			d.login = login(setup.Getenv(prefix+"_USERNAME"), setup.Getenv(prefix+"_PASSWORD"))
		}
		address, err := registry.ParseAddress(d.value, d.source)
		for _, saved := range store.Credential {
			service, serviceErr := registry.ParseAddress(saved.Service, "")
			if err == nil && serviceErr == nil && d.login.Header == "" && strings.HasPrefix(address.String(), service.String()) {
				d.login = login(saved.Username, saved.Password)
			}
		}
	}
	return nil
}
