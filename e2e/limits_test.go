//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"pkgdiff/internal/fixture"
)

func tarHeader(name string, size int64) []byte {
	var buffer bytes.Buffer
	_ = tar.NewWriter(&buffer).WriteHeader(&tar.Header{Name: name, Size: size})
	return buffer.Bytes()
}

// capped runs pkgdiff with limits on its processor time and its memory.
func (u *user) capped(seconds, mebibytes int, args ...string) *exec.Cmd {
	limits := fmt.Sprintf(`ulimit -t %d && ulimit -d %d && exec "$@"`, seconds, mebibytes<<10)
	return u.command(append([]string{"sh", "-c", limits, "sh", binary}, args...)...)
}

func TestLongListsUnderCaps(t *testing.T) {
	t.Parallel()
	for _, list := range fixture.Lists() {
		t.Run(list.Label, func(t *testing.T) {
			u := newUser(t, nowhere)
			output, err := u.capped(30, 2048, list.Lay(u.home, list.Full)...).CombinedOutput()
			if !bytes.Contains(output, []byte(list.Want)) {
				t.Errorf("%v: want %q in %.1000s", err, list.Want, output)
			}
		})
	}
}

// Gzip members can be joined, which makes gigabytes from one compressed megabyte.
func TestBombsUnderCaps(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	small := fixture.Save(u.home, "small.tgz", fixture.Files{}.Tarball("a", "1.0.0"))
	megabyte, end := fixture.Gzip(bytes.Repeat([]byte("abc\n"), 1<<18)), fixture.Gzip(make([]byte, 1024))
	file := func(megabytes int) []byte {
		return slices.Concat(fixture.Gzip(tarHeader("package/big.txt", int64(megabytes)<<20)), bytes.Repeat(megabyte, min(megabytes, 300)), end)
	}
	for _, c := range []struct {
		data []byte
		exit int
		want string
	}{
		{file(300), 0, "too large to diff as text, 300 MiB"},
		{file(17 << 10), 2, "limit of 16 GiB"},
		{slices.Concat(bytes.Repeat(fixture.Gzip(bytes.Repeat(tarHeader("package/a", 0), 1000)), 1001), end), 2, "limit of 1,000,000"},
	} {
		command := u.capped(60, 512, small, fixture.Save(u.home, "bomb.tgz", c.data))
		output, _ := command.CombinedOutput()
		if u.contains(string(output), c.want); command.ProcessState.ExitCode() != c.exit {
			t.Errorf("%s: %v", c.want, command.ProcessState)
		}
	}
}

func TestAFullDiskAndAClosedPipe(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere)
	pair := fetch(t, "npm", "react-dom", "18.2.0") + " " + fetch(t, "npm", "react-dom", "18.3.1")
	u.environ = append(u.environ, "TMPDIR="+u.home)
	// A limit on the size of files fails a write as a full disk does.
	u.contains(u.exits(2, "sh", "-c", fmt.Sprintf(`trap "" XFSZ; ulimit -f 8; %s %s -o report 2>&1`, binary, pair)), "cannot write report")
	if complaint := u.run("bash", "-o", "pipefail", "-c", fmt.Sprintf("{ %s %s | head -n 0; } 2>&1", binary, pair)); complaint != "" {
		t.Errorf("a closed pipe gave %q", complaint)
	}
	if left := fixture.ReadFolder(u.home); len(left) > 0 {
		t.Errorf("%d files are left", len(left))
	}
}
