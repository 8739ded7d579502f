package relate_test

import (
	"fmt"
	"strings"
	"testing"

	"pkgdiff/internal/surface"
)

// repeat writes a line for each number, which is %[1]d there, with the next as %[2]d.
func repeat(count int, line string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, line+"\n", i, i+1)
	}
	return text.String()
}

// Each of these would take a careless relation longer than anyone waits.
func TestWorkIsBounded(t *testing.T) {
	for name, c := range map[string]struct {
		declarations, from, to string
		want                   surface.Answer
	}{
		"many paths to one type": {
			repeat(60, "interface A%[1]d { a: A%[2]d; b: A%[2]d } interface B%[1]d { a: B%[2]d; b: B%[2]d }") + "type A60 = 1; type B60 = number;",
			"A0", "B0", surface.Yes,
		},
		"a long union":             {"type A = " + repeat(20_000, `| "v%[1]d_%[2]d"`) + ";", "A", "A | null", surface.Yes},
		"an argument that doubles": {"type A<T, U> = T extends 1 ? A<T, [U, U]> : 0;", "A<1 | 2, 1>", "0", surface.Maybe},
		"an alias of itself":       {"type A<T> = A<T[]>;", "A<1>", "1", surface.Maybe},
		"a text that doubles":      {"type A<T extends string> = T extends 1 ? 0 : A<`${T}${T}`>;", `A<"ab">`, "0", surface.Maybe},
		"a tuple that doubles":     {repeat(60, "type A%[1]d = [...A%[2]d, ...A%[2]d];") + "type A60 = [1];", "A0", "[1]", surface.Maybe},
		"a product of unions":      {"type A = " + repeat(40, "& ({ a%[1]d: 1 } | { b%[2]d: 1 })") + ";", "A", "{ c: 1 }", surface.Maybe},
		"a product of texts":       {"type D = 0|1|2|3|4|5|6|7|8|9;", "`${D}${D}${D}${D}${D}${D}${D}${D}${D}`", "string", surface.Yes},
	} {
		p := typescript(t, c.declarations+"\nexport const from: "+c.from+"; export const to: "+c.to+"; export {};")
		if got := p.relation().Fits(p.names["from"].Value, p.names["to"].Value); got != c.want {
			t.Errorf("%s: got %s, want %s", name, words[got], words[c.want])
		}
	}
}

func TestAllowances(t *testing.T) {
	r := release{language: &surface.Language{}}.relation()
	r.Allow(-200_000)
	r.Aside(func() {
		if r.Spend() {
			t.Error("work aside has no allowance of its own")
		}
	})
	if !r.Spend() {
		t.Error("the allowance does not run out")
	}
	if r.TopUp(); r.Exhausted() {
		t.Error("a top-up gives nothing")
	}
	r.Expect(1)
	r.Count(60_000_000)
	if r.Expect(1_000_000); !r.PastLimit() {
		t.Error("the overall limit is raised after it was passed")
	}
}

func TestARecursiveTypeDoesNotPayForItself(t *testing.T) {
	p := typescript(t, "type Route<T> = "+strings.Repeat("T extends string ? 0 : ", 8)+"Test<Route<T>> | Test<Route<T>>;\n"+
		"type Test<T> = T extends string ? 0 : never; export const hard: Test<Route<1>>; export const easy: 1 extends number ? 1 : 2; export {};")
	r := p.relation()
	if r.Resolve(p.names["hard"].Value); r.Exhausted() {
		t.Error("one question used up the allowance of its declaration")
	}
	if got := r.Resolve(p.names["easy"].Value); !got.IsNamed(surface.Literal, "1") {
		t.Errorf("the next question has the answer %v", got)
	}
}
