//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pkgdiff/internal/report"
	"pkgdiff/internal/source"
	"pkgdiff/internal/surface"
)

// surfaceOf also wants a release to be readable, and to have no finding against itself.
func surfaceOf(u *user, path string) *surface.Surface {
	for _, finding := range u.report(0, "api", path, path).Findings {
		if finding.Level != report.Info {
			u.Errorf("against itself: %+v", finding)
		}
	}
	artifacts, err := (&source.Loader{}).Open(u.Context(), source.Ref{Path: path})
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(artifacts[0].Close)
	s, err := artifacts[0].Surface(artifacts[0].Side.Name)
	if err != nil {
		u.Fatal(err)
	}
	return s
}

func outline(prefix string, container *surface.Symbol, depth int) (names []string) {
	for _, export := range container.Exports {
		if strings.HasPrefix(export.Name, "* from ") {
			continue
		}
		names = append(names, prefix+export.Name)
		if s := export.Symbol; s.Kind != surface.Alias && s.Type != nil && s.Type.Shape != nil {
			for _, member := range s.Type.Shape.Members {
				if !strings.HasPrefix(member.Name, "[") && !strings.HasPrefix(member.Name, "__") {
					names = append(names, prefix+export.Name+"#"+member.Name)
				}
			}
		}
		if depth < 2 {
			names = append(names, outline(prefix+export.Name+".", export.Symbol, depth+1)...)
		}
	}
	return names
}

func onlyIn(a, b []string) []string {
	slices.Sort(b)
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool { _, found := slices.BinarySearch(b, name); return found })
}

func unexplained(t *testing.T, differences []string) []string {
	known := rows(t, "differences.txt")
	return slices.DeleteFunc(differences, func(difference string) bool {
		return slices.ContainsFunc(known, func(row []string) bool { return strings.HasPrefix(difference, row[0]) })
	})
}

func TestDeclarationsAgreeWithTheCompiler(t *testing.T) {
	t.Parallel()
	checked := 0
	for _, row := range append(rows(t, "upgrades.txt"), []string{"npm", "typescript", "", "5.5.4"}) {
		if row[0] != "npm" {
			continue
		}
		u, path := newUser(t, nowhere), fetch(t, "npm", row[1], row[3])
		modules := surfaceOf(u, path).Modules
		main, oracle := modules[0], []string{"node", filepath.Join(root, "e2e/testdata/exports.cjs"), nodeTool("typescript"), u.home}
		for _, module := range modules {
			if !module.Deep {
				oracle = append(oracle, module.Name)
			}
		}
		if main.Untyped == nil || len(main.Root.Exports) == 0 {
			continue
		}
		u.unpack(path, filepath.Join(u.home, "node_modules", row[1]))
		theirs := decode[[]string](t, u.run(oracle...))
		ours := outline("", main.Root, 0)
		if missed, invented := onlyIn(theirs, ours), unexplained(t, onlyIn(ours, theirs)); len(missed)+len(invented) > 0 {
			t.Errorf("%s: missed %.600s, invented %.600s", row[1], strings.Join(missed, " "), strings.Join(invented, " "))
		}
		checked++
		t.Logf("%s: %d names and members", row[1], len(theirs))
	}
	if checked < 25 {
		t.Errorf("only %d packages were checked", checked)
	}
}

type claim struct {
	Public     bool            `json:"public"`
	Parameters []string        `json:"parameters"`
	Members    map[string]bool `json:"members"`
}

func claimOf(export surface.Export) claim {
	s, c := export.Symbol, claim{Public: export.Visibility == surface.Public && !strings.HasPrefix(export.Name, "* from ")}
	switch {
	case strings.HasSuffix(s.File, ".pyi"):
	case s.Kind == surface.Function && len(s.Value.Shape.Calls) == 1:
		c.Parameters = []string{}
		for _, parameter := range s.Value.Shape.Calls[0].Parameters {
			c.Parameters = append(c.Parameters, parameter.Name)
		}
	case s.Kind == surface.Class:
		c.Members = map[string]bool{}
		for _, member := range s.Type.Shape.Members {
			c.Members[member.Name] = member.Kind == surface.Method
		}
	}
	return c
}

func TestWheelsAgreeWithCPython(t *testing.T) {
	t.Parallel()
	wheels := slices.DeleteFunc(rows(t, "upgrades.txt"), func(row []string) bool { return row[0] != "pypi" })
	machine, site := machineUser(t), t.TempDir()
	install := []string{"python3", "-m", "pip", "install", "--quiet", "--no-compile", "--target", site}
	for _, row := range wheels {
		install = append(install, row[1]+"=="+row[3])
	}
	machine.run(install...)
	for _, row := range wheels {
		u, claims := newUser(t, nowhere), map[string]map[string]claim{}
		for _, module := range surfaceOf(u, fetch(t, "pypi", row[1], row[3])).Modules {
			claims[module.Name] = map[string]claim{}
			for _, export := range module.Root.Exports {
				// A stub may say more than its module does, so it must only miss nothing.
				if claims[module.Name][export.Name] = (claim{}); !strings.HasSuffix(module.Root.File, ".pyi") {
					claims[module.Name][export.Name] = claimOf(export)
				}
			}
		}
		input, _ := json.Marshal(claims)
		python := u.command(pythonTool("python"), "-S", filepath.Join(root, "e2e/testdata/exports.py"))
		python.Env, python.Stdin = append(python.Env, "PYTHONPATH="+site), bytes.NewReader(input)
		output, err := python.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", row[1], err, output)
		}
		result := decode[struct {
			Checked  int
			Problems []string
		}](t, string(output))
		problems := unexplained(t, result.Problems)
		if t.Logf("%s: %d names", row[1], result.Checked); len(problems) > 0 || result.Checked == 0 {
			t.Errorf("%s: %.1500s", row[1], strings.Join(problems, "; "))
		}
	}
}
