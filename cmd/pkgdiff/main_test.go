package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pkgdiff/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the golden output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pkgdiff": main}) }

func TestScripts(t *testing.T) {
	schema, _ := filepath.Abs("../../docs/report.schema.json")
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			registry := fixture.NewRegistry()
			env.Defer(registry.Close)
			env.Values["registry"] = registry
			for _, pair := range append(fixture.Environ(env.WorkDir+"/home", registry.URL), "REGISTRY="+registry.URL) {
				if name, value, _ := strings.Cut(pair, "="); name != "PATH" {
					env.Setenv(name, value)
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"pack": pack, "publish": publish, "exits": exits, "branch": branch, "requests": requests,
			// stable makes stdout fit to compare, after checking a JSON report against the published schema.
			"stable": func(ts *testscript.TestScript, _ bool, _ []string) {
				if strings.HasPrefix(ts.ReadFile("stdout"), "{") {
					ts.Check(fixture.Validate(schema, true, []byte(ts.ReadFile("stdout"))))
				}
				output := stable(ts, ts.ReadFile("stdout"))
				fmt.Fprint(ts.Stdout(), output)
			},
		},
	})
}

func build(ts *testscript.TestScript, folder, file string) []byte {
	files := fixture.ReadFolder(ts.MkAbs(folder))
	name, version, _ := strings.Cut(strings.NewReplacer(".tgz", "", ".tar.gz", "", ".whl", "").Replace(filepath.Base(file)), "-")
	for path, content := range files {
		files[path] = strings.ReplaceAll(content, "VERSION", version)
	}
	switch filepath.Ext(file) {
	case ".tgz":
		return files.Tarball(strings.Replace(name, "+", "/", 1), version)
	case ".gz":
		return files.Sdist(name, version)
	}
	version, _, _ = strings.Cut(version, "-")
	return files.Wheel(name, version)
}

// pack FOLDER NAME-VERSION.SUFFIX packs a folder. A "+" in the name stands for a scope's slash.
func pack(ts *testscript.TestScript, _ bool, args []string) {
	fixture.Save(ts.MkAbs("."), args[1], build(ts, args[0], args[1]))
}

// publish FOLDER NAME-VERSION.SUFFIX [JSON] packs a folder into the registry, with more keys for its entry.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	registry, data, extra := ts.Value("registry").(*fixture.Registry), build(ts, args[0], args[1]), map[string]any{}
	if len(args) > 2 {
		ts.Check(json.Unmarshal([]byte(args[2]), &extra))
	}
	if filepath.Ext(args[1]) != ".tgz" {
		registry.Upload(args[1], data, extra)
		return
	}
	manifest := fixture.Manifest(data)
	maps.Copy(manifest, extra)
	registry.Publish(manifest, data)
}

// exits CODE ARG... runs pkgdiff, and wants that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failure := (*exec.ExitError)(nil); errors.As(ts.Exec("pkgdiff", args[1:]...), &failure) {
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// requests N wants that many requests since it was last used, or any number for "any".
func requests(ts *testscript.TestScript, _ bool, args []string) {
	if got := len(ts.Value("registry").(*fixture.Registry).Requests()); args[0] != "any" && strconv.Itoa(got) != args[0] {
		ts.Fatalf("%d requests, want %s", got, args[0])
	}
}

var packed = regexp.MustCompile(`(sha512-|sha256:)[\w+/=…]+|(files?, |packed in )[\d.]+ (Ki)?B *|("size": )\d+`)

// stable blanks what depends on the port or on the compressor.
func stable(ts *testscript.TestScript, output string) string {
	return packed.ReplaceAllString(strings.ReplaceAll(output, ts.Getenv("REGISTRY"), "REGISTRY"), "$1$2$4~")
}

// branch NAME enters NAME/new, as the working tree of a repository whose main branch holds NAME/old.
func branch(ts *testscript.TestScript, _ bool, args []string) {
	folder := filepath.Join(ts.Getenv("WORK"), args[0])
	ts.Check(ts.Chdir(filepath.Join(folder, "new")))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	ts.Check(ts.Exec("git", "--work-tree", filepath.Join(folder, "old"), "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-qm", "start"))
}
