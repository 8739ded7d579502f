//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// releasedBefore holds the applications' indirect dependencies still.
const releasedBefore = "2025-06-01"

// side is an application with its old or its new dependencies, in a folder that is kept between runs.
type side struct {
	*user
	sources fixture.Files
	pins    map[string]string
}

func newSide(t *testing.T, application string, column int) side {
	s := side{machineUser(t), fixture.ReadFolder(filepath.Join("testdata", "apps", application)), map[string]string{}}
	s.dir = filepath.Join(work, "apps", application, []string{"old", "new"}[column], "project")
	for _, row := range rows(t, filepath.Join("apps", application+".txt")) {
		if version := row[1+column]; version != "-" {
			s.pins[row[0]] = version
		}
	}
	return s
}

// beside names a file that belongs to this side, and is no part of the project.
func (s side) beside(name string) string { return filepath.Join(filepath.Dir(s.dir), name) }

// prepare writes the sources, and installs unless the same manifests and file names were installed before.
func (s side) prepare(manifests fixture.Files, install func()) {
	names := map[string]bool{}
	for name := range s.sources {
		names[name] = true
	}
	stamp := fmt.Sprint(releasedBefore, manifests, names)
	if last, _ := os.ReadFile(s.beside("installed")); string(last) == stamp {
		s.sources.With(manifests).Write(s.dir)
		return
	}
	if err := os.RemoveAll(filepath.Dir(s.dir)); err != nil {
		s.Fatal(err)
	}
	s.sources.With(manifests).Write(s.dir)
	if err := os.Mkdir(s.beside("packages"), 0o755); err != nil {
		s.Fatal(err)
	}
	install()
	fixture.Save(filepath.Dir(s.dir), "installed", []byte(stamp))
}

// archives lists the file of each package in the lockfile.
func (s side) archives() []string {
	files, _ := filepath.Glob(filepath.Join(s.beside("packages"), "*"))
	return files
}

// pinnedManifest gives a package.json this side's versions. Workspaces keep their "*".
func (s side) pinnedManifest(text string) string {
	manifest := decode[map[string]any](s.T, text)
	for _, field := range []string{"dependencies", "devDependencies"} {
		dependencies, _ := manifest[field].(map[string]any)
		for name := range dependencies {
			if version, isPinned := s.pins[name]; isPinned {
				dependencies[name] = version
			} else if !strings.HasPrefix(name, "@handbook/") {
				delete(dependencies, name)
			}
		}
	}
	pinned, _ := json.MarshalIndent(manifest, "", "  ")
	return string(pinned)
}

func installWithNpm(s side, registry *fixture.Registry) {
	manifests := fixture.Files{}
	for name, text := range s.sources {
		if path.Base(name) == "package.json" {
			manifests[name] = s.pinnedManifest(text)
		}
	}
	s.prepare(manifests, func() {
		s.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--omit-lockfile-registry-resolved", "--before", releasedBefore)
		type lockfile struct {
			Packages map[string]struct{ Name, Version, Integrity string }
		}
		pack := []string{"npm", "pack", "--silent", "--ignore-scripts", "--prefer-offline", "--pack-destination", s.beside("packages")}
		for place, pin := range decode[lockfile](s.T, string(read(s.T, filepath.Join(s.dir, "package-lock.json")))).Packages {
			if parts := strings.Split(place, "node_modules/"); pin.Integrity != "" {
				// Only a package that is installed under an alias has a name of its own.
				pack = append(pack, cmp.Or(pin.Name, parts[len(parts)-1])+"@"+pin.Version)
			}
		}
		s.run(pack...)
	})
	for _, file := range s.archives() {
		tarball := read(s.T, file)
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
}

func installWithPip(s side, registry *fixture.Registry) {
	var direct strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.pins)) {
		fmt.Fprintf(&direct, "%s==%s\n", name, s.pins[name])
	}
	s.prepare(fixture.Files{"requirements.in": direct.String()}, func() {
		uv, python := pythonTool("uv"), pythonTool("python")
		s.run(uv, "pip", "compile", "--python", python, "--only-binary=:all:", "--exclude-newer", releasedBefore, "--no-header", "-o", "requirements.txt", "requirements.in")
		s.run(python, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", s.beside("packages"), "-r", "requirements.txt")
		s.run(uv, "venv", "--python", python, s.beside("venv"))
		s.run(uv, "pip", "sync", "--python", s.beside("venv"), "--no-index", "--find-links", s.beside("packages"), "requirements.txt")
	})
	for _, file := range s.archives() {
		registry.Upload(filepath.Base(file), read(s.T, file), nil)
	}
}
