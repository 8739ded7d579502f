package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pkgdiff/internal/ecosystem"
	"pkgdiff/internal/lockfile"
)

// Between lists the moves between two lockfiles on disk.
func Between(oldPath, newPath string) ([]Move, error) {
	before, errOld := lockfile.Read(filepath.ToSlash(oldPath), os.ReadFile)
	after, errNew := lockfile.Read(filepath.ToSlash(newPath), os.ReadFile)
	if err := cmp.Or(errOld, errNew); err != nil {
		return nil, err
	}
	return movesOf(before, after)
}

func movesOf(before, after *lockfile.Lock) ([]Move, error) {
	if before.Ecosystem != "" && after.Ecosystem != "" && before.Ecosystem != after.Ecosystem {
		return nil, fmt.Errorf("one lockfile is for %s and the other for %s; give two of one project", before.Ecosystem, after.Ecosystem)
	}
	return Moves(ecosystem.Published(cmp.Or(before.Ecosystem, after.Ecosystem)), before, after)
}

func git(ctx context.Context, args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return output, nil
}

// SinceBase lists the moves in the working tree since it left a git ref, in the given lockfiles or else in all that changed.
func SinceBase(ctx context.Context, ref string, paths []string) (moves []Move, read []string, err error) {
	output, err := git(ctx, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, nil, fmt.Errorf("--base %s is no commit here (%w); in CI, fetch it first", ref, err)
	}
	base := strings.TrimSpace(string(output))
	// What the base gained after the branch left it is no part of the change. A shallow clone may not know that point.
	if output, err := git(ctx, "merge-base", base, "HEAD"); err == nil {
		base = strings.TrimSpace(string(output))
	}
	if len(paths) == 0 {
		if paths, err = changedLockfiles(ctx, base); err != nil {
			return nil, nil, err
		}
	}
	seen, inTree := map[string]bool{}, inRepository(ctx)
	for _, path := range paths {
		found, err := movesSince(ctx, base, path, inTree)
		if err != nil {
			return nil, nil, err
		}
		for _, move := range found {
			// A file that another includes would be listed twice.
			pin := cmp.Or(move.New, move.Old)
			if key := fmt.Sprint(pin.File, pin.Line, pin.Name, pin.Version, move.New == nil); !seen[key] {
				seen[key], moves = true, append(moves, move)
			}
		}
	}
	return moves, paths, nil
}

func changedLockfiles(ctx context.Context, base string) (paths []string, err error) {
	up, errRoot := git(ctx, "rev-parse", "--show-cdup")
	changed, errDiff := git(ctx, "diff", "--name-only", "--no-renames", "--no-relative", "-z", base, "--")
	untracked, errList := git(ctx, "ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", ":/")
	prefix, errPrefix := git(ctx, "rev-parse", "--show-prefix")
	for name := range strings.SplitSeq(string(changed)+string(untracked), "\x00") {
		if !lockfile.IsLockfile(name) || strings.Contains("/"+name, "/node_modules/") {
			continue
		}
		relative, below := strings.CutPrefix(name, strings.TrimSuffix(string(prefix), "\n"))
		if !below {
			relative = strings.TrimSpace(string(up)) + name
		}
		paths = append(paths, relative)
	}
	slices.Sort(paths)
	return paths, cmp.Or(errRoot, errDiff, errList, errPrefix)
}

// movesSince takes a file that is on one side only for an empty one on the other.
func movesSince(ctx context.Context, base, path string, inTree lockfile.Reader) ([]Move, error) {
	if workDir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		path, _ = filepath.Rel(workDir, path)
	}
	path = filepath.ToSlash(filepath.Clean(path))
	atBase := func(name string) ([]byte, error) { return git(ctx, "cat-file", "blob", base+":./"+name) }
	listed, err := git(ctx, "ls-tree", base, "--", path)
	if err != nil {
		return nil, err
	}
	before, after := &lockfile.Lock{}, &lockfile.Lock{}
	if len(listed) > 0 {
		if before, err = lockfile.Read(path, atBase); err != nil {
			return nil, fmt.Errorf("at the base, %w", err)
		}
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || len(listed) == 0 {
		if after, err = lockfile.Read(path, inTree); err != nil {
			return nil, err
		}
	}
	return movesOf(before, after)
}

// inRepository reads the working tree alone, so that a pull request's link or include cannot reach the machine's other files.
func inRepository(ctx context.Context) lockfile.Reader {
	locate := sync.OnceValues(func() ([]byte, error) { return git(ctx, "rev-parse", "--show-toplevel", "--show-prefix") })
	return func(name string) ([]byte, error) {
		output, err := locate()
		if err != nil {
			return nil, err
		}
		top, prefix, _ := strings.Cut(strings.TrimSuffix(string(output), "\n"), "\n")
		root, err := os.OpenRoot(top)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		if !filepath.IsAbs(name) {
			name = filepath.Join(prefix, name)
		}
		data, err := root.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s within the repository: %w", name, errors.Unwrap(err))
		}
		return data, nil
	}
}
