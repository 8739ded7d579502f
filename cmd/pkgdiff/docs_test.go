package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/rule"
)

func TestTheListOfRulesIsCurrent(t *testing.T) {
	const path = "../../docs/rules.md"
	code := func(text string) string {
		if text == "" {
			return ""
		}
		return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
	}
	want := "# Rules\n\nThis page comes from the table in `internal/rule`, as does `pkgdiff rules`. The level is the usual one; a [caveat](#caveats) lowers it.\n\n" +
		"| rule | kind | level | why | old | new | what it hurts |\n| --- | --- | --- | --- | --- | --- | --- |\n"
	for _, r := range rule.All() {
		want += fmt.Sprintf("| `%s` | %s | %s | %s | %s | %s | %s |\n", r.ID, r.Kind, r.Level, r.Why, code(r.Old), code(r.New), code(r.Use))
	}
	want += "\n## Caveats\n\nA finding is no higher than the ceiling of any of its caveats. [A policy](gate.md#the-policy) can move each ceiling.\n\n" +
		"| caveat | ceiling | why |\n| --- | --- | --- |\n"
	for _, c := range rule.AllCaveats() {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", c.ID, c.Ceiling, c.Why)
	}
	if *update {
		fixture.Save("", path, []byte(want))
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Error("docs/rules.md is out of date; run make golden")
	}
}

// exampleProject has all that the examples in the docs name.
func exampleProject(t *testing.T) (folder string, environ []string) {
	registry := fixture.NewRegistry()
	t.Cleanup(registry.Close)
	folder = t.TempDir()
	project := fixture.Files{"src/main.ts": "import { createApp } from 'my-sdk';\n"}
	for name, content := range fixture.ReadFolder("../../examples") {
		project["examples/"+name] = content
	}
	for i, version := range []string{"1.4.0", "1.4.1"} {
		files := fixture.ReadFolder("../../examples/sdk-" + version)
		tarball := files.Tarball("", "")
		registry.Publish(fixture.Manifest(tarball), tarball)
		registry.Upload("my_sdk-"+version+"-py3-none-any.whl", fixture.Files{"my_sdk.py": "a = 1\n"}.Wheel("my_sdk", version), nil)
		project[[]string{"old/", ""}[i]+"package-lock.json"] = `{"lockfileVersion": 1, "dependencies": {"my-sdk": {"version": "` + version + `"}}}`
		project["my-sdk-1.5.0.tgz"] = string(fixture.Files{"index.d.ts": files["index.d.ts"]}.Tarball("my-sdk", "1.5.0"))
	}
	project.Write(folder)
	// A binary that is built for coverage warns unless it has somewhere to write.
	return folder, append(fixture.Environ(folder, registry.URL), "GOCOVERDIR="+t.TempDir())
}

// An sh block's pkgdiff lines must not exit 2, and a console block must print what it shows.
func TestTheExamplesInTheDocs(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	folder, environ := exampleProject(t)
	shell := func(line string) (string, int) {
		command := exec.Command("sh", "-c", strings.Replace(line, "go run ./cmd/pkgdiff", "pkgdiff", 1))
		command.Dir, command.Env = folder, environ
		output, _ := command.CombinedOutput()
		return string(output), command.ProcessState.ExitCode()
	}
	shell("git init -q -b main && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m start")
	pages, _ := filepath.Glob("../../docs/*.md")
	ran := 0
	for _, page := range append(pages, "../../README.md") {
		text, _ := os.ReadFile(page)
		for _, block := range regexp.MustCompile("(?s)```(sh|console|toml)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			if _, err := gate.Parse(page, block[2]); block[1] == "toml" && err != nil {
				t.Error(err)
			}
			for line := range strings.Lines(block[2]) {
				command, shown := strings.CutPrefix(line, "$ ")
				if !shown && (block[1] != "sh" || !strings.HasPrefix(line, "pkgdiff ")) {
					continue
				}
				ran++
				if output, code := shell(command); code > 1 || shown && line+output != block[2] {
					t.Errorf("%s: %s exits %d with:\n%s", page, command, code, output)
				}
			}
		}
	}
	if ran < 20 {
		t.Errorf("only %d examples were found", ran)
	}
}
