//go:build e2e

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
)

// reader follows the code blocks of a page in order, so that the page is what is tested.
type reader struct {
	*user
	blocks [][]string
}

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

// follow opens a page at a heading, and stops at the next heading of that level. The test fails if it leaves a block unread.
func (u *user) follow(page, heading string) *reader {
	_, text, found := strings.Cut("\n"+string(read(u.T, filepath.Join(root, page))), "\n"+heading+"\n")
	if !found {
		u.Fatalf("%s has no heading %q", page, heading)
	}
	level, _, _ := strings.Cut(heading, " ")
	outside := codeBlock.ReplaceAllStringFunc(text, func(block string) string { return strings.Repeat(" ", len(block)) })
	if end := strings.Index(outside, "\n"+level+" "); end >= 0 {
		text = text[:end]
	}
	r := &reader{u, codeBlock.FindAllStringSubmatch(text, -1)}
	u.Cleanup(func() {
		if len(r.blocks) > 0 && !u.Failed() {
			u.Errorf("%s has a block that was not followed:\n%s", page, r.blocks[0][0])
		}
	})
	return r
}

func (r *reader) next(kind string) string {
	r.Helper()
	if len(r.blocks) == 0 || r.blocks[0][1] != kind {
		r.Fatalf("the next block is not %s: %q", kind, r.blocks)
	}
	block := r.blocks[0][2]
	r.blocks = r.blocks[1:]
	return block
}

// types runs the next block, and looks for the lines of the output that the page shows after it, in their order.
func (r *reader) types(want int) {
	r.Helper()
	script := r.next("bash")
	command := r.command("bash", "-eo", "pipefail", "-c", script)
	output, err := command.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) || command.ProcessState.ExitCode() != want {
		r.Fatalf("%s%v, want exit %d\n%.6000s", script, err, want, output)
	}
	if len(r.blocks) == 0 || r.blocks[0][1] != "text" {
		return
	}
	rest := "\n" + string(output)
	for run := range strings.SplitSeq(r.next("text"), "…\n") {
		var found bool
		if _, rest, found = strings.Cut(rest, "\n"+strings.TrimSuffix(run, "\n")); !found {
			r.Errorf("%sdoes not print:\n%sbut:\n%.6000s", script, run, output)
			break
		}
	}
}

// edits applies the next block, a diff, to a file.
func (r *reader) edits(file string) {
	r.Helper()
	sides := map[byte]string{}
	for line := range strings.Lines(r.next("diff")) {
		sides[line[0]] += line[1:]
	}
	text := string(read(r.T, filepath.Join(r.dir, file)))
	if !strings.Contains(text, sides['-']) {
		r.Fatalf("%s has no %q", file, sides['-'])
	}
	fixture.Save(r.dir, file, []byte(strings.Replace(text, sides['-'], sides['+'], 1)))
}

// newProject gives a user a repository whose main branch holds some files, with pkgdiff and the other tools on their path.
func newProject(t *testing.T, registry string, files fixture.Files) *user {
	u := newUser(t, registry)
	u.dir = filepath.Join(u.home, "project")
	files.Write(u.dir)
	fixture.Save(u.home, ".gitconfig", []byte("[user]\nname = test\nemail = test@example.com\n"))
	tools := []string{filepath.Dir(binary), nodeTool("typescript/bin"), filepath.Join(work, "publisher", "bin"), os.Getenv("PATH")}
	u.environ = append(u.environ, "PATH="+strings.Join(tools, ":"))
	u.run("sh", "-c", "git init -q -b main && git add . && git commit -qm start")
	return u
}

// registryWith serves real releases, each given as its kind, name and version.
func registryWith(t *testing.T, releases ...string) *fixture.Registry {
	registry := fixture.NewRegistry()
	t.Cleanup(registry.Close)
	for _, release := range releases {
		parts := strings.Fields(release)
		file := fetch(t, parts[0], parts[1], parts[2])
		if data := read(t, file); strings.HasSuffix(file, ".tgz") {
			registry.Publish(fixture.Manifest(data), data)
		} else {
			registry.Upload(filepath.Base(file), data, nil)
		}
	}
	return registry
}

func TestTheOpeningOfTheReadme(t *testing.T) {
	t.Parallel()
	registry := registryWith(t, "npm nanoid 5.0.8", "npm nanoid 5.0.9", "pypi httpx 0.27.2", "pypi httpx 0.28.0")
	r := newProject(t, registry.URL, fixture.Files{"README": ""}).follow("README.md", "## What it shows")
	r.types(0)
	r.types(0)
}

func TestTheReviewersWalkThrough(t *testing.T) {
	t.Parallel()
	registry := registryWith(t, "pypi httpx 0.27.2", "pypi httpx 0.28.0", "pypi itsdangerous 2.0.1", "pypi itsdangerous 2.1.0")
	r := newProject(t, registry.URL, fixture.Files{
		"requirements.txt": "httpx==0.27.2\nitsdangerous==2.0.1\n",
		"app/client.py":    "import httpx\n\n\ndef connect(proxy: str) -> httpx.Client:\n    return httpx.Client(proxies=proxy, timeout=10)\n",
		"app/tokens.py":    "from itsdangerous import URLSafeSerializer\n\n\ndef sign(key: str, data: object):\n    return URLSafeSerializer(key).dumps(data)\n",
	}).follow("docs/reviewing.md", "# Reviewing an upgrade")
	r.edits("requirements.txt")
	r.types(0)
	r.types(0)
	r.types(0)
	r.pkgdiff(1, "lock", "--base", "main", "--used-by", "app", "--fail-on", "breaking")
	r.edits("app/client.py")
	r.types(0)
}
