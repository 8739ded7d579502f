package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/gate"
	"pkgdiff/internal/report"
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
				if !shown && (block[1] != "sh" || !strings.HasPrefix(strings.TrimPrefix(line, "go run ./cmd/"), "pkgdiff ")) {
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

// The schema is for editors. It must take what pkgdiff takes, and refuse the same mistakes.
func TestThePolicySchemaIsCurrent(t *testing.T) {
	const path = "../../docs/policy.schema.json"
	type object = map[string]any
	described := func(text string, schema object) object {
		schema["description"] = text
		return schema
	}
	table := func(properties object) object {
		return object{"type": "object", "additionalProperties": false, "properties": properties}
	}
	level := func(why string) object { return object{"description": why, "$ref": "#/$defs/level"} }
	rules, caveats := object{}, object{}
	for _, r := range rule.All() {
		rules[r.ID] = level(r.Why)
	}
	for _, c := range rule.AllCaveats() {
		caveats[c.ID] = level(c.Why)
	}
	glob := object{"type": "string", "minLength": 1}
	acceptance := table(object{
		"rule":    described("The rule whose findings are waved through.", object{"enum": rule.IDs()}),
		"symbol":  described("A glob of symbols, or a list of them.", object{"anyOf": []object{glob, {"type": "array", "minItems": 1, "items": glob}}}),
		"package": described("A glob of packages.", object{"type": "string"}),
		"reason":  described("Why this is safe. The report shows it.", object{"type": "string"}),
		"until":   described("The last day on which it counts, such as 2027-06-30.", object{}),
	})
	acceptance["required"] = []string{"rule"}
	keys := object{
		"fail-on":    described("What makes the gate fail.", object{"enum": gate.Modes()}),
		"min-age":    described("How old a published release must be, such as 7d.", object{"type": "string", "pattern": "^(0|[0-9]+[mhdw])$"}),
		"versioning": described("Under calendar, no version announces a break.", object{"enum": gate.Versionings()}),
		"rules":      described("Other levels for rules.", table(rules)),
		"caveats":    described("Other ceilings for caveats.", table(caveats)),
		"surface": table(object{
			"public":   described("Globs of symbols that are public, whatever marks them.", object{"type": "array", "items": glob}),
			"internal": described("Globs of symbols whose changes are at most risky.", object{"type": "array", "items": glob}),
		}),
		"accept": described("Findings that are waved through.", object{"type": "array", "items": acceptance}),
	}
	if !slices.Equal(slices.Sorted(maps.Keys(keys)), slices.Sorted(slices.Values(gate.Keys()))) {
		t.Error("the schema and the policy have different keys")
	}
	schema := table(keys)
	schema["$schema"], schema["title"], schema["$defs"] = "https://json-schema.org/draft/2020-12/schema", gate.FileName, object{"level": object{"enum": report.Levels()}}
	want, _ := json.MarshalIndent(schema, "", "  ")
	if want = append(want, '\n'); *update {
		fixture.Save("", path, want)
	}
	if got, _ := os.ReadFile(path); string(got) != string(want) {
		t.Error("docs/policy.schema.json is out of date; run make golden")
	}
	for _, text := range []string{
		"", `versioning = "calendar"`, `versioning = "dates"`, `fail_on = "any"`, `min-age = "7d"`, `min-age = "7"`, `min-age = 7`, "[surface]\ninternal = [\"a.*\"]", "[surface]\npublic = \"a\"",
		"[surface]\npublic = [\"\"]", "[surface]\nprivate = []", "[rules]\nremoved = \"info\"", "[rules]\nremove = \"info\"", "[caveats]\nnot-read = \"off\"",
		"[[accept]]\nrule = \"removed\"\nsymbol = [\"a\"]\nuntil = 2027-06-30", "[[accept]]\nsymbol = \"a\"", "[[accept]]\nrule = \"removed\"\nsymbol = []",
	} {
		document := object{}
		if err := toml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		asJSON, _ := json.Marshal(document)
		_, refusal := gate.Parse("policy", text)
		if complaint := fixture.Validate(path, false, asJSON); (refusal == nil) != (complaint == nil) {
			t.Errorf("%q: pkgdiff says %v, and the schema %v", text, refusal, complaint)
		}
	}
}
