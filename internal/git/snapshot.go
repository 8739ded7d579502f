package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// Snapshot is the files of one commit. Their content is read on demand, and it is safe for concurrent use.
type Snapshot struct {
	// Commit is its hash, and Prefix the path from the repository's root to the folder that it was opened in.
	Commit, Prefix string
	Files          []File

	lock    sync.Mutex
	objects *exec.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
}

// File is a blob. Its path starts at the repository's root.
type File struct {
	Path, Mode, Object string
	Size               int64
}

// Open lists a commit of the repository that holds a folder.
func Open(ctx context.Context, folder, ref string) (*Snapshot, error) {
	s := &Snapshot{}
	var err error
	if s.Prefix, err = Run(ctx, folder, "rev-parse", "--show-prefix"); err != nil {
		return nil, fmt.Errorf("%s is in no repository that git can read: %w", folder, err)
	}
	if s.Commit, err = Resolve(ctx, folder, ref); err != nil {
		advice := "git tag and git branch -a list those that there are"
		if shallow, _ := Run(ctx, folder, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			advice = "this clone is shallow, so run git fetch --unshallow --tags, or check out with fetch-depth: 0"
		}
		return nil, fmt.Errorf("git knows no tag, branch or commit %q; %s", ref, advice)
	}
	listing, err := Run(ctx, folder, "ls-tree", "-r", "-z", "--long", "--full-tree", s.Commit)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			s.Files = append(s.Files, File{Path: name, Mode: fields[0], Object: fields[2], Size: size})
		}
	}
	s.objects = exec.CommandContext(ctx, "git", "cat-file", "--batch")
	s.objects.Dir = folder
	asks, askErr := s.objects.StdinPipe()
	answers, answerErr := s.objects.StdoutPipe()
	if err := errors.Join(askErr, answerErr); err != nil {
		return nil, err
	}
	s.asks, s.answers = asks, bufio.NewReader(answers)
	return s, s.objects.Start()
}

// Read gives a file's content.
func (s *Snapshot) Read(file File) ([]byte, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if _, err := fmt.Fprintln(s.asks, file.Object); err != nil {
		return nil, err
	}
	if header, err := s.answers.ReadString('\n'); err != nil || !strings.Contains(header, " blob ") {
		return nil, fmt.Errorf("git does not have its content (%s)", strings.TrimSpace(header))
	}
	// A line break follows the content.
	data := make([]byte, file.Size+1)
	_, err := io.ReadFull(s.answers, data)
	return data[:file.Size], err
}

// Close ends the command that gives the contents.
func (s *Snapshot) Close() {
	_ = s.asks.Close()
	_ = s.objects.Wait()
}
