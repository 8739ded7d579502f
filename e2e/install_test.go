//go:build e2e

package e2e

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// TestFourWaysToInstall releases a tagged copy of the working tree, for this platform only.
func TestFourWaysToInstall(t *testing.T) {
	t.Parallel()
	const version = "0.9.9"
	m := machineUser(t)
	m.environ = append(m.environ, "GOFLAGS=-buildvcs=true", "WORK="+work)
	origin, files := m.dir, fixture.Files{}
	for name := range strings.Lines(m.run("git", "-C", root, "ls-files", "--cached", "--others", "--exclude-standard")) {
		if name = strings.TrimSpace(name); strings.HasPrefix(name, "scripts/") {
			files[name+"*"] = string(read(t, filepath.Join(root, name)))
		} else {
			files[name] = string(read(t, filepath.Join(root, name)))
		}
	}
	files[".goreleaser.yaml"] = strings.NewReplacer("linux, darwin, windows", runtime.GOOS, "amd64, arm64", runtime.GOARCH).Replace(files[".goreleaser.yaml"])
	files.Write(origin)
	m.run("sh", "-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm release && git tag v"+version)
	m.run("make", "dist")
	m.dir = filepath.Join(origin, "dist")
	m.run("sha256sum", "--check", "checksums.txt")
	built := func(pattern string) string {
		found, _ := filepath.Glob(filepath.Join(m.dir, pattern))
		return found[0]
	}

	u := newUser(t, nowhere)
	u.run("tar", "-xf", built("*.tar.gz"), "pkgdiff", "man/pkgdiff.1", "completions/pkgdiff.bash")
	u.run("npm", "install", "--offline", "--no-audit", "--global", "--prefix", "npm", built("*.tgz"))
	u.run(pythonTool("python"), "-m", "venv", "venv")
	u.run("venv/bin/pip", "install", "--no-index", built("*.whl"))
	u.run("git", "clone", "-q", "file://"+origin, "clone")
	m.environ = append(m.environ, "GOBIN="+filepath.Join(u.home, "go"))
	m.run("go", "install", "-C", filepath.Join(u.home, "clone"), "./cmd/pkgdiff")
	for _, installed := range []string{"./pkgdiff", "npm/bin/pkgdiff", "venv/bin/pkgdiff", "go/pkgdiff"} {
		u.contains(u.run(installed, "--version"), "pkgdiff "+version+"\n")
		u.contains(u.exits(1, installed, fetch(t, "npm", "express", "4.18.2"), fetch(t, "npm", "express", "4.19.2"), "--exit-code"), "lib/response.js")
	}
}
