package upgrade

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/git"
	"pkgdiff/internal/lockfile"
)

// repository is a commit and the working tree, as sides 0 and 1. Every path starts at its root.
type repository struct {
	top, prefix string
	// unrelated is set when a shallow clone does not know where the branch left the base.
	unrelated bool
	files     [2]map[string]bool
	changed   map[string]bool
	// folders lists, for each side, the folders that hold a file of some name.
	folders [2]map[string][]string

	base    string
	root    *os.Root
	objects *exec.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
}

func openRepository(ctx context.Context, ref string) (*repository, error) {
	base, err := git.Run(ctx, "", "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base %s is no commit here (%w); in CI, fetch it first", ref, err)
	}
	place, err := git.Run(ctx, "", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	r := &repository{base: base}
	r.top, r.prefix, _ = strings.Cut(place, "\n")
	r.findForkPoint(ctx)
	if err := r.list(ctx); err != nil {
		return nil, err
	}
	r.objects = exec.CommandContext(ctx, "git", "-C", r.top, "cat-file", "--batch", "--follow-symlinks")
	asks, errIn := r.objects.StdinPipe()
	answers, errOut := r.objects.StdoutPipe()
	r.asks, r.answers = asks, bufio.NewReader(answers)
	r.root, err = os.OpenRoot(r.top)
	if err := cmp.Or(err, errIn, errOut); err != nil {
		return nil, err
	}
	return r, r.objects.Start()
}

func (r *repository) close() {
	_ = r.asks.Close()
	_ = r.objects.Wait()
	_ = r.root.Close()
}

// findForkPoint moves the base back to where the branch left it, since what it gained later is no part of the change.
func (r *repository) findForkPoint(ctx context.Context) {
	if fork, err := git.Run(ctx, "", "merge-base", r.base, "HEAD"); err == nil {
		r.base = fork
		return
	}
	// A shallow clone hides a commit's parents, but the commit still names them. CI's merge commit has the base for one.
	commit, _ := git.Run(ctx, "", "cat-file", "commit", "HEAD")
	header, _, _ := strings.Cut(commit, "\n\n")
	shallow, _ := git.Run(ctx, "", "rev-parse", "--is-shallow-repository")
	r.unrelated = shallow == "true" && !strings.Contains(header, "\nparent "+r.base+"\n")
}

func (r *repository) list(ctx context.Context) (err error) {
	names := func(args ...string) map[string]bool {
		output, failure := git.Run(ctx, r.top, args...)
		err = cmp.Or(err, failure)
		set := map[string]bool{}
		for name := range strings.SplitSeq(output, "\x00") {
			if name != "" && !isInstalled(name) {
				set[name] = true
			}
		}
		return set
	}
	r.files = [2]map[string]bool{names("ls-tree", "-r", "--name-only", "-z", r.base), names("ls-files", "-z")}
	r.changed = names("diff", "--name-only", "--no-renames", "--no-relative", "-z", r.base, "--")
	for name := range names("ls-files", "--others", "--exclude-standard", "-z") {
		r.files[1][name], r.changed[name] = true, true
	}
	for name := range names("ls-files", "--deleted", "-z") {
		delete(r.files[1], name)
	}
	for side, files := range r.files {
		r.folders[side] = map[string][]string{}
		for name := range files {
			r.folders[side][path.Base(name)] = append(r.folders[side][path.Base(name)], path.Dir(name))
		}
	}
	return err
}

// isInstalled reports whether a path lies in an installed package, whose lockfiles no installer reads.
func isInstalled(name string) bool {
	return strings.Contains("/"+name, "/node_modules/") || strings.Contains("/"+name, "/site-packages/")
}

// tree gives one side's files, and tells opened of each that is asked for.
func (r *repository) tree(side int, opened func(name string)) lockfile.Tree {
	read := []lockfile.Reader{r.readBase, r.readWorking}[side]
	return lockfile.Tree{
		Read: func(name string) ([]byte, error) {
			opened(name)
			return read(name)
		},
		Find: func(folder, name string) (found []string) {
			for _, candidate := range r.folders[side][name] {
				if inner, isBelow := below(folder, candidate); isBelow {
					found = append(found, inner)
				}
			}
			slices.Sort(found)
			return found
		},
	}
}

// below gives a path from a folder that holds it.
func below(folder, name string) (inner string, isBelow bool) {
	switch folder {
	case name:
		return ".", true
	case ".":
		return name, true
	}
	return strings.CutPrefix(name, folder+"/")
}

// readWorking reads the working tree alone, so that a pull request's link or include cannot reach the machine's other files.
func (r *repository) readWorking(name string) ([]byte, error) {
	data, err := r.root.ReadFile(filepath.FromSlash(name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s within the repository: %w", name, errors.Unwrap(err))
	}
	return data, nil
}

func (r *repository) readBase(name string) ([]byte, error) {
	missing := fmt.Errorf("cannot read %s within the repository: %w", name, fs.ErrNotExist)
	if strings.ContainsAny(name, "\r\n\x00") || !filepath.IsLocal(name) {
		return nil, missing
	}
	fmt.Fprintf(r.asks, "%s:%s\n", r.base, name)
	header, err := r.answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	// Every answer that has a body ends its header with the body's size.
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, missing
	}
	body := make([]byte, size+1)
	if _, err := io.ReadFull(r.answers, body); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	if fields[1] != "blob" {
		return nil, missing
	}
	return body[:size], nil
}

// isChanged reports whether a file, or the one that it links to, differs from the base.
func (r *repository) isChanged(name string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(r.top, name))
	if err == nil {
		target, _ = filepath.Rel(r.top, target)
	}
	return r.changed[name] || r.changed[filepath.ToSlash(target)]
}

// fromRoot turns a path that the user gave into the repository's.
func (r *repository) fromRoot(name string) string {
	if !filepath.IsAbs(name) {
		return path.Join(r.prefix, filepath.ToSlash(name))
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		name = filepath.Join(folder, filepath.Base(name))
	}
	inner, err := filepath.Rel(r.top, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(inner)
}

// fromHere turns a path of the repository into one from the working directory.
func (r *repository) fromHere(name string) string {
	short, err := filepath.Rel(filepath.Join(r.top, r.prefix), filepath.Join(r.top, name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(short)
}
