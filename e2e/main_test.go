//go:build e2e

// Package e2e runs the built binary on real packages, real registries on loopback, real installers and a browser.
package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

var (
	root, _ = filepath.Abs("..")
	work    = cmp.Or(os.Getenv("WORK"), filepath.Join(root, ".work"))
	binary  = filepath.Join(root, "bin", "pkgdiff")
)

func nodeTool(path string) string   { return filepath.Join(work, "node", "node_modules", path) }
func pythonTool(name string) string { return filepath.Join(work, "python", "bin", name) }

// user has a home folder of their own, and settings that name only a loopback registry.
type user struct {
	*testing.T
	home, dir string
	environ   []string
}

// nowhere is a registry address for runs on local files. Nothing asks it.
const nowhere = "http://registry.example.com"

func newUser(t *testing.T, registry string) *user {
	home := t.TempDir()
	return &user{t, home, home, append(fixture.Environ(home, registry), "npm_config_update_notifier=false", "PIP_DISABLE_PIP_VERSION_CHECK=1")}
}

// machineUser has the machine's own settings, for npm, pip and go themselves.
func machineUser(t *testing.T) *user { return &user{t, "", t.TempDir(), os.Environ()} }

func (u *user) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), args[0], args[1:]...)
	command.Dir, command.Env = u.dir, u.environ
	return command
}

// exits runs a program, wants an exit code, and returns its stdout.
func (u *user) exits(want int, args ...string) string {
	u.Helper()
	var stdout, stderr bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) || command.ProcessState.ExitCode() != want {
		u.Fatalf("%q: %v, want exit %d\n%.4000s\n%.4000s", args, err, want, &stdout, &stderr)
	}
	return stdout.String()
}

func (u *user) run(args ...string) string {
	u.Helper()
	return u.exits(0, args...)
}

func (u *user) pkgdiff(want int, args ...string) string {
	u.Helper()
	return u.exits(want, append([]string{binary}, args...)...)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}

// report runs a command for its JSON, which must follow the published schema.
func (u *user) report(want int, args ...string) report.Report {
	u.Helper()
	output := u.pkgdiff(want, append(slices.Clone(args), "--format", "json")...)
	if err := fixture.Validate(filepath.Join(root, "docs", "report.schema.json"), true, []byte(output)); err != nil {
		u.Error(err)
	}
	return decode[report.Report](u.T, output)
}

func (u *user) contains(output string, texts ...string) {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			u.Errorf("no %q in:\n%.4000s", text, output)
		}
	}
}

func fetch(t *testing.T, kind, name, version string) string {
	t.Helper()
	path, err := fixture.Fetch(work, kind, name, version)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// view gives the registry's manifest of a release, and asks npm for it once.
func view(t *testing.T, name, version string) map[string]any {
	file := filepath.Join("views", strings.ReplaceAll(name, "/", "_")+"@"+version)
	if _, err := os.Stat(filepath.Join(work, file)); err != nil {
		fixture.Save(work, file, []byte(machineUser(t).run("npm", "view", "--json", name+"@"+version)))
	}
	return decode[map[string]any](t, string(read(t, filepath.Join(work, file))))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// rows reads a table in testdata, without its comments.
func rows(t *testing.T, name string) (all [][]string) {
	for line := range strings.Lines(string(read(t, filepath.Join("testdata", name)))) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			all = append(all, fields)
		}
	}
	return all
}

// unpack uses the system's own tools, so that it shares no fault with pkgdiff.
func (u *user) unpack(archive, folder string) string {
	fixture.Files{}.Write(folder)
	if strings.HasSuffix(archive, ".whl") {
		u.run("unzip", "-q", archive, "-d", folder)
	} else {
		u.run("tar", "-xf", archive, "-C", folder, "--strip-components=1")
	}
	return folder
}
