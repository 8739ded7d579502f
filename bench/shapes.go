package main

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pkgdiff/internal/fixture"
)

func repeat(n int, item func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(item(i))
	}
	return text.String()
}

// shapes each make one side, 0 or 1, at a size. The full size is that of the label.
var shapes = []struct {
	label, command string
	full           int
	side           func(n, side int) fixture.Files
}{
	{"20,000 files, all renamed and edited", "diff", 20_000, func(n, side int) fixture.Files {
		files := fixture.Files{}
		for i := range n {
			files[fmt.Sprintf("d%d/f%d-%d.js", side, side, i)] = repeat(20, func(k int) string { return fmt.Sprintf("shared(%d);\nown(%d, %d);\n", k, i, k) }) + fmt.Sprintln(side)
		}
		return files
	}},
	{"a million identical lines, with edits among them", "diff", 1_000_000, func(n, side int) fixture.Files {
		return fixture.Files{"a.js": repeat(n, func(i int) string {
			return map[bool]string{true: "other();\n", false: "same();\n"}[i%(1000+side*37) == 0]
		})}
	}},
	{"two unrelated 50 MB files", "diff", 1_000_000, func(n, side int) fixture.Files {
		random := rand.New(rand.NewPCG(uint64(side), 0))
		return fixture.Files{"a.js": repeat(n, func(int) string { return fmt.Sprintf("%049d\n", random.Uint64()) })}
	}},
	{"a million lines from one small set, shuffled", "diff", 1_000_000, func(n, side int) fixture.Files {
		random := rand.New(rand.NewPCG(uint64(side), 0))
		return fixture.Files{"a.js": repeat(n, func(int) string { return fmt.Sprintln(random.IntN(50)) })}
	}},
	{"one 50 MB line", "diff", 4_000_000, func(n, side int) fixture.Files {
		return fixture.Files{"a.js": repeat(n, func(i int) string { return fmt.Sprintf("f(%d,%d);", i, side*max(1-i%10_000, 0)) })}
	}},
	{"a union of 10,000 literals", "api", 10_000, func(n, side int) fixture.Files {
		return fixture.Files{"index.d.ts": "export type T = " + repeat(n, func(i int) string { return fmt.Sprintf(`| "v%d"`, (i*(1+6*side))%n+side*n/2) }) + ";"}
	}},
	{"100,000 functions, all changed", "api", 100_000, func(n, side int) fixture.Files {
		return fixture.Files{"index.d.ts": repeat(n, func(i int) string { return fmt.Sprintf("export function f%d(a: %d): void;\n", i, side) })}
	}},
}

// growth runs a size and a tenth of it in turn, so that a slow spell of the machine falls on both, and gives their medians.
func (b *bench) growth(size int, lay func(folder string, n int) []string) (tenth, full result) {
	const rounds = 5
	var lines [2][]string
	var runs [2][]result
	for i, n := range []int{size / 10, size} {
		folder := filepath.Join(b.scratch, fmt.Sprint(i))
		defer os.RemoveAll(folder)
		lines[i] = append([]string{b.binary}, lay(folder, n)...)
	}
	for range rounds {
		for i, line := range lines {
			runs[i] = append(runs[i], b.once(nowhere, line...))
		}
	}
	for _, list := range runs {
		slices.SortFunc(list, func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
	}
	return runs[0][rounds/2], runs[1][rounds/2]
}

func (b *bench) scale() {
	header("shape", "a tenth of it", "all of it", "memory")
	for _, shape := range shapes {
		tenth, full := b.growth(shape.full, func(folder string, n int) []string {
			return []string{
				shape.command, fixture.Save(folder, "old", shape.side(n, 0).Tarball("a", "1.0.0")), fixture.Save(folder, "new", shape.side(n, 1).Tarball("a", "1.0.1")),
			}
		})
		row(shape.label, tenth.time(), full.against(tenth), full.memoryAgainst(tenth))
	}
}

// lists checks the packages in which one thing repeats, and puts first those whose time grows fastest.
func (b *bench) lists() {
	type growth struct {
		label       string
		tenth, full result
	}
	var all []growth
	for _, list := range fixture.Lists() {
		tenth, full := b.growth(list.Full, list.Lay)
		all = append(all, growth{fmt.Sprint(list.Label, ", ", list.Full), tenth, full})
	}
	slices.SortFunc(all, func(a, b growth) int {
		return cmp.Compare(b.full.seconds/b.tenth.seconds, a.full.seconds/a.tenth.seconds)
	})
	header("list", "a tenth of it", "all of it", "memory")
	for _, g := range all {
		row(g.label, g.tenth.time(), g.full.against(g.tenth), g.full.memoryAgainst(g.tenth))
	}
}

// large compares two wheels of 1 GiB, in which one small text and one 128 MiB binary differ.
func (b *bench) large() {
	var paths [2]string
	for side := range paths {
		paths[side] = filepath.Join(b.scratch, fmt.Sprint(side, ".whl"))
		file, err := os.Create(paths[side])
		check(err)
		w := zip.NewWriter(file)
		add := func(name string, content io.Reader) {
			entry, err := w.CreateHeader(&zip.FileHeader{Name: name})
			check(err)
			_, err = io.Copy(entry, content)
			check(err)
		}
		add("a-1.dist-info/METADATA", strings.NewReader(fmt.Sprintf("Name: a\nVersion: 1.%d\n", side)))
		for i := range 8 {
			add(fmt.Sprint("a/data", i), io.LimitReader(rand.NewChaCha8([32]byte{byte(i), byte(side * (i / 7))}), 128<<20))
		}
		check(cmp.Or(w.Close(), file.Close()))
	}
	header("two 1 GiB wheels", "text", "patch")
	row("a 128 MiB binary differs", b.local(b.binary, paths[0], paths[1]).String(), b.local(b.binary, paths[0], paths[1], "--format=patch").String())
}
