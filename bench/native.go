package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/fixture"
)

// The largest generated SDKs for Python.
var largeWheels = [][3]string{{"pulumi-aws", "6.83.0", "7.2.0"}, {"pulumi-azure-native", "2.89.0", "2.90.0"}, {"pulumi-gcp", "8.40.0", "9.0.0"}}

// inTurn runs some commands one after another, round after round, so that a slow spell of the machine falls on all of them.
// It gives each one's median time and highest peak of memory.
func (b *bench) inTurn(commands ...[]string) []result {
	runs, spent := make([][]result, len(commands)), 0.0
	for round := 0; round < 3 || round < 41 && spent < 10; round++ {
		for i, command := range commands {
			r := b.once(nowhere, command...)
			runs[i], spent = append(runs[i], r), spent+r.seconds
		}
	}
	medians := make([]result, len(commands))
	for i, list := range runs {
		slices.SortFunc(list, func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
		medians[i] = list[len(list)/2]
		for _, r := range list {
			medians[i].peakMiB = max(medians[i].peakMiB, r.peakMiB)
		}
	}
	return medians
}

func (r result) beside(ours result) string {
	return fmt.Sprintf("%s, %d MiB", r.against(ours), r.peakMiB)
}

// program finds a native program within some installed packages, so that no launcher is timed.
func (b *bench) program(pattern string) string {
	found, _ := filepath.Glob(filepath.Join(b.work, pattern))
	if len(found) == 0 {
		check(fmt.Errorf("there is no %s; run scripts/install-tools bench", pattern))
	}
	return found[0]
}

func (b *bench) bun() {
	bun, floor := b.program("bun/node_modules/.bin/bun"), b.build("floor")
	header("pair", "patch", "`bun pm diff`", "floor", "coloured text", "Bun in colour")
	for _, c := range slices.Concat(tarballPairs, builtPairs) {
		old, current := b.fetch("npm", c[0], c[1]), b.fetch("npm", c[0], c[2])
		plain := b.inTurn([]string{b.binary, old, current, "--format=patch"}, []string{bun, "pm", "diff", old, current}, []string{floor, old, current})
		coloured := b.inTurn([]string{"env", b.binary, old, current, "--color=always"}, []string{"env", "FORCE_COLOR=1", bun, "pm", "diff", old, current})
		row(label(c), plain[0].String(), plain[1].beside(plain[0]), plain[2].time(), coloured[0].String(), coloured[1].beside(coloured[0]))
	}
}

// compiler has the native TypeScript compiler load both releases as one program, and check nothing.
func (b *bench) compiler() {
	tsc := b.program("native/node_modules/@typescript/typescript-*/lib/tsc")
	old, current := b.fetch("npm", generatedSDK[0], generatedSDK[1]), b.fetch("npm", generatedSDK[0], generatedSDK[2])
	b.shell(fmt.Sprintf("mkdir a b && tar -xf %s -C a && tar -xf %s -C b && sync", old, current))
	defer b.shell("rm -rf a b")
	r := b.inTurn([]string{b.binary, "check", old, current}, []string{tsc, "--noEmit", "--skipLibCheck", "--lib", "es5", "a/package/index.d.ts", "b/package/index.d.ts"})
	header("pair", "`pkgdiff check`", "TypeScript 7, on unpacked files")
	row(label(generatedSDK), r[0].String(), r[1].beside(r[0]))
}

func (b *bench) largeSDKs() {
	floor, registry := b.build("floor"), fixture.NewRegistry()
	defer registry.Close()
	var pins [2]strings.Builder
	header("pair", "floor", "`pkgdiff api`")
	for _, c := range largeWheels {
		var files [2]string
		for side, version := range c[1:] {
			files[side] = b.fetch("pypi", c[0], version)
			registry.Upload(filepath.Base(files[side]), read(files[side]), nil)
			fmt.Fprintf(&pins[side], "%s==%s\n", c[0], version)
		}
		r := b.inTurn([]string{floor, files[0], files[1]}, []string{b.binary, "api", files[0], files[1]})
		row(label(c), r[0].time(), r[1].beside(r[0]))
	}
	fmt.Println()
	header("`lock` on all three, from a loopback registry")
	old, current := fixture.Save(b.scratch, "old/requirements.txt", []byte(pins[0].String())), fixture.Save(b.scratch, "new/requirements.txt", []byte(pins[1].String()))
	row(b.once(registry.URL, b.binary, "lock", old, current).String())
}
