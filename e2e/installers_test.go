//go:build e2e

package e2e

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// installation is a project of one installer. Its files are under "app/", and the rest are its user's settings.
type installation struct {
	// command starts with env or sh where it needs the user's own path.
	command []string
	files   fixture.Files
	// installs says what each workspace really gets, as "name version".
	installs func(t *testing.T, folder string) map[string][]string
}

// isolated is a user with a decoy for a default registry and for a proxy. Any request to it fails the test.
func isolated(t *testing.T) (u *user, decoy string) {
	server := fixture.NewRegistry()
	t.Cleanup(func() {
		server.Close()
		for _, request := range server.Requests() {
			t.Errorf("the default registry or the proxy got %s %s", request.Method, request.RequestURI)
		}
	})
	u = newUser(t, server.URL)
	u.dir = filepath.Join(u.home, "app")
	u.environ = slices.DeleteFunc(u.environ, func(pair string) bool {
		return strings.HasPrefix(pair, "npm_config_registry=") || strings.HasPrefix(pair, "UV_NO_CONFIG=")
	})
	fixture.Files{".npmrc": "registry=" + server.URL, "system/uv/uv.toml": ""}.Write(u.home)
	path := []string{filepath.Join(work, "conda", "node", "bin"), filepath.Join(work, "pyinstallers", "bin"), os.Getenv("PATH")}
	u.environ = append(u.environ, "PATH="+strings.Join(path, ":"), "XDG_CONFIG_DIRS="+u.home+"/system", "GIT_CONFIG_NOSYSTEM=1",
		"HTTP_PROXY="+server.URL, "HTTPS_PROXY="+server.URL, "NO_PROXY=127.0.0.1", "DO_NOT_TRACK=1",
		"UV_PYTHON_DOWNLOADS=never", "PDM_CHECK_UPDATE=false", "VIRTUALENV_NO_PERIODIC_UPDATE=1", "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring",
		"POETRY_VIRTUALENVS_IN_PROJECT=true", "PIPENV_VENV_IN_PROJECT=1")
	return u, server.URL
}

// check has the installer move {v} from 1.0.0 to 1.1.0, and compares pkgdiff's moves with each workspace's two installs.
func (i installation) check(t *testing.T, registry string) {
	t.Parallel()
	u, decoy := isolated(t)
	var gets [2]map[string][]string
	for side, version := range []string{"1.0.0", "1.1.0"} {
		fill := strings.NewReplacer("{v}", version, "{url}", registry, "{host}", strings.TrimPrefix(registry, "http://"), "{decoy}", decoy, "{secret}", password)
		for name, text := range i.files {
			fixture.Save(u.home, name, []byte(fill.Replace(text)))
		}
		fixture.Save(u.dir, ".gitignore", []byte("node_modules\n.venv\n.yarn\n"))
		u.run(i.command...)
		if gets[side] = i.installs(t, u.dir); side == 0 {
			u.run("sh", "-c", "git init -q -b main && git add -A && git -c user.name=me -c user.email=me@example.com commit -qm start")
		}
	}
	left, came := map[string][]string{}, map[string][]string{}
	for _, r := range decode[report.Batch](t, u.pkgdiff(0, "lock", "--base", "main", "--format", "json")).Packages {
		if report.Count(r.Findings).Risky > 0 || r.Locked.NotCompared != "" {
			t.Errorf("%+v %+v", r.Locked, r.Findings)
		}
		workspaces := r.Locked.Workspaces
		if len(gets[0]) == 1 {
			workspaces = []string{"."}
		}
		for _, workspace := range workspaces {
			if r.Old != nil {
				left[workspace] = append(left[workspace], r.Old.Name+" "+r.Old.Version)
			}
			if r.New != nil {
				came[workspace] = append(came[workspace], r.New.Name+" "+r.New.Version)
			}
		}
	}
	for workspace := range gets[0] {
		before, after := gets[0][workspace], gets[1][workspace]
		slices.Sort(left[workspace])
		slices.Sort(came[workspace])
		if !slices.Equal(left[workspace], onlyIn(before, after)) || !slices.Equal(came[workspace], onlyIn(after, before)) {
			t.Errorf("%s: %q → %q, and the installs are %q → %q", workspace, left[workspace], came[workspace], before, after)
		}
	}
	if len(came) == 0 {
		t.Error("nothing moved")
	}
}

// resolvedByNode follows dependencies from each workspace as require does.
func resolvedByNode(t *testing.T, root string) map[string][]string {
	type manifest struct {
		Name, Version string
		Dependencies  map[string]string
	}
	var visit func(folder string, seen map[string]bool) manifest
	visit = func(folder string, seen map[string]bool) manifest {
		folder, _ = filepath.EvalSymlinks(folder)
		own := decode[manifest](t, string(read(t, filepath.Join(folder, "package.json"))))
		for name := range own.Dependencies {
			for above := folder; above != "/"; above = filepath.Dir(above) {
				if _, err := os.Stat(filepath.Join(above, "node_modules", name)); err == nil {
					found := visit(filepath.Join(above, "node_modules", name), seen)
					seen[found.Name+" "+found.Version] = true
					break
				}
			}
		}
		return own
	}
	all := map[string][]string{}
	for _, workspace := range []string{".", "packages/moves", "packages/stays", "packages/ahead"} {
		seen := map[string]bool{}
		visit(filepath.Join(root, workspace), seen)
		all[workspace] = slices.Sorted(maps.Keys(seen))
	}
	return all
}

func currentTool(pattern string) string {
	found, _ := filepath.Glob(filepath.Join(work, "installers", "node_modules", pattern))
	return cmp.Or(append(found, pattern)...)
}

func TestTheCurrentNodeInstallers(t *testing.T) {
	t.Parallel()
	registry := fixture.NewRegistry()
	t.Cleanup(registry.Close)
	basic := base64.StdEncoding.EncodeToString([]byte("tester:" + password))
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		refused := !slices.Contains([]string{"Bearer " + password, "Basic " + basic}, r.Header.Get("Authorization"))
		if refused {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refused
	})
	manifest := func(name, version, dependencies string) string {
		return fmt.Sprintf(`{"name": %q, "version": %q, "dependencies": {%s}}`, name, version, dependencies)
	}
	for _, c := range [][3]string{
		{"liba", "1.0.0", `"@corp/shared": "1.0.0", "@corp/libold": "1.0.0"`}, {"liba", "1.1.0", `"@corp/shared": "1.1.0", "@corp/libnew": "1.0.0"`},
		{"shared", "1.0.0"}, {"shared", "1.1.0"}, {"libold", "1.0.0"}, {"libnew", "1.0.0"}, {"libb", "1.0.0"}, {"libb", "1.1.0"},
	} {
		tarball := fixture.Files{"package.json": manifest("@corp/"+c[0], c[1], c[2]), "index.js": "exports.a = 1;"}.Tarball("", "")
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	// Both versions of libb are installed before and after, so only a workspace's own view shows its move.
	project := fixture.Files{
		"app/package.json":                `{"name": "app", "private": true, "workspaces": ["packages/*"], "dependencies": {"@corp/alias": "npm:@corp/liba@{v}"}}`,
		"app/packages/moves/package.json": manifest("moves", "1.0.0", `"@corp/libb": "{v}"`),
		"app/packages/stays/package.json": manifest("stays", "1.0.0", `"@corp/libb": "1.0.0"`),
		"app/packages/ahead/package.json": manifest("ahead", "1.0.0", `"@corp/libb": "1.1.0"`),
	}
	for name, i := range map[string]installation{
		"npm": {command: []string{"env", "node", currentTool("npm/bin/npm-cli.js"), "install", "--no-audit"}, files: fixture.Files{
			"app/.npmrc": "@corp:registry={url}\n//{host}/:_auth=" + basic,
		}},
		"pnpm": {command: []string{currentTool("@pnpm/exe.*/pnpm"), "install", "--no-frozen-lockfile"}, files: fixture.Files{
			"app/pnpm-workspace.yaml": "packages: [packages/*]\nupdateNotifier: false\nregistries:\n  default: {decoy}\n  '@corp': {url}\n",
			".config/pnpm/auth.ini":   "//{host}/:_authToken={secret}\n",
		}},
		"Yarn": {command: []string{"env", "node", currentTool("berry/bin/yarn.js"), "install"}, files: fixture.Files{
			"app/.yarnrc.yml": "nodeLinker: node-modules\nenableTelemetry: false\nunsafeHttpWhitelist: [127.0.0.1]\nnpmRegistryServer: {decoy}\n" +
				"npmScopes:\n  corp:\n    npmRegistryServer: {url}\n",
			".yarnrc.yml": "npmRegistries:\n  //{host}:\n    npmAuthIdent: tester:{secret}\n",
		}},
		"Bun": {command: []string{currentTool("@oven/*/bin/bun"), "install"}, files: fixture.Files{
			"app/bunfig.toml": "telemetry = false\n[install]\nregistry = '{decoy}'\n[install.scopes]\n'@corp' = { url = '{url}', username = 'tester', password = '$CORP_PASSWORD' }\n",
			"app/.env":        "CORP_PASSWORD={secret}\n",
		}},
	} {
		i.files, i.installs = project.With(i.files), resolvedByNode
		t.Run(name, func(t *testing.T) { i.check(t, registry.URL) })
	}
}

// backend lets a workspace's member be installed with no build tool from an index. It hands over a finished wheel.
const backend = `import shutil
def build_wheel(folder, *more, **named):
    shutil.copy("member-1.0-py3-none-any.whl", folder)
    return "member-1.0-py3-none-any.whl"
build_editable = build_wheel
`

func TestTheCurrentPythonInstallers(t *testing.T) {
	t.Parallel()
	index, folder := startPypiserver(t, true)
	for _, c := range [][3]string{
		{"liba", "1.0.0", "libshared==2.0 libold"}, {"liba", "1.1.0", "libshared==1.0 libnew"},
		{"libshared", "1.0"}, {"libshared", "2.0"}, {"libold", "1.0"}, {"libnew", "1.0"}, {"libstays", "1.0"},
	} {
		fixture.Save(folder, c[0]+"-"+c[1]+"-py3-none-any.whl", wheel(c[0], c[1], c[2]))
	}
	project := func(name, dependency string) string {
		return fmt.Sprintf("[project]\nname = '%s'\nversion = '1.0'\nrequires-python = '>=3.9'\ndependencies = ['%s']\n", name, dependency)
	}
	// A workspace has one environment, in which only the named member's packages move.
	environmentOf := func(workspace string) func(*testing.T, string) map[string][]string {
		return func(t *testing.T, folder string) map[string][]string {
			return map[string][]string{".": nil, workspace: installed(t, folder)}
		}
	}
	const login = "username = 'tester'\npassword = '{secret}'\n"
	for name, i := range map[string]installation{
		"uv": {[]string{"env", "uv", "sync", "--all-packages"}, fixture.Files{
			"app/pyproject.toml": project("app", "libstays") + "[tool.uv.workspace]\nmembers = ['packages/*']\n" +
				"[[tool.uv.index]]\nname = 'corp'\nurl = '{url}/simple'\ndefault = true\n",
			"app/packages/member/pyproject.toml":           project("member", "liba=={v}") + "[tool.uv]\npackage = false\n",
			".local/share/uv/credentials/credentials.toml": "[[credential]]\nservice = '{url}/'\nscheme = 'basic'\n" + login,
		}, environmentOf("packages/member")},
		"Poetry": {[]string{"sh", "-c", "poetry lock && poetry sync"}, fixture.Files{
			"app/pyproject.toml":         project("app", "liba=={v}") + "[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = 'corp'\nurl = '{url}/simple'\n",
			".config/pypoetry/auth.toml": "[http-basic.corp]\n" + login,
		}, environmentOf(".")},
		"PDM": {[]string{"sh", "-c", "pdm lock && pdm sync --clean"}, fixture.Files{
			"app/pyproject.toml": project("app", "libstays") + "[tool.pdm]\ndistribution = false\n[tool.pdm.workspace]\nmembers = ['packages/*']\n" +
				"[[tool.pdm.source]]\nname = 'pypi'\nurl = '{url}/simple'\n",
			"app/packages/member/pyproject.toml":              project("member", "liba=={v}") + "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
			"app/packages/member/backend.py":                  backend,
			"app/packages/member/member-1.0-py3-none-any.whl": string(wheel("member", "1.0", "")),
			".config/pdm/config.toml":                         "[pypi]\n" + login,
		}, environmentOf("packages/member")},
		"Pipenv": {[]string{"sh", "-c", "pipenv lock && pipenv sync && pipenv clean"}, fixture.Files{
			"app/Pipfile": "[[source]]\nname = 'corp'\nurl = 'http://tester:${CORP_PASSWORD}@{host}/simple'\nverify_ssl = false\n[packages]\nliba = '=={v}'\n",
			"app/.env":    "CORP_PASSWORD={secret}\n",
		}, environmentOf(".")},
	} {
		t.Run(name, func(t *testing.T) { i.check(t, index) })
	}
}
