//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pkgdiff/internal/fixture"
)

const publishing = "docs/publishing.md"

func TestAMonorepoAdoptsTheGate(t *testing.T) {
	t.Parallel()
	const (
		source    = "packages/client/src/index.ts"
		connect   = "export function connect(): Client { return new Client(); }\n"
		transport = "export class Transport {\n  flush(): void {}\n}\n"
		client    = "export class Client {\n  send(text: string): void {}\n  close(): void {}\n}\n"
		workspace = `{"name": "@example/%s", "version": "1.4.0", "main": "dist/index.js", "types": "dist/index.d.ts", "files": ["dist"],
			"scripts": {"build": "tsc src/index.ts --declaration --outDir dist --lib es5"}}`
	)
	registry := registryWith(t)
	u := newProject(t, registry.URL, fixture.Files{
		"package.json": `{"name": "root", "private": true, "workspaces": ["packages/*"]}`, ".gitignore": "dist\n",
		"packages/site/package.json":   `{"name": "site", "private": true, "scripts": {"build": "true"}}`,
		"packages/client/package.json": fmt.Sprintf(workspace, "client"), source: client + transport + connect,
		"packages/react/package.json": fmt.Sprintf(workspace, "react"), "packages/react/src/index.ts": "export function useClient(): void {}\n",
	})
	u.pkgdiff(2, "check", "--each")
	u.run("npm", "run", "build", "--workspaces")
	for name := range strings.FieldsSeq(u.run("npm", "pack", "--silent", "-w", "packages/client", "-w", "packages/react", "--pack-destination", u.home)) {
		tarball := read(t, filepath.Join(u.home, name))
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	var uploaded atomic.Value
	registry.Intercept(func(_ http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodPut {
			var body struct {
				Tags struct{ Latest string } `json:"dist-tags"`
			}
			_ = json.NewDecoder(request.Body).Decode(&body)
			uploaded.Store(body.Tags.Latest)
		}
		return request.Method == http.MethodPut
	})
	fixture.Save(u.home, ".npmrc", []byte(strings.TrimPrefix(registry.URL, "http:")+"/:_authToken=test\n"))
	fixture.Save(u.dir, source, []byte(client+transport))

	r := u.follow(publishing, "## A TypeScript monorepo")
	r.types(1)
	r.types(0)
	fixture.Save(u.dir, ".pkgdiff.toml", append(read(t, filepath.Join(u.dir, ".pkgdiff.toml")), "\n"+r.next("toml")...))
	fixture.Save(u.dir, source, []byte(client+"export class Transport {}\n"))
	u.run("npm", "run", "build", "-w", "packages/client")
	u.pkgdiff(0, "check", "--each")
	r.edits(source)
	r.types(1)
	r.types(0)
	r.types(0)
	u.run("npm", "pkg", "set", "version=1.5.0", "-w", "packages/client")
	u.exits(1, "npm", "publish", "-w", "packages/client", "--tag", "latest")
	if uploaded.Load() != "2.0.0" {
		t.Errorf("the last upload is %v, want 2.0.0", uploaded.Load())
	}
}

func TestAPythonProjectAdoptsTheGate(t *testing.T) {
	t.Parallel()
	registry := registryWith(t)
	u := newProject(t, registry.URL, fixture.Files{
		"pyproject.toml": "[build-system]\nrequires = [\"hatchling\", \"hatch-vcs\"]\nbuild-backend = \"hatchling.build\"\n\n" +
			"[project]\nname = \"kit\"\ndynamic = [\"version\"]\n\n[tool.hatch.version]\nsource = \"vcs\"\n",
		".gitignore": "dist\n.venv\n", "src/kit/py.typed": "", "tests/test_kit.py": "def test_nothing(): ...\n",
		"src/kit/__init__.py": "def fetch(url: str, *, timeout: float = 5) -> bytes:\n    return b\"\"\n",
	})
	// The build installs its backend from the user's index.
	backends, _ := filepath.Glob(filepath.Join(work, "backends", "*.whl"))
	upload := func(files []string) {
		for _, file := range files {
			registry.Upload(filepath.Base(file), read(t, file), nil)
		}
	}
	upload(backends)
	u.run("git", "tag", "v1.4.0")
	u.run("sh", "-c", "python -m build --outdir ../released")
	released, _ := filepath.Glob(filepath.Join(u.home, "released", "*"))
	upload(released)
	u.run("sh", "-c", "python -m venv --without-pip .venv")

	r := u.follow(publishing, "## A Python project with a dynamic version")
	r.types(0)
	r.edits("src/kit/__init__.py")
	r.types(1)
	r.types(0)
	r.types(0)
	if built, _ := os.ReadDir(filepath.Join(u.dir, "dist")); len(built) != 2 {
		t.Errorf("the build made %v", built)
	}
}

func TestAProviderAdoptsTheGate(t *testing.T) {
	t.Parallel()
	const schema = "provider/cmd/pulumi-resource-cloud/schema.json"
	u := newProject(t, nowhere, fixture.Files{schema: `{
  "name": "cloud",
  "resources": {
    "cloud:index:Disk": {
      "inputProperties": {"name": {"type": "string"}, "size": {"type": "integer"}},
      "requiredInputs": ["name"]
    }
  }
}
`})
	u.run("sh", "-c", "git tag v1.4.0 && git tag sdk/v1.4.0")
	r := u.follow(publishing, "## A Pulumi provider")
	r.types(0)
	r.edits(schema)
	r.types(1)
	r.types(0)
}
