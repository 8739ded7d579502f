package main

import (
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"pkgdiff/internal/cli"
	"pkgdiff/internal/fixture"
)

// These benchmarks run whole commands on real pairs, in this process, so that they can be profiled.
// A speed trick's comment names the one that defends it.

func BenchmarkDiff(b *testing.B) {
	for _, flag := range []string{"--format=text", "--color=always", "--format=patch"} {
		for _, pair := range slices.Concat(tarballPairs, builtPairs) {
			runOnPair(b, "npm", pair, flag)
		}
		for _, pair := range wheelPairs {
			runOnPair(b, "pypi", pair, flag)
		}
	}
}

// BenchmarkAPI shows what tuning the collector gains, when it is run again with GOGC=100.
func BenchmarkAPI(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	runOnPair(b, "npm", generatedSDK, "api")
	runOnPair(b, "npm", manyFiles, "api")
	runOnPair(b, "pypi", framework, "api")
	runOnPair(b, "pypi", largeWheels[0], "api")
}

func runOnPair(b *testing.B, kind string, pair [3]string, word string) {
	name := strings.ReplaceAll(pair[0], "/", "_") + "@" + pair[2] + "/" + word[strings.IndexByte(word, '=')+1:]
	b.Run(strings.Replace(name, "always", "color", 1), func(b *testing.B) {
		packages := &bench{work: os.Getenv("WORK")}
		if packages.work == "" {
			b.Skip("set WORK to a folder for the real packages")
		}
		var complaint strings.Builder
		process := cli.Process{
			Args:    []string{word, packages.fetch(kind, pair[0], pair[1]), packages.fetch(kind, pair[0], pair[2])},
			Environ: append(fixture.Environ(b.TempDir(), nowhere), "GOGC="+os.Getenv("GOGC")),
			Stdout:  io.Discard, Stderr: &complaint, Now: time.Now, Alone: true,
		}
		b.ReportAllocs()
		for b.Loop() {
			if code := cli.Run(b.Context(), process); code != 0 {
				b.Fatalf("exit %d: %s", code, &complaint)
			}
		}
	})
}
