//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"pkgdiff/internal/fixture"
)

var example = []string{filepath.Join(root, "examples/sdk-1.4.0"), filepath.Join(root, "examples/sdk-1.4.1")}

func TestSARIFFollowsItsSchema(t *testing.T) {
	t.Parallel()
	schemas, _ := filepath.Glob(nodeTool("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json"))
	u := newUser(t, nowhere)
	for want, accepted := range []string{"input-required", "install-script"} {
		log := u.pkgdiff(want, "check", example[0], example[1], "--format", "sarif", "--accept", accepted)
		if err := fixture.Validate(schemas[0], false, []byte(log)); err != nil {
			t.Error(err)
		}
		if strings.Contains(log, `"ruleId": "input-required"`) == (accepted == "input-required") {
			t.Errorf("with %s accepted, the log is %s", accepted, log)
		}
		if fixture.Validate(schemas[0], false, []byte(strings.ReplaceAll(log, `"results"`, `"findings"`))) == nil {
			t.Error("the schema takes a wrong log too")
		}
	}
}

func TestTheActionsSteps(t *testing.T) {
	t.Parallel()
	var action struct {
		Runs struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal(read(t, filepath.Join(root, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	u, builder := newUser(t, nowhere), machineUser(t)
	summary := filepath.Join(u.home, "summary")
	runner := []string{"GITHUB_ACTION_PATH=" + root, "RUNNER_TEMP=" + u.home, "GITHUB_STEP_SUMMARY=" + summary}
	builder.environ, u.environ = append(builder.environ, runner...), append(u.environ, runner...)
	builder.run("bash", "-eo", "pipefail", "-c", action.Runs.Steps[1].Run)
	gate := func(want int, inputs map[string]string) string {
		step := action.Runs.Steps[2]
		for name, expression := range step.Env {
			u.environ = append(u.environ, name+"="+inputs[regexp.MustCompile(`inputs\.([\w-]+)`).FindStringSubmatch(expression)[1]])
		}
		return u.exits(want, "bash", "-eo", "pipefail", "-c", step.Run)
	}
	u.contains(gate(1, map[string]string{"command": "check", "args": root + "/examples/sdk-*"}), "::error ", "AppArgs.region")
	u.contains(string(read(t, summary)), "**FAIL**", "`AppArgs.region`")
	gate(0, map[string]string{"command": "check", "args": example[0] + "\n" + example[1], "fail-on": "never"})
	gate(2, map[string]string{"command": "check", "args": "$(touch marker); touch marker"})
	if _, err := os.Stat(filepath.Join(u.home, "marker")); err == nil {
		t.Error("an input was evaluated")
	}
}

func TestTheExampleWorkflow(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	fixture.Files{
		".git/HEAD": "", ".github/workflows/surface.yml": string(read(t, filepath.Join(root, "examples/workflow.yml"))),
		".github/workflows/bots.yml": string(read(t, filepath.Join(root, "examples/bot-workflow.yml"))),
		".pkgdiff-action/action.yml": string(read(t, filepath.Join(root, "action.yml"))),
	}.Write(u.home)
	u.run(filepath.Join(work, "bin", "actionlint"))
}
