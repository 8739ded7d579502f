// Package terminal sends output where it belongs: to a pipe, a pager or a file, with progress beside it.
package terminal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/muesli/termenv"
	"golang.org/x/term"
)

// Width is the number of columns if a writer is a terminal, and else zero.
func Width(w io.Writer) int {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(width, 80)
}

// EnableEscapes has a Windows console obey colours and cursor moves, until restore is called. Other systems need nothing.
func EnableEscapes(files ...*os.File) (restore func()) {
	var undo []func() error
	for _, file := range files {
		// It fails for what is no console, and that gets no escapes.
		if reset, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(file, termenv.WithProfile(termenv.ANSI))); err == nil {
			undo = append(undo, reset)
		}
	}
	return func() {
		for _, reset := range slices.Backward(undo) {
			_ = reset()
		}
	}
}

// interruptible stops a long rendering at its next write.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

// ToStream writes to a stream. A reader that stops reading is no error.
func ToStream(ctx context.Context, stream io.Writer, write func(io.Writer) error) error {
	const windowsNoData = syscall.Errno(232)
	err := write(interruptible{ctx, stream})
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && errors.Is(err, windowsNoData) {
		return nil
	}
	return err
}

// ToPager writes through the user's pager, or straight to the screen if that cannot start.
func ToPager(ctx context.Context, pager string, environ []string, screen io.Writer, write func(io.Writer) error) error {
	words := strings.Fields(pager)
	if len(words) == 0 {
		return ToStream(ctx, screen, write)
	}
	if _, err := exec.LookPath(words[0]); err == nil && runtime.GOOS != "windows" {
		words = []string{"sh", "-c", pager}
	}
	// A pager handles Ctrl-C itself, so an interrupt must not end it.
	command := exec.CommandContext(context.WithoutCancel(ctx), words[0], words[1:]...)
	command.Stdout, command.Stderr, command.Env = screen, screen, append([]string{"LESS=FRX"}, environ...)
	pipe, err := command.StdinPipe()
	if err != nil || command.Start() != nil {
		return ToStream(ctx, screen, write)
	}
	err = ToStream(ctx, pipe, write)
	_ = pipe.Close()
	_ = command.Wait()
	return err
}

// ToFile replaces a file only once all of the output is written.
func ToFile(ctx context.Context, path string, write func(io.Writer) error) error {
	target, mode := path, os.FileMode(0o666)
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return writeError(path, writeAndClose(ctx, path, os.O_WRONLY, mode, write))
	}
	if resolved, linkErr := filepath.EvalSymlinks(path); err == nil && linkErr == nil {
		target, mode = resolved, info.Mode().Perm()
	}
	partial := filepath.Join(filepath.Dir(target), ".pkgdiff-"+rand.Text())
	err = writeAndClose(ctx, partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, write)
	if err == nil && info != nil {
		// The umask took bits from the mode. A file system that has no modes may refuse them.
		_ = os.Chmod(partial, info.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(partial, target)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return writeError(path, err)
}

func writeAndClose(ctx context.Context, path string, flags int, mode os.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return cmp.Or(ToStream(ctx, file, write), file.Close())
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner := (*os.PathError)(nil); errors.As(err, &inner) {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w; it is left as it was", path, err)
}
