package cli_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// private is a user whose default registry is empty, and who has a second one that needs a login.
type private struct {
	*world
	server *fixture.Registry
	fill   func(string) string
}

func newPrivate(t *testing.T) *private {
	p := &private{world: newWorld(t), server: fixture.NewRegistry()}
	t.Cleanup(p.server.Close)
	for _, version := range []string{"1.0.0", "2.0.0"} {
		name := "v" + version[:1]
		tarball := fixture.Files{"index.d.ts": "export function " + name + "(" + name + ": 0): void"}.Tarball("@corp/sdk", version)
		p.server.Publish(fixture.Manifest(tarball), tarball)
		p.server.Upload("sdk-"+version+"-py3-none-any.whl", fixture.Files{"sdk.py": "def " + name + "(): ..."}.Wheel("sdk", version), nil)
	}
	basic := base64.StdEncoding.EncodeToString([]byte("me:" + token))
	p.server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		refused := !slices.Contains([]string{"Bearer " + token, "Basic " + basic}, r.Header.Get("Authorization"))
		if refused {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return refused
	})
	host := strings.TrimPrefix(p.server.URL, "http://")
	p.fill = strings.NewReplacer("{url}", p.server.URL, "{host}", host, "{secret}", token, "{basic}", basic, "{home}", p.home, "{default}", p.URL).Replace
	// The default registry moves from the environment, which would outrank a project, to the user's files.
	p.environ = slices.DeleteFunc(p.environ, func(pair string) bool {
		return strings.HasPrefix(pair, "npm_config_registry=") || strings.HasPrefix(pair, "UV_NO_CONFIG=")
	})
	p.environ = append(p.environ, "XDG_CONFIG_HOME="+p.home+"/.config", "LOGIN="+token)
	p.write(fixture.Files{".npmrc": "registry={default}", ".config/uv/uv.toml": `index-url = "{default}/simple"`})
	return p
}

func (p *private) write(files fixture.Files) {
	for name, text := range files {
		p.save(name, []byte(p.fill(text)))
	}
}

// in runs a command from a folder of the home.
func (p *private) in(folder string, args ...string) outcome {
	moved := *p.world
	moved.home = filepath.Join(p.home, folder)
	return moved.run(args...)
}

const (
	scopedNpmrc = "@corp:registry={url}\n//{host}/:_authToken=${LOGIN}\n"
	uvIndex     = "[[tool.uv.index]]\nname = 'corp'\nurl = 'http://me:{secret}@{host}/simple'\n"
	poetryIndex = "[[tool.poetry.source]]\nname = 'my-corp'\nurl = '{url}/simple'\n"
	pdmIndex    = "[[tool.pdm.source]]\nname = 'corp'\nurl = '{url}/simple'\n"
)

func TestEachInstallersSettings(t *testing.T) {
	for name, c := range map[string]struct {
		files    fixture.Files
		folder   string
		variable string
	}{
		"npm: a member": {folder: "app/packages/a", files: fixture.Files{
			"app/package.json": `{"workspaces": ["packages/*"]}`, "app/.npmrc": scopedNpmrc, "app/packages/a/package.json": "{}",
		}},
		"npm: no member": {folder: "app/tools", files: fixture.Files{
			"app/package.json": `{"workspaces": ["packages/*"]}`, "app/tools/.npmrc": scopedNpmrc, "app/tools/package.json": "{}",
		}},
		"npm: pnpm's auth.ini": {files: fixture.Files{"app/pnpm-lock.yaml": "", ".config/pnpm/auth.ini": scopedNpmrc}},
		"npm: pnpm's registries, from a member": {folder: "app/packages/a", files: fixture.Files{
			"app/pnpm-workspace.yaml": "packages: [packages/*]\nregistries:\n  '@corp': {url}\n", "app/packages/a/package.json": "{}",
			".config/pnpm/auth.ini": "//{host}/:_auth={basic}",
		}},
		"npm: pnpm's registries by address": {files: fixture.Files{
			"app/pnpm-workspace.yaml": "registries:\n  {url}/:\n    scopes: ['@corp']\n", ".config/pnpm/config.yaml": "_auth:\n  {url}/:\n    '@corp': {authToken: {secret}}\n",
		}},
		"npm: pnpm's .npmrc, from a member": {folder: "app/packages/a", files: fixture.Files{
			"app/pnpm-workspace.yaml": "packages: [packages/*]", "app/.npmrc": scopedNpmrc, "app/packages/a/package.json": "{}",
		}},
		"npm: Yarn's scopes": {files: fixture.Files{"app/.yarnrc.yml": "npmScopes:\n  corp:\n    npmRegistryServer: {url}\n    npmAuthToken: ${LOGIN:-none}\n"}},
		"npm: Yarn's server": {files: fixture.Files{
			"app/.yarnrc.yml": "npmRegistryServer: {url}\n", ".yarnrc.yml": "npmRegistries:\n  //{host}:\n    npmAuthIdent: me:{secret}\n",
		}},
		"npm: Yarn classic":   {files: fixture.Files{"app/.yarnrc": `"@corp:registry" "{url}"`, "app/.npmrc": "//{host}/:_authToken={secret}"}},
		"npm: Bun's registry": {files: fixture.Files{"app/bunfig.toml": "[install]\nregistry = 'http://me:{secret}@{host}/'"}},
		"npm: Bun's scopes": {files: fixture.Files{
			"app/bunfig.toml": "[install.scopes]\ncorp = { url = '{url}', token = '$FROM_FILE' }", "app/.env": "FROM_FILE={secret}",
		}},
		"pypi: a uv member": {folder: "app/packages/a", files: fixture.Files{
			"app/pyproject.toml": "[tool.uv.workspace]\nmembers = ['packages/*']\n" + uvIndex, "app/packages/a/pyproject.toml": "[tool.uv]\npackage = true",
		}},
		"pypi: uv's list of sources": {files: fixture.Files{"app/pyproject.toml": "[tool.uv.sources]\nsdk = [{ index = 'corp' }]\n" + uvIndex + "explicit = true"}},
		"pypi: uv's saved login": {files: fixture.Files{
			"app/uv.toml": "[[index]]\nurl = '{url}/simple'", ".local/share/uv/credentials/credentials.toml": "[[credential]]\nservice = '{url}'\nusername = 'me'\npassword = '{secret}'",
		}},
		"pypi: Poetry's auth.toml": {files: fixture.Files{
			"app/pyproject.toml": poetryIndex, ".config/pypoetry/auth.toml": "[http-basic.my-corp]\nusername = 'me'\npassword = '{secret}'",
		}},
		"pypi: Poetry's explicit source": {variable: "POETRY_HTTP_BASIC_MY_CORP_PASSWORD={secret}", files: fixture.Files{
			"app/pyproject.toml": "[tool.poetry.group.dev.dependencies]\nSDK = { source = 'my-corp' }\n" + poetryIndex + "priority = 'explicit'",
			"app/poetry.toml":    "[http-basic.my-corp]\nusername = 'me'",
		}},
		"pypi: PDM": {files: fixture.Files{"app/pyproject.toml": pdmIndex, ".config/pdm/config.toml": "[pypi.corp]\nusername = 'me'\npassword = '{secret}'"}},
		"pypi: a PDM member": {folder: "app/packages/a", files: fixture.Files{
			"app/pyproject.toml": "[tool.pdm.workspace]\nmembers = ['packages/*']\n" + pdmIndex, "app/packages/a/pyproject.toml": "",
			"app/pdm.toml": "[pypi.corp]\nusername = 'me'\npassword = '{secret}'",
		}},
		"pypi: uv's default index, over pip's": {files: fixture.Files{"app/uv.lock": "", "app/pyproject.toml": uvIndex + "default = true"}},
		"pypi: Pipenv":                         {files: fixture.Files{"app/Pipfile": "[[source]]\nname = 'corp'\nurl = 'http://me:${FROM_FILE}@{host}/simple'", "app/.env": "FROM_FILE={secret}"}},
		"pypi: a user in the address, and the password in netrc": {variable: "PIP_INDEX_URL=http://me@{host}/simple", files: fixture.Files{
			".netrc": "machine 127.0.0.1 login me password {secret}",
		}},
		"pypi: an extra index on disk": {variable: "PIP_EXTRA_INDEX_URL=file://{home}/wheels http://me:{secret}@{host}/simple"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPrivate(t)
			p.write(fixture.Files{"app/package.json": "{}"}.With(c.files))
			p.environ = append(p.environ, p.fill(c.variable))
			ecosystem, _, _ := strings.Cut(name, ":")
			got := p.in(cmp.Or(c.folder, "app"), "-v", ecosystem, map[string]string{"npm": "@corp/sdk", "pypi": "sdk"}[ecosystem])
			p.want(got, 0, "1.0.0 → 2.0.0")
			if strings.Contains(fmt.Sprint(got, p.cached()), token) {
				t.Error("the secret was shown or cached")
			}
			// With a file:// index, pip's own main index rightly comes first.
			if asked := p.Requests(); len(asked) > 0 && !strings.Contains(c.variable, "EXTRA") {
				t.Errorf("the default registry was asked for %s", asked[0].URL)
			}
		})
	}
}

// review compares two versions of a lockfile, the new one at a path in the home.
func (p *private) review(name, text string) outcome {
	old := fixture.Save(p.TempDir(), filepath.Base(name), []byte(p.fill(strings.ReplaceAll(text, "{v}", "1.0.0"))))
	return p.run("lock", old, p.save(name, []byte(p.fill(strings.ReplaceAll(text, "{v}", "2.0.0")))), "--fail-on", "breaking")
}

const (
	packageLock = `{"lockfileVersion": 3, "packages": {"node_modules/@corp/sdk": {"version": "{v}", "resolved": "{url}/@corp/sdk/-/sdk-{v}.tgz"}}}`
	namedLock   = "lockfileVersion: '9.0'\npackages:\n  '@corp/sdk@work:{v}':\n    resolution: {}\n"
)

func TestALockfileGetsItsOwnProjectsSettings(t *testing.T) {
	p := newPrivate(t)
	p.write(fixture.Files{"web/package.json": "{}", "web/.npmrc": scopedNpmrc})
	p.want(p.review("web/package-lock.json", packageLock), 1, "(cd ./web && pkgdiff npm @corp/sdk 1.0.0 2.0.0)")
	p.want(p.review("other/package-lock.json", packageLock), 2, "but an address there is never followed")
}

func TestANamedRegistryIsLookedUpInTheSettings(t *testing.T) {
	p := newPrivate(t)
	p.want(p.review("app/pnpm-lock.yaml", namedLock), 2, "the registry named work, which no setting names")
	p.write(fixture.Files{"app/pnpm-workspace.yaml": "namedRegistries:\n  work: {url}\n", ".config/pnpm/auth.ini": "//{host}/:_authToken={secret}"})
	p.want(p.review("app/pnpm-lock.yaml", namedLock), 1, "2.0.0 --registry '"+p.server.URL+"/'")
	if asked := p.Requests(); len(asked) > 0 {
		t.Errorf("the default registry was asked for %s", asked[0].URL)
	}
}

func TestAMissingNameThatOtherSettingsRoute(t *testing.T) {
	p := newPrivate(t)
	p.write(fixture.Files{
		"app/package.json": "{}", "app/package-lock.json": "", "app/bunfig.toml": "[install.scopes]\ncorp = '{url}'",
		"app/uv.lock": "", "app/pyproject.toml": poetryIndex,
	})
	p.want(p.in("app", "npm", "@corp/sdk"), 2, "bunfig.toml sends it to "+p.server.URL)
	p.want(p.in("app", "pypi", "sdk"), 2, "pyproject.toml sends it to "+p.server.URL)
	if asked := p.server.Requests(); len(asked) > 0 {
		t.Errorf("settings that are not in use led to %s", asked[0].URL)
	}
}

func TestBrokenSettingsAreNamedAndNeverQuoted(t *testing.T) {
	for name, ecosystem := range map[string]string{".yarnrc.yml": "npm", "pnpm-workspace.yaml": "npm", "bunfig.toml": "npm", "Pipfile": "pypi", "uv.toml": "pypi"} {
		t.Run(name, func(t *testing.T) {
			p := newPrivate(t)
			p.write(fixture.Files{"app/package.json": "{}", "app/" + name: "source: [{secret}\n"})
			got := p.in("app", ecosystem, "sdk")
			if p.want(got, 2, name); strings.Contains(got.stderr, token) || len(p.Requests()) > 0 {
				t.Errorf("the secret was shown, or the default registry asked: %s", got.stderr)
			}
		})
	}
}

func TestAnIndexThatForbidsWhatItLacks(t *testing.T) {
	p := newPrivate(t)
	p.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	second := "[[index]]\nurl = 'http://me:{secret}@{host}/simple'\n"
	p.write(fixture.Files{"stops/uv.toml": "[[index]]\nurl = '{default}/a'\n" + second, "goes/uv.toml": "[[index]]\nurl = '{default}/a'\nignore-error-codes = [403]\n" + second})
	p.want(p.in("stops", "pypi", "sdk"), 2, "answered 403")
	p.want(p.in("goes", "pypi", "sdk"), 0, "1.0.0 → 2.0.0")
	p.environ = append(p.environ, p.fill("PIP_INDEX_URL=http://me:{secret}@{host}/simple"), "PIP_EXTRA_INDEX_URL="+p.URL+"/extra")
	p.want(p.run("pypi", "sdk"), 0, "answered 403, so sdk is taken from")
	wheel := p.save("new-1.0-py3-none-any.whl", fixture.Files{"new.py": ""}.Wheel("new", "1.0"))
	p.want(p.run("check", wheel, "--accept", "first-release"), 2, "no other index has new")
}

func TestAnAnswerThatMayNotBeWholeStopsTheGate(t *testing.T) {
	const start = `<html><body><a href="/files/sdk-1.0.0-py3-none-any.whl">sdk</a>`
	for name, c := range map[string][2]string{
		"maintenance":         {"Content-Length: 37\r\n\r\n<html><h1>Back in an hour</h1></html>", "it is not a package's page"},
		"nothing":             {"Content-Length: 0\r\n\r\n", "it is not a package's page"},
		"cut, with no length": {"\r\n" + start, "the page ends early"},
		"cut behind a proxy":  {fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(start), start), "the page ends early"},
		"cut JSON":            {"Content-Type: application/json\r\n\r\n" + `{"files": [`, "it is not JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPrivate(t)
			p.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
				connection, _, _ := http.NewResponseController(w).Hijack()
				fmt.Fprint(connection, "HTTP/1.1 200 OK\r\n"+c[0])
				return connection.Close() == nil
			})
			p.environ = append(p.environ, "UV_NO_CONFIG=1", "PIP_EXTRA_INDEX_URL="+p.server.URL+"/simple")
			wheel := p.save("sdk-2.0.1-py3-none-any.whl", fixture.Files{"sdk.py": ""}.Wheel("sdk", "2.0.1"))
			if p.want(p.run("check", wheel, "--accept", "first-release"), 2, c[1]); len(p.server.Requests()) > 0 {
				t.Error("the next index was asked")
			}
		})
	}
}

func TestCheckExpandsAGlobThatTheShellLeft(t *testing.T) {
	w := newWorld(t)
	w.save("dist/.gitignore", []byte("*"))
	for _, name := range []string{"a", "b"} {
		w.save("dist/"+name+"-1.0.0.tgz", fixture.Files{}.Tarball(name, "1.0.0"))
	}
	w.want(w.run("check", "--each", filepath.Join(w.home, "dist", "*"), "--accept", "first-release"), 0, "2 of 2 packages passed")
}

func TestHugeSettingsAreRefused(t *testing.T) {
	p := newPrivate(t)
	if err := os.Truncate(p.save("app/.npmrc", nil), 65<<20); err != nil {
		t.Fatal(err)
	}
	p.want(p.in("app", "npm", "sdk"), 2, ".npmrc is over 64 MiB")
}
