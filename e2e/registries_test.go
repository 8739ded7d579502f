//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

// sdk makes one small package for either ecosystem, with a function for each name.
func sdk(ecosystem, version string, functions ...string) (fileName string, data []byte) {
	files := fixture.Files{}
	for _, name := range functions {
		files["index.d.ts"] += fmt.Sprintf("export declare function %s(%[1]s: string): void;\n", name)
		files["sdk/__init__.py"] += fmt.Sprintf("def %s(%[1]s): ...\n", name)
	}
	if ecosystem == "npm" {
		return "sdk-" + version + ".tgz", files.Tarball("@private/sdk", version)
	}
	return "sdk-" + version + "-py3-none-any.whl", files.Wheel("sdk", version)
}

func TestAPublisherOnPrivateRegistries(t *testing.T) {
	t.Parallel()
	npm := startVerdaccio(t)
	index, folder := startPypiserver(t, true)
	for ecosystem, name := range map[string]string{"npm": "@private/sdk", "pypi": "sdk"} {
		u := newUser(t, index)
		u.environ = append(u.environ, "npm_config_registry="+npm.url)
		built := func(version string, functions ...string) string {
			fileName, data := sdk(ecosystem, version, functions...)
			return fixture.Save(u.home, fileName, data)
		}
		refused, _ := u.command(binary, "versions", ecosystem, name).CombinedOutput()
		u.contains(string(refused), "(no credentials were sent)")
		fixture.Files{".npmrc": npm.npmrc(), ".netrc": "machine 127.0.0.1 login tester password " + password}.Write(u.home)
		for _, path := range []string{built("1.0.0", "start", "stop"), built("1.1.0", "start", "stop", "pause"), built("2.0.0", "start")} {
			if ecosystem == "npm" {
				u.run("npm", "publish", path, "--registry", npm.url)
			} else {
				fixture.Save(folder, filepath.Base(path), read(t, path))
			}
		}
		u.pkgdiff(0, "check", built("2.1.0", "start", "resume"))
		u.contains(u.pkgdiff(1, "check", built("2.0.1", "resume")), "release this as 3.0.0")
		u.pkgdiff(0, "check", built("3.0.0", "resume"))
		u.pkgdiff(0, "check", built("2.0.1", "resume"), "--accept", "removed:*start")
		if r := u.report(1, "check", built("1.1.1", "start", "stop")); r.Old.Version != "1.1.0" {
			t.Errorf("a backport was judged against %s", r.Old.Version)
		}

		locks := map[string]string{"npm": `{"lockfileVersion": 1, "dependencies": {"@private/sdk": {"version": "%s"}}}`, "pypi": "sdk==%s"}
		fixture.Files{"old.lock": fmt.Sprintf(locks[ecosystem], "1.1.0"), "new.lock": fmt.Sprintf(locks[ecosystem], "2.0.0")}.Write(u.home)
		for line, want := range map[string]string{
			"diff E P": "-export declare function stop", "api E P": "function removed", "versions E P": "3 releases", "info E P": "2.0.0", "ls E P": "index.d.ts",
			"cat E P 1.0.0 index.d.ts": "function stop", "verify E P": "matches the registry's", "history E P 1.0.0 2.0.0": "2 breaking",
			"lock old.lock new.lock": "2 breaking", "diff E P 1.1.0 2.0.0 --offline": "1.1.0 → 2.0.0",
		} {
			output, err := u.command(append([]string{binary, "-v"}, strings.Fields(strings.Replace(line, "E P", ecosystem+" "+name, 1))...)...).CombinedOutput()
			kept := fmt.Sprint(string(output), fixture.ReadFolder(u.home+"/cache"))
			if u.contains(string(output), want); err != nil || strings.Contains(kept, npm.token) || strings.Contains(kept, password) {
				t.Errorf("%s: %v, or a credential was shown or cached", line, err)
			}
		}
	}
}

func (u *user) chosen(ecosystem, spec string) string {
	return decode[report.Listing](u.T, u.pkgdiff(0, "ls", ecosystem, "lib", spec, "--format", "json")).Release.Version
}

func TestNpmSpecsResolveAsNpmDoes(t *testing.T) {
	t.Parallel()
	npm := startVerdaccio(t)
	for _, c := range [][2]string{
		{"0.1.0"}, {"0.1.5"}, {"0.2.0"}, {"1.0.0"}, {"1.2.3-beta.2"}, {"1.2.3-beta.10"}, {"1.2.4-beta.1"}, {"1.3.0"}, {"1.4.0"},
		{"2.0.0", "latest"}, {"2.1.0"}, {"3.0.0"}, {"4.0.0-rc.1", "next"},
	} {
		tag := c[1]
		if tag == "" {
			tag = "other"
		}
		npm.stock(fixture.Files{}.Tarball("lib", c[0]), tag)
	}
	u := newUser(t, npm.url)
	fixture.Files{".npmrc": npm.npmrc()}.Write(u.home)
	u.run("npm", "deprecate", "lib@1.4.0 || 3.0.0", "do not use")
	for _, spec := range []string{
		"latest", "next", "*", "v1.0.0", "^0.1.0", "~0", "1", "1.4", "^2", ">=1.0.0", ">2.0.0", "^3", "0.1.0 - 1.0",
		"~1.2.3-beta.2", ">=4.0.0-0", "<1 || 1.0.x", "=1.4.0", "<2.0.0",
	} {
		want := decode[[]struct{ Version string }](t, u.run("npm", "pack", "--dry-run", "--json", "lib@"+spec))[0].Version
		if got := u.chosen("npm", spec); got != want {
			t.Errorf("%s: got %s, and npm takes %s", spec, got, want)
		}
	}
}

// pypiserver cannot yank, so this index is the project's own.
func TestPythonSpecsResolveAsPipDoes(t *testing.T) {
	t.Parallel()
	index := fixture.NewRegistry()
	defer index.Close()
	for _, version := range strings.Fields("0.9 1.0 1.0.post1 1.1a1 1.1 1.2 1.10 2.0rc1 2.0 2.1 3.0.dev1 3.0b1") {
		index.Upload("lib-"+version+"-py3-none-any.whl", fixture.Files{}.Wheel("lib", version), map[string]any{"yanked": version == "1.10" || version == "2.1"})
	}
	u := newUser(t, index.URL)
	for _, spec := range []string{
		">=0", "==1.0.0", "==1.*", "==1.10", "~=1.0.0", "~=1.1", "<2", "<=2.0rc1", ">1.0,<1.2", "!=2.0", ">=3.0.dev0", "==2.1", "==1.1-alpha.1", "<1.1", ">=2.0rc1,<3",
	} {
		folder := t.TempDir()
		u.run(pythonTool("pip"), "download", "--quiet", "--no-deps", "--dest", folder, "lib"+spec)
		files, _ := filepath.Glob(folder + "/*")
		if got, want := u.chosen("pypi", spec), strings.Split(filepath.Base(files[0]), "-")[1]; got != want {
			t.Errorf("%s: got %s, and pip takes %s", spec, got, want)
		}
	}
}

func TestProcessesShareACacheAndSomeAreKilled(t *testing.T) {
	t.Parallel()
	registry := fixture.NewRegistry()
	defer registry.Close()
	noise := make([]byte, 1<<20)
	for _, version := range []string{"1.0.0", "1.0.1"} {
		_, _ = rand.NewChaCha8([32]byte{version[4]}).Read(noise)
		tarball := fixture.Files{"noise": string(noise)}.Tarball("lib", version)
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	halfway, resume := make(chan bool, 99), make(chan bool)
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if body := registry.File(r.URL.Path); strings.HasSuffix(r.URL.Path, ".tgz") {
			_, _ = w.Write(body[:len(body)/2])
			halfway <- true
			<-resume
			_, _ = w.Write(body[len(body)/2:])
			return true
		}
		return false
	})
	u := newUser(t, registry.URL)
	var processes []*exec.Cmd
	for range 8 {
		process := u.command(binary, "npm", "lib", "1.0.0", "1.0.1")
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		processes = append(processes, process)
	}
	for range 16 {
		select {
		case <-halfway:
		case <-time.After(time.Minute):
			t.Error("a download did not start")
		}
	}
	for i, signal := range []os.Signal{os.Kill, os.Kill, os.Kill, os.Interrupt} {
		_ = processes[i].Process.Signal(signal)
		_ = processes[i].Wait()
	}
	close(resume)
	for _, survivor := range processes[4:] {
		if err := survivor.Wait(); err != nil {
			t.Error(err)
		}
	}
	u.contains(u.pkgdiff(0, "npm", "lib", "1.0.0", "1.0.1", "--offline"), "2 files changed")
	// Only a kill leaves its partial files, which prune removes later.
	if partial, _ := filepath.Glob(u.home + "/cache/*/*/partial-*"); len(partial) != 6 || processes[3].ProcessState.ExitCode() != 130 {
		t.Errorf("%d partial files are left, and an interrupt gave %v", len(partial), processes[3].ProcessState)
	}
}

func TestAHugePackumentIsReadInLittleMemory(t *testing.T) {
	t.Parallel()
	registry := fixture.NewRegistry()
	defer registry.Close()
	tarball := fixture.Files{}.Tarball("lib", "1.0.0")
	registry.Publish(fixture.Manifest(tarball), tarball)
	var dependencies []string
	for i := range 200 {
		dependencies = append(dependencies, fmt.Sprintf(`"dependency-%d":"^1.2.3"`, i))
	}
	release := `"0.0.%d":{"name":"lib","dist":{"shasum":"ab"},"devDependencies":{` + strings.Join(dependencies, ",") + "}},"
	before, after, _ := strings.Cut(string(registry.File("/lib")), `"versions":{`)
	registry.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/lib" {
			return false
		}
		fmt.Fprint(w, before, `"versions":{`)
		for i := range 100<<20/len(release) + 1 {
			fmt.Fprintf(w, release, i)
		}
		fmt.Fprint(w, after)
		return true
	})
	u := newUser(t, registry.URL)
	// A child's peak starts at its parent's, so a small one stands between this large process and the measured one.
	for _, line := range []string{"info npm lib", "versions npm lib", "versions npm lib --offline"} {
		const measure = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)`
		peak := decode[int](t, u.run(append([]string{"python3", "-c", measure, binary}, strings.Fields(line)...)...))
		if t.Logf("%s: %d MiB", line, peak); peak >= 256 {
			t.Errorf("%s took %d MiB", line, peak)
		}
	}
}
