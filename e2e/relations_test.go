//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pkgdiff/internal/fixture"
	"pkgdiff/internal/surface"
	"pkgdiff/internal/surface/relate"
)

var (
	typeSeed    = flag.Uint64("type-seed", 1, "the seed of the generated pairs of types")
	showUnknown = flag.Bool("show-unknown", false, "log the pairs of types that pkgdiff cannot decide")
)

func TestRelationsAgreeWithTsc(t *testing.T) {
	t.Parallel()
	u, g := newUser(t, nowhere), readGrammar(t, "types-typescript.txt", *typeSeed)
	pairs := g.pairs(6_000)
	var text strings.Builder
	text.WriteString(g.prelude)
	for i, p := range pairs {
		fmt.Fprintf(&text, "%s export declare const from%d: %s; export declare const to%d: %s;\n", strings.Join(p.declarations, " "), i, p.from, i, p.to)
	}
	files := fixture.Files{"index.d.ts": text.String()}
	files.Write(u.home)
	theirs := decode[[]string](t, u.run("node", filepath.Join(root, "e2e/testdata/fits.cjs"), nodeTool("typescript"), filepath.Join(u.home, "index.d.ts")))
	s := surfaceOf(u, fixture.Save(u.home, "pairs.tgz", files.Tarball("pairs", "1.0.0")))
	names := exportsOf(s)
	ours := answers(t, s, len(pairs), func(i int) (from, to *surface.Type) {
		return names["from"+strconv.Itoa(i)].Value, names["to"+strconv.Itoa(i)].Value
	})
	tally(t, "tsc", 5_000, pairs, theirs, ours)
}

func TestRelationsAgreeWithMypy(t *testing.T) {
	t.Parallel()
	u, g := newUser(t, nowhere), readGrammar(t, "types-python.txt", *typeSeed)
	pairs := g.pairs(3_000)
	lines := strings.Split(g.prelude, "\n")
	// ends holds the number of each pair's last line, which is its assignment.
	start, ends := len(lines), []int{}
	for i, p := range pairs {
		lines = append(lines, strings.Split(strings.Join(p.declarations, "\n"), "\n")...)
		lines = append(lines, fmt.Sprintf("def pair%d(a: %s, b: %s) -> None:", i, p.from, p.to), "    b = a")
		ends = append(ends, len(lines))
	}
	files := fixture.Files{"pairs/__init__.py": strings.Join(lines, "\n") + "\n", "pairs/py.typed": ""}
	files.Write(u.home)
	output := u.exits(1, pythonTool("mypy"), "--python-version=3.11", "--disable-error-code=empty-body", "--no-incremental", "pairs")
	theirs := slices.Repeat([]string{"yes"}, len(pairs))
	for _, problem := range regexp.MustCompile(`(?m)^\S+?:(\d+): error: .*$`).FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(problem[1])
		switch i, isAssignment := slices.BinarySearch(ends, line); {
		case line <= start:
			t.Fatal(problem[0])
		case !isAssignment:
			theirs[i] = "invalid"
		case theirs[i] == "yes":
			theirs[i] = "no"
		}
	}
	s := surfaceOf(u, fixture.Save(u.home, "pairs-1.0.0-py3-none-any.whl", files.Wheel("pairs", "1.0.0")))
	names := exportsOf(s)
	ours := answers(t, s, len(pairs), func(i int) (from, to *surface.Type) {
		parameters := names["pair"+strconv.Itoa(i)].Value.Shape.Calls[0].Parameters
		return parameters[0].Value, parameters[1].Value
	})
	tally(t, "mypy", 2_000, pairs, theirs, ours)
}

func exportsOf(s *surface.Surface) map[string]*surface.Symbol {
	names := map[string]*surface.Symbol{}
	for _, export := range s.Modules[0].Root.Exports {
		names[export.Name] = export.Symbol
	}
	return names
}

// answers asks one relation about every pair, and wants the same of a new relation for each.
func answers(t *testing.T, s *surface.Surface, count int, pair func(i int) (from, to *surface.Type)) (all []string) {
	ask := func(r *relate.Relation, i int) string {
		r.Expect(1)
		r.Begin()
		return map[surface.Answer]string{surface.No: "no", surface.Maybe: "unknown", surface.Yes: "yes"}[r.Fits(pair(i))]
	}
	shared := relate.New(s.Language)
	for i := range count {
		all = append(all, ask(shared, i))
		if alone := ask(relate.New(s.Language), i); alone != all[i] {
			t.Errorf("pair %d gets %s alone, and %s after the others", i, alone, all[i])
		}
	}
	return all
}

// difference is a known way in which pkgdiff answers otherwise than a compiler.
type difference struct {
	compiler, ours, reason string
	pattern                *regexp.Regexp
}

func readDifferences(t *testing.T) (all []difference) {
	for block := range strings.SplitSeq(strings.TrimSpace(string(read(t, "testdata/types-differences.txt"))), "\n\n") {
		if !strings.HasPrefix(block, "#") {
			rule, reason, _ := strings.Cut(block, "\n")
			fields := strings.SplitN(rule, " ", 3)
			all = append(all, difference{fields[0], fields[1], reason, regexp.MustCompile("(?s)" + fields[2])})
		}
	}
	return all
}

func tally(t *testing.T, compiler string, atLeast int, pairs []*typePair, theirs, ours []string) {
	known := readDifferences(t)
	counts, explained := map[string]int{}, make([]int, len(known))
	for i, p := range pairs {
		counts[theirs[i]]++
		switch {
		case theirs[i] == "invalid" || theirs[i] == ours[i]:
		case ours[i] == "unknown":
			if counts["unknown"]++; *showUnknown {
				t.Logf("unknown, and %s says %s: %s", compiler, theirs[i], p)
			}
		default:
			counts["contradicted"]++
			kind := slices.IndexFunc(known, func(d difference) bool {
				return d.compiler == compiler && strings.Contains(d.ours, ours[i]) && d.pattern.MatchString(p.String())
			})
			if kind < 0 {
				t.Errorf("%s says %s: %s", compiler, theirs[i], p)
			} else {
				explained[kind]++
			}
		}
	}
	valid := counts["yes"] + counts["no"]
	share := func(name string) float64 { return 100 * float64(counts[name]) / float64(valid) }
	t.Logf("seed %d: of %d pairs, %s says yes to %d and no to %d; it rejects %d more as no types. pkgdiff says unknown on %d (%.2f%%), and contradicts it on %d (%.2f%%)",
		*typeSeed, valid, compiler, counts["yes"], counts["no"], counts["invalid"], counts["unknown"], share("unknown"), counts["contradicted"], share("contradicted"))
	for kind, count := range explained {
		if count > 0 {
			t.Logf("%d: %s", count, known[kind].reason)
		}
	}
	if valid < atLeast || min(share("yes"), share("no")) < 20 {
		t.Errorf("want %d pairs, with a fifth or more of each answer", atLeast)
	}
	if share("contradicted") >= 0.5 || share("unknown") >= 5 {
		t.Error("want under 0.5% contradicted, and under 5% unknown")
	}
}
