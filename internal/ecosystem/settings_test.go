package ecosystem

import (
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/registry"
)

const (
	address     = "https://registry.example.com/own"
	namedSource = "name = \"own\"\nurl = \"" + address + "\"\n"
)

// Each sample sends @own/lib or lib to the address, for the project of a lockfile.
var settingsFiles = []struct{ lockfile, name, sample string }{
	{"pnpm-lock.yaml", "pnpm-workspace.yaml", "packages: [a/*]\nregistries:\n  '@own': " + address + "\n"},
	{"yarn.lock", ".yarnrc.yml", "npmScopes:\n  own:\n    npmRegistryServer: " + address + "\n    npmAuthToken: ${TOKEN:-none}\n"},
	{"yarn.lock", ".yarnrc", `"@own:registry" "` + address + "\"\n"},
	{"bun.lock", "bunfig.toml", "[install.scopes]\nown = { url = \"" + address + "\", token = \"$TOKEN\" }\n"},
	{"uv.lock", "pyproject.toml", "[tool.uv.sources]\nlib = [{ index = \"own\" }]\n[[tool.uv.index]]\n" + namedSource},
	{"poetry.lock", "pyproject.toml", "[[tool.poetry.source]]\n" + namedSource},
	{"pdm.lock", "pyproject.toml", "[[tool.pdm.source]]\ninclude_packages = [\"l*\"]\n" + namedSource},
	{"Pipfile.lock", "Pipfile", "[packages]\nlib = { index = \"own\" }\n[[source]]\n" + namedSource},
}

func FuzzInstallerSettings(f *testing.F) {
	const firstForPython = 4
	for i, file := range settingsFiles {
		f.Add(uint8(i), file.sample)
	}
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		kind %= uint8(len(settingsFiles))
		file, e, name, project := settingsFiles[kind], &npm, "@own/lib", t.TempDir()
		if kind >= firstForPython {
			e, name = &pypi, "lib"
		}
		fixture.Files{file.lockfile: "", file.name: text}.Write(project)
		quiet := func(string, ...any) {}
		opened, err := e.OpenRegistry(registry.Setup{
			Environ: []string{"HOME=" + home, "TOKEN=secret", "PIP_CONFIG_FILE=/dev/null", "npm_config_globalconfig=/dev/null"},
			WorkDir: project, Lockfile: file.lockfile, Offline: true, Log: quiet, Warn: quiet,
		})
		var addresses []string
		if err == nil {
			addresses = opened.Addresses(name)
		}
		if text == file.sample && (len(addresses) == 0 || addresses[0] != address+"/") {
			t.Errorf("%s leads to %v, with the error %v", file.name, addresses, err)
		}
	})
}
