package pypi

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"pkgdiff/internal/ini"
	"pkgdiff/internal/registry"
	"pkgdiff/internal/textfile"
)

type pipSettings map[string]setting

// loadPip lets a later file override an earlier one, a command's section override
// [global] whatever the file, and the environment override all.
func loadPip(setup registry.Setup) (pipSettings, error) {
	sections := map[string]pipSettings{"global": {}, "download": {}, "install": {}}
	for _, path := range pipFiles(setup) {
		text, err := textfile.Read(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read pip's settings: %w", err)
		}
		for _, s := range ini.Parse(text, "=:") {
			if section := sections[s.Section]; section != nil && s.Value != "" {
				section[pipKey(s.Key)] = setting{plainValue(s.Value), path}
			}
		}
	}
	all := sections["global"]
	for _, name := range []string{"download", "install"} {
		for key, value := range sections[name] {
			all[key] = value
		}
	}
	for _, pair := range setup.Environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "PIP_") && value != "" {
			all[pipKey(name[len("PIP_"):])] = setting{value, name}
		}
	}
	return all, nil
}

func pipKey(name string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "--")
}

// plainValue forgives quotes and a trailing comment, which can be no part of a URL or a host.
func plainValue(value string) string {
	var lines []string
	for line := range strings.Lines(value) {
		line, _, _ = strings.Cut(line, " #")
		line, _, _ = strings.Cut(line, " ;")
		lines = append(lines, strings.Trim(strings.TrimSpace(line), `"'`))
	}
	return strings.Join(lines, "\n")
}

func pipFiles(setup registry.Setup) []string {
	chosen := setup.Getenv("PIP_CONFIG_FILE")
	if chosen == os.DevNull {
		return nil
	}
	name, home := "pip.conf", setup.Home()
	var global []string
	for _, folder := range filepath.SplitList(cmp.Or(setup.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")) {
		global = append(global, filepath.Join(folder, "pip"))
	}
	global = append(global, "/etc")
	user := []string{filepath.Join(home, ".pip"), filepath.Join(setup.ConfigHome(), "pip")}
	switch runtime.GOOS {
	case "windows":
		name, global, user[0] = "pip.ini", []string{filepath.Join(setup.Getenv("ProgramData"), "pip")}, filepath.Join(home, "pip")
	case "darwin":
		global, user = []string{"/Library/Application Support/pip"}, append(user, filepath.Join(home, "Library/Application Support/pip"))
	}
	if _, err := os.Stat(chosen); err == nil {
		user = nil
	}
	var files []string
	for _, folder := range append(append(global, user...), setup.Getenv("VIRTUAL_ENV", "CONDA_PREFIX")) {
		if folder != "" {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return append(files, chosen)
}

// indexes lists those that the environment gives, or those that the files give.
func (p pipSettings) indexes(fromEnvironment bool) []declared {
	var all []declared
	for _, key := range []string{"index-url", "extra-index-url"} {
		if s := p[key]; strings.HasPrefix(s.source, "PIP_") == fromEnvironment {
			for _, address := range strings.Fields(s.value) {
				d := declared{setting: setting{address, s.source}, isDefault: key == "index-url"}
				if !d.isDefault {
					d.passedOver = forbidden()
				}
				all = append(all, d)
			}
		}
	}
	return all
}
