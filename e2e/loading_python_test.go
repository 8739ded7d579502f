//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
)

// oldestPython finds the oldest Python from 3.8 on. The older it is, the more of the added syntax it refuses.
func oldestPython(t *testing.T) string {
	home, _ := os.UserHomeDir()
	for minor := 8; minor <= 14; minor++ {
		installed, _ := filepath.Glob(fmt.Sprintf("%s/.pyenv/versions/3.%d.*/bin/python", home, minor))
		for _, python := range append(installed, fmt.Sprintf("python3.%d", minor)) {
			if exec.CommandContext(t.Context(), python, "-c", "import zlib").Run() == nil {
				return python
			}
		}
	}
	return "python3"
}

func TestDamagedWheelsAgainstCPython(t *testing.T) {
	type damaged struct {
		Kind, Old, New, Error string
		Paths                 []string
	}
	python := oldestPython(t)
	var failing, found, loading atomic.Int64
	t.Run("wheels", func(t *testing.T) {
		for _, row := range rows(t, "damaged-wheels.txt") {
			t.Run(row[0], func(t *testing.T) {
				t.Parallel()
				u := newUser(t, nowhere)
				command := []string{python, filepath.Join(root, "e2e", "testdata", "damage.py"), u.dir}
				for ; len(row) > 1; row = row[2:] {
					command = append(command, fetch(t, "pypi", row[0], row[1]))
				}
				for _, one := range decode[[]damaged](t, machineUser(t).run(command...)) {
					isFlagged := false
					for _, f := range decode[report.Report](t, u.pkgdiff(0, "api", one.Old, one.New, "--format", "json")).Findings {
						if !rule.Find(f.Rule).IsDefect() {
							continue
						}
						isFlagged = isFlagged || f.Level == report.Breaking || f.Level == report.Risky
						if f.Level == report.Breaking && one.Error == "" {
							t.Errorf("%s %v: it loads, and is called broken: %s", one.Kind, one.Paths, f.Message)
						}
					}
					if one.Error == "" {
						loading.Add(1)
					} else if failing.Add(1); isFlagged {
						found.Add(1)
					} else {
						t.Logf("missed: %s %v: %s", one.Kind, one.Paths, one.Error)
					}
				}
			})
		}
	})
	t.Logf("%s: found %d of %d that do not load; %d load", python, found.Load(), failing.Load(), loading.Load())
	if failing.Load() < 100 || loading.Load() < 20 || found.Load()*100 < failing.Load()*95 {
		t.Error("want 95% found, of at least 100 copies that fail, beside 20 that load")
	}
}
