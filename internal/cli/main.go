// Package cli is the commands: flags in, a renderer out.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"pkgdiff/internal/registry"
	"pkgdiff/internal/terminal"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitTrouble     = 2
	exitInterrupted = 130
)

// Process is all that a command takes from its surroundings.
type Process struct {
	Args, Environ  []string
	Stdout, Stderr io.Writer
	WorkDir        string
	Now            func() time.Time
	Version        string
	// Alone is true when the run has the process to itself, and so may tune the runtime.
	Alone bool
}

// Main runs the command line of this process, and returns its exit code.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt ends the process at once.
	context.AfterFunc(ctx, stop)
	// With SIGPIPE ignored, a closed pipe only fails a write, so a gate still gives its own exit code.
	signal.Ignore(syscall.SIGPIPE)
	defer terminal.EnableEscapes(os.Stdout, os.Stderr)()
	workDir, _ := os.Getwd()
	return Run(ctx, Process{os.Args[1:], os.Environ(), os.Stdout, os.Stderr, workDir, time.Now, buildVersion(version), true})
}

func buildVersion(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

// app is the state of one run.
type app struct {
	Process
	setup  registry.Setup
	status *terminal.Status
	shared sharedFlags
	exit   int
}

// Run runs one command line.
func Run(ctx context.Context, process Process) int {
	a := &app{Process: process, setup: registry.Setup{Environ: process.Environ, WorkDir: process.WorkDir}}
	a.status = &terminal.Status{Out: process.Stderr}
	if !a.dumbTerminal() {
		a.status.Width = terminal.Width(process.Stderr)
	}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, process.Args...))
	root.SetOut(process.Stdout)
	root.SetErr(process.Stderr)
	err := root.ExecuteContext(ctx)
	a.status.Clear()
	switch {
	case err == nil:
		return a.exit
	case errors.Is(ctx.Err(), context.Canceled):
		return exitInterrupted
	}
	a.status.Printf("%v", err)
	return exitTrouble
}
