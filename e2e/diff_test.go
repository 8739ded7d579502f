//go:build e2e

package e2e

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/report"
)

func TestPatchesOfRealReleases(t *testing.T) {
	t.Parallel()
	npm := startVerdaccio(t)
	index, folder := startPypiserver(t, false)
	for _, c := range [][4]string{
		{"npm", "express", "4.18.2", "4.19.2"}, {"npm", "lodash", "4.17.20", "4.17.21"}, {"npm", "typescript", "5.4.5", "5.5.4"},
		{"npm", "@pulumi/aws", "6.83.0", "7.2.0"}, {"pypi", "jinja2", "3.0.3", "3.1.0"}, {"pypi", "markupsafe", "2.0.1", "2.1.0"}, {"sdist", "six", "1.15.0", "1.16.0"},
	} {
		t.Run(c[1], func(t *testing.T) {
			u, pair := newUser(t, npm.url), []string{"npm", c[1], c[2], c[3]}
			var trees [2]string
			for i, version := range c[2:] {
				path := fetch(t, c[0], c[1], version)
				if trees[i] = u.unpack(path, filepath.Join(u.home, version)); c[0] == "npm" {
					npm.stock(read(t, path), "latest")
				} else {
					pair = []string{"pypi", c[1], c[2], c[3], "--registry", index + "/simple"}
					fixture.Save(folder, filepath.Base(path), read(t, path))
				}
			}
			ours, theirs := fixture.ChangedLines(u.pkgdiff(0, append(pair, "--numstat")...)), fixture.GitChangedLines(trees[0], trees[1])
			if t.Logf("%d changed lines; git counts %d", ours, theirs); ours == 0 || ours*100 > theirs*105 {
				t.Error("that is more than 5% over")
			}
			u.sameOnAnyCores(append(pair, "--api", "--color=always")...)
			if err := fixture.GitApply(trees[0], u.pkgdiff(0, append(pair, "--format", "patch")...)); err != nil {
				t.Fatal(err)
			}
			if !maps.Equal(fixture.ReadFolder(trees[0]), fixture.ReadFolder(trees[1])) {
				t.Error("the patched tree is not the new one")
			}
		})
	}
}

func (u *user) sameOnAnyCores(args ...string) {
	on := func(cores string) string {
		return u.run(append([]string{"env", "GOMAXPROCS=" + cores, binary}, args...)...)
	}
	if one := on("1"); one == "" || one != on("7") {
		u.Errorf("%q prints something else on seven cores than on one", args)
	}
}

func TestAGeneratedWheelReadsFromTheTop(t *testing.T) {
	t.Parallel()
	index, folder := startPypiserver(t, false)
	pair := []string{"pypi", "pulumi-nomad", "2.4.0a1728107515", "2.4.0a1729057953"}
	for _, version := range pair[2:] {
		path := fetch(t, "pypi", pair[1], version)
		fixture.Save(folder, filepath.Base(path), read(t, path))
	}
	u := newUser(t, index)
	output := u.pkgdiff(0, pair...)
	top, _, _ := strings.Cut(output, "\nFiles\n")
	u.contains(top, ">=3.0.0,<4.0.0 → >=3.136.0,<4.0.0", `typing-extensions  added: >=4.11; python_version < "3.11"`)
	if u.contains(output, "}/RECORD  (noise: RECORD verifies)"); strings.Contains(output, "sha256=") {
		t.Error("RECORD's lines are printed")
	}
}

func TestOldManifestsAgreeWithNpm(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{{"express", "2.5.0"}, {"request", "2.9.3"}, {"coffee-script", "1.3.3"}, {"mkdirp", "0.5.1"}, {"optimist", "0.3.7"}, {"@types/ms", "0.7.31"}} {
		u := newUser(t, nowhere)
		viewed := view(t, c[0], c[1])
		details := decode[report.Details](t, u.pkgdiff(0, "info", fetch(t, "npm", c[0], c[1]), "--format", "json"))
		for _, field := range []string{"dependencies", "bin"} {
			got, want := map[string]string{}, map[string]string{}
			for _, value := range details.Manifest {
				if value.Field == field {
					got[value.Key] = value.Value
				}
			}
			listed, _ := viewed[field].(map[string]any)
			if only, isText := viewed[field].(string); isText {
				listed = map[string]any{c[0]: only}
			}
			for key, value := range listed {
				want[key] = strings.TrimPrefix(value.(string), "./")
			}
			if details.Name != viewed["name"] || details.Version != viewed["version"] || !maps.Equal(got, want) {
				t.Errorf("%s %s: got %v, and npm shows %v", c, field, got, want)
			}
		}
	}
}
