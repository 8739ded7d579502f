package cli_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/cli"
	"pkgdiff/internal/fixture"
)

// world is a user with a home folder and a registry of their own.
type world struct {
	*testing.T
	*fixture.Registry
	ctx     context.Context
	home    string
	environ []string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, Registry: fixture.NewRegistry(), ctx: t.Context(), home: t.TempDir()}
	t.Cleanup(w.Close)
	w.environ = fixture.Environ(w.home, w.URL)
	return w
}

type outcome struct {
	code           int
	stdout, stderr string
}

func (w *world) run(args ...string) outcome {
	var stdout, stderr strings.Builder
	code := cli.Run(w.ctx, cli.Process{Args: args, Environ: w.environ, Stdout: &stdout, Stderr: &stderr, WorkDir: w.home, Now: time.Now})
	return outcome{code, stdout.String(), stderr.String()}
}

// want checks the exit code, and that a text is in the output.
func (w *world) want(got outcome, code int, text string) {
	w.Helper()
	if got.code != code || !strings.Contains(got.stdout+got.stderr, text) {
		w.Errorf("want exit %d with %q, got exit %d:\n%.3000s%s", code, text, got.code, got.stdout, got.stderr)
	}
}

func (w *world) publish(version string, files fixture.Files) {
	tarball := files.Tarball("sdk", version)
	w.Publish(fixture.Manifest(tarball), tarball)
}

func (w *world) save(name string, data []byte) string { return fixture.Save(w.home, name, data) }
