package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pkgdiff/internal/fixture"
)

// peerLimit is the seconds after which a peer is stopped.
const peerLimit = 60

// nowhere is a registry address for runs on local files. Nothing asks it.
const nowhere = "http://registry.example.com"

type result struct {
	seconds float64
	peakMiB int
	stopped bool
}

func (r result) time() string {
	switch {
	case r.stopped:
		return fmt.Sprintf("stopped at %d s", peerLimit)
	case r.seconds >= 1:
		return fmt.Sprintf("%.1f s", r.seconds)
	case r.seconds < 0.01:
		return fmt.Sprintf("%.1f ms", r.seconds*1000)
	}
	return fmt.Sprintf("%.0f ms", r.seconds*1000)
}

func (r result) String() string { return fmt.Sprintf("%s, %d MiB", r.time(), r.peakMiB) }

// against gives a time, and how many times the slowest of some others it is.
func (r result) against(others ...result) string {
	slowest, bound := 0.0, ""
	if r.stopped {
		bound = "over "
	}
	for _, other := range others {
		slowest = max(slowest, other.seconds)
	}
	ratio, decimals := r.seconds/slowest, 1
	if ratio < 2 {
		decimals = 2
	}
	return fmt.Sprintf("%s (%s%.*f×)", r.time(), bound, decimals, ratio)
}

func (r result) memoryAgainst(other result) string {
	return fmt.Sprintf("%d MiB (%.1f×)", r.peakMiB, float64(r.peakMiB)/float64(other.peakMiB))
}

func header(names ...string) {
	row(names...)
	fmt.Println(strings.Repeat("| --- ", len(names)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func (b *bench) command(registry string, args ...string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = b.scratch, append(fixture.Environ(b.scratch, registry), "npm_config_update_notifier=false")
	return command
}

func (b *bench) shell(script string) {
	if output, err := b.command(nowhere, "sh", "-c", script).CombinedOutput(); err != nil {
		check(fmt.Errorf("%s: %w: %s", script, err, output))
	}
}

// measure runs a command once for its peak memory and to warm the caches. Unless that took
// many seconds, hyperfine then gives the median of more runs. Exit 1 is a difference, and no failure.
func (b *bench) measure(registry string, args ...string) result {
	stats := filepath.Join(b.scratch, "stats")
	first := b.command(registry, append([]string{"time", "-q", "-f", "%e %M", "-o", stats, "timeout", strconv.Itoa(peerLimit)}, args...)...)
	var complaint strings.Builder
	first.Stderr = &complaint
	err := first.Run()
	r := result{stopped: first.ProcessState.ExitCode() == 124}
	if err != nil && !r.stopped && first.ProcessState.ExitCode() != 1 {
		check(fmt.Errorf("%q: %w: %s", args, err, &complaint))
	}
	text, _ := os.ReadFile(stats)
	_, err = fmt.Sscan(string(text), &r.seconds, &r.peakMiB)
	check(err)
	if r.peakMiB /= 1024; r.seconds > 8 {
		return r
	}
	runs := strconv.Itoa(int(min(max(3, 3/max(r.seconds, 0.001)), 500)))
	check(b.command(registry, "hyperfine", "-N", "-i", "--runs", runs, "--export-json", stats, `"`+strings.Join(args, `" "`)+`"`).Run())
	var export struct{ Results []struct{ Median float64 } }
	text, _ = os.ReadFile(stats)
	check(json.Unmarshal(text, &export))
	r.seconds = export.Results[0].Median
	return r
}

// refusal matches the ends that the lists are expected to come to: a limit, or a package that is not fetched.
var refusal = regexp.MustCompile("could not look|limit|could not be")

// once times a single run.
func (b *bench) once(registry string, args ...string) result {
	stats := filepath.Join(b.scratch, "stats")
	command := b.command(registry, append([]string{"time", "-q", "-f", "%M", "-o", stats}, args...)...)
	var complaint strings.Builder
	command.Stderr = &complaint
	start := time.Now()
	err := command.Run()
	r := result{seconds: time.Since(start).Seconds()}
	if err != nil && command.ProcessState.ExitCode() != 1 && !refusal.MatchString(complaint.String()) {
		check(fmt.Errorf("%q: %w: %s", args, err, &complaint))
	}
	_, err = fmt.Sscan(string(read(stats)), &r.peakMiB)
	check(err)
	r.peakMiB /= 1024
	return r
}

func (b *bench) local(args ...string) result { return b.measure(nowhere, args...) }

func (b *bench) fetch(kind, name, version string) string {
	path, err := fixture.Fetch(b.work, kind, name, version)
	check(err)
	return path
}

func (b *bench) build(name string) string {
	path := filepath.Join(b.scratch, name)
	check(exec.Command("go", "build", "-o", path, "./bench/"+name).Run())
	return path
}

func read(path string) []byte {
	data, err := os.ReadFile(path)
	check(err)
	return data
}
