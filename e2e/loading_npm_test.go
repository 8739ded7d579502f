//go:build e2e

package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// Node is the judge of whether a damaged package still loads. DAMAGE_SEED picks other damage.
func TestNodeAgreesAboutDamagedPackages(t *testing.T) {
	packages := rows(t, "damaged-npm.txt")
	installed := installNested(t, packages)
	var broken, found, sound atomic.Int32
	t.Run("packages", func(t *testing.T) {
		for _, row := range packages {
			t.Run(row[0], func(t *testing.T) {
				t.Parallel()
				p := newNodeProject(t, row[0], row[1], installed)
				for _, label := range slices.Sorted(maps.Keys(npmDamages)) {
					seed := sha256.Sum256([]byte(os.Getenv("DAMAGE_SEED") + row[0] + label))
					victim := npmVictim{rand.New(rand.NewChaCha8(seed)), p.files, p.loaded}
					changes := npmDamages[label](victim)
					// Two in three of the damages keep the test short.
					if delete(changes, ""); len(changes) == 0 || victim.IntN(3) == 0 {
						continue
					}
					failure, defects := p.try(changes)
					switch where := fmt.Sprint(row[0], ": ", label, " ", slices.Sorted(maps.Keys(changes))); {
					case failure == "" && len(defects) > 0:
						t.Errorf("%s: it loads, and is called broken: %v", where, defects[0])
					case failure == "":
						sound.Add(1)
					case len(defects) == 0:
						broken.Add(1)
						t.Logf("missed: %s: %s", where, failure)
					default:
						broken.Add(1)
						found.Add(1)
					}
				}
			})
		}
	})
	t.Logf("found %d of %d that do not load, and passed %d that do", found.Load(), broken.Load(), sound.Load())
	if found.Load()*100 < broken.Load()*95 || broken.Load() < 100 || sound.Load() < 50 {
		t.Error("want 95% found, of at least 100 that do not load, beside 50 that do")
	}
}

// installNested gives each package its own dependencies, and returns the folder that holds the packages.
func installNested(t *testing.T, packages [][]string) string {
	args := []string{"npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--install-strategy=nested"}
	for _, row := range packages {
		args = append(args, row[0]+"@"+row[1])
	}
	u := machineUser(t)
	u.dir = filepath.Join(work, "loading", fmt.Sprintf("npm-%.4x", sha256.Sum256([]byte(strings.Join(args, " ")))))
	if _, err := os.Stat(filepath.Join(u.dir, "package-lock.json")); err != nil {
		fixture.Files{"package.json": "{}"}.Write(u.dir)
		u.run(args...)
	}
	return filepath.Join(u.dir, "node_modules")
}

// nodeProject has one package installed, with only the dependencies that its manifest asks for.
type nodeProject struct {
	*user
	name, tarball, installed string
	files                    fixture.Files
	// loaded is the files that Node ran, and works the exported names of each entry point and command that loaded.
	loaded []string
	works  map[string][]string
	// modes are the values of NODE_ENV to load it under.
	modes []string
}

func newNodeProject(t *testing.T, name, version, installed string) *nodeProject {
	p := &nodeProject{user: newUser(t, nowhere), name: name, tarball: fetch(t, "npm", name, version), installed: installed, files: fixture.Files{}}
	for file, content := range fixture.ReadFolder(p.unpack(p.tarball, p.folder())) {
		p.files[strings.TrimSuffix(file, "*")] = content
	}
	fixture.Save(p.dir, "loads.mjs", read(t, "testdata/loads.mjs"))
	p.modes = []string{"development"}
	if strings.Contains(fmt.Sprint(p.files), "NODE_ENV") {
		p.modes = append(p.modes, "production")
	}
	coverage := t.TempDir()
	p.works = p.load("NODE_V8_COVERAGE=" + coverage)
	ran := fmt.Sprint(fixture.ReadFolder(coverage))
	for _, file := range slices.Sorted(maps.Keys(p.files)) {
		if strings.Contains(ran, path.Join(p.folder(), file)+`"`) {
			p.loaded = append(p.loaded, file)
		}
	}
	if len(p.works) == 0 || len(p.loaded) == 0 {
		t.Fatal("the package does not load as it was published")
	}
	return p
}

func (p *nodeProject) folder() string { return filepath.Join(p.dir, "node_modules", p.name) }

func (p *nodeProject) must(err error) {
	if err != nil {
		p.Fatal(err)
	}
}

// load links the declared dependencies, and asks Node what works.
func (p *nodeProject) load(environ ...string) map[string][]string {
	manifest := decode[struct {
		Dependencies map[string]string
		Bin          json.RawMessage
	}](p.T, string(read(p.T, filepath.Join(p.folder(), "package.json"))))
	p.must(os.RemoveAll(filepath.Join(p.folder(), "node_modules")))
	for dependency := range manifest.Dependencies {
		target := filepath.Join(p.installed, p.name, "node_modules", dependency)
		if _, err := os.Stat(target); err != nil {
			target = filepath.Join(p.installed, dependency)
		}
		link := filepath.Join(p.folder(), "node_modules", dependency)
		p.must(os.MkdirAll(filepath.Dir(link), 0o755))
		p.must(os.Symlink(target, link))
	}
	node := func(mode string, args ...string) ([]byte, error) {
		command := p.command(append([]string{"node"}, args...)...)
		command.Env = slices.Concat(command.Env, environ, []string{"NODE_ENV=" + mode})
		return command.Output()
	}
	works := map[string][]string{}
	for _, mode := range p.modes {
		// A script that stops the process has loaded nothing.
		var loaded map[string][]string
		output, _ := node(mode, "loads.mjs", p.name)
		_ = json.Unmarshal(output, &loaded)
		for entry, names := range loaded {
			works[mode+" "+entry] = names
		}
	}
	for _, command := range regexp.MustCompile(`"([^"]+\.[cm]?js|[^"]*bin/[^"]+)"`).FindAllStringSubmatch(string(manifest.Bin), -1) {
		if _, err := node("development", filepath.Join(p.folder(), command[1]), "--help"); err == nil {
			works["command "+command[1]] = nil
		}
	}
	return works
}

// try applies some changes. It gives what Node no longer does, and the breaking defects that pkgdiff finds.
func (p *nodeProject) try(changes fixture.Files) (failure string, defects []report.Finding) {
	damaged := p.files.With(changes)
	write := func(from fixture.Files) {
		for file := range changes {
			if p.must(os.RemoveAll(filepath.Join(p.folder(), file))); from[file] != "" {
				fixture.Save(p.folder(), file, []byte(from[file]))
			}
		}
	}
	write(damaged)
	defer write(p.files)
	works := p.load()
	for _, entry := range slices.Sorted(maps.Keys(p.works)) {
		names, loads := works[entry]
		if !loads {
			failure = entry + " fails"
		}
		for _, name := range p.works[entry] {
			if loads && !slices.Contains(names, name) && p.declares(name) {
				failure = cmp.Or(failure, entry+" lacks "+name)
			}
		}
	}
	maps.DeleteFunc(damaged, func(file, content string) bool { return content == "" && p.files[file] != "" })
	tar := fixture.Save(p.dir, "damaged.tar", damaged.Tar("package"))
	r := decode[report.Report](p.T, p.pkgdiff(0, "api", p.tarball, tar, "--format", "json"))
	return failure, slices.DeleteFunc(r.Findings, func(f report.Finding) bool { return !f.Defect || f.Level != report.Breaking })
}

// declares reports whether the package's declarations have a value of a name.
func (p *nodeProject) declares(name string) bool {
	declaration := regexp.MustCompile(`\b(function|const|class|enum|let|var|as) ` + regexp.QuoteMeta(name) + `\b`)
	for file, content := range p.files {
		if strings.Contains(file, ".d.") && declaration.MatchString(content) {
			return true
		}
	}
	return false
}
