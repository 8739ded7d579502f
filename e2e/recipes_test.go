//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"pkgdiff/internal/fixture"
)

func readYAML[T any](t *testing.T, name string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal(read(t, filepath.Join(root, name)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func lockOf(version string) []byte {
	return []byte(`{"lockfileVersion": 3, "packages": {"": {"dependencies": {"helper": "*"}}, "node_modules/helper": {"version": "` + version + `"}}}`)
}

// newLibrary is a published package that calls a dependency. That one keeps the function in 1.1.0, and drops it in 2.0.0.
func newLibrary(t *testing.T) *user {
	registry := registryWith(t)
	files := fixture.Files{
		"package.json": `{"name": "kit", "version": "1.0.0", "types": "index.d.ts", "files": ["index.d.ts"], "dependencies": {"helper": "*"}}`,
		"index.d.ts":   "export declare function run(): void;\n", "package-lock.json": string(lockOf("1.0.0")),
		"src/main.ts": "import { help } from 'helper';\nhelp();\n",
	}
	tarballs := [][]byte{fixture.Files{"package.json": files["package.json"], "index.d.ts": files["index.d.ts"]}.Tarball("", "")}
	for version, name := range map[string]string{"1.0.0": "help", "1.1.0": "help", "2.0.0": "other"} {
		tarballs = append(tarballs, fixture.Files{"index.d.ts": "export declare function " + name + "(): void;\n"}.Tarball("helper", version))
	}
	for _, tarball := range tarballs {
		registry.Publish(fixture.Manifest(tarball), tarball)
	}
	return newProject(t, registry.URL, files)
}

func TestThePreCommitRecipe(t *testing.T) {
	t.Parallel()
	u := newLibrary(t)
	fixture.Save(u.dir, ".pre-commit-config.yaml", read(t, filepath.Join(root, "examples/pre-commit-config.yaml")))
	u.run("sh", "-c", "pre-commit install && git add . && git commit -m hooks")
	commit := func(want int) string { return u.exits(want, "sh", "-c", "git commit --all -m change 2>&1") }
	fixture.Save(u.dir, "package-lock.json", lockOf("2.0.0"))
	u.contains(commit(1), "src/main.ts")
	fixture.Save(u.dir, "package-lock.json", lockOf("1.1.0"))
	commit(0)
	fixture.Save(u.dir, "index.d.ts", []byte("export {};\n"))
	u.contains(commit(1), "run: function removed")
}

func TestTheGitLabRecipe(t *testing.T) {
	t.Parallel()
	jobs := readYAML[map[string]struct{ Script []string }](t, "examples/gitlab-ci.yml")
	u, builder := newLibrary(t), machineUser(t)
	job := func(u *user, want int, name string) string {
		return u.exits(want, "sh", "-ec", strings.Join(jobs[name].Script, "\n"))
	}
	source := newProject(t, nowhere, fixture.Files{"README": ""})
	source.run("sh", "-c", `for name in go.mod go.sum cmd internal; do cp -R "$0/$name" .; done; git add . && git commit -qm source`, root)
	builder.dir, builder.environ = u.dir, append(builder.environ, "PKGDIFF_REPOSITORY=file://"+source.dir)
	job(builder, 0, "pkgdiff")
	u.environ = append(u.environ, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+strings.TrimSpace(u.run("git", "rev-parse", "HEAD")))
	u.run("rm", "-rf", ".pkgdiff-source")
	job(u, 0, "check")
	job(u, 0, "lock")
	fixture.Files{"package-lock.json": string(lockOf("2.0.0")), "index.d.ts": "export {};\n"}.Write(u.dir)
	u.contains(job(u, 1, "check"), "run: function removed")
	u.contains(job(u, 1, "lock"), "src/main.ts")
	u.contains(string(read(t, filepath.Join(u.dir, "upgrades.html"))), "<html")
}

type comment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// pullRequest stands in for GitHub's three calls on the comments of one pull request.
type pullRequest struct {
	sync.Mutex
	comments []comment
}

func (p *pullRequest) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	p.Lock()
	defer p.Unlock()
	var sent comment
	_ = json.NewDecoder(request.Body).Decode(&sent)
	call := request.Method + " " + strings.TrimPrefix(request.URL.Path, "/repos/team/kit/issues/")
	id, err := strconv.Atoi(strings.TrimPrefix(call, "PATCH comments/"))
	switch {
	case request.Header.Get("Authorization") != "Bearer writer":
		w.WriteHeader(http.StatusForbidden)
	case call == "GET 7/comments":
		page, _ := strconv.Atoi(request.FormValue("page"))
		_ = json.NewEncoder(w).Encode(p.comments[min(100*(page-1), len(p.comments)):min(100*page, len(p.comments))])
	case call == "POST 7/comments":
		p.comments = append(p.comments, comment{len(p.comments), sent.Body, map[string]string{"type": "Bot"}})
	case err == nil:
		p.comments[id].Body = sent.Body
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestTheBotRecipeKeepsOneComment(t *testing.T) {
	t.Parallel()
	const earlier = 130
	pull := &pullRequest{}
	for i := range earlier {
		pull.comments = append(pull.comments, comment{i, "<!-- pkgdiff review -->\ntyped by a person", map[string]string{"type": "User"}})
	}
	github := httptest.NewServer(pull)
	defer github.Close()
	type step struct {
		Run       string
		Env, With map[string]string
	}
	workflow := readYAML[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, "examples/bot-workflow.yml")
	action := readYAML[struct{ Runs struct{ Steps []step } }](t, "action.yml")
	u := newLibrary(t)
	u.run("git", "update-ref", "refs/remotes/origin/main", "HEAD")
	u.run("cp", binary, u.home)
	u.environ = append(u.environ, "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+u.home, "GITHUB_STEP_SUMMARY="+u.home+"/summary",
		"GITHUB_API_URL="+github.URL, "GITHUB_REPOSITORY=team/kit", "GITHUB_JOB=review")

	push := func(version, token string, want int) (log, body string) {
		fixture.Save(u.dir, "package-lock.json", lockOf(version))
		values := map[string]string{"github.base_ref": "main", "github.event.pull_request.number": "7", "inputs.token": token}
		expand := func(text string) string {
			return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(e string) string { return values[strings.Trim(e, "${} ")] })
		}
		for name, value := range workflow.Jobs["review"].Steps[2].With {
			values["inputs."+name] = expand(value)
		}
		for i, step := range action.Runs.Steps[2:] {
			runner := *u
			runner.environ = slices.Clone(u.environ)
			for name, value := range step.Env {
				runner.environ = append(runner.environ, fmt.Sprint(name, "=", expand(value)))
			}
			log += runner.exits([]int{want, 0}[i], "bash", "-eo", "pipefail", "-c", step.Run)
		}
		pull.Lock()
		defer pull.Unlock()
		if len(pull.comments) != earlier+1 {
			t.Fatalf("%d comments were added, want 1", len(pull.comments)-earlier)
		}
		return log, pull.comments[earlier].Body
	}
	_, body := push("2.0.0", "writer", 1)
	u.contains(body, "**FAIL**", "src/main.ts")
	_, body = push("1.1.0", "writer", 0)
	u.contains(body, "**PASS**")
	log, body := push("2.0.0", "reader", 1)
	u.contains(log+body, "::warning::pkgdiff could not write", "**PASS**")
}
