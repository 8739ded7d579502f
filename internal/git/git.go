// Package git asks the git command about the user's own repository.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Run gives the output of a command in a folder, without its last line break.
func Run(ctx context.Context, folder string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stderr = folder, &complaint
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// Resolve gives the hash of the commit that a ref names.
func Resolve(ctx context.Context, folder, ref string) (string, error) {
	return Run(ctx, folder, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// Ignored lists the untracked files and folders that git ignores under a folder. A folder's path ends in a slash.
// It is not known outside a repository, or where the whole folder is ignored.
func Ignored(ctx context.Context, folder string) (paths map[string]bool, known bool) {
	listing, err := Run(ctx, folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	paths = map[string]bool{}
	for name := range strings.SplitSeq(listing, "\x00") {
		paths[name] = true
	}
	return paths, err == nil && !paths["./"]
}

// Tags lists those on a commit itself, or with earlier also those on the commits that lead to it.
func Tags(ctx context.Context, folder, commit string, earlier bool) ([]string, error) {
	filter := "--points-at="
	if earlier {
		filter = "--merged="
	}
	listing, err := Run(ctx, folder, "tag", filter+commit)
	return strings.Fields(listing), err
}
