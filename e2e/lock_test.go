//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// installed lists "name version" for each package that is really on disk.
func installed(t *testing.T, folder string) (all []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if name, isMetadata := strings.CutSuffix(entry.Name(), ".dist-info"); isMetadata && strings.HasPrefix(name, "lib") {
			all = append(all, strings.Replace(name, "-", " ", 1))
		} else if entry.Name() == "package.json" && strings.Contains(path, "node_modules") {
			manifest := decode[struct{ Name, Version string }](t, string(read(t, path)))
			all = append(all, manifest.Name+" "+manifest.Version)
		}
		return nil
	})
	slices.Sort(all)
	return slices.Compact(all)
}

// checkLockfiles has a tool lock and install a project twice, and compares pkgdiff's moves with the two installs.
func checkLockfiles(t *testing.T, registry string, projects [2]fixture.Files, commands [][]string, lockfiles ...string) {
	u := newUser(t, registry)
	u.environ = append(u.environ, "UV_NO_CONFIG=0", "UV_DEFAULT_INDEX="+registry+"/simple", "UV_PYTHON="+pythonTool("python"), "UV_PYTHON_DOWNLOADS=never",
		"POETRY_VIRTUALENVS_IN_PROJECT=true", "POETRY_KEYRING_ENABLED=false", "PATH="+filepath.Dir(pythonTool("python"))+":"+os.Getenv("PATH"),
		"YARN_REGISTRY="+registry, "YARN_DISABLE_SELF_UPDATE_CHECK=true")
	if strings.Contains(commands[0][1], "berry") {
		u.environ = fixture.Environ(u.home, registry)
	}
	var folders [2]string
	for i, files := range projects {
		folders[i] = t.TempDir()
		files.Write(folders[i])
		u.dir = folders[i]
		for _, command := range commands {
			u.run(command...)
		}
	}
	before, after := installed(t, folders[0]), installed(t, folders[1])
	for _, name := range lockfiles {
		var left, came, direct []string
		for _, r := range decode[report.Batch](t, u.pkgdiff(0, "lock", filepath.Join(folders[0], name), name, "--format", "json")).Packages {
			if r.Old != nil {
				left = append(left, r.Old.Name+" "+r.Old.Version)
			}
			if r.New != nil {
				came = append(came, r.New.Name+" "+r.New.Version)
			}
			if r.Locked.Direct {
				direct = append(direct, r.Subject().Name)
			}
			if report.Count(r.Findings).Risky > 0 || r.Locked.NotCompared != "" {
				t.Errorf("%s: %+v %+v", name, r.Locked, r.Findings)
			}
		}
		slices.Sort(left)
		if slices.Sort(came); len(came) < 3 || !slices.Equal(left, onlyIn(before, after)) || !slices.Equal(came, onlyIn(after, before)) {
			t.Errorf("%s: %q → %q, and the installs are %q → %q", name, left, came, before, after)
		}
		if !slices.Contains(direct, "liba") || slices.Contains(direct, "libnew") {
			t.Errorf("%s: the direct ones are %q", name, direct)
		}
	}
}

func TestLockfilesOfNodeInstallers(t *testing.T) {
	t.Parallel()
	npm := startVerdaccio(t)
	for _, c := range [][3]string{
		{"liba", "1.0.0", `"shared": "1.0.0", "libold": "1.0.0"`}, {"liba", "1.1.0", `"shared": "1.1.0", "libnew": "1.0.0"`},
		{"shared", "1.0.0"}, {"shared", "1.1.0"}, {"shared", "2.0.0"}, {"libold", "1.0.0"}, {"libnew", "1.0.0"}, {"@scope/real", "1.0.0"}, {"@scope/real", "2.0.0"},
	} {
		manifest := fmt.Sprintf(`{"name": %q, "version": %q, "dependencies": {%s}}`, c[0], c[1], c[2])
		if c[0] == "@scope/real" {
			manifest = strings.Replace(manifest, `"dependencies": {`, `"peerDependencies": {"shared": "*"`, 1)
		}
		npm.stock(fixture.Files{"package.json": manifest, "index.js": "exports.a = 1;"}.Tarball("", ""), "latest")
	}
	project := func(liba, aliased string) fixture.Files {
		return fixture.Files{
			"package.json": fmt.Sprintf(`{"name": "app", "dependencies": {"liba": %q, "shared": "2.0.0", "alias": "npm:@scope/real@%s"}}`, liba, aliased),
			".yarnrc.yml":  "nodeLinker: node-modules\nenableTelemetry: false\nunsafeHttpWhitelist: [127.0.0.1]\nnpmRegistryServer: " + npm.url + "\n",
		}
	}
	for name, c := range map[string][]string{
		"npm 1": {"package-lock.json", "npm", "install", "--no-audit", "--lockfile-version=1"}, "npm 2": {"package-lock.json", "npm", "install", "--no-audit", "--lockfile-version=2"},
		"npm 3":  {"package-lock.json", "npm", "install", "--no-audit"},
		"pnpm 5": {"pnpm-lock.yaml", "node", nodeTool("pnpm7/bin/pnpm.cjs"), "install"}, "pnpm 6": {"pnpm-lock.yaml", "node", nodeTool("pnpm8/bin/pnpm.cjs"), "install"},
		"pnpm 9":       {"pnpm-lock.yaml", "node", nodeTool("pnpm9/bin/pnpm.cjs"), "install"},
		"Yarn classic": {"yarn.lock", "node", nodeTool("yarn/bin/yarn.js"), "install", "--registry", npm.url}, "Yarn berry": {"yarn.lock", "node", nodeTool("berry/bin/yarn.js"), "install"},
	} {
		t.Run(name, func(t *testing.T) {
			checkLockfiles(t, npm.url, [2]fixture.Files{project("1.0.0", "2.0.0"), project("1.1.0", "1.0.0")}, [][]string{c[1:]}, c[0])
		})
	}
}

// wheel has one module, and the requirements that a text lists.
func wheel(name, version, requirements string) []byte {
	files := fixture.Files{name + ".py": "a = 1\n"}
	for requirement := range strings.FieldsSeq(requirements) {
		files["METADATA"] += "Requires-Dist: " + requirement + "\n"
	}
	return files.Wheel(name, version)
}

func TestLockfilesOfPythonInstallers(t *testing.T) {
	t.Parallel()
	index, folder := startPypiserver(t, false)
	for _, c := range [][3]string{{"liba", "1.0", "libshared==2.0 libold"}, {"liba", "1.1", "libshared==1.0 libnew"}, {"libshared", "1.0"}, {"libshared", "2.0"}, {"libold", "1.0"}, {"libnew", "1.0"}} {
		fixture.Save(folder, c[0]+"-"+c[1]+"-py3-none-any.whl", wheel(c[0], c[1], c[2]))
	}
	var projects [2]fixture.Files
	for i, version := range []string{"1.0", "1.1"} {
		projects[i] = fixture.Files{"pyproject.toml": fmt.Sprintf("[project]\nname = 'app'\nversion = '0'\nrequires-python = '>=3.9'\ndependencies = ['liba==%s']\n"+
			"[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = 'loopback'\nurl = '%s/simple'\n", version, index)}
	}
	uv := pythonTool("uv")
	t.Run("uv", func(t *testing.T) {
		checkLockfiles(t, index, projects, [][]string{{uv, "sync"}, {uv, "export", "-o", "pylock.toml"}, {uv, "pip", "compile", "--generate-hashes", "pyproject.toml", "-o", "requirements.txt"}},
			"uv.lock", "pylock.toml", "requirements.txt")
	})
	t.Run("poetry", func(t *testing.T) {
		checkLockfiles(t, index, projects, [][]string{{pythonTool("poetry"), "install"}}, "poetry.lock")
	})
}
